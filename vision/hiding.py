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


def reached_cells(sheet: Array, bare: Array, plate: Plate, light: Array) -> Array:
    """Flags the cells beside which the rim has another hue, as under an arm.

    The strip's glow changes the hue too, but dims no colour. A loose part has no steady rim.
    """
    xs, ys = centres(plate.zone).T // 2
    if plate.zone.mount is Mount.LOOSE:
        return np.zeros(len(xs), bool)
    gaps = logs(sheet[::2, ::2]) - logs(bare[::2, ::2])
    blue, green, red = (gap - gain for gap, gain in zip(cv2.split(gaps), light, strict=False))
    least, most = np.minimum(np.minimum(blue, green), red), np.maximum(np.maximum(blue, green), red)
    rim = cell_map(plate.zone)[::2, ::2] < 0
    changed = rim & (least < -_OTHER_HUE / 2) & (most - least > _OTHER_HUE)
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
