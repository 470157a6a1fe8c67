"""Boards that are no position: half of a push, fish in the hand, and a fish that was knocked."""

from collections import Counter
from collections.abc import Iterator
from operator import ne

from companion.game import Passing
from companion.games.fysh.board import HEADING, Side
from companion.games.fysh.position import TURN, Position
from companion.games.fysh.swimming import LOST, Stop, shifted
from companion.table import EMPTY

_NEAREST = 6
"""Positions kept after each legal action on the way to a board that is nearly legal."""


def differences(one: str, other: str) -> list[int]:
    return [index for index, (a, b) in enumerate(zip(one, other, strict=True)) if a != b]


def toward(position: Position, board: str) -> Iterator[Position]:
    """The position, then those of this turn that come ever nearer to the board.

    A Swim need only come no further from it, since the next may move the same fish on.
    """
    goals = [(position.grid.rotated(board, -way), abs(way)) for way in (0, 1, -1, 2)]

    def nearest(there: Position) -> tuple[int, str]:
        """The squares and Rotates to go, and the board with those Rotates undone."""
        return min((sum(map(ne, there.board, goal)) + turns, goal) for goal, turns in goals)

    level = {position: nearest(position)}
    yield position
    for _ in range(0 if position.result() else position.left):
        nearer = {
            after: gap
            for before, (limit, goal) in level.items()
            if before.side is position.side
            for after in _next_to_try(before, goal)
            if (gap := nearest(after))[0] < limit + (len(after.swum) > len(before.swum))
        }
        level = {at: nearer[at] for at in sorted(nearer, key=nearer.__getitem__)[:_NEAREST]}
        yield from level


def _next_to_try(position: Position, goal: str) -> Iterator[Position]:
    """A Pivot alone may bring the board no nearer, so what can follow it is tried with it."""
    now, side, ahead = position.board, position.side, position.grid.ahead
    changed = set(differences(now, goal))
    for index in position.fish(side):
        if changed.isdisjoint((index, *ahead[index][HEADING[now[index]]][:1])):
            continue
        turned = [position, position.pivoted(index, -1), position.pivoted(index, 1)]
        turned += [turned[-1].pivoted(index, 1)] if position.left > 1 else []
        yield from turned[1:]
        for before in turned:
            if before.side is side and not isinstance(path := before.swim_path(index), Stop):
                yield before.swum_along(path)
    if not position.grid.pool_is_empty(now):
        yield from (position.rotated(way) for way in (-1, 1))


def passing(position: Position, board: str) -> Passing | None:
    if board == position.board:
        return None
    way = list(toward(position, board))
    if any(_half_done(before, board) for before in way):
        return Passing.HALF_DONE if _half_done(position, board) else Passing.HURRIED
    knocks = {_knock(before, board) for before in way if not before.result()}
    return next((why for why in (Passing.NUDGED, Passing.KNOCKED) if why in knocks), None)


def _half_done(position: Position, board: str) -> bool:
    """Each fish is where it was, in the hand, or where one push would take it."""
    now, changed = position.board, differences(position.board, board)
    arrived = {index for index in changed if board[index] != EMPTY}
    if not arrived or position.result():
        return bool(changed) and not arrived
    for index in position.fish(position.side):
        path = position.swim_path(index)
        if isinstance(path, Stop) or not arrived.issubset(path):
            continue
        after, line = shifted(now, path), [at for at in path if at != LOST]
        fish = Counter(board[at] for at in line if board[at] != EMPTY)
        if after != board and all(board[at] == after[at] for at in arrived):  # noqa: SIM102
            if fish <= Counter(now[at] for at in line):
                return True
    return False


def _knock(position: Position, board: str) -> Passing | None:
    """One fish has turned, or slid to a square next to its own."""
    now, grid, changed = position.board, position.grid, differences(position.board, board)
    was, has = ("".join(fish[at] for at in changed).replace(EMPTY, "") for fish in (now, board))
    if len(was) != 1 or len(has) != 1 or Side.of(was) is not Side.of(has):
        return None
    if board in (grid.rotated(now, way) for way in (-1, 1)):
        return None
    (row, col), (to_row, to_col) = (divmod(changed[n], grid.width) for n in (0, -1))
    if max(abs(row - to_row), abs(col - to_col)) > 1:
        return None
    # With the game as good as decided, any knock could pass for the turn's last action.
    decided = position.left == 1 and position._replace(left=TURN).result()
    return Passing.NUDGED if len(changed) == 1 or decided else Passing.KNOCKED
