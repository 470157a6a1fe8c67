"""Fits a homography to the places where small blocks of a pattern match best."""

import cv2
import numpy as np

from vision.geometry import Array, Pose, rescaled

BENDS = np.array(
    [
        [0.3, 0, 0, 0, 0.3, 0, 0, 0],  # growth
        [0.3, 0, 0, 0, -0.3, 0, 0, 0],  # stretch
        [0, 0.3, 0, 0.3, 0, 0, 0, 0],  # shear
        [0, 0, 0, 0, 0, 0, 1, 0],  # perspective across
        [0, 0, 0, 0, 0, 0, 0, 1],  # and down
    ]
)
"""The ways in which a homography's eight numbers can bend a shape, by how unlikely they are."""

_BENDING, _ANY_CHANGE = BENDS.T @ BENDS, np.eye(8) * 1e-4


def summit(surface: Array) -> Array:
    """The highest point's x and y from the surface's centre, between pixels."""
    x, y = cv2.minMaxLoc(surface[1:-1, 1:-1])[3]
    (_, above, _), (left, top, right), (_, below, _) = surface[y : y + 3, x : x + 3].tolist()
    across, down = (
        min(max((after - before) / (2 * max(2 * top - before - after, 1e-6)), -1), 1)
        for before, after in ((left, right), (above, below))
    )
    return np.array([x + across - (surface.shape[1] - 3) / 2, y + down - (len(surface) - 3) / 2])


def _as_peaks(surfaces: Array) -> Array:
    """For each inner spot of these squares, were it a peak: its x and y, and how sharp in each."""
    middle, side = surfaces[:, 1:-1, 1:-1], surfaces.shape[1] - 2
    before = np.array([surfaces[:, 1:-1, :-2], surfaces[:, :-2, 1:-1]])
    after = np.array([surfaces[:, 1:-1, 2:], surfaces[:, 2:, 1:-1]])
    sharpness = np.maximum(2 * middle - before - after, 1e-6)
    places = np.clip((after - before) / (2 * sharpness), -1, 1)
    offsets = np.arange(side) - (side - 1) / 2
    places[0] += offsets
    places[1] += offsets[:, None]
    return np.concatenate([places, sharpness]).reshape(4, len(surfaces), -1).transpose(1, 2, 0)


def slopes_at(points: Array) -> Array:
    """How each point's x and y follow a small change in each of a homography's eight numbers."""
    x, y = points.T
    one, nil = np.ones_like(x), np.zeros_like(x)
    across = [x, y, one, nil, nil, nil, -x * x, -x * y]
    down = [nil, nil, nil, x, y, one, -x * y, -y * y]
    return np.array(across + down).T.reshape(-1, 8)


def fit_shifts(points: Array, surfaces: Array, stiffness: float) -> tuple[Pose, Array]:
    """The homography that moves each point to a peak of its surface, and each point's miss.

    All is in pixels. Each round picks the peaks nearest to the last fit, so that points which
    are hidden, or have slipped to another line, drop out. `stiffness` resists all but
    a shift and a turn.
    """
    radius = max(float(np.abs(points).max()), 1.0)
    slopes, prior = slopes_at(points / radius), _BENDING * stiffness + _ANY_CHANGE
    peaks, heights, each = _as_peaks(surfaces), surfaces[:, 1:-1, 1:-1], np.arange(len(points))
    offsets = np.arange(heights.shape[1]) - (heights.shape[1] - 1) / 2
    typical = max(float(surfaces.reshape(len(points), -1).max(axis=1).mean()), 1e-6)

    def highest(heights: Array) -> Array:
        found: Array = peaks[each, heights.reshape(len(points), -1).argmax(axis=1)]
        return found

    expected = np.zeros_like(points)
    for slack in (4.5, 2.0, 1.1):
        far = (offsets - expected[:, :, None]) ** 2 * (0.15 * typical / slack**2)
        found = highest(heights - far[:, 0, None] - far[:, 1, :, None])
        shifts, sharpness = found[:, :2], found[:, 2:]
        trust = np.minimum(sharpness * (sharpness.size / sharpness.sum()), 1.5)
        weights = (trust / (1 + ((shifts - expected) / slack) ** 2) ** 2).reshape(-1)
        weighted = slopes.T * (weights / weights.sum())
        solution = cv2.solve(weighted @ slopes + prior, weighted @ shifts.reshape(-1, 1))[1]
        expected = (slopes @ solution).reshape(-1, 2)
    misses = np.hypot(*(highest(heights)[:, :2] - expected).T)
    change = np.eye(3) + np.append(solution, 0).reshape(3, 3) / radius
    return rescaled(change, 1 / radius), misses
