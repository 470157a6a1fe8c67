"""Moves that are made while set-up has the table."""

import pytest

from companion.referee import events
from firmware.box.set_up_pause import PAUSE_SECONDS
from tests.webui.positions import START


@pytest.fixture(params=["begun", "not begun"])
def moved(request, shoalwatch_table):
    """A table on which set-up saw c2 moved to c3."""
    table = shoalwatch_table()
    if request.param == "begun":
        table.send(events.NewGame(position=START))
    table.box.set_up_pause.extend()
    table.lay(table.game.layout(table.game.parse(START)))
    table.move("c2", "c3")
    assert "not recorded" in table.view.notice
    return table


def test_they_do_not_count_and_play_begins_once_they_are_put_back(moved):
    moved.box.set_up_pause.end()
    moved.advance(5)
    assert moved.view.recent == ()
    moved.move("c3", "c2")
    moved.move("d2", "d3")
    assert (moved.view.recent, moved.view.notice) == (("White swims d2 to d3.",), "")


def test_a_set_up_that_was_left_does_not_hold_up_the_game(moved):
    moved.move("c3", "c2")
    moved.clock.advance(PAUSE_SECONDS)
    moved.move("d2", "d3")
    assert moved.view.recent == ("White swims d2 to d3.",)


@pytest.mark.parametrize("moved", ["begun"], indirect=True)
def test_end_turn_counts_them_after_all(moved):
    moved.box.set_up_pause.end()
    moved.advance(1)
    assert "End turn" in moved.view.notice
    moved.press("end_turn")
    assert (moved.view.recent, moved.view.seat) == (("White swims c2 to c3.",), 0)
