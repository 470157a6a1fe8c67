"""Signs round a zone that something hides it, which its cells alone may not show."""

from functools import lru_cache

import cv2
import numpy as np

from companion.table import Mount, Zone
from vision.geometry import Array, Picture, Pose, size_of
from vision.sheets import PITCH, Plate, cell_map, centres, extent, logs

_OTHER_HUE = 0.22
"""A change of hue, as a logarithm, beyond what most shadows make."""

_COARSE = 3
"""Pixels of a sheet to one of those that the rim is judged by."""

_CROSSED = 0.5
"""The share of the rim beside a cell that must have changed. A captured piece hides less."""

_NEW_TABLETOP = 0.4
"""The share of the whole rim that an arm can hide. If more has changed, the table has."""

_UNLIKE_TABLE = 0.15
"""A difference in colour, as a logarithm, beyond what uneven light makes."""


def study_rim(sheet: Array, bare: Array, zone: Zone, light: Array) -> tuple[Array, Array]:
    """The sheet to read, and flags for the cells beside which the rim has another hue.

    An arm changes some of the rim. Another tabletop changes most of it, and is painted over with
    the lesson's, because a vivid colour at a patch's edge can blind the network to its piece.
    The strip's glow changes the hue too, but dims no colour.
    """
    rim, beside = _rim(zone)
    seen, taught = (
        cv2.resize(s, size_of(rim), interpolation=cv2.INTER_NEAREST_EXACT) for s in (sheet, bare)
    )
    gaps = cv2.split(logs(seen) - logs(taught))
    blue, green, red = (gap - gain for gap, gain in zip(gaps, light, strict=False))
    least, most = np.minimum(np.minimum(blue, green), red), np.maximum(np.maximum(blue, green), red)
    other = rim & (most - least > _OTHER_HUE)
    unreached = np.zeros(len(beside), bool)
    if np.count_nonzero(other) > _NEW_TABLETOP * np.count_nonzero(rim):
        mask = cv2.resize(
            other.view(np.uint8), size_of(sheet), interpolation=cv2.INTER_NEAREST_EXACT
        )
        lit = cv2.transform(bare, np.diag(np.exp(light[:3])))
        return cv2.copyTo(lit, mask, sheet.copy()), unreached
    if zone.mount is Mount.LOOSE:  # it has no steady rim
        return sheet, unreached
    crossed = _beside(other & (least < -_OTHER_HUE / 2), zone)
    return sheet, crossed > _CROSSED * beside + 0.01


@lru_cache(maxsize=64)
def _rim(zone: Zone) -> tuple[Array, Array]:
    """At a coarser scale, and how much of it lies beside each cell."""
    rim = cell_map(zone)[1::_COARSE, 1::_COARSE] < 0
    return rim, _beside(rim, zone)


def _beside(mask: Array, zone: Zone) -> Array:
    xs, ys = centres(zone).T // _COARSE
    shares: Array = (
        cv2.blur(mask.view(np.uint8) * np.uint8(255), (PITCH * 7 // 4 // _COARSE,) * 2)[ys, xs]
        / 255
    )
    return shares


def is_bare_table(picture: Picture, plate: Plate, pose: Pose) -> bool:
    """Whether a loose part's usual spot has the colours of the table far round it."""
    side = 30
    around = logs(picture.view(pose, (side, side), side / (7 * extent(plate.zone).max())))
    gaps = around - np.median(around, axis=(0, 1))
    distance = np.abs(gaps.mean(axis=2)) / 2 + np.ptp(gaps, axis=2)
    spot = distance[side // 2 - 4 : side // 2 + 4, side // 2 - 4 : side // 2 + 4]
    return bool(np.median(spot) < _UNLIKE_TABLE + 1.5 * np.percentile(distance, 35))
