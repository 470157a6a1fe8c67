"""What the camera makes of the table, and how sure it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from companion.table.cells import Cell, Layout, Rows

STRANGE = "?"
"""The label of something that is unlike any taught piece."""

SURE = 0.99
"""A cell is confident when its best label is this likely. No legal move outweighs such a cell."""

Odds = Mapping[str, float]
"""Each label's likelihood on one cell. They add up to 1, and a label left out has none."""


class Status(StrEnum):
    """From best to worst. A hand that hides a zone also loses it, so COVERED comes last."""

    OK = "ok"
    UNSURE = "unsure"
    LOST = "lost"
    COVERED = "covered"


@dataclass(frozen=True)
class ZoneReading:
    status: Status
    odds: tuple[tuple[Odds, ...], ...] | None = None
    """By row and column, the way the table lies. None under a lid, or with nothing to guess."""
    advice: str = ""
    """What the players can do when the whole zone is in doubt, such as to straighten it.

    The referee does not rely on any cell of a zone that has advice.
    """

    @property
    def rows(self) -> Rows | None:
        """The best guess."""
        if self.odds is None:
            return None
        return tuple(tuple(max(odds, key=odds.__getitem__) for odds in row) for row in self.odds)


@dataclass(frozen=True)
class Reading:
    zones: Mapping[str, ZoneReading]
    still: bool = True
    """False while a video's picture is changing. Such a reading need not have any zones."""
    any_turn: bool = False
    """The board shows no north, as in Go, so it is read in the turn nearest to the lesson's."""

    @classmethod
    def of(cls, layout: Layout) -> "Reading":
        """What a perfect camera would make of `layout`."""
        zones = {}
        for name, rows in layout.items():
            odds = tuple(tuple({label: 1.0} for label in row) for row in rows or ())
            zones[name] = ZoneReading(Status.OK, odds or None)
        return cls(zones)

    @property
    def status(self) -> Status:
        """The worst of the zones."""
        statuses = (zone.status for zone in self.zones.values())
        return max(statuses, key=list(Status).index, default=Status.COVERED)

    @property
    def advice(self) -> list[str]:
        """That of all the zones, each piece once."""
        return list(dict.fromkeys(zone.advice for zone in self.zones.values() if zone.advice))

    @property
    def layout(self) -> Layout:
        """The best guess."""
        return {name: zone.rows for name, zone in self.zones.items()}

    @property
    def doubts(self) -> list[Cell]:
        """The cells that are not confidently a taught piece or empty."""
        return [
            Cell(name, row, col)
            for name, zone in self.zones.items()
            for row, cells in enumerate(zone.odds or ())
            for col, odds in enumerate(cells)
            if max(odds.values()) < SURE or odds.get(STRANGE, 0.0) >= SURE
        ]
