"""Tells cheaply which cells look different from one frame to another."""

from collections.abc import Iterable

import cv2
import numpy as np

from companion.table import Zone
from vision.cells.sheets import places
from vision.geometry import Array, Bulge, Pose, Size, move, project
from vision.photos import Frame

_SPOTS = 6
"""Spots across a cell. Each is the mean of four pixels, which halves the noise."""

_SPAN = 0.9
"""The share of a cell that is watched, short of the zone's edge where the strip lies."""

_CHANGE = 0.16
"""A change in one spot, as a logarithm, beyond a dim room's noise and a video's blocks."""

_CHANGED_SPOTS = 3
"""Spots and colours of a cell that must change. The least that a turned piece does is more."""

_SOFT_LOG = np.log(np.arange(256, dtype=np.float32) + 32)
"""Flatter in the dark than the reader's, because the noise there is not averaged away."""

_COLOURS = np.tile(np.eye(3, dtype=np.float32), (_SPOTS**2, 1))
_LIGHT = np.ascontiguousarray(_COLOURS.T) * np.float32(0.7 / _SPOTS**2)
"""The one adds up each colour of a cell, and the other spreads most of its mean back over it."""


class Probe:
    """Samples the cells of some zones, or of a grid laid over the whole frame."""

    def __init__(self, zones: Iterable[tuple[Zone, Pose]], bulge: Bulge | None = None) -> None:
        zones = list(zones)
        self._owners = np.array([zone.name for zone, _ in zones for _ in zone.cells])
        steps = ((np.arange(2 * _SPOTS) + 0.5) / (2 * _SPOTS) - 0.5) * _SPAN
        square = np.stack(np.meshgrid(steps, steps), axis=-1)
        within = np.stack([square[::2], square[1::2]]).reshape(2, -1, 2)  # long rows map faster
        points = np.vstack([project(p, places(zone)[:, None, None] + within) for zone, p in zones])
        points = bulge.bent(points) if bulge else points
        self._map = points.clip(0, 30_000).astype(np.float32).reshape(-1, 2 * _SPOTS**2, 2)
        self._still = cv2.split(self._map)

    @classmethod
    def everywhere(cls, size: Size) -> "Probe":
        grid = Zone("frame", rows=6, cols=8)
        stretch = np.diag([size[0] / grid.cols, size[1] / grid.rows, 1])
        return cls([(grid, move(size[0] / 2, size[1] / 2) @ stretch)])

    def zones_of(self, flags: Array) -> set[str]:
        """The names of the zones that have a flagged cell."""
        return set(self._owners[flags].tolist())

    def sample(self, frame: Frame, sway: Pose | None = None) -> Array:
        """A row for each cell, less its mean colour, which light alone can change."""
        xs, ys = (
            self._still if sway is None else cv2.split(cv2.perspectiveTransform(self._map, sway))
        )
        pixels = cv2.remap(frame, xs, ys, cv2.INTER_LINEAR)
        spots = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        cells = cv2.LUT(spots, _SOFT_LOG).reshape(len(spots), -1)
        rows: Array = cells - cells @ _COLOURS @ _LIGHT
        return rows


def changed(sample: Array, other: Array) -> Array:
    """A flag for each cell."""
    spots = cv2.threshold(cv2.absdiff(sample, other), _CHANGE, 1, cv2.THRESH_BINARY)[1]
    flags: Array = spots @ np.ones(spots.shape[1], np.float32) >= _CHANGED_SPOTS
    return flags
