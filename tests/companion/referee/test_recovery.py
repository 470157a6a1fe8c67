"""Whatever the camera missed, and whatever fails, a tap or two leads back to the table."""

from dataclasses import replace

import pytest

from companion.games.fysh.game import Fysh
from companion.referee import events
from companion.referee.recovery import SORRY, step_safely
from companion.table import Button, Cell, Reading
from tests.companion.playing import after, fysh, seen

TWO_TURNS = ("c2F", "d2F", "b9F", "e9F", "a9F")


def broken(*_):
    raise ZeroDivisionError


def faulty(state, **parts):
    """The same state, in a Fysh of its own whose parts each have a method that fails."""
    game = Fysh(state.game.options)
    for part, method in parts.items():
        setattr(getattr(game, part, game), method, broken)
    return replace(state, game=game)


def safely(state, *happenings):
    for event in happenings:
        state, _, _ = step_safely(state, event)
    return state


def test_a_whole_turn_of_each_side_is_caught_up_with_by_itself():
    state = after(fysh(), seen(fysh()), events.Seen(None))
    state = after(state, seen(state, *TWO_TURNS), events.Tick(9.0))
    assert (state.position, state.trouble) == (fysh(*TWO_TURNS).position, None)


def test_more_than_that_is_offered_as_it_stands_and_takes_one_tap():
    missed = (*TWO_TURNS, "a2F", "b2F", "e2F", "c9F", "d9F", "f9F")
    state = after(fysh(), seen(fysh(), *missed), events.Tick(9.0))
    assert state.trouble
    state = after(state, events.Accept(0, 3))
    assert (state.position, state.trouble) == (fysh(*missed).position, None)


@pytest.mark.parametrize(("seconds", "result"), [(1.0, None), (6.0, "white")])
def test_a_win_that_was_only_a_fish_in_the_hand_is_reopened_when_it_comes_down(seconds, result):
    rows = "....../....../...sss/s...../....../....En/....../....../NNNNN./NNNNNN"
    start = after(fysh(), events.NewGame(position=f"{rows} o.../.o../..oo/.... w 1 -"))
    won = after(start, seen(start, "e5F"))
    assert won.outcome == "white"
    state = after(won, events.Tick(seconds), seen(start, "a1L"))
    assert state.outcome == result
    assert state.shown.steps[-1].action == ("e5F" if result else "a1L")


def test_a_corrected_square_that_comes_true_is_corrected_back_in_one_tap():
    start, c3 = fysh(), Cell("pool", 5, 2)
    moved = seen(start, "c2F")
    phantom = events.Seen(
        Reading.of({**start.game.layout(start.position), "pool": moved.reading.layout["pool"]})
    )
    state = after(start, phantom, events.Correct(c3, "."), phantom, moved)
    assert state.position == start.position  # the correction hides the fish that has come
    state = after(state, events.Correct(c3, "N"), moved)
    assert state.history == fysh("c2F").history


def test_a_search_that_fails_ends_in_an_offer_of_the_board():
    state, _, error = step_safely(faulty(fysh(), tracker="explain"), moved := seen(fysh(), "c2F"))
    assert isinstance(error, ZeroDivisionError)
    assert step_safely(state, moved)[2] is None  # it is not tried again at every frame
    state = safely(state, events.Tick(9.0))
    assert state.trouble.fix == "If the board is right as it stands, say so."
    state = safely(state, events.Pressed(Button.END_TURN, held=True))
    assert state.game.tracker.looks(state.position) == state.game.tracker.looks(
        fysh("c2F").position
    )
    assert state.trouble is None


def test_a_failure_to_name_the_rule_stops_neither_time_nor_the_warning():
    illegal = seen(fysh("c2F", "d2F"), "b9F", "e9F", "a9F", "a2F", "b2F", "e2F", "c9F")
    state = safely(faulty(fysh(), tracker="diagnose"), illegal, events.Tick(9.0), events.Tick(9.1))
    assert (state.now, state.trouble.kind) == (9.1, "ask")


@pytest.mark.parametrize("event", [events.Play("c2F"), events.Pressed(Button.NEXT)])
def test_a_command_that_fails_is_refused_and_changes_nothing(event):
    before = faulty(fysh(), itself="play", controls="subjects")
    state, rulings, _ = step_safely(before, event)
    assert [(ruling.kind, ruling.text) for ruling in rulings] == [("refused", SORRY)]
    assert state.accounts == before.accounts
