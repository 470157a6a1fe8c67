"""Where a pawn can end, and which flag it comes by on the way."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from companion.games.nomnom.map import HOME, Map, Tile
from companion.games.nomnom.position import Pawn


class Prize(NamedTuple):
    """A flag that a pawn takes as it enters a tile."""

    tile: Tile
    stolen: bool


class Move(NamedTuple):
    """One outcome. Paths that differ in nothing but the tiles crossed are the same move."""

    pawn: Pawn
    end: Tile
    prize: Prize | None = None

    def name(self, map_: Map) -> str:
        """As in `home-c2`, `c2-e2+e1` (picks up), `c2-e2xd3` (steals) and `e2*-home` (carries)."""
        start = map_.name(self.pawn.tile) + "*" * self.pawn.carrying
        taken = "+x"[self.prize.stolen] + map_.name(self.prize.tile) if self.prize else ""
        return f"{start}-{map_.name(self.end)}{taken}"


Walker = tuple[Tile, int, Prize | None]
"""A path so far: where it is, a bit for each place that it may not enter, and what it has taken."""

_HOME_BIT = 1


def walk(
    ways: Mapping[Tile, tuple[Tile, ...]], start: Tile, prizes: Mapping[Tile, Prize], cross: bool
) -> Iterator[list[Walker]]:
    """The paths of one step, then those of two, and so on while there are any."""
    walkers: list[Walker] = [(start, 0, None)]
    while True:
        ahead: dict[Walker, None] = {}
        for here, barred, prize in walkers:
            # Only the first step is barred from the base: a longer path may come home again.
            behind = _HOME_BIT << (here - HOME) | (0 if cross else barred & ~_HOME_BIT)
            for there in ways[here]:
                if not barred & _HOME_BIT << (there - HOME):
                    ahead[there, behind, prize or prizes.get(there)] = None
        if not ahead:
            return
        yield list(ahead)
        walkers = [walker for walker in ahead if walker[0] != HOME]


def moves(pawn: Pawn, layers: Iterator[list[Walker]], steps: range) -> list[Move]:
    """The outcomes for any of these numbers of steps, from the layers of the pawn's `walk`."""
    found: list[Walker] = []
    layer: list[Walker] = []
    for count, layer in zip(range(1, steps.stop), layers, strict=False):
        found += [walker for walker in layer if count in steps or walker[0] == HOME]
    # The last layer holds the longest paths, which count when none is long enough.
    outcomes = {Move(pawn, end, prize) for end, _, prize in found + layer}
    return sorted(outcomes, key=lambda move: (move.end, move.prize or ()))
