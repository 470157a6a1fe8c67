"""Cuts a plan into the zones that a camera reads: the Pool, and a Reef on any of its sides."""

from collections import defaultdict
from typing import NamedTuple

from companion.games.fysh.board import Grid
from companion.table import Cell, Mount, Zone

BLACK_REEF, POOL, WHITE_REEF, WEST_REEF, EAST_REEF = BOARD = (
    "black_reef",
    "pool",
    "white_reef",
    "west_reef",
    "east_reef",
)
SHOAL = "shoal"


class Placed(NamedTuple):
    zone: Zone
    """The smallest rectangle round its squares."""
    top: int
    left: int

    def square(self, cell: Cell, grid: Grid) -> int:
        return (self.top + cell.row) * grid.width + self.left + cell.col


def zones_of(grid: Grid) -> list[Placed]:
    """A Reef that reaches past one end of the Pool is that end's. Any other is cut by sides."""
    squares = defaultdict(set, {POOL: set(grid.pool)})
    for reef in grid.reefs:
        sides = {at: _side_of(grid, at) for at in reef}
        ends = set(sides.values()) & {BLACK_REEF, WHITE_REEF}
        for at, side in sides.items():
            squares[min(ends) if len(ends) == 1 else side].add(at)
    return [_placed(name, squares[name], grid) for name in BOARD if squares[name]]


def _side_of(grid: Grid, at: int) -> str:
    (row, col), (top, left) = divmod(at, grid.width), grid.pool_corner
    if not top <= row < top + grid.pool_size:
        return BLACK_REEF if row < top else WHITE_REEF
    return WEST_REEF if col < left + grid.pool_size / 2 else EAST_REEF


def _placed(name: str, squares: set[int], grid: Grid) -> Placed:
    rows, cols = zip(*(divmod(at, grid.width) for at in squares), strict=True)
    top, left = min(rows), min(cols)
    size = max(rows) - top + 1, max(cols) - left + 1
    whole = Placed(Zone(name, *size), top, left)
    missing = tuple(
        cell[1:] for cell in whole.zone.cells if whole.square(cell, grid) not in squares
    )
    mount = Mount.TURNTABLE if name == POOL else Mount.FIXED
    return whole._replace(zone=Zone(name, *size, mount, missing=missing))
