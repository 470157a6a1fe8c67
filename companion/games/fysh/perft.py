"""Counts action sequences, which proves the move generator against another one."""

import re
from functools import cache

from companion.games.fysh.board import HEADING, Grid, Side, put
from companion.games.fysh.position import Position
from companion.games.fysh.rules import Rules
from companion.games.fysh.swimming import Stop, swim_path
from companion.table import EMPTY

_FISH = {side: re.compile(f"[{side.letters}]") for side in Side}


def perft(position: Position, depth: int) -> int:
    """Walks the whole tree. The last action of each sequence is counted without being played."""
    if depth > 1:
        return sum(perft(there, depth - 1) for there in position.successors())
    return _count_actions(position) if depth else 1


def _count_actions(position: Position) -> int:
    """How many `legal_actions` there are. Only a Swim that meets another fish needs the rules."""
    if position.result():
        return 0
    board, side, _, swum, _, grid, rules = position
    open_water, count = _open_water(grid, rules), 2 * position.may_rotate()
    for fish in _FISH[side].finditer(board):
        at = fish.start()
        ahead = open_water[board[at]][at]
        swims = (
            ahead is not None
            and at not in swum
            and (board[ahead] == EMPTY or type(swim_path(board, at, grid, rules)) is not Stop)
        )
        count += 2 + swims
    return count


@cache
def _open_water(grid: Grid, rules: Rules) -> dict[str, list[int | None]]:
    """For each fish and square, where it could swim if it were alone on the board."""

    def ahead(fish: str, at: int) -> int | None:
        path = swim_path(put(grid.bare, at, fish), at, grid, rules)
        return None if isinstance(path, Stop) else path[1]

    return {fish: [ahead(fish, at) for at in range(grid.size)] for fish in HEADING}
