"""Signs round a zone that something hides it, which its cells alone may not show."""

import cv2
import numpy as np

from companion.table import Mount
from vision.geometry import Array, Picture, Pose
from vision.sheets import PITCH, Plate, cell_map, centres, extent, logs

_OTHER_HUE = 0.22
"""A change of hue, as a logarithm, beyond what most shadows make."""

_CROSSED = 0.5
"""The share of the rim beside a cell that must have changed. A captured piece hides less."""

_UNLIKE_TABLE = 0.15
"""A difference in colour, as a logarithm, beyond what uneven light makes."""

_TINTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [1, -1, 0], [1, 0, -1]], np.float32)
"""Brightness, and the difference between each two colours."""


def reached_cells(sheet: Array, plate: Plate, light: Array) -> Array:
    """Flags the cells beside which the rim is darker and of another hue, as under an arm.

    The strip's glow changes the hue too, but brightens. A part that turns has no steady rim.
    """
    xs, ys = centres(plate.zone).T // 2
    if plate.zone.mount is not Mount.FIXED:
        return np.zeros(len(xs), bool)
    gaps = logs(sheet[::2, ::2]) - logs(plate.bare[::2, ::2])
    bright, *hues = cv2.split(cv2.transform(gaps, np.column_stack([_TINTS, -_TINTS @ light[:3]])))
    rim = cell_map(plate.zone)[::2, ::2] < 0
    changed = rim & (bright < 0) & (np.abs(hues).max(axis=0) > _OTHER_HUE)
    near = (PITCH * 7 // 8,) * 2
    crossed, beside = (cv2.blur(mask.astype(np.float32), near)[ys, xs] for mask in (changed, rim))
    flags: Array = crossed > _CROSSED * beside + 0.01
    return flags


def is_bare_table(picture: Picture, plate: Plate, pose: Pose) -> bool:
    """Whether a loose part's usual spot has the colours of the table far round it."""
    side = 30
    around = logs(picture.view(pose, (side, side), side / (7 * extent(plate.zone).max())))
    gaps = around - np.median(around, axis=(0, 1))
    distance = np.abs(gaps.mean(axis=2)) / 2 + np.ptp(gaps, axis=2)
    spot = distance[side // 2 - 4 : side // 2 + 4, side // 2 - 4 : side // 2 + 4]
    return bool(np.median(spot) < _UNLIKE_TABLE + 1.5 * np.percentile(distance, 35))
