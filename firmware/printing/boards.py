"""Tiles a board over as many pages as it needs, with marks to cut and join by."""

import math
from collections.abc import Iterator
from itertools import pairwise, product

from companion.table import Art, Figure, Line, Part, Shape, Text
from firmware.printing.pages import HEAD, Box, Page, Paper, Stamp
from hardware.simulated.sprites import bounds

INK = "#000000"

MARK_GAP, MARK_LENGTH = 1.0, 4.5
"""Millimetres. A cut mark stops short of the art, so that none of it is left after the cut."""


def board_pages(part: Part, paper: Paper) -> list[Page]:
    left, top, right, bottom = bounds(part.art)
    xs = _cuts(left, right, paper.room[0], _cell_edges(part, 0))
    ys = _cuts(top, bottom, paper.room[1], _cell_edges(part, 1))
    rows, cols = len(ys) - 1, len(xs) - 1
    pages = []
    for (row, (y0, y1)), (col, (x0, x1)) in product(
        enumerate(pairwise(ys)), enumerate(pairwise(xs))
    ):
        window = x0, y0, x1, y1
        at = paper.width / 2 - (x0 + x1) / 2, HEAD - y0
        marks = (*_cut_marks(window), *_join_marks(window, row, col, rows, cols))
        stamps = Stamp(part.art, at, window=window, name=part.zone.name), Stamp(marks, at)
        place = f": row {row + 1} of {rows}, column {col + 1} of {cols}" * (rows * cols > 1)
        pages.append(Page(f'The board "{part.zone.name}"{place}', stamps))
    return pages


def _cell_edges(part: Part, axis: int) -> list[float]:
    """Lines that run between cells right across the board."""
    if part.zone.shape is not Shape.SQUARE:
        return []
    count = (part.zone.cols, part.zone.rows)[axis]
    return [(n - count / 2) * part.pitch[axis] for n in range(1, count)]


def _cuts(start: float, end: float, room: float, edges: list[float]) -> list[float]:
    """A seam hides best between cells. Where no such line is in reach, the portions are equal."""
    cuts = [start]
    while (rest := end - cuts[-1]) > room:
        equal = cuts[-1] + rest / math.ceil(rest / room)
        in_reach = [edge for edge in edges if cuts[-1] < edge <= cuts[-1] + room]
        # An edge short of an equal portion is only taken if it costs no further page.
        thrifty = [
            edge for edge in in_reach if math.ceil((end - edge) / room) < math.ceil(rest / room)
        ]
        cuts.append(
            min(thrifty, key=lambda edge: abs(edge - equal), default=max(in_reach, default=equal))
        )
    return [*cuts, end]


def _cut_marks(window: Box) -> Art:
    left, top, right, bottom = window
    near, far = MARK_GAP, MARK_GAP + MARK_LENGTH
    return tuple(
        Line(ends, INK, 0.2)
        for (x, across), (y, down) in product(((left, -1), (right, 1)), ((top, -1), (bottom, 1)))
        for ends in (
            ((x + across * near, y), (x + across * far, y)),
            ((x, y + down * near), (x, y + down * far)),
        )
    )


def _join_marks(window: Box, row: int, col: int, rows: int, cols: int) -> Iterator[Figure]:
    """The two edges of each seam bear the same number."""
    left, top, right, bottom = window
    x, y, off = (left + right) / 2, (top + bottom) / 2, MARK_GAP + MARK_LENGTH / 2
    upright, level = row * (cols - 1) + col, rows * (cols - 1) + row * cols + col + 1
    seams = (
        (col > 0, (left - off, y), upright),
        (col < cols - 1, (right + off, y), upright + 1),
        (row > 0, (x, top - off), level - cols),
        (row < rows - 1, (x, bottom + off), level),
    )
    for joins, place, number in seams:
        if joins:
            yield Text(place, str(number), 3, INK)
