"""Homographies, and pictures seen square-on through them."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

Pose = NDArray[Any]
"""A 3x3 homography, most often from `Zone.place` units to a frame's pixels."""

Size = tuple[int, int]
"""Width and height in pixels."""

_SQUARE = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])


def move(x: float = 0, y: float = 0, degrees: float = 0, scale: float = 1) -> Pose:
    """Scales and turns clockwise about the origin, and then shifts."""
    cos, sin = scale * math.cos(math.radians(degrees)), scale * math.sin(math.radians(degrees))
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])


def shift(by: Array) -> Pose:
    return move(by[0], by[1])


def invert(pose: Pose) -> Pose:
    """All zeros for a pose that has collapsed, which then fails every check."""
    return cv2.invert(pose)[1]


def rescaled(change: Pose, pitch: float) -> Pose:
    """A change in pixels as one in units of `pitch` pixels."""
    return np.array(move(scale=1 / pitch) @ change @ move(scale=pitch))


def project(pose: Pose, points: ArrayLike) -> Array:
    flat = np.asarray(points, np.float64).reshape(-1, 1, 2)
    return cv2.perspectiveTransform(flat, pose)[:, 0]


def box(half: ArrayLike) -> Array:
    """The corners of a box round the origin, clockwise from the top left."""
    return np.array(_SQUARE * np.asarray(half))


def through(points: Array, targets: Array) -> Pose:
    """The homography that comes nearest to taking four or more points to their targets."""
    pose = cv2.findHomography(points, targets)[0]
    return np.zeros((3, 3)) if pose is None else pose


def _axes(pose: Pose) -> Array:
    """Where a step right and a step down from the origin lead, one to a row."""
    depth = pose[2, 2] or 1
    axes: Array = (pose[:2, :2] - pose[:2, 2:] * pose[2, :2] / depth).T / depth
    return axes


def scale_of(pose: Pose) -> float:
    """The length of one unit at the origin."""
    (a, b), (c, d) = _axes(pose).tolist()
    return math.sqrt(abs(a * d - b * c))


def handedness(pose: Pose) -> int:
    """-1 for a pose that mirrors, as some cameras do, and otherwise 1."""
    return -1 if np.linalg.det(_axes(pose)) < 0 else 1


def turn_of(pose: Pose) -> float:
    """The clockwise turn at the origin, in degrees."""
    (a, b), (c, d) = _axes(pose).tolist()
    return math.degrees(math.atan2(b - c, a + d))


def to_canvas(size: Size, pitch: float) -> Pose:
    """From units to the pixels of a canvas that has the origin at its centre."""
    return move((size[0] - 1) / 2, (size[1] - 1) / 2, scale=pitch)


def resized(old: Size, new: Size) -> Pose:
    """From one picture to another that the same camera, unmoved, gives at a new size."""
    return to_canvas(new, math.sqrt(math.prod(new) / math.prod(old))) @ invert(to_canvas(old, 1))


def canvas_size(half: ArrayLike, pitch: float) -> Size:
    """Even on each side, so that canvases of different sizes share their centre exactly."""
    width, height = np.rint(np.asarray(half) * pitch).astype(int).tolist()
    return 2 * max(width, 1), 2 * max(height, 1)


def size_of(image: Array) -> Size:
    return image.shape[1], image.shape[0]


class Bulge(NamedTuple):
    """A wide lens's barrel distortion, in frames of one size."""

    amount: float
    """The share by which the frame's corners must be moved outward to make lines straight."""
    size: Size

    def straightened(self, pixels: Array) -> Array:
        """Where a true lens would show these pixels of the frame."""
        middle, steps, radii = self._from_middle(pixels)
        points: Array = middle + steps * (1 + self.amount * radii**2)
        return points

    def bent(self, points: Array) -> Array:
        """The reverse of `straightened`, which is the one real root of its cubic."""
        if not self.amount:
            return points
        middle, steps, radii = self._from_middle(points)
        scaled = radii * math.sqrt(6.75 * self.amount) + 1e-6
        pixels: Array = middle + steps * (3 * np.sinh(np.arcsinh(scaled) / 3) / scaled)
        return pixels

    def outline(self, pose: Pose, half: Array) -> Pose:
        """The homography to the frame itself that is nearest to `pose`, over a box."""
        if not self.amount:
            return pose
        points = np.vstack([box(half), box(half / 2)])
        return through(points, self.bent(project(pose, points)))

    def _from_middle(self, points: Array) -> tuple[Array, Array, Array]:
        middle = np.array(self.size, np.float32) / 2
        steps = points - middle
        return middle, steps, np.hypot(steps[..., :1], steps[..., 1:]) / math.hypot(*middle)


class Picture:
    """A frame with its halvings, so that any part can be reduced without aliasing.

    Poses lead to its pixels as a true lens would give them.
    """

    def __init__(self, frame: Array, bulge: float = 0.0) -> None:
        self.size = size_of(frame)
        self.bulge = Bulge(bulge, self.size)
        self._levels = [frame]

    def view(self, pose: Pose, size: Size, pitch: float) -> Array:
        """What lies under `pose`, square-on, at `pitch` pixels to the unit."""
        shrink = min(max(scale_of(pose) / pitch, 1), min(self.size) / 4)
        level = max(int(math.log2(shrink) + 0.3), 0)
        while len(self._levels) <= level:
            last = self._levels[-1]
            width, height = last.shape[1] // 2, last.shape[0] // 2
            even = last[: 2 * height, : 2 * width]
            self._levels.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        part = 0.5**level
        onto = pose @ invert(to_canvas(size, pitch))
        if self.bulge.amount:
            points = cv2.perspectiveTransform(np.indices(size, np.float32).T.copy(), onto)
            xs, ys = cv2.split((self.bulge.bent(points) + 0.5) * part - 0.5)
            edge = cv2.BORDER_REPLICATE
            return cv2.remap(self._levels[level], xs, ys, cv2.INTER_LINEAR, borderMode=edge)
        return cv2.warpPerspective(
            self._levels[level],
            move((part - 1) / 2, (part - 1) / 2, scale=part) @ onto,
            size,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )

    def holds(self, points: Array) -> bool:
        pixels = self.bulge.bent(points)
        return bool(((pixels >= 0) & (pixels < self.size)).all())
