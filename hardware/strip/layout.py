"""How a strip lies on the table: which pixels point at which row, column or square."""

import json
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Annotated

from companion.storage.by_hand import Form, Truth, between, one_of, take_version
from companion.storage.checking import checked, plain
from companion.storage.files import parse_json
from companion.storage.versions import refuse_newer
from companion.table import BadInput
from hardware.strip.interface import MAX_PIXELS

VERSION = 1

MAX_SIDE = 32
"""Rows or columns. The largest board of any game has 14."""

MIN_PIXELS = 6
"""A bar needs three for the actions left, and as many for the marks."""

Lamp = tuple[int, ...]
"""The pixels that light together for one row, column or square."""


class Kind(StrEnum):
    RING = "ring"  # round the board: a square is shown by its row and its column
    GRID = "grid"  # under the board: a pixel for each square
    BAR = "bar"  # beside the board: it shows what would happen, but not where


class Corner(StrEnum):
    """Clockwise, as the table was taught."""

    TOP_LEFT = "top-left"
    TOP_RIGHT = "top-right"
    BOTTOM_RIGHT = "bottom-right"
    BOTTOM_LEFT = "bottom-left"


@dataclass(frozen=True)
class StripLayout:
    kind: Kind
    pixels: int
    """The length of the whole strip."""
    rows: int
    cols: int
    lamps: tuple[Lamp, ...]
    """A ring's rows and then its columns; a grid's squares, row by row; a bar's places."""
    clockwise: bool = True
    """The way that a ring runs from its first pixel. A bar is clockwise from left to right."""

    def __post_init__(self) -> None:
        needed = len(self.lamps) if self.kind is Kind.BAR else lamp_count(self.kind, *self.board)
        if len(self.lamps) != needed or not self.lamps or not all(self.lamps):
            raise BadInput(f"lamps must be {needed or 'some'} lists, with a pixel or more in each")
        used = [pixel for lamp in self.lamps for pixel in lamp]
        if len(set(used)) < len(used):
            raise BadInput("lamps holds the same pixel twice")
        if outside := [pixel for pixel in used if not 0 <= pixel < self.pixels]:
            raise BadInput(f"lamps holds pixel {outside[0]}, but strip.pixels is {self.pixels}")

    @property
    def board(self) -> tuple[int, int]:
        return self.rows, self.cols

    def pointing_at(self, row: int, col: int) -> Lamp:
        """The pixels of a ring or grid that show one square."""
        if self.kind is Kind.RING:
            return self.lamps[row] + self.lamps[self.rows + col]
        return self.lamps[row * self.cols + col]

    @cached_property
    def spare(self) -> tuple[int, ...]:
        """The pixels that point at nothing."""
        used = {pixel for lamp in self.lamps for pixel in lamp}
        return tuple(pixel for pixel in range(self.pixels) if pixel not in used)

    @cached_property
    def loop(self) -> tuple[int, ...]:
        """The pixels that a light passes on its way clockwise round the board."""
        if self.kind is not Kind.GRID:
            return tuple(range(self.pixels))[:: 1 if self.clockwise else -1]
        bottom, right = self.rows - 1, self.cols - 1
        edge = [
            *((0, col) for col in range(right)),
            *((row, right) for row in range(bottom)),
            *((bottom, col) for col in range(right, 0, -1)),
            *((row, 0) for row in range(bottom, 0, -1)),
        ]
        return tuple(self.pointing_at(row, col)[0] for row, col in edge)

    def to_json(self) -> str:
        return json.dumps({"version": VERSION, **plain(self)}) + "\n"

    @classmethod
    def from_json(cls, text: str) -> "StripLayout":
        data = parse_json(text, "it")
        refuse_newer(take_version(data), VERSION, "it")
        return cls(**vars(checked(_Saved, data, "it", by_hand=True)))


class _Saved(Form):
    kind: Annotated[Kind, one_of(Kind)]
    pixels: Annotated[int, *between(1, MAX_PIXELS)]
    rows: Annotated[int, *between(1, MAX_SIDE)]
    cols: Annotated[int, *between(1, MAX_SIDE)]
    lamps: tuple[tuple[Annotated[int, *between(0, MAX_PIXELS - 1)], ...], ...]
    clockwise: Truth


def lamp_count(kind: Kind, rows: int, cols: int) -> int:
    """How many places must be marked on a ring or a grid."""
    return rows + cols if kind is Kind.RING else rows * cols


def pixels_needed(kind: Kind, rows: int, cols: int) -> int:
    """The shortest strip that `even_layout` can lay."""
    return {Kind.RING: 2 * (rows + cols), Kind.GRID: rows * cols, Kind.BAR: MIN_PIXELS}[kind]


def even_layout(
    kind: Kind,
    pixels: int,
    rows: int,
    cols: int,
    corner: Corner = Corner.TOP_LEFT,
    clockwise: bool = True,
) -> StripLayout:
    """The layout before any mapping, for a strip that starts at `corner` of the board.

    A ring goes once round. A grid snakes along the rows. A bar keeps its first half for the turn.
    """
    if pixels < (needed := pixels_needed(kind, rows, cols)):
        raise BadInput(
            f"strip.layout: a {kind} for a board of {rows} by {cols} needs {needed} pixels, but "
            f'strip.pixels is {pixels}. Use a longer strip, map this one, or set layout = "bar"'
        )
    if kind is Kind.RING:
        lamps = _ring(pixels, rows, cols, corner, clockwise)
    elif kind is Kind.GRID:
        lamps = _snake(rows, cols, corner)
    else:
        lamps = [(pixel,) for pixel in range((pixels + 1) // 2, pixels)]
    return StripLayout(kind, pixels, rows, cols, tuple(lamps), clockwise)


def _ring(pixels: int, rows: int, cols: int, corner: Corner, clockwise: bool) -> list[Lamp]:
    down, across = list(range(rows)), list(range(rows, rows + cols))
    sides = [across, down, across[::-1], down[::-1]]
    first = list(Corner).index(corner)
    passed = [lamp for side in sides[first:] + sides[:first] for lamp in side]
    lamps: list[Lamp] = [()] * (rows + cols)
    for step, lamp in enumerate(passed if clockwise else reversed(passed)):
        lamps[lamp] += (int((step + 0.5) * pixels / len(passed)),)
    return lamps


def _snake(rows: int, cols: int, corner: Corner) -> list[Lamp]:
    def pixel(row: int, col: int) -> int:
        lap = row if corner.startswith("top") else rows - 1 - row
        rightward = corner.endswith("left") == (lap % 2 == 0)
        return lap * cols + (col if rightward else cols - 1 - col)

    return [(pixel(row, col),) for row in range(rows) for col in range(cols)]
