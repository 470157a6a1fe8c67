"""The table before a game: taking its start, catching up with early play, and beginning anew."""

from contextlib import suppress
from dataclasses import replace

from companion.game import Board, Budget, Opening, OutOfBudget
from companion.referee import lifecycle
from companion.referee.accounts import Account, History
from companion.referee.camera.following import carry_on
from companion.referee.camera.mismatches import agreed, worried
from companion.referee.camera.sight import CONVINCING, overlaid
from companion.referee.state import Refused, Sight, State, Worry
from companion.table import EMPTY, Layout

MAX_EARLY_BOARDS = 150
"""Kept while play goes on before the game can start. Most whole games show fewer."""


def set_up(state: State, seen: Layout, *, stuck: bool = False) -> State | None:
    """The game with the start that the table shows, if that is another."""
    opening = state.game.tracker.set_up(History(state.shown), seen, stuck)
    if opening is None:
        return None
    if opening.anew:
        return worried(state, Worry.FRESH)
    account = Account.starting(opening.game, opening.position, state.now)
    if (opening.game, account.head, 1) == (state.game, state.position, len(state.shown.steps)):
        return None
    return agreed(replace(state, game=opening.game, accounts=(account,)))


def before_play(state: State, sight: Sight, budget: Budget) -> State:
    """For a game that is not ready."""
    if sight.doubts or not sight.guess:
        return _start_in_doubt(state, sight) or agreed(state)
    game, early = state.game, state.eyes.early
    if sight.guess == game.tracker.looks(state.position):
        return agreed(_with_early(state, ()))
    early = early if early[-1:] == (sight.guess,) else (*early, sight.guess)[:MAX_EARLY_BOARDS]
    laid = {
        zone: rows
        for zone, rows in game.layout(state.position).items()
        if zone in game.tracker.watched
    }
    started = set_up(state, {**sight.sure, **laid})
    if started is None or not started.ready:
        return agreed(_with_early(state, early))
    if caught_up := _catch_up(_with_early(started, ()), early, budget):
        return caught_up
    state = _with_early(state, ())
    misplaced = sight.guess.count(EMPTY) <= game.tracker.looks(state.position).count(EMPTY)
    amiss = misplaced and game.tracker.unready(state.position, sight.guess)
    return worried(state, Worry.UNREADY) if amiss else agreed(state)


def _with_early(state: State, boards: tuple[Board, ...]) -> State:
    return replace(state, eyes=replace(state.eyes, early=boards))


def _catch_up(state: State, boards: tuple[Board, ...], budget: Budget) -> State | None:
    """Follows the play that the camera saw while the start was not known, if there was any."""
    nodes = budget.nodes
    for board in boards:
        with suppress(OutOfBudget):
            if not state.over and (
                accounts := carry_on(state, board, Budget(nodes, budget.meanwhile))
            ):
                state = replace(state, accounts=accounts)
    return state if len(state.shown.steps) > 1 else None


def _start_in_doubt(state: State, sight: Sight) -> State | None:
    """A table that is laid but for a doubtful cell starts if it convinces, or is asked about."""
    if not sight.boards:
        return None
    (board, likelihood), game = sight.boards[0], state.game
    labels = dict(zip(game.tracker.cells, board, strict=True))
    layout = overlaid(game.layout(state.position), labels)
    best = {zone: layout[zone] for zone in game.tracker.watched}
    started = set_up(state, {**sight.sure, **best})
    if started is None or not started.ready:
        return None
    return started if likelihood >= CONVINCING else worried(state, Worry.UNCLEAR)


def next_opening(state: State, sight: Sight) -> Opening[object] | None:
    """The start of the next game, if the table shows one."""
    game = lifecycle.next_rules(state)
    opening = game.tracker.set_up([game.opening()], sight.sure, False)
    return (
        opening if opening and opening.game.tracker.looks(opening.position) == sight.guess else None
    )


def begin_anew(state: State) -> State:
    """The players take up the offer of a new game on the table as it is laid."""
    if not (opening := state.eyes.sight and next_opening(state, state.eyes.sight)):
        raise Refused("The table is not laid for a new game.")
    return lifecycle.rematch(state, opening)
