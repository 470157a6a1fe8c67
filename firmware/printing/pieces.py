"""Packs every copy of every piece onto pages, and lines their backs up behind them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.game import Stock
from companion.table import Art, BadInput, Circle, Point, Polygon
from firmware.printing.pages import HEAD, SIDE_MARGIN, Page, Paper, Stamp
from hardware.simulated.sprites import bounds

GAP = 2.0
"""Millimetres between pieces, for the scissors."""

CUT_LINE = "#9a9a9a"


def piece_pages(stock: Sequence[Stock], paper: Paper) -> Iterator[Page]:
    """A page that has any backs is followed by them, as seen when it is turned on its long edge."""
    for placed in _packed(stock, paper):
        fronts = (Stamp(_edged(item.piece.art), at, name=item.piece.letters) for item, at in placed)
        yield Page("Pieces: cut out each one", tuple(fronts))
        backs = [Stamp(item.back, (paper.width - x, y)) for item, (x, y) in placed if item.back]
        if backs:
            yield Page("The backs of the page before", tuple(backs))


def _edged(art: Art) -> Art:
    """A pale piece with no outline of its own would leave nothing to cut along."""
    outline = art[0]
    if isinstance(outline, Polygon | Circle) and outline.stroke is None:
        return (replace(outline, stroke=CUT_LINE, width=0.2), *art[1:])
    return art


def _packed(stock: Sequence[Stock], paper: Paper) -> list[list[tuple[Stock, Point]]]:
    """In rows, like words on a page."""
    width, height = paper.room
    pages: list[list[tuple[Stock, Point]]] = []
    x = y = row_height = 0.0
    for item in stock:
        left, top, right, bottom = bounds(item.piece.art)
        if right - left > width or bottom - top > height:
            raise BadInput(f"the piece {item.piece.kind} is larger than {paper.name} paper")
        for _ in range(item.copies):
            if x + right - left > width:
                x, y, row_height = 0.0, y + row_height + GAP, 0.0
            if not pages or y + bottom - top > height:
                pages.append([])
                x = y = row_height = 0.0
            pages[-1].append((item, (SIDE_MARGIN + x - left, HEAD + y - top)))
            x, row_height = x + right - left + GAP, max(row_height, bottom - top)
    return pages
