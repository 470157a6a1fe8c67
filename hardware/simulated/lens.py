"""The simulated camera's geometry: from millimetres on the table to pixels."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from random import Random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.table import Point
from hardware.simulated.room import Room

Array = NDArray[Any]


def rigid(centre: Point, degrees: float) -> Array:
    """Turns the plane clockwise about the origin, then carries the origin to `centre`."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, centre[0]], [sin, cos, centre[1]], [0, 0, 1]])


def carry(homography: Array, points: Any) -> Array:
    moved = np.asarray(points, float).reshape(-1, 2) @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[:, :2] / np.maximum(moved[:, 2:], 1e-9))


def turned(point: Point, degrees: float, centre: Point = (0, 0)) -> Point:
    """What `rigid(centre, degrees)` does to one point."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return centre[0] + cos * point[0] - sin * point[1], centre[1] + sin * point[0] + cos * point[1]


@dataclass(frozen=True)
class Lens:
    """A pinhole that looks at `target`, followed by radial distortion."""

    size: tuple[int, int]
    target: Point
    distance: float
    side: float
    tilt: float
    barrel: float
    roll: float = 0.0
    focal: float = 1.0

    @classmethod
    def over(cls, table: Point, room: Room, size: tuple[int, int]) -> "Lens":
        """Mounted so as to see a table of that size."""
        # Far enough that an arm reaching in from the camera's side still passes in front of it.
        distance = max(1.6 * max(table), 700)
        lens = cls(size, (table[0] / 2, table[1] / 2), distance, room.side, room.tilt, room.barrel)
        return lens.framing(table, room.fill)

    def framing(self, table: Point, fill: float) -> "Lens":
        """Aimed and zoomed so that the table takes up the middle `fill` of the picture."""
        middle = np.array(self.size) / 2
        corners = [(x, y) for x in (0, table[0]) for y in (0, table[1])]
        seen = carry(self.plane(0), corners)
        x, y = carry(np.linalg.inv(self.plane(0)), (seen.min(axis=0) + seen.max(axis=0)) / 2)[0]
        aimed = replace(self, target=(float(x), float(y)))
        reach = np.abs(carry(aimed.plane(0), corners) - middle).max(axis=0)
        zoom = float((middle / reach).min()) * fill / (1 + max(self.barrel, 0))
        return replace(aimed, focal=self.focal * zoom)

    def knocked(self, chance: Random, share: float) -> "Lens":
        """Moved by about `share` of the picture's width."""
        shift = share * self.size[0] / self.scale * chance.uniform(0.6, 1)
        return replace(
            self,
            target=turned((shift, 0), chance.uniform(0, 360), self.target),
            roll=self.roll + chance.uniform(-100, 100) * share,
            tilt=self.tilt + chance.uniform(-50, 50) * share,
            focal=self.focal * (1 + chance.uniform(-0.5, 0.5) * share),
        )

    @property
    def scale(self) -> float:
        """Pixels a millimetre, at the target."""
        return self.focal / self.distance

    @cached_property
    def _projection(self) -> Array:
        cos, sin = math.cos(math.radians(self.tilt)), math.sin(math.radians(self.tilt))
        flat = np.linalg.inv(rigid(self.target, self.side))
        lifted = np.insert(np.insert(flat, 2, 0, axis=1), 2, [0, 0, 1, 0], axis=0)
        view = np.array([[1, 0, 0, 0], [0, cos, -sin, 0], [0, -sin, -cos, self.distance]])
        film = rigid((self.size[0] / 2, self.size[1] / 2), self.roll)
        return np.asarray(film @ np.diag([self.focal, self.focal, 1]) @ view @ lifted)

    def plane(self, height: float) -> Array:
        """From a plane at `height` above the table to the picture, before distortion."""
        x, y, z, origin = self._projection.T
        return np.column_stack([x, y, origin + height * z])

    def depth(self, point: Point) -> float:
        return float(self.plane(0)[2] @ (*point, 1))

    def pixel(self, point: Point, height: float) -> Point:
        """Where a point shows in the finished frame."""
        middle = np.array(self.size) / 2
        straight = bent = carry(self.plane(height), point)[0] - middle
        for _ in range(12):  # the distortion has no closed inverse, but is mild
            bent = straight / _spread(bent @ bent / (middle @ middle), self.barrel)
        return float(bent[0] + middle[0]), float(bent[1] + middle[1])

    def distort(self, picture: Array) -> Array:
        whole, fractions = _distortion(self.size, self.barrel)
        return cv2.remap(picture, whole, fractions, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def _spread(radius_squared: Any, barrel: float) -> Any:
    return (1 + barrel * radius_squared) / (1 + max(barrel, 0))


@lru_cache(maxsize=2)
def _distortion(size: tuple[int, int], barrel: float) -> tuple[Array, Array]:
    across, down = size[0] / 2, size[1] / 2
    x = np.arange(size[0], dtype=np.float32)[None] - across
    y = np.arange(size[1], dtype=np.float32)[:, None] - down
    spread = _spread((x * x + y * y) / (across**2 + down**2), barrel)
    return cv2.convertMaps(x * spread + across, y * spread + down, cv2.CV_16SC2)
