import pytest

from companion.referee import Terms, events
from companion.table import BadInput, Button, Meaning
from tests.companion.referee.sitting import MIDDLE, Sitting


def choose(table, subject):
    for _ in range(20):
        if table.view.chosen != subject:
            table.press("next")


def test_previous_and_next_go_round_the_sides_fish_and_the_pool():
    table = Sitting(camera=False)
    table.press("previous")
    assert (table.view.chosen, table.view.lights.spin) == ("pool", 1)
    table.press("next", "next")
    assert table.view.chosen == "a1"
    assert table.marked(Meaning.PUSHED) == {"a2"}


def test_a_fish_stays_chosen_after_its_action_and_nothing_is_chosen_after_the_turn():
    table = Sitting(camera=False)
    choose(table, "b4")
    table.press("swim", "right")
    assert table.marked(Meaning.BLOCKED) == {"b5"}
    table.press("swim")
    assert table.view.notice == "No fish swims twice in one turn."
    table.press("right")
    assert (table.shown, table.view.chosen, table.view.notice) == (["b4F", "b5R", "b5R"], None, "")


def test_hint_steps_through_every_legal_action_and_end_turn_plays_the_one_on_show():
    table = Sitting(camera=False)
    legal, shown = table.game.actions(table.truth), []
    for _ in legal:
        table.press("hint")
        shown.append(table.view.previewed)
    assert sorted(shown) == sorted(legal)
    table.press("end_turn")
    assert table.shown == shown[-1:]


def test_with_no_camera_end_turn_does_not_invent_actions():
    table = Sitting(camera=False)
    table.send(events.Play("b4F"))
    table.press("end_turn")
    assert table.last("refused").text == "White still has 2 actions to play."


@pytest.mark.parametrize(
    ("subject", "button", "action"),
    [("b4", "left", "b4L"), ("b4", "swim", "b4F"), ("pool", "right", "CW")],
)
@pytest.mark.parametrize("pressed_first", [True, False])
def test_an_action_that_is_pressed_and_seen_counts_once(subject, button, action, pressed_first):
    table = Sitting()
    if pressed_first:
        choose(table, subject)
        table.press(button)
        table.look()
    table.play(action)
    if not pressed_first:
        choose(table, "b5" if button == "swim" else subject)
        table.press(button)
    table.look()
    table.wait(60)
    assert (table.shown, table.kinds()) == ([action], ["start"])


def test_the_last_action_of_a_turn_can_be_pressed_after_it_is_seen():
    table = Sitting()
    table.each("e4L", "f3L", "b4F")
    table.press("swim")
    assert (table.state.position, table.kinds()) == (table.truth, ["start", "turn"])


@pytest.mark.parametrize("done", ["b4R", "e4F"])
def test_pressing_one_thing_and_doing_another_is_a_mismatch(done):
    table = Sitting()
    table.send(events.Play("b4L"))
    table.play(done)
    table.wait(3)
    assert (table.shown, table.kinds()) == (["b4L"], ["start", "mismatch"])


def test_a_press_that_the_table_never_shows_becomes_a_mismatch():
    table = Sitting()
    table.send(events.Play("b4F"))
    table.look()
    table.wait(5)
    assert table.view.trouble is None
    table.wait(5)
    assert table.marked(Meaning.MISMATCH) == {"b4", "b5"}


def test_the_camera_does_not_replay_what_was_just_undone():
    table = Sitting()
    start = table.truth
    table.play("b4F")
    table.press("undo")
    table.look()
    assert table.shown == []
    table.back_to(start)
    table.play("b4F")
    assert table.shown == ["b4F"]


def test_long_holds_accept_the_board_and_start_a_new_game():
    table = Sitting()
    table.set(b4=".", f7="W")
    table.send(events.Pressed(Button.END_TURN, held=True))
    assert table.view.layout == table.reading().layout
    table.send(events.Pressed(Button.UNDO, held=True))
    assert (table.kinds()[-1], table.view.position) == ("new", None)


def test_a_refused_command_changes_nothing():
    table = Sitting()
    before = table.state
    for command in (
        events.Play("b8F"),
        events.Play("nonsense"),
        events.Undo(),
        events.Pick(0),
        events.Resign(7),
    ):
        assert [ruling.kind for ruling in table.send(command)] == ["refused"]
    assert table.state == before


def test_the_computers_plan_is_carried_out_singly_or_at_once_and_nothing_else_will_do():
    table = Sitting(terms=Terms(computers=(3, 0)))
    table.send(events.Plan(MIDDLE, ("b4F", "e4L", "f3F")))
    assert table.view.guidance.endswith("White swims b4 to b5.")
    table.set(c3=".", c4="N")
    table.wait(3)
    assert "White swims b4 to b5." in table.view.trouble.text
    table.play("b4F")
    assert table.view.guidance.endswith("White pivots e4 left.")
    table.play("e4L", "f3F", "b8F")
    assert table.state.position == table.truth


def test_each_side_is_charged_its_own_time_from_the_first_action():
    table = Sitting(camera=False, terms=Terms(minutes=5))
    for seconds, action in ((100, "b4F"), (10, "e4L"), (5, "f3F"), (20, "b8F")):
        table.wait(seconds)
        table.send(events.Play(action))
    assert [player.seconds_left for player in table.view.players] == [285, 280]


@pytest.mark.parametrize(
    "terms", [{"names": ("x" * 41,)}, {"names": ("a\nb",)}, {"computers": (6,)}, {"minutes": -1}]
)
def test_terms_have_limits(terms):
    with pytest.raises(BadInput):
        Terms(**terms)
