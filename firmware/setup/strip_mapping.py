"""Finds which pixels of the strip lie by which squares, with the buttons or with the camera.

A `Walker` takes each press, and a `Flasher` a picture that is FLASH_SECONDS newer than each change.
The strip shows either's `frame()` until it is `done`, and its `layout()` is then the mapping.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from companion.table import BadInput, Button, Point
from hardware.camera import Frame
from hardware.strip import OFF, Kind, Pixels, StripLayout
from hardware.strip.layout import Lamp, lamp_count
from hardware.strip.palette import WHITE
from vision.geometry import project, through
from vision.locating.glow import find_glow

MARKED = (0, 40, 120)

STEPS = {Button.PREVIOUS: -1, Button.NEXT: 1, Button.LEFT: -5, Button.RIGHT: 5}
"""How many pixels each button moves the light."""

FLASH_SECONDS = 0.4
"""From lighting a pixel to a frame that surely shows it, even through a phone's stream."""

FLASHES_PER_DARK = 8
"""A new dark picture is taken this often, since daylight drifts."""

MAX_RING_GAP = 4.0
"""Squares from the board's outer cells. A pixel further off is on the strip's loose end."""


def _check_fit(kind: Kind, pixels: int, rows: int, cols: int) -> None:
    if kind is Kind.BAR:
        raise BadInput("a bar points at no squares, so it needs no mapping")
    if pixels < (needed := lamp_count(kind, rows, cols)):
        raise BadInput(f"this {kind} needs at least {needed} pixels, but strip.pixels is {pixels}")


def _lamp_name(kind: Kind, lamp: int, rows: int, cols: int) -> str:
    if kind is Kind.GRID:
        return f"row {lamp // cols + 1}, column {lamp % cols + 1}"
    return f"row {lamp + 1}" if lamp < rows else f"column {lamp - rows + 1}"


@dataclass(frozen=True)
class Walker:
    """The owner walks a light along the strip, and marks each row and column, or each square."""

    kind: Kind
    pixels: int
    rows: int
    cols: int
    clockwise: bool = True
    light: int = 0
    marked: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        _check_fit(self.kind, self.pixels, self.rows, self.cols)

    @property
    def done(self) -> bool:
        return len(self.marked) == len(self._order)

    @property
    def prompt(self) -> str:
        if self.done:
            return "Every place is marked."
        place = _lamp_name(self.kind, self._order[len(self.marked)], self.rows, self.cols)
        return f"Move the white light to {place}, counting from the top left, and press Swim."

    def press(self, button: Button) -> "Walker":
        """Previous and Next step, Left and Right leap, Swim marks, and Undo takes a mark back."""
        if button in STEPS:
            return replace(self, light=(self.light + STEPS[button]) % self.pixels)
        if button is Button.UNDO and self.marked:
            return replace(self, light=self.marked[-1], marked=self.marked[:-1])
        if button is Button.SWIM and not self.done and self.light not in self.marked:
            # Squares are evenly spaced, so the next one is probably as far on as this one was.
            stride = self.light - self.marked[-1] if self.marked else 1
            guess = self.light + (stride if abs(stride) <= STEPS[Button.RIGHT] else 1)
            return replace(self, light=guess % self.pixels, marked=(*self.marked, self.light))
        return self

    def frame(self) -> Pixels:
        colours = dict.fromkeys(self.marked, MARKED) | ({} if self.done else {self.light: WHITE})
        return tuple(colours.get(pixel, OFF) for pixel in range(self.pixels))

    def layout(self) -> StripLayout:
        """Raises BadInput until it is done."""
        lamps = tuple((pixel,) for _, pixel in sorted(zip(self._order, self.marked, strict=False)))
        return StripLayout(self.kind, self.pixels, self.rows, self.cols, lamps, self.clockwise)

    @property
    def _order(self) -> list[int]:
        """The lamps as they are asked for. A grid snakes, as its strip most likely does."""
        if self.kind is Kind.RING:
            return list(range(self.rows + self.cols))
        laps = (range(row * self.cols, (row + 1) * self.cols) for row in range(self.rows))
        return [lamp for row, lap in enumerate(laps) for lamp in (lap[::-1] if row % 2 else lap)]


class Flasher:
    """Lights one pixel at a time, and finds it in the camera's picture.

    `squares` has each square's centre in the picture, by its column and row.
    """

    def __init__(
        self,
        kind: Kind,
        pixels: int,
        rows: int,
        cols: int,
        squares: Mapping[tuple[int, int], Point],
    ) -> None:
        _check_fit(kind, pixels, rows, cols)
        self._kind, self._pixels, self._rows, self._cols = kind, pixels, rows, cols
        self._squares = np.array(list(squares), float)
        centres = np.array(list(squares.values()))
        self._flatten = through(centres, self._squares)
        self._flat = project(self._flatten, centres)
        self._next = 0
        self._dark: Frame | None = None
        self._places: dict[int, Point] = {}

    @property
    def done(self) -> bool:
        return self._next == self._pixels

    @property
    def prompt(self) -> str:
        return f"Keep clear of the table. Found {len(self._places)} of {self._pixels} pixels."

    def frame(self) -> Pixels:
        lit = None if self._dark is None else self._next
        return tuple(WHITE if pixel == lit else OFF for pixel in range(self._pixels))

    def see(self, picture: Frame) -> None:
        if self._dark is None or self._dark.shape != picture.shape:
            self._dark = picture
            return
        if glow := find_glow(picture, self._dark):
            x, y = project(self._flatten, [glow])[0]
            self._places[self._next] = self._on_grid(x, 0), self._on_grid(y, 1)
        self._next += 1
        if self.done or self._next % FLASHES_PER_DARK == 0:
            self._dark = None

    def layout(self) -> StripLayout:
        """Raises BadInput if no pixel was seen for some row, column or square."""
        kind, rows, cols = self._kind, self._rows, self._cols
        nearest: dict[tuple[int, bool], tuple[float, int]] = {}
        for pixel, place in self._places.items():
            if slot := (_ring_slot if kind is Kind.RING else _grid_slot)(place, rows, cols):
                lamp, far_side, miss = slot
                best = nearest.get((lamp, far_side), (math.inf, pixel))
                nearest[lamp, far_side] = min(best, (miss, pixel))
        lamps: list[Lamp] = [()] * lamp_count(kind, rows, cols)
        for (lamp, _), (_, pixel) in sorted(nearest.items()):
            lamps[lamp] += (pixel,)
        if () in lamps:
            place_name = _lamp_name(kind, lamps.index(()), rows, cols)
            raise BadInput(
                f"the camera saw no pixel for {place_name}. Dim the room and bring the whole "
                "strip into view, or map it with the buttons"
            )
        return StripLayout(kind, self._pixels, rows, cols, tuple(lamps), self._clockwise())

    def _on_grid(self, along: float, axis: int) -> float:
        """A board's parts may stand apart, so its rows and columns are not evenly spaced."""
        lines = np.unique(self._squares[:, axis])
        seen = np.array([self._flat[self._squares[:, axis] == line, axis].mean() for line in lines])
        return float(along + np.interp(along, seen, lines - seen))

    def _clockwise(self) -> bool:
        """By the sign of the area that the strip sweeps round the middle of the board."""
        middle = (self._cols - 1) / 2, (self._rows - 1) / 2
        path = [(x - middle[0], y - middle[1]) for x, y in self._places.values()]
        return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise(path)) >= 0


def _ring_slot(place: Point, rows: int, cols: int) -> tuple[int, bool, float] | None:
    """The lamp that a pixel could serve, which side it is on, and how far off its line."""
    x, y = place
    beside, beyond = max(-x, x - (cols - 1)), max(-y, y - (rows - 1))
    if not 0 < max(beside, beyond) <= MAX_RING_GAP:
        return None
    if beside > beyond:
        return (round(y), x > 0, abs(y - round(y))) if 0 <= round(y) < rows else None
    return (rows + round(x), y > 0, abs(x - round(x))) if 0 <= round(x) < cols else None


def _grid_slot(place: Point, rows: int, cols: int) -> tuple[int, bool, float] | None:
    col, row = map(round, place)
    if not (0 <= row < rows and 0 <= col < cols):
        return None
    return row * cols + col, False, math.dist(place, (col, row))
