"""A still board may be half of an action, or a knock. Moves are by hand on the scripted table."""

import pytest

from companion import records
from companion.referee import events
from companion.table import Meaning

SHOAL = "oo../oo../..../...."
M = f"ssss../ssss../....../.s..s./..s.../...s../.N..N./N....N/NNNN../NNNN.. {SHOAL} w 3 -"
LINE = f"ssss../sss.../.s..../....../..w.../..e.../..E.../..N.../NNNN../NNNN.. {SHOAL} w 3 -"
"""c3 can push three fish."""
ROW = "ssss../ssss../....../....s./....../NNN.../...N../...N../NNNN../NN.... oooo/..../..../.... w"


def kinds(table):
    return [said.kind for said in table.rulings if said.kind not in ("new", "start", "action")]


def turn(table):
    return table.view.position.split(" ", 2)[2]


def test_two_swims_that_may_be_one_push_win_only_with_end_turn(at):
    table = at(f"{ROW} 2 -")
    table.move("d4", "d5")
    table.move("d3", "d4")
    table.advance(30)
    assert (table.view.result, kinds(table)) == (None, ["ask"])
    assert "End turn" in table.view.trouble.fix
    table.press("end_turn")
    assert table.view.result == "white"


def test_a_last_swim_that_may_be_half_a_push_wins_only_when_the_push_is_done(at):
    table = at(f"{ROW} 1 -".replace("NNNN..", "NNN..."))
    table.move("d4", "d5")
    table.advance(30)
    assert table.view.result is None
    table.move("d3", "d4")
    assert (table.view.result, table.view.recent) == (
        "white",
        ("White swims d3 to d4, and pushes 1 fish.",),
    )


def test_the_end_of_a_film_settles_that_a_swim_was_whole(at):
    table = at(f"{ROW} 1 -")
    table.move("d4", "d5")
    table.send(events.FilmEnded())
    assert table.view.result == "white"


@pytest.mark.parametrize(
    "gestures",
    [
        ["c6 c7", "c5 c6", "c4 c5", "c3 c4"],
        ["c4", "c3 c4", "c5", "E c5", "c6", "e c6", "w c7"],
        ["c6", "c5 c6", "c4 c5", "c3 c4", "w c7"],
    ],
    ids=["front first", "back first", "pushed fish in the hand"],
)
def test_a_push_may_be_made_one_fish_at_a_time_and_slowly(at, gestures):
    table = at(LINE)
    for first, *rest in map(str.split, gestures):
        act = table.lift if not rest else table.move if len(first) == 2 else table.put
        act(*([first, *rest] if len(first) == 2 else [*rest, first]))
        table.advance(5)
    assert (kinds(table), turn(table)) == ([], "w 2 c4")


def test_half_a_push_says_what_it_waits_for_and_is_a_foul_once_play_goes_on(at):
    table = at(LINE)
    table.move("c6", "c7")
    assert table.view.guidance == "Waiting for c7 and c6: finish the move, or put it back."
    table.move("b8", "b7")
    table.advance(3)
    assert kinds(table) == ["mismatch"]


def test_two_fish_may_be_held(at):
    table = at(M)
    table.lift("b4"), table.lift("e4")
    table.advance(4)
    table.put("b4", "N"), table.put("e5", "N")
    assert (kinds(table), turn(table)) == ([], "w 2 e5")


@pytest.mark.parametrize("square", ["b7", "b4"])
def test_a_fish_that_is_knocked_and_put_back_settles_nothing(at, square):
    table = at(M)
    table.move("e4", "e5")
    table.pivot(square, 1)
    table.pivot(square, -1)
    table.advance(5)
    assert turn(table) == "w 2 e5"
    assert not {"turn", "notice", "mismatch"} & set(kinds(table))


def test_a_knock_does_not_choose_between_a_push_and_two_swims(at):
    table = at(M)
    table.play("b1F", "e4F")
    table.pivot("b7", 1)
    table.pivot("b7", -1)
    assert (kinds(table), table.view.seats) == ([], (0, 1))


def test_a_knock_that_could_be_the_last_action_does_not_call_the_win(at):
    table = at(f"{ROW} 2 -".replace("...N../...N../", "...N../....../"))
    table.move("d4", "d5")
    table.pivot("a1", 1)
    table.pivot("a1", -1)
    table.advance(5)
    assert (table.view.result, turn(table)) == (None, "w 1 d5")
    assert "result" not in kinds(table)
    table.pivot("a1", 1)
    table.advance(3.5)
    assert table.view.result == "white"


def test_a_winning_push_that_looks_like_a_lifted_fish_is_asked_about(at):
    rows = "ssss../ssss../....../....../NN..../...EEE/....../....../....../......"
    table = at(f"{rows} oooo/..../..../.... w 1 -")
    table.lift("d5")
    table.advance(2)
    assert (table.view.result, table.view.trouble.kind) == (None, "ask")
    table.press("end_turn")
    assert table.view.result == "black"


@pytest.mark.parametrize("black", [lambda t: t.move("b7", "b6"), lambda t: t.pivot("b7")])
def test_a_turn_that_is_two_actions_short_gets_a_notice_and_nothing_is_invented(at, black):
    table = at(M)
    table.move("e4", "e5")
    black(table)
    table.advance(3.5)
    assert table.view.notice.startswith("White's turn showed one action of three.")
    assert (table.view.seat, table.view.actions_left, table.view.trouble) == (1, 2, None)
    told = [said.text for said in table.rulings] + list(table.view.recent)
    assert not any("White pivots" in words for words in told)
    assert next(s for s in table.rulings if s.kind == "turn").details["actions"] == ["e4F"]
    text = records.as_text(table.box.state)
    assert (text.count("(assumed)"), records.as_text(records.read(text))) == (2, text)
    table.press("undo")
    assert turn(table) == "w 2 e5"


def test_an_unseen_rotate_of_an_empty_pool_is_assumed_too(shoalwatch_table):
    table = shoalwatch_table()
    table.set("shoal", SHOAL)
    table.pivot("a2")
    table.move("c9", "c8")
    assert table.view.notice.startswith("White's turn showed one action of two.")
    assert not any("rotates" in words for words in table.view.recent)


def test_a_whole_turn_is_never_assumed(shoalwatch_table):
    table = shoalwatch_table()
    table.set("shoal", SHOAL)
    table.move("c9", "c8")
    table.advance(3)
    assert (table.view.trouble.text, table.view.recent) == ("White moves first.", ())
    assert table.lit() == {("c9", Meaning.MISMATCH), ("c8", Meaning.MISMATCH)}


def test_two_tiles_of_a_swap_may_be_in_the_hand(shoalwatch_table):
    table = shoalwatch_table("hide-and-reef")
    table.record("deal")
    table.lay()
    table.play(table.game.actions(table.box.state.position)[0])
    before = table.view.position
    swap = next(a for a in table.game.actions(table.box.state.position) if a.startswith("swap"))
    for cell in swap.removeprefix("swap:").split("-"):
        table.lift(cell)
    table.advance(10)
    assert (table.view.trouble, table.view.position) == (None, before)


def test_a_pawn_may_be_set_down_with_its_flag_still_in_the_hand(shoalwatch_table):
    table = shoalwatch_table("nomnom")
    start = table.view.position.replace("flip A=home,home", "move A=b3*,home")
    start = start.replace("F@a7,", "").replace("turned=", "turned=1").replace("=6,12", "=6,11")
    table.send(events.NewGame(position=start))
    table.lay()
    move = next(a for a in table.game.actions(table.box.state.position) if a.startswith("b3"))
    table.lift("b3"), table.lift("b3")
    table.put(move.split("-")[1][:2], "A")
    table.advance(10)
    assert (table.view.trouble, table.view.recent) == (None, ())
    table.put(move.split("-")[1][:2], "F")
    assert table.view.seat == 1


def test_a_pivot_that_is_turned_back_after_a_short_turn_calls_no_early_win(at):
    rows = "....../....../....s./...s../sss.../....../N...../N....N/NNNN../......"
    table = at(f"{rows} oooo/..../..../.... w 3 -")
    table.move("a4", "a5")
    for quarters in (1, -1):
        table.pivot("e8", quarters)
        table.advance(4)
    table.move("d7", "d6")
    table.advance(4)
    assert (table.view.result, table.view.trouble.kind) == (None, "ask")
