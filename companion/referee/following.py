"""Carries the lines on to a new board: forward, back by hand, or afresh from the turn's start."""

from collections.abc import Hashable, Iterator
from contextlib import suppress

from companion.game import Board, Budget, OutOfBudget, Route
from companion.referee.lines import Doubt, Kind, Line, ranked
from companion.referee.state import State


def follow(state: State, board: Board, budget: Budget, *, far: bool = True) -> tuple[Line, ...]:
    """The lines that end in `board`, best first, or none. Raises OutOfBudget if it cannot tell.

    With `far`, the next side's turn is searched too when this one leaves no plain explanation.
    While the table lags behind the game, nothing counts as taken back.
    """
    game = state.game
    sources = list(state.lines)
    found = [line for line in sources if game.looks(line.head) == board]
    taken_back: list[Line] = []
    if not state.eyes.stale:
        for line in state.lines:
            floor = line.floor(game)
            taken_back += taken_back_to(state, line, board, floor)
            sources += _turn_starts(line, floor) if line.live else ()
    for source in list(sources):
        if steps := _planned_lines(state, source):
            found += [line for line in steps if game.looks(line.head) == board][-1:]
            sources.append(steps[-1])
    # Going back is likelier than two or more actions that happen to come to the same thing.
    longest = 1 if any(line.live for line in taken_back) else None
    found += [*taken_back, *_extensions(state, sources, board, 1, budget, longest)]
    # Two unseen turns on top of any other guess could excuse almost any foul.
    sources = [line for line in sources if line.live]
    if far and not found:
        found += _extensions(state, sources, board, 2, budget, None)
    elif far and not any(line.live for line in found):
        with suppress(OutOfBudget):
            found += _extensions(state, sources, board, 2, budget, None)
    return ranked(found)


def taken_back_to(state: State, line: Line, board: Board, floor: int) -> list[Line]:
    """The line as it last stood with that board, if that was no earlier than `floor`."""
    for index in reversed(range(floor, len(line.steps) - 1)):
        if state.game.looks(line.steps[index].position) == board:
            return [line.back_to(index).doubted(Doubt.TAKEN_BACK)]
    return []


def _turn_starts(line: Line, floor: int) -> Iterator[Line]:
    for index in range(floor, len(line.steps) - 1):
        step = line.steps[index]
        if index == floor or step.ends_turn or step.kind is Kind.DEALT:
            yield line.back_to(index).doubted(Doubt.REDONE)


def _planned_lines(state: State, line: Line) -> list[Line]:
    """The line after each of the computer's actions."""
    lines = []
    for action in state.planned(line):
        lines.append(line := line.then(state.game, [action], Kind.SEEN, state.now))
    return lines


def _extensions(
    state: State, sources: list[Line], board: Board, turns: int, budget: Budget, longest: int | None
) -> Iterator[Line]:
    game, level = state.game, state.terms.level
    routes: dict[Hashable, list[Route]] = {}
    for source in sources:
        if state.automatic(source.head):
            continue
        if source.head not in routes:
            routes[source.head] = list(game.explain(source.head, board, turns, budget))
        for actions, padded in routes[source.head]:
            if padded and source is not state.shown:
                continue  # an account may rest on one guess at what went unseen, and not on two
            line = source.then(game, actions, Kind.SEEN, state.now)
            later = {step.seat for step in line.steps[len(source.steps) :]}
            if not any(map(level, later - {game.seat(source.head)})):
                far_fetched = padded or len(actions) > (longest or len(actions))
                yield line.doubted(Doubt.PADDED if far_fetched else Doubt.NONE)
