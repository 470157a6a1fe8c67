"""One Swim: whom it displaces, and the rule that stops it."""

from enum import StrEnum

from companion.games.fysh.board import HEADING, Grid
from companion.games.fysh.rules import Rules
from companion.table import EMPTY

LOST = -1
"""Stands for the square of a fish that leaves the game."""

Path = tuple[int, ...]
"""The squares of the swimmer and of each fish that it displaces, then where the last one ends."""


class Stop(StrEnum):
    """The rules that forbid a Swim, in a player's words."""

    SWUM = "No fish swims twice in one turn."
    OFF_BOARD = "A fish cannot swim off the board."
    OUT_OF_POOL = "A fish cannot swim out of the Pool."
    BLOCKED = "A fish that faces the swimmer blocks the Swim."
    PUSH_OFF_REEF = "A fish on a Reef cannot be pushed off the board."
    PUSH_MANY = "A Swim may displace only one fish."


def swim_path(board: str, start: int, grid: Grid, rules: Rules) -> Path | Stop:
    heading = HEADING[board[start]]
    ahead, pool = grid.ahead[start][heading], grid.pool
    if start in pool and not (ahead and (ahead[0] in pool or rules.reef_return)):
        return (start, LOST) if rules.swim_off else Stop.OUT_OF_POOL
    if not ahead:
        return Stop.OFF_BOARD
    if board[ahead[0]] == EMPTY:
        return start, ahead[0]
    path = _push(board, start, heading, grid, rules)
    if rules.push == "single" and not isinstance(path, Stop) and len(path) > 3:
        return Stop.PUSH_MANY
    return path


def _push(board: str, start: int, heading: int, grid: Grid, rules: Rules) -> Path | Stop:
    line, pool = [start], grid.pool
    for square in grid.ahead[start][heading]:
        faces_swimmer = HEADING.get(board[square]) == heading ^ 2
        if len(line) > 1 and line[-1] in pool and square not in pool:
            if rules.onto_reef and board[square] == EMPTY:
                return (*line, square)
            return Stop.BLOCKED if rules.reef_blocks and faces_swimmer else (*line, LOST)
        if faces_swimmer:
            return Stop.BLOCKED
        line.append(square)
        if board[square] == EMPTY:
            return tuple(line)
    return (*line, LOST) if line[-1] in pool else Stop.PUSH_OFF_REEF


def shifted(board: str, path: Path) -> str:
    """The board after each fish on the path has moved one square along it."""
    squares = list(board)
    carried = EMPTY
    for square in path:
        if square != LOST:
            squares[square], carried = carried, squares[square]
    return "".join(squares)


def swum_after(swum: frozenset[int], path: Path) -> frozenset[int]:
    """Having swum stays with a fish when it is displaced."""
    moved = (path[path.index(at) + 1] if at in path[:-1] else at for at in swum)
    return frozenset((path[1], *moved)) - {LOST}
