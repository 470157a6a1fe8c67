"""Weighs the ways round that a board may lie by the markings on it and beside it.

Each cell, and each cell's worth of the margin, votes between two ways. What runs straight along
the grid, or is on every cell, is left out: lines look alike every way round, and shadows and the
walls of a board change with the lamp and the viewpoint.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from companion.table import Mount
from vision.cells.sheets import PITCH, extent, logs, sheet_size
from vision.geometry import Array, Picture, Pose, Size, invert, project, to_canvas
from vision.locating.landmarks import Landmark
from vision.locating.symmetry import Way

_SIDE = PITCH // 2
"""Pixels across a cell, which is enough for grain and letters."""

_OPPONENTS = np.array([[1, 1, 1], [0, -3, 3], [3, -1.5, -1.5]], np.float32) / 3
"""Brightness, red against green, and blue against yellow."""

_FAINT = 0.03
"""A contrast, as a logarithm, beyond which a mark counts for no more."""

_TELLING = 0.3
"""How much better markings must correlate one way than another. Chance seldom does this much."""

_SAME = 0.6
"""A cell whose markings correlate this well with themselves another way round has no say."""

_OTHER_COLOUR = np.array([0.6, 0.3, 0.3], np.float32)
"""Differences of brightness and of hue, as logarithms, beyond what uneven light makes."""


class Votes(NamedTuple):
    """Each is a table of how many cells prefer the way of its row to that of its column."""

    markings: Array
    colours: Array
    markings_beside: Array
    colours_beside: Array
    gaps: Array
    """By the colours of the places that have no cell one way round."""


class _Looks(NamedTuple):
    """Of some cells, one to a row."""

    markings: Array
    colours: Array


def _size(mark: Landmark) -> Size:
    """Whole cells, within the zone's sheet."""
    width, height = (side // PITCH * _SIDE for side in sheet_size(mark.zone))
    return width, height


def _cells(image: Array) -> Array:
    """By row and column within the cell, and then by cell."""
    rows, cols = image.shape[0] // _SIDE, image.shape[1] // _SIDE
    cells = image.reshape(rows, _SIDE, cols, _SIDE, -1).transpose(1, 3, 0, 2, 4)
    return cells.reshape(_SIDE, _SIDE, rows * cols, -1)


def _looks(picture: Picture, pose: Pose, size: Size) -> _Looks:
    colours = cv2.transform(logs(picture.view(pose, size, _SIDE)), _OPPONENTS)
    smooth = cv2.GaussianBlur(colours, (3, 3), 0.8)
    marks = _cells(smooth - cv2.blur(colours, (7, 7)))
    marks -= marks.mean(axis=0)
    marks -= marks.mean(axis=1, keepdims=True)
    if min(size) > 3 * _SIDE:
        grid = marks.reshape(_SIDE, _SIDE, size[1] // _SIDE, -1, 3)[:, :, 1:-1, 1:-1]
        grid -= grid.mean(axis=(2, 3), keepdims=True)
    marks /= np.abs(marks) + _FAINT
    rows = marks.transpose(2, 0, 1, 3).reshape(marks.shape[2], -1)
    rows /= np.sqrt(np.einsum("cn,cn->c", rows, rows) + 1e-6)[:, None]
    corners = _cells(smooth)[2 :: _SIDE - 5, 2 :: _SIDE - 5]  # which pieces seldom reach
    middling = np.sort(corners.reshape(4, -1, 3), axis=0)[1:3].mean(axis=0)
    return _Looks(rows, _evenly_lit(middling.reshape(size[1] // _SIDE, -1, 3)).reshape(-1, 3))


def _evenly_lit(colours: Array) -> Array:
    """Less the slope that a lamp at one side gives, going by the cells within the margin."""
    for steps in np.indices(colours.shape[:2])[..., None]:
        centred = steps - steps.mean()
        inner = centred[1:-1, 1:-1]
        slope = (inner * colours[1:-1, 1:-1]).sum(axis=(0, 1)) / ((inner**2).sum() + 1)
        colours = colours - centred * slope
    return colours


def _taught(mark: Landmark, marks: Sequence[Landmark], way: Way) -> _Looks:
    """How the zone that would be taken for `mark` would then look."""
    source = next(each for each in marks if way.onto[each.zone.name][0] == mark.zone.name)
    picture, turn = Picture(source.plate.bare), way.onto[source.zone.name][1]
    return _looks(picture, to_canvas(picture.size, PITCH) @ invert(turn), _size(mark))


class Artwork:
    def __init__(self, marks: Sequence[Landmark], ways: Sequence[Way]) -> None:
        self._marks = [mark for mark in marks if mark.zone.mount is Mount.FIXED]
        self._count, self._taught, self._unlike, self._parts = len(ways), {}, {}, {}
        for mark in self._marks:
            name, size = mark.zone.name, _size(mark)
            looks = [_taught(mark, marks, way) for way in ways]
            self._taught[name] = _Looks(*map(np.array, zip(*looks, strict=True)))
            markings = self._taught[name].markings
            self._unlike[name] = np.einsum("wcn,vcn->wvc", markings, markings) < _SAME
            pixels = _cells(np.indices(size).T).mean(axis=(0, 1))
            spots = project(invert(to_canvas(size, _SIDE)), pixels)
            own = (np.abs(spots) < extent(mark.zone)).all(axis=1)
            beside, gaps = ~own, np.zeros_like(own)
            for way, source in product(ways, marks):
                taken_for, turn = way.onto[source.zone.name]
                for gap in source.zone.missing if taken_for == name else ():
                    gaps |= np.abs(spots - project(turn, source.zone.place(*gap))).max(axis=1) < 0.5
            for other in (other for other in marks if other.zone.mount is Mount.TURNTABLE):
                there = project(invert(other.plate.pose) @ mark.plate.pose, spots)
                beside &= np.hypot(*there.T) > np.hypot(*extent(other.zone)) + 0.3
            self._parts[name] = np.array([own, beside, gaps])

    def votes(self, picture: Picture, poses: Mapping[str, Pose]) -> Votes:
        marks = [mark for mark in self._marks if mark.zone.name in poses]
        if not marks:
            return Votes(*np.zeros((5, self._count, self._count)))
        seen = [_looks(picture, poses[mark.zone.name], _size(mark)) for mark in marks]
        taught = [self._taught[mark.zone.name] for mark in marks]
        own, beside, missing = np.hstack([self._parts[mark.zone.name] for mark in marks])
        pairs = zip(taught, seen, strict=True)
        alike = np.hstack([np.einsum("wcn,cn->wc", t.markings, s.markings) for t, s in pairs])
        by_marks = alike[:, None] - np.maximum(alike, 0) > _TELLING
        by_marks &= np.concatenate([self._unlike[mark.zone.name] for mark in marks], axis=2)
        colours = np.hstack([looks.colours for looks in taught]) / _OTHER_COLOUR
        gaps = np.vstack([looks.colours for looks in seen]) / _OTHER_COLOUR - colours
        misses = np.linalg.norm(gaps - np.median(gaps[:, own], axis=1, keepdims=True), axis=2)
        apart = np.linalg.norm(colours[:, None] - colours, axis=3)
        by_colour = (apart > 1) & (misses[:, None] < 0.4 * np.minimum(misses, apart))
        tallies = (by[..., part].sum(2) for part in (own, beside) for by in (by_marks, by_colour))
        return Votes._make([*tallies, by_colour[..., missing].sum(2)])
