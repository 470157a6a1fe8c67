"""Finds the legal play that leads to a board.

A fish has some hundred swaps, so the search works outward from the cells that differ: it follows an
action only if it touches one of them, and a swap only if it puts one right. A turn that cannot be
seen always ends a route, so that a move out of turn is never explained away by one.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from companion.game import Board, Budget, Route
from companion.games.hide_and_reef.actions import PASS, SWAPS, Action, Verb
from companion.games.hide_and_reef.grid import SURFACE
from companion.games.hide_and_reef.hooks import tugged_seat
from companion.games.hide_and_reef.position import Phase, Position
from companion.games.hide_and_reef.rules import Rules
from companion.games.hide_and_reef.sightings import HOOKS, looks, top_of
from companion.games.hide_and_reef.swaps import recalls
from companion.games.hide_and_reef.turns import act, draws, drifters, legal, next_stage, scores
from companion.table import EMPTY


class _Path(NamedTuple):
    position: Position
    actions: tuple[str, ...]
    turns_left: int
    unseen: bool = False
    """This turn has a swap or a new tile that is not to be seen on the board."""


class _End(NamedTuple):
    route: Route
    position: Position
    under_way: bool
    """What follows from the route by itself is not all on the board yet."""


def explain(
    rules: Rules, position: Position, board: Board, turns: int, budget: Budget
) -> list[Route]:
    """Routes that differ only in what they hide would multiply, so all but one are in reserve."""
    found = sorted(_search(rules, position, board, turns, budget), key=lambda end: end.under_way)
    fewest = min((_moves(end.route.actions) for end in found), default=0)
    routes, outcomes = [], set()
    for (actions, padded), there, _ in found:
        outcome = there.without_secrets()
        routes.append(Route(actions, padded or _moves(actions) > fewest or outcome in outcomes))
        outcomes.add(outcome)
    return routes


def _moves(actions: Sequence[str]) -> int:
    return sum(not action.startswith(Verb.RECALL) for action in actions)


def _search(
    rules: Rules, position: Position, board: Board, turns: int, budget: Budget
) -> Iterator[_End]:
    visited = {position}
    paths = [] if position.phase is Phase.NEW else [_Path(position, (), turns)]
    for path in paths:
        here, before = path.position, looks(rules, path.position)
        if _out_of_reach(rules, path, before, board):
            continue
        for action, stages, unseen in _promising(rules, path, before, board, budget):
            if (there := stages[-1]) in visited:
                continue
            visited.add(there)
            route = (*path.actions, action.text(rules))
            ended = there.seat != here.seat or there.phase is Phase.OVER
            arrived = looks(rules, there) == board
            if arrived or _under_way(rules, stages, board):
                yield _End(Route(route, padded=before == board), there, not arrived)
            # Nobody should have to tell the companion of a pass that it knows is forced.
            forced = action == PASS and here.phase is Phase.TO_MOVE
            left = path.turns_left - (ended and not forced)
            if left and not (ended and (arrived or unseen)):
                paths.append(_Path(there, route, left, unseen and not ended))


def _out_of_reach(rules: Rules, path: _Path, before: Board, board: Board) -> bool:
    """Whether more tiles are amiss than the turns that are left could move, at two swaps each."""
    amiss = sum(
        was != now and was != EMPTY and not (_on_the_move(rules, was) or _on_the_move(rules, now))
        for was, now in zip(before, board, strict=True)
    )
    made = {Phase.SWAPPED: 1, Phase.MOVED: 2}.get(path.position.phase, 0)
    return amiss > 2 * (2 * path.turns_left - made) + len(path.position.fills)


def _on_the_move(rules: Rules, label: str) -> bool:
    """A Hook or a drifting tile, which comes and goes with no swap."""
    return label[0] in HOOKS or label in rules.drifting


def _promising(
    rules: Rules, path: _Path, before: Board, board: Board, budget: Budget
) -> Iterator[tuple[Action, list[Position], bool]]:
    """Each action worth following, the stages that it sets off, and if its turn is unseen."""
    here = path.position
    wrong = {cell for cell in rules.grid.cells if before[cell] != board[cell]}
    actions = _candidates(rules, path, board)
    may_pass = PASS in actions
    for action in actions:
        unseen = action.verb in SWAPS and _cannot_be_seen(rules, here, action)
        touched = _touched(rules, here, action)
        needless = may_pass if unseen else bool(touched) and wrong.isdisjoint(touched)
        if needless:
            continue
        budget.spend()
        stages = [act(rules, here, action)]
        if action.verb in SWAPS and not (unseen or _helps(rules, stages[0], action, wrong, board)):
            continue
        while (following := next_stage(rules, stages[-1])) is not None:
            stages.append(following)
        guessed = action.verb is Verb.LAY and action.tile != top_of(board[action.cells[0]])
        yield action, stages, path.unseen or unseen or guessed


def _candidates(rules: Rules, path: _Path, board: Board) -> list[Action]:
    here = path.position
    actions = legal(rules, here)
    if here.fills:
        laid = [action for action in actions if action.tile == top_of(board[action.cells[0]])]
        # Their order makes no difference, so one is tried. The last may have drifted off since.
        return laid[:1] + [a for a in actions if len(here.fills) == 1 and a.tile in rules.drifting]
    if path.unseen and PASS in actions:
        return [PASS]
    return sorted(actions, key=lambda action: _unlikeliness(here, action)) + _recalls(here, board)


def _unlikeliness(position: Position, action: Action) -> tuple[int, bool]:
    """Among swaps that look the same, like tiles lead, and then a take."""
    tops = {position.sea[cell][:1] for cell in action.cells}
    return len(tops), "" not in tops


def _recalls(position: Position, board: Board) -> list[Action]:
    """For each stack that shows something unexpected, one correction that may account for it."""
    possible, found = recalls(position), []
    for cell in sorted({cell for action in possible for cell in action.cells}):
        stack, shown = position.sea[cell], top_of(board[cell])
        if shown not in (stack[:1], stack[1:2]):
            here = [a for a in possible if (a.cells[1], a.tile) == (cell, shown)]
            away = [a for a in possible if (a.cells[0], a.tile) == (cell, stack[1:2])]
            found += (here + [action for action in away if action.cells[1] != cell])[:1]
    return found


def _touched(rules: Rules, position: Position, action: Action) -> list[int]:
    """The cells of which one must differ for the action to be worth trying. Any will do if none."""
    cells = [] if action.verb is Verb.LAY else [cell for cell in action.cells if cell != SURFACE]
    if action.verb in (Verb.HOOK, Verb.TUG):
        hook = position.players[tugged_seat(rules, position)].hook
        return cells if hook is None else [hook, *cells]
    return cells


def _cannot_be_seen(rules: Rules, position: Position, action: Action) -> bool:
    """Two like tiles change places, or a tile leaves the top of another like it."""
    first, second = (position.sea[cell] for cell in action.cells)
    if first[:1] == second[:1]:
        return True
    if first[:1] != first[1:2] and second[:1] != second[1:2]:
        return False
    after = act(rules, position, action)
    return all(after.sea[cell][:1] == position.sea[cell][:1] for cell in action.cells)


def _helps(rules: Rules, after: Position, action: Action, wrong: set[int], board: Board) -> bool:
    """Whether the swap puts a cell right, or might have before a Hook or a drifter came by."""
    for cell in action.cells:
        top = after.sea[cell][:1]
        if cell in wrong and ((top or EMPTY) == board[cell] or top in rules.drifting):
            return True
        if _on_the_move(rules, board[cell]):
            return True
    return False


def _under_way(rules: Rules, stages: list[Position], board: Board) -> bool:
    """Whether `board` shows an action made, and what follows from it only partly carried out."""
    if len(stages) == 1:
        return False
    passing = [set(labels) for labels in zip(*(looks(rules, s) for s in stages), strict=True)]
    for stage, following in pairwise(stages):
        for start, end in drifters(rules, stage) if stage.sea != following.sea else ():
            passing[start].add(stage.sea[start][1:2] or EMPTY)
            passing[end].add(stage.sea[start][0])
    return all(label in labels for label, labels in zip(board, passing, strict=True))


def must_ask(rules: Rules, positions: Sequence[Position]) -> bool:
    """Only when play cannot go on, or the camera will never tell the scores apart.

    What hides under a stack shows when it is uncovered, and whose turn it is when somebody moves.
    """
    if any(draws(position) for position in positions):
        return len({position.without_secrets() for position in positions}) > 1
    if any(position.phase is Phase.OVER for position in positions):
        return len({(p.phase, *scores(rules, p)) for p in positions}) > 1
    holdings: dict[tuple[int, Phase], list[str]] = {}
    for position in positions:
        held = [player.tiles.upper() for player in position.players]
        if holdings.setdefault((position.seat, position.phase), held) != held:
            return True
    return False
