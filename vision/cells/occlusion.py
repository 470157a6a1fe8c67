"""Whether a loose part that was not found has been put away, or is hidden."""

import numpy as np

from vision.cells.sheets import Plate, extent, logs
from vision.geometry import Picture, Pose

_UNLIKE_TABLE = 0.15
"""A difference in colour, as a logarithm, beyond what uneven light makes."""


def is_bare_table(picture: Picture, plate: Plate, pose: Pose) -> bool:
    """Whether a loose part's usual spot has the colours of the table far round it."""
    side = 30
    around = logs(picture.view(pose, (side, side), side / (7 * extent(plate.zone).max())))
    gaps = around - np.median(around, axis=(0, 1))
    distance = np.abs(gaps.mean(axis=2)) / 2 + np.ptp(gaps, axis=2)
    spot = distance[side // 2 - 4 : side // 2 + 4, side // 2 - 4 : side // 2 + 4]
    return bool(np.median(spot) < _UNLIKE_TABLE + 1.5 * np.percentile(distance, 35))
