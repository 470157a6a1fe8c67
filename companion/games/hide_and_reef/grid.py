"""The hexagonal sea's cells: their names and their neighbours.

A cell is a number, counted along each row from the top left. It is named for its column, from a,
and its row, from 1 at the surface. Columns b, d, f and h stand half a cell lower than the others.
"""

from collections.abc import Iterator

from companion.table import BadInput, Cell

ZONE = "sea"

SURFACE = -1
"""Stands for a cell wherever a Hook can step out of the top row."""


class Grid:
    def __init__(self, size: int) -> None:
        self.size = size
        self.cells = range(size * size)
        self.names = [f"{'abcdefgh'[cell % size]}{cell // size + 1}" for cell in self.cells]
        self._numbers = {name: cell for cell, name in enumerate(self.names)}
        self.below = [self._hook_steps(cell, up=False) for cell in self.cells]
        """Where a Hook may step down to. It wraps left and right only."""
        self.above = [self._hook_steps(cell, up=True) for cell in self.cells]
        self.beside = [frozenset(self.below[c] + self.above[c]) - {SURFACE} for c in self.cells]
        """The cells that a Hook is next to."""
        self.around = [self._swap_partners(cell) for cell in self.cells]
        """The six cells that a tile may swap with, clockwise. Swaps wrap over all four edges."""
        self.pairs = [(a, b) for a in self.cells for b in sorted(self.around[a]) if a < b]

    def number(self, name: str) -> int:
        if name not in self._numbers:
            raise BadInput(f"{name[:20]!r} is not a cell; they run from a1 to {self.names[-1]}")
        return self._numbers[name]

    def cell(self, number: int) -> Cell:
        return Cell(ZONE, *divmod(number, self.size))

    def row(self, cell: int) -> range:
        first = cell - cell % self.size
        return range(first, first + self.size)

    def depth(self, cell: int) -> int:
        """In half cells, which makes it negative for the SURFACE."""
        return cell // self.size * 2 + cell % 2

    def _three(self, cell: int, up: bool) -> Iterator[tuple[int, int]]:
        """The row and column of each neighbour above or below, from the left."""
        row, col = divmod(cell, self.size)
        side_row = row + col % 2 - up
        yield side_row, (col - 1) % self.size
        yield row - 1 if up else row + 1, col
        yield side_row, (col + 1) % self.size

    def _hook_steps(self, cell: int, up: bool) -> tuple[int, ...]:
        places = [place for place in self._three(cell, up) if place[0] < self.size]
        steps = (SURFACE if row < 0 else row * self.size + col for row, col in places)
        return tuple(dict.fromkeys(steps))

    def _swap_partners(self, cell: int) -> tuple[int, ...]:
        places = [*self._three(cell, True), *reversed(list(self._three(cell, False)))]
        return tuple(row % self.size * self.size + col for row, col in places)
