"""Carries the lines on to a new board: forward, back by hand, afresh, or by passing over it."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from companion.game import AnyGame, Board, Budget, OutOfBudget, Passing, Route
from companion.referee.lines import Doubt, Kind, Line, Step, ranked
from companion.referee.state import State
from companion.table import EMPTY

MAX_HALVES = 3
"""Halves of one action that can each look like a whole one: as many as a turn has actions."""


_UNDER_WAY = (Passing.HALF_DONE, Passing.HURRIED, Passing.HELD)


def follow(state: State, board: Board, budget: Budget, *, far: bool = True) -> tuple[Line, ...]:
    """The lines that end in `board`, best first, or none. Raises OutOfBudget if it cannot tell.

    With `far`, the next side's turn is searched too when this one leaves no plain explanation.
    """
    found, sources = _near(state, board, budget)
    return ranked(_far(state, found, sources, board, budget) if far else found)


def accounts(state: State, board: Board, budget: Budget) -> tuple[Line, ...]:
    """As `follow`, with the lines that may pass over `board`. None, if no line ends in it."""
    found, sources = _near(state, board, budget)
    passing = passing_lines(state, board)
    if any(line.passing and line.passing.unfinished for line in passing):
        with suppress(OutOfBudget):
            found = _far(state, found, sources, board, replace(budget))
    else:
        found = _far(state, found, sources, board, budget)
    if not found:
        return ()
    rivals = [
        line
        for line in passing
        if line.passing is not Passing.HELD and not state.automatic(line.head)
    ]
    lines = ranked(found + rivals)
    kept = next((line for line in lines if line.passing and line.head == state.position), None)
    if kept and _stays_on_show(kept, [line for line in found if line.live]):
        return (kept, *(line for line in lines if line is not kept))
    return lines


def _stays_on_show(shown: Line, arrived: list[Line]) -> bool:
    """Whether passing over the board is likelier than any line that ends in it."""
    if shown.passing is Passing.NUDGED:  # which may be put back, so it does not choose a line
        return not any(shown.leads_to(line) or line.leads_to(shown) for line in arrived)
    several = all(len(line.steps) > len(shown.steps) + 1 for line in arrived)
    return shown.passing is Passing.HALF_DONE and several


def passing_lines(state: State, board: Board) -> list[Line]:
    """The lines for which `board` may be a step on the way, or a first knock."""
    found, fewest = [], len(state.shown.steps) - MAX_HALVES + 1
    for line in state.lines:
        outrun = line.passing and len(line.steps) < fewest
        why = None if outrun else state.game.passing(line.head, board)
        plain = line.doubt <= Doubt.TAKEN_BACK and (not line.passing or line.passing.unfinished)
        if why and (why.unfinished or plain):
            found.append(replace(line, passing=why))
    return found


def under_way(state: State, board: Board) -> bool:
    """Whether somebody may be in the middle of an action, or of taking the last one back."""
    game, shown = state.game, state.shown
    if state.automatic(shown.head):
        boards = [game.looks(line.head) for line in (shown, *_planned_lines(state, shown))]
        return all(label in (EMPTY, *due) for label, *due in zip(board, *boards, strict=True))
    waiting = [line.head for line in state.lines if line.passing and line is not shown]
    positions = [line.head for line in state.lines if line.head not in waiting]
    emptier = board.count(EMPTY) > game.looks(shown.head).count(EMPTY)
    if emptier and shown.floor(game) < len(shown.steps) - 1:
        waiting.append(shown.steps[-2].position)
    return any(
        game.passing(position, board) in (Passing.HALF_DONE, Passing.HELD) for position in waiting
    ) or any(game.passing(position, board) in _UNDER_WAY for position in positions)


def _near(state: State, board: Board, budget: Budget) -> tuple[list[Line], list[Line]]:
    """Within this turn, and the lines to search on from. A table that lags takes nothing back."""
    game = state.game
    sources = list(state.lines)
    found = [Line(line.steps, line.doubt) for line in sources if game.looks(line.head) == board]
    taken_back: list[Line] = []
    for line in () if state.eyes.stale else state.lines:
        if line is state.shown or not line.passing:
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
    return found, [line for line in sources if line.doubt <= Doubt.TAKEN_BACK]


def _far(
    state: State, found: list[Line], sources: list[Line], board: Board, budget: Budget
) -> list[Line]:
    if not found:
        return list(_extensions(state, sources, board, 2, budget, None))
    if not any(line.live for line in found):
        with suppress(OutOfBudget):
            return [*found, *_extensions(state, sources, board, 2, budget, None)]
    return found


def taken_back_to(state: State, line: Line, board: Board, floor: int) -> list[Line]:
    """The line as it last stood with that board, if that was no earlier than `floor`."""
    for index in reversed(range(floor, len(line.steps) - 1)):
        seen = line.steps[index].kind is not Kind.ASSUMED
        if seen and state.game.looks(line.steps[index].position) == board:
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
            line = by_sight(game, source, actions, state.now)
            added = line.steps[len(source.steps) :]
            if any(map(level, {step.seat for step in added} - {game.seat(source.head)})):
                continue
            if not any(step.kind is Kind.ASSUMED for step in added):
                far_fetched = padded or len(actions) > (longest or len(actions))
                yield line.doubted(Doubt.PADDED if far_fetched else Doubt.NONE)
            elif source is state.shown and (game.passes_unseen or not _skips_a_turn(line, added)):
                yield line


def by_sight(game: AnyGame, source: Line, actions: Sequence[str], at: float) -> Line:
    """The line after those actions. Any run of them that leaves no trace is only assumed."""
    steps = list(source.then(game, actions, Kind.SEEN, at).steps[len(source.steps) - 1 :])
    boards, doubt = [game.looks(step.position) for step in steps], source.doubt
    for index in range(1, len(steps)):
        traceless = not set(boards[:index]).isdisjoint(boards[index:])
        if traceless and not game.implied(steps[index - 1].position, steps[index].action):
            steps[index], doubt = replace(steps[index], kind=Kind.ASSUMED), Doubt.ASSUMED
    return Line(source.steps + tuple(steps[1:]), doubt)


def _skips_a_turn(line: Line, added: Sequence[Step]) -> bool:
    """Whether a turn that these last steps end has nothing in it that was seen or pressed."""
    ends = (n for n, step in enumerate(added, len(line.steps) - len(added)) if step.ends_turn)
    return any(all(step.kind is Kind.ASSUMED for step in line.turn(end)) for end in ends)
