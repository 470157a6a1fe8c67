import pytest

from companion import referee
from companion.referee import events
from companion.table import STRANGE, Meaning, Reading, Status, ZoneReading
from tests.companion.referee.sitting import MIDDLE, SHOAL, START, Sitting

CROWDED = f"ssss../sss.../.s..../..s.../...s../.s..En/.N..N./..S..E/NNN.../NNNN.. {SHOAL} w 3 -"


@pytest.mark.parametrize(
    ("played", "changes", "rule", "squares"),
    [
        (["e4F"], {"e5": ".", "e6": "N", "e7": "E"}, "swims twice", {"e5", "e6", "e7"}),
        ([], {"b4": ".", "b3": "N"}, "the way it faces", {"b3", "b4"}),
        ([], {"b4": ".", "b5": "N", "b6": "s"}, "blocks the Swim", {"b4", "b5", "b6"}),
        (["c2R", "c2F"], {"c3": ".", "c2": "S"}, "out of the Pool", {"c2", "c3"}),
        ([], {"b8": ".", "f7": "s", "c7": "."}, "only when it is pushed", {"b8", "f7", "c7"}),
        ([], {"b4": ".", "f8": "N"}, "one square forward", {"b4", "f8"}),
        ([], {"a7": "N", "a6": "N"}, "does not come back", {"a7", "a6"}),
    ],
)
def test_a_mismatch_names_the_squares_the_rule_and_the_fix(played, changes, rule, squares):
    table = Sitting(CROWDED)
    table.each(*played)
    table.set(**changes)
    table.wait(2.9)
    assert table.view.trouble is None
    table.wait(0.2)
    mismatch = table.last("mismatch").details
    assert rule in mismatch["rule"]
    assert set(mismatch["squares"]) == table.marked(Meaning.MISMATCH) == squares
    assert all(square in mismatch["fix"] for square in squares)


@pytest.mark.parametrize("position", [START, MIDDLE.replace("..N..N/NNNN..", ".....N/NNNN..")])
def test_unseen_rotates_never_excuse_a_second_swim(position):
    table = Sitting(position)
    table.play("c2F")
    table.set(c3=".", c4="N")
    table.wait(3)
    assert table.view.trouble.text == "No fish swims twice in one turn."


@pytest.mark.parametrize(
    ("played", "foul"),
    [
        ("c1F CCW b10F c10F b8L", {"f10": ".", "f8": "s"}),
        ("c2F CW e10F a9F CCW", {"b9": ".", "b8": "s"}),
        ("c2F CW a9F b9F c9F f2F CCW b2F", {"d2": ".", "d4": "N"}),
    ],
)
def test_a_foul_is_not_excused_by_piling_up_things_that_went_unseen(played, foul):
    table = Sitting(START)
    table.each(*played.split())
    table.set(**foul)
    table.wait(3)
    assert table.kinds("start", "turn") == ["mismatch"]


def test_a_mismatch_is_raised_once_and_clears_by_itself():
    table = Sitting()
    table.set(b4=".", b3="N")
    for _ in range(3):
        table.wait(3)
        table.look()
    table.play()
    assert table.kinds() == ["mismatch", "cleared"]
    assert table.view.trouble is None


def test_a_turn_that_was_an_action_short_is_named_and_can_be_let_stand():
    table = Sitting()
    table.each("b4F", "e4L")
    table.set(e8=".", e7="s")
    table.wait(3)
    assert table.view.trouble.text == "White's turn was one action short."
    table.send(events.Accept())
    assert table.view.position.endswith(" b 2 e7")
    assert table.view.recent[-1] == "The players accept the board as it stands."


def test_a_turn_that_was_an_action_long_is_named_and_can_be_fixed():
    table = Sitting()
    table.each("b4F", "e4L", "f3F")
    table.set(c3=".", c4="N")
    table.wait(3)
    assert table.view.trouble.text == "White's turn was one action too long."
    table.play()
    assert (table.view.trouble, table.state.position) == (None, table.truth)


def test_the_board_is_right_lets_players_say_whose_turn_it_is():
    table = Sitting()
    table.set(b4=".", f7="W")
    table.send(events.Accept(seat=1, actions_left=1))
    table.look()
    table.wait(10)
    assert table.view.position.endswith(" b 1 -")
    assert table.view.layout == table.reading().layout
    assert table.view.trouble is None
    table.press("undo")
    assert table.state.position == table.truth


def test_a_board_that_no_set_could_show_is_not_accepted():
    table = Sitting()
    table.set(a7="N")
    before = table.state
    assert "13 fish" in table.send(events.Accept())[0].text
    assert table.state == before


def test_when_the_search_runs_out_it_asks_and_never_guesses():
    table = Sitting()
    table.game.tracker.explain = lambda position, board, turns, budget: budget.spend(10**6)
    table.play("b4F", "CW", "a2F", "a9F", "b9L")
    table.wait(3)
    assert (table.kinds(), table.shown) == (["ask"], [])


def test_a_confident_cell_is_never_outweighed_by_a_legal_move():
    table = Sitting()
    table.board[table.game.tracker.cells.index(table.cell("b4"))] = "."
    table.look(table.doubtful(b5={"s": 0.995, "N": 0.005}))
    table.wait(3)
    assert (table.kinds(), table.shown) == (["mismatch"], [])


def test_the_rules_settle_a_doubtful_cell():
    table = Sitting()
    table.play("b4F", seen=False)
    table.look(table.doubtful(b5={"n": 0.55, "N": 0.45}))
    assert table.shown == ["b4F"]
    assert table.marked(Meaning.DOUBT) == {"b5"}


def test_a_doubt_that_the_rules_leave_open_is_asked_about():
    table = Sitting()
    table.look(table.doubtful(b4={"E": 0.5, "W": 0.5}))
    table.wait(3)
    assert (table.kinds(), table.shown) == (["ask"], [])
    assert "b4" in table.view.trouble.text


def test_a_board_said_to_be_right_is_what_was_played_and_not_the_cameras_guess():
    table = Sitting()
    table.play("b4F", seen=False)
    table.look(table.doubtful(b5={"n": 0.95, "N": 0.05}))
    table.wait(3)
    assert "cannot make out b5" in table.view.trouble.text
    table.send(events.Accept())
    table.look(table.doubtful(b5={"n": 0.95, "N": 0.05}))
    table.wait(10)
    assert (table.view.trouble, table.shown) == (None, ["b4F"])


def test_a_square_that_the_camera_keeps_misreading_is_corrected_once():
    table = Sitting()
    table.look(table.doubtful(f7={STRANGE: 1.0}))
    table.wait(3)
    assert table.view.trouble.kind == "ask"
    table.send(events.Correct(table.cell("f7"), "."))
    table.play("b4F", seen=False)
    table.look(table.doubtful(f7={STRANGE: 1.0}))
    table.wait(10)
    assert (table.view.trouble, table.shown) == (None, ["b4F"])


def test_a_square_that_both_camera_and_game_have_wrong_is_not_taken_for_a_move():
    table = Sitting()
    table.send(events.Correct(table.cell("b4"), "E"))
    table.look()
    assert (table.view.actions_left, table.view.trouble) == (3, None)
    assert table.view.position == str(table.truth).replace(".N..N.", ".E..N.")


def test_a_lost_board_is_asked_about_and_play_catches_up_when_it_is_found():
    table = Sitting()
    table.look(Reading({**table.reading().zones, "pool": ZoneReading(Status.LOST)}))
    table.wait(3)
    assert (table.view.camera, table.view.lights.fault) == (referee.CameraState.LOST, True)
    assert table.kinds() == ["ask"]
    table.play("b4F", "e4L")
    assert (table.view.trouble, table.state.position) == (None, table.truth)
