"""What is on a page. Lengths are millimetres from its top-left corner."""

from dataclasses import dataclass
from typing import NamedTuple

from companion.table import Art, Point

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

SIDE_MARGIN = 12.0
"""Home printers leave up to 6.4 mm bare at the sides, and the cut marks need the rest."""

HEAD, FOOT = 22.0, 24.0
"""Room for the heading above the art, and for the ruler below it."""


class Paper(NamedTuple):
    name: str
    width: float
    height: float

    @property
    def room(self) -> Point:
        """The size of the part of a page that holds art."""
        return self.width - 2 * SIDE_MARGIN, self.height - HEAD - FOOT


PAPERS = {"a4": Paper("A4", 210, 297), "letter": Paper("Letter", 215.9, 279.4)}


@dataclass(frozen=True)
class Stamp:
    art: Art
    at: Point = (0, 0)
    scale: float = 1.0
    quarters: int = 0
    window: Box | None = None
    """The part of the art that is shown, in the art's own lengths."""
    name: str = ""
    """The zone, or the piece's letters, that one gets by cutting this out."""


class Words(NamedTuple):
    """One line of running text."""

    at: Point
    text: str
    points: float
    bold: bool = False


@dataclass(frozen=True)
class Page:
    heading: str
    stamps: tuple[Stamp, ...] = ()
    words: tuple[Words, ...] = ()


@dataclass(frozen=True)
class Booklet:
    title: str
    paper: Paper
    pages: tuple[Page, ...]
    two_sided: range
    """The page numbers that are fronts and backs in turn."""
