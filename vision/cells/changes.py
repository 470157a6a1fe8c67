"""Compares a sheet with its plate at half size: which cells are as taught, and is the rim?"""

from functools import lru_cache

import cv2
import numpy as np

from companion.table import Mount, Shape, Zone
from vision.cells.sheets import PATCH, PITCH, Plate, cell_map, centres, cut, logs
from vision.geometry import Array, size_of

_FLAT, _LEVEL = 0.13, 0.15
"""How far a bare cell may vary from its plate, and from its light, as logarithms.

The faintest piece in the real photos and the renders varies by 0.19, and most by over 0.4.
"""

_MIDDLE = 8
"""Pixels a side, at half size, of the part of a cell that any piece on it must overlap."""

_OTHER_HUE = 0.22
"""A change of hue, as a logarithm, beyond what most shadows make."""

_CROSSED = 0.5
"""The share of the rim beside a cell that must have changed. A captured piece hides less."""

_NEW_TABLETOP = 0.4
"""The share of the whole rim that an arm can hide. If more has changed, the table has."""


_SPOTS = np.s_[2 : PATCH - 2 : 2]
_PLANE = np.insert(np.mgrid[_SPOTS, _SPOTS].reshape(2, -1).T, 2, 1, axis=1)
_FIT = np.linalg.pinv(_PLANE)
"""They fit a plane to the spots of a patch."""


def _halved(sheet: Array) -> Array:
    """Logarithms by colour, row and column."""
    small = cv2.resize(sheet, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return logs(np.vstack(cv2.split(small))).reshape(3, *small.shape[:2])


@lru_cache(maxsize=32)
def _taught(plate: Plate) -> Array:
    return _halved(plate.bare)


def gaps_from(sheet: Array, plate: Plate) -> Array:
    gaps: Array = _halved(sheet) - _taught(plate)
    return gaps


@lru_cache(maxsize=64)
def _middles(zone: Zone) -> Array:
    """The numbers of the pixels, with a column for each cell."""
    rim = _rim(zone)[0]
    numbers = cut(np.arange(rim.size).reshape(rim.shape), centres(zone) // 2, _MIDDLE)
    return numbers.reshape(len(numbers), -1).T.copy()


def _holds_one(plate: Plate) -> bool:
    """Whether a piece is sure to lie over the middle of its cell, and a cell to be flat."""
    zone = plate.zone
    grid = zone.mount is not Mount.LOOSE and zone.shape is not Shape.AREA
    return grid and zone.holds == 1 and plate.lid is None


def unevenness(sheet: Array, bare: Array, plate: Plate, cells: Array) -> Array:
    """How far these cells' patches are from the plate under a smooth light, such as glare.

    Lines and glitter are left out, since glare fades the one and brings out the other.
    """
    if not _holds_one(plate):
        return np.full(len(cells), np.inf)
    at = centres(plate.zone)[cells]
    seen, taught = (
        logs(cv2.medianBlur(cut(s, at).reshape(-1, PATCH, 3), 5)).reshape(-1, PATCH, PATCH, 3)
        for s in (sheet, bare)
    )
    gaps = (seen - taught)[:, _SPOTS, _SPOTS].reshape(len(cells), -1, 3)
    rest = np.abs(gaps - _PLANE @ (_FIT @ gaps)).max(axis=2)
    spread: Array = np.sqrt((rest**2).mean(axis=1))
    return spread


def bare_cells(gaps: Array, plate: Plate, lights: Array) -> Array:
    """Flags the cells that differ from the plate only in their light."""
    if not _holds_one(plate):
        return np.zeros(len(lights), bool)
    cells = gaps.reshape(3, -1).take(_middles(plate.zone), axis=1)
    least, most = cells.min(axis=1), cells.max(axis=1)
    level = np.abs((least + most) / 2 - lights[:, :3].T) < _LEVEL
    flags: Array = ((most - least < _FLAT) & level).all(axis=0)
    return flags


def study_rim(
    sheet: Array, bare: Array, zone: Zone, gaps: Array, light: Array
) -> tuple[Array, Array]:
    """The sheet to read, and flags for the cells beside which the rim has another hue.

    An arm changes some of the rim. Another tabletop changes most of it, and is painted over with
    the lesson's, because a vivid colour at a patch's edge can blind the network to its piece.
    The strip's glow changes the hue too, but dims no colour. A loose part has no steady rim.
    """
    rim, beside = _rim(zone)
    gaps = gaps - light[:3, None, None]
    least = gaps.min(axis=0)
    other = rim & (gaps.max(axis=0) - least > _OTHER_HUE)
    count, unreached = np.count_nonzero(other), np.zeros(len(beside), bool)
    if count > _NEW_TABLETOP * np.count_nonzero(rim):
        mask = cv2.resize(other.view(np.uint8), size_of(sheet), interpolation=cv2.INTER_NEAREST)
        lit = cv2.transform(bare, np.diag(np.exp(light[:3])))
        return cv2.copyTo(lit, mask, sheet.copy()), unreached
    if zone.mount is Mount.LOOSE or count < PITCH:
        return sheet, unreached
    crossed = _beside(other & (least < -_OTHER_HUE / 2), zone)
    return sheet, crossed > _CROSSED * beside + 0.01


@lru_cache(maxsize=64)
def _rim(zone: Zone) -> tuple[Array, Array]:
    """Its pixels, and how much of it lies beside each cell."""
    rim = cell_map(zone)[::2, ::2] < 0
    return rim, _beside(rim, zone)


def _beside(mask: Array, zone: Zone) -> Array:
    xs, ys = centres(zone).T // 2
    shares: Array = cv2.blur(mask * np.uint8(255), (PITCH * 7 // 8,) * 2)[ys, xs] / 255
    return shares
