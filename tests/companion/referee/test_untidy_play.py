"""Real play is untidy, and none of this is an offence."""

import pytest

from companion.referee import events
from companion.table import Meaning, Reading, Status, ZoneReading
from tests.companion.referee.sitting import MIDDLE, SHOAL, START, Sitting

NEARLY = f"ssssss/ssss../...ss./....../N...../.N..../...N../..N.../NN.N../NNNN.. {SHOAL} w 3 -"
"""The formation is a6, b5, c4, d4. White's fish on c3 swims into it."""


@pytest.mark.parametrize(
    "looks", [(["b4F"], ["e4L"], ["f3F"]), (["b4F", "e4L"], ["f3F"]), (["b4F", "e4L", "f3F"],)]
)
def test_one_two_or_three_actions_may_come_before_the_hand_leaves(looks):
    table = Sitting()
    for actions in looks:
        table.play(*actions)
    assert table.kinds() == ["start", "turn"]
    assert sorted(table.last("turn").details["actions"]) == ["b4F", "e4L", "f3F"]
    assert table.state.position == table.truth


def test_a_player_may_start_before_the_others_hand_has_gone():
    table = Sitting()
    table.play("b4F")
    table.play("e4L", "f3F", "b8F")
    assert table.kinds() == ["start", "turn"]
    assert table.state.position == table.truth


def test_a_whole_turn_of_each_side_is_caught_up():
    table = Sitting()
    table.play("b4F", "CW", "a2F", "a9F", "b9L", "c9F")
    assert table.kinds() == ["start", "turn", "turn"]
    assert table.state.position == table.truth


@pytest.mark.parametrize("status", [Status.COVERED, Status.LOST])
def test_only_still_clear_readings_count(status):
    table = Sitting()
    table.play("b4F", seen=False)
    zones = table.reading().zones
    table.look(Reading(zones, still=False))
    table.look(Reading({**zones, "pool": ZoneReading(status, zones["pool"].odds)}))
    assert table.shown == []


def test_a_half_done_push_is_given_three_seconds():
    table = Sitting(MIDDLE.replace(".N..N./", ".Nn.N./").replace("ssss../.s", "sss.../.s"))
    table.set(c4=".", c5="n")
    table.wait(2.8)
    assert table.kinds() == []
    table.play("c3F")
    table.wait(10)
    assert (table.shown, table.kinds()) == (["c3F"], ["start"])


def test_a_lifted_fish_may_be_held_for_as_long_as_the_player_likes_and_is_chosen():
    table = Sitting()
    table.set(b4=".")
    table.wait(600)
    assert (table.kinds(), table.view.chosen) == ([], "b4")
    assert table.marked(Meaning.TARGET) == {"b5"}
    table.play("b4F")
    assert (table.shown, table.view.chosen) == (["b4F"], None)


def test_a_capture_that_looks_like_a_lifted_fish_is_settled_by_end_turn():
    table = Sitting(MIDDLE.replace(".N..N./..N..N", "....EE/..N..N"))
    table.each("c3F", "f3L", "e4F")
    assert table.shown == ["c3F", "f3L"]
    table.press("end_turn")
    assert table.state.position == table.truth


def test_a_push_is_shown_and_two_swims_are_kept_in_reserve():
    table = Sitting()
    table.play("a2F", "a1F")
    table.play("e4L")
    assert table.shown == ["a1F", "e4L"]
    assert table.view.seats == (0, 1)
    table.play("b8F")
    assert table.kinds() == ["start", "turn"]
    assert table.state.position == table.truth


def test_two_swims_that_were_each_seen_may_be_one_push_until_the_other_side_moves():
    table = Sitting()
    table.each("a2F", "a1F", "e4L")
    assert (table.shown, table.view.seats) == (["a1F", "e4L"], (0, 1))
    table.play("e8F")
    assert (table.shown, table.kinds()) == (["a2F", "a1F", "e4L", "e8F"], ["start", "turn"])


def test_three_pivots_look_like_one_until_the_other_side_moves():
    table = Sitting()
    table.play("b4L", "b4L", "b4L")
    assert (table.shown, table.view.actions_left) == (["b4R"], 2)
    table.play("b8F")
    assert table.kinds() == ["start", "turn", "notice"]
    assert table.state.position == table.truth


def test_end_turn_adds_the_actions_that_could_not_be_seen():
    table = Sitting()
    table.play("b4F", "e4L", "e4R")
    table.press("end_turn")
    assert table.state.position == table.truth
    table.press("undo")
    assert table.shown == ["b4F"]


def test_end_turn_is_refused_with_the_count():
    table = Sitting()
    table.each("b4F", "e4L")
    table.press("end_turn")
    assert table.last("refused").text == "White still has one action to play."
    assert table.state.position == table.truth


def test_end_turn_out_of_habit_does_not_pass_the_next_turn():
    table = Sitting(START)
    table.each("a2L", "b2L")
    table.press("end_turn")
    assert (table.view.notice, table.state.position) == ("White's turn is over.", table.truth)


def test_a_swim_taken_back_is_an_undo():
    table = Sitting()
    table.play("e4L")
    before = table.truth
    table.play("b4F")
    table.back_to(before)
    table.wait(10)
    assert table.kinds() == ["start", "undo"]
    assert table.last("undo").details["reopens"] is False
    assert table.state.position == before


def test_the_last_action_of_a_turn_may_be_taken_back_and_replaced_unseen():
    table = Sitting()
    table.each("e4L", "f3F")
    before = table.truth
    table.play("b4F")
    table.truth = before
    table.play("c3F")
    assert table.kinds() == ["start", "turn", "undo", "turn"]
    assert table.last("undo").details["reopens"] is True
    assert table.state.position == table.truth


def test_nothing_is_taken_back_once_the_other_side_has_visibly_acted():
    table = Sitting()
    table.each("e4L", "f3F", "b4F", "e8F")
    table.set(b5=".", b4="N")
    table.wait(3)
    assert table.kinds() == ["start", "turn", "mismatch"]


def test_a_pivot_that_is_turned_back_is_shown_as_none_and_kept_as_two():
    table = Sitting()
    table.each("b4L", "b4R", "e4F")
    assert (table.shown, table.view.seats) == (["e4F"], (0, 1))
    table.play("e8F")
    assert (table.shown, table.view.notice) == (["b4L", "b4R", "e4F", "e8F"], "")


@pytest.mark.parametrize(
    ("white", "black"),
    [(["a1F", "e4L", "CW"], ["a9F", "b9F", "c9L"]), (["a2F", "a1F", "e4L"], ["CW", "a9F", "c9L"])],
)
def test_a_rotate_has_no_colour(white, black):
    table = Sitting()
    actions = white + black
    table.play(*actions[: actions.index("CW")])
    table.play("CW")
    table.each(*actions[actions.index("CW") + 1 :], "b2L")
    table.wait(10)
    assert "mismatch" not in table.kinds()
    assert table.state.position == table.truth


def test_a_rotate_that_either_side_may_have_made_shows_both_colours():
    table = Sitting()
    table.play("a1F", "e4L")
    table.play("CW")
    assert set(table.view.lights.seats) == {seat.colour for seat in table.game.seats}


def test_a_win_that_all_explanations_agree_on_is_called_at_once():
    table = Sitting(NEARLY)
    table.each("a2L", "b2L", "c3F")
    assert table.kinds() == ["start", "turn", "result"]
    assert table.view.result == "white"
    assert table.marked(Meaning.WON) == {"a6", "b5", "c4", "d4"}


def test_no_win_is_called_while_an_explanation_has_an_action_left():
    table = Sitting(NEARLY)
    table.play("a2F", "a1F")
    table.play("c3F")
    assert (table.view.result, table.kinds()) == (None, ["start", "ask"])
    table.press("end_turn")
    assert table.view.result == "white"


def test_no_win_is_called_that_a_live_explanation_denies():
    table = Sitting(NEARLY)
    table.each("a2L", "a2R", "c3F")
    assert (table.view.result, table.kinds()) == (None, ["start", "undo", "ask"])
    table.press("end_turn")
    assert table.view.result == "white"


@pytest.mark.parametrize(("seconds", "result"), [(4, None), (6, "white")])
def test_taking_the_win_back_within_five_seconds_reopens_the_game(seconds, result):
    table = Sitting(NEARLY)
    table.each("a2L", "b2L")
    before = table.truth
    table.play("c3F")
    table.wait(seconds)
    table.back_to(before)
    assert table.view.result == result


def test_undo_reopens_a_result_at_any_time_and_shows_how_to_put_the_fish_back():
    table = Sitting(NEARLY)
    table.each("a2L", "b2L", "c3F")
    table.wait(600)
    table.press("undo")
    table.look()
    assert (table.view.result, table.shown) == (None, ["a2L", "b2L"])
    assert table.view.guidance == "Clear c4 and put a white fish facing north on c3."


def test_clearing_the_table_raises_nothing_and_full_reefs_start_the_next_game():
    table = Sitting(NEARLY, terms=events.Terms(names=("First", "Second")))
    table.each("a2L", "b2L", "c3F")
    table.set(a6=".", b5=".", e8=".")
    table.wait(60)
    assert table.kinds() == ["start", "turn", "result"]
    table.back_to(table.game.parse(START))
    assert table.view.position == START
    assert [(p.name, p.wins) for p in table.view.players] == [("Second", 0), ("First", 1)]


@pytest.mark.parametrize(
    ("event", "result"),
    [(events.Resign(0), "black"), (events.AgreeDraw(), "draw"), (events.Abandon(), "abandoned")],
)
def test_a_game_can_be_given_up_and_undo_takes_that_back(event, result):
    table = Sitting()
    table.play("b4F")
    table.send(event)
    assert table.last("result").details["result"] == table.view.result == result
    table.press("undo")
    assert (table.view.result, table.shown) == (None, ["b4F"])
