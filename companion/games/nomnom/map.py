"""The map: its tiles, how they are joined, the bases and the flag tiles."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from companion.table import Cell

ZONE = "map"

SIDES = ("Al Carp-Ones", "Cod-Fathers")
SIDE_LETTERS = "AC"

Tile = int
"""A cell of the grid, counted along the rows from the top left."""

HOME: Tile = -1
"""A pawn's own base, which is one place however many cells it covers."""


class FlagTile(NamedTuple):
    starts_with_flag: bool
    colour: int | None
    """The seat whose colour it has."""
    number: int | None


@dataclass(frozen=True, eq=False)
class Map:
    rows: int
    cols: int
    tiles: tuple[Tile, ...]
    """Flag tiles are among them, and bases are not."""
    bases: tuple[tuple[Tile, ...], ...]
    flag_tiles: Mapping[Tile, FlagTile]
    walls: frozenset[tuple[Tile, Tile]]
    """Each lies between two cells, the lower number first."""

    def name(self, tile: Tile) -> str:
        row, col = divmod(tile, self.cols)
        return "home" if tile == HOME else f"{chr(ord('a') + col)}{row + 1}"

    def cell(self, tile: Tile) -> Cell:
        return Cell(ZONE, *divmod(tile, self.cols))

    def cells(self, seat: int, tile: Tile) -> tuple[Cell, ...]:
        """Where a place of this side's lies on the grid."""
        return tuple(map(self.cell, self.bases[seat] if tile == HOME else (tile,)))

    def beside(self, tile: Tile) -> Iterator[Tile]:
        """The cells that share a side with this one, with no wall between."""
        row, col = divmod(tile, self.cols)
        for r, c in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
            other = r * self.cols + c
            on_grid = 0 <= r < self.rows and 0 <= c < self.cols
            if on_grid and (min(tile, other), max(tile, other)) not in self.walls:
                yield other

    @cached_property
    def named(self) -> Mapping[str, Tile]:
        return {self.name(tile): tile for tile in (HOME, *self.tiles)}

    @cached_property
    def ways(self) -> tuple[Mapping[Tile, tuple[Tile, ...]], ...]:
        """For each seat, the places that are one step from each place."""
        return tuple(self._ways(base) for base in self.bases)

    def _ways(self, base: tuple[Tile, ...]) -> dict[Tile, tuple[Tile, ...]]:
        places = {tile: tile for tile in self.tiles} | dict.fromkeys(base, HOME)
        ways: dict[Tile, set[Tile]] = {place: set() for place in places.values()}
        for tile, place in places.items():
            ways[place].update(places[other] for other in self.beside(tile) if other in places)
        return {place: tuple(sorted(others - {place})) for place, others in ways.items()}

    def distances(self, seat: int, start: Tile) -> dict[Tile, int]:
        """The fewest steps from `start` to each place that this side can reach."""
        steps = {start: 0}
        queue = [start]
        for here in queue:
            for there in self.ways[seat][here]:
                if there not in steps:
                    steps[there] = steps[here] + 1
                    queue.append(there)
        return steps
