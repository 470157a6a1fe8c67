"""Lays a known flat pattern over a picture, whatever the light and whatever stands on it.

Both are reduced to features: whether each spot is lighter or darker than its surroundings, with
little regard for how much. A faint grid line then counts for as much as a bright piece.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from companion.table import Zone
from vision.geometry import (
    Array,
    Picture,
    Pose,
    Size,
    box,
    canvas_size,
    invert,
    project,
    rescaled,
    shift,
    size_of,
    to_canvas,
)
from vision.sheets import MARGIN, PITCH, extent, logs

_OPPONENTS = np.array([[3, 4, 3], [0, -12, 12], [12, -6, -6]], np.float32)
"""Brightness, red against green, and blue against yellow. Shadows spare the last two."""

_FAINT = 0.04
"""A contrast, as a logarithm, that is just above a camera's noise."""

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

_BEST_FEW = 3
"""Shapes whose places a scan gives. Each costs a closer look."""

_BLOCKS = 4
"""Blocks along a pattern's shorter side: enough to fix a homography with half of them hidden."""


def _soft_sign(values: Array) -> Array:
    signs: Array = values / (np.abs(values) + 1)
    return signs


def _lines(image: Array) -> Array:
    grey = logs(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
    return _soft_sign((cv2.GaussianBlur(grey, (3, 3), 0.6) - cv2.blur(grey, (5, 5))) / _FAINT)


def _masses(image: Array) -> Array:
    colours = cv2.transform(logs(image), _OPPONENTS)
    return _soft_sign(cv2.GaussianBlur(colours, (3, 3), 0.7) - cv2.blur(colours, (7, 7)))


class Lens(NamedTuple):
    features: Callable[[Array], Array]
    pitch: int
    """Pixels a cell."""
    reach: int
    """How far one block may be out, in pixels."""

    def see(self, picture: Picture, pose: Pose, size: Size) -> Array:
        return self.features(picture.view(pose, size, self.pitch))

    def sheet_size(self, zone: Zone) -> Size:
        return canvas_size(extent(zone) + MARGIN, self.pitch)

    def of_sheet(self, sheet: Array, zone: Zone) -> Array:
        return self.see(Picture(sheet), to_canvas(size_of(sheet), PITCH), self.sheet_size(zone))


FINE = Lens(_lines, pitch=12, reach=5)
"""Sees a grid's lines. It reaches under half a cell, so it cannot jump to the next line."""

COARSE = Lens(_masses, pitch=4, reach=5)
"""Sees the shapes and colours of whole parts."""


class Match(NamedTuple):
    score: float
    pose: Pose


def likeness(first: Array, second: Array) -> float:
    """The correlation of two sets of features, from -1 to 1."""
    energy = float(np.vdot(first, first) * np.vdot(second, second))
    return float(np.vdot(first, second) / np.sqrt(energy + 1e-9))


def summit(surface: Array) -> Array:
    """The highest point's x and y from the surface's centre, between pixels."""
    return _summits(surface[None], surface[None])[0][0]  # type: ignore[no-any-return]


def _summits(surfaces: Array, biased: Array) -> tuple[Array, Array]:
    """Where each biased surface peaks, and how sharp the true one is there in x and in y."""
    count, height, width = surfaces.shape
    ys, xs = np.divmod(biased[:, 1:-1, 1:-1].reshape(count, -1).argmax(axis=1), width - 2)
    peaks = np.stack([xs + 1, ys + 1], axis=1)
    flat, steps = surfaces.reshape(-1), np.array([1, width])
    at = (np.arange(count) * height * width + peaks @ steps)[:, None]
    before, after = flat[at - steps], flat[at + steps]
    sharpness = np.maximum(2 * flat[at] - before - after, 1e-6)
    between = np.clip((after - before) / (2 * sharpness), -1, 1)
    return peaks + between - ((width - 1) / 2, (height - 1) / 2), sharpness


def slopes_at(points: Array) -> Array:
    """How each point's x and y follow a small change in each of a homography's eight numbers."""
    x, y = points.T
    one, nil = np.ones_like(x), np.zeros_like(x)
    across = np.stack([x, y, one, nil, nil, nil, -x * x, -x * y], axis=1)
    down = np.stack([nil, nil, nil, x, y, one, -x * y, -y * y], axis=1)
    return np.stack([across, down], axis=1).reshape(-1, 8)


def fit_shifts(points: Array, surfaces: Array, stiffness: float) -> tuple[Pose, Array]:
    """The homography that moves each point to a peak of its surface, and each point's miss.

    All is in pixels. Each round picks the peaks nearest to the last fit, so that points which
    are hidden, or have slipped to another line, drop out. `stiffness` resists all but
    a shift and a turn.
    """
    radius = max(float(np.abs(points).max()), 1.0)
    slopes = slopes_at(points / radius)
    prior = BENDS.T @ BENDS * stiffness + np.eye(8) * 1e-4
    offsets = np.arange(surfaces.shape[1]) - (surfaces.shape[1] - 1) / 2
    typical = max(float(surfaces.max(axis=(1, 2)).mean()), 1e-6)
    expected = np.zeros_like(points)
    for slack in (4.5, 2.0, 1.1):
        far = ((offsets - expected[:, :, None]) / slack) ** 2 * (0.15 * typical)
        shifts, sharpness = _summits(surfaces, surfaces - far[:, 0, None] - far[:, 1, :, None])
        trust = np.minimum(sharpness / sharpness.mean(), 1.5)
        weights = (trust / (1 + ((shifts - expected) / slack) ** 2) ** 2).reshape(-1)
        weighted = slopes.T * (weights / weights.sum())
        solution = np.linalg.solve(weighted @ slopes + prior, weighted @ shifts.reshape(-1))
        expected = (slopes @ solution).reshape(-1, 2)
    misses = np.hypot(*(_summits(surfaces, surfaces)[0] - expected).T)
    change = np.eye(3) + np.append(solution, 0).reshape(3, 3) / radius
    return rescaled(change, 1 / radius), misses


class _Ground:
    """Features that many stamps are slid over. Their transform is shared, which halves the work."""

    def __init__(self, field: Array) -> None:
        self._size = size_of(field)
        self._shape = [cv2.getOptimalDFTSize(side) for side in field.shape[:2]]
        layers = cv2.split(field)
        self._spectra = [self._spectrum(layer) for layer in layers]
        self._energy = cv2.integral(np.sum(np.square(layers), axis=0), sdepth=cv2.CV_64F)

    def _spectrum(self, layer: Array) -> Array:
        padded = np.zeros(self._shape, np.float32)
        padded[: len(layer), : layer.shape[1]] = layer
        return cv2.dft(padded, nonzeroRows=len(layer))

    def likenesses(self, stamp: Array) -> Array:
        """Of the stamp at each place, as OpenCV's `TM_CCORR_NORMED` would give them."""
        (width, height), sums = size_of(stamp), self._energy
        product = sum(
            cv2.mulSpectrums(spectrum, self._spectrum(layer), 0, conjB=True)
            for spectrum, layer in zip(self._spectra, cv2.split(stamp), strict=True)
        )
        rows, cols = self._size[1] - height + 1, self._size[0] - width + 1
        overlaps = cv2.idft(np.asarray(product), None, cv2.DFT_SCALE | cv2.DFT_REAL_OUTPUT, rows)
        strips = sums[height:] - sums[:-height]
        energies = (strips[:, width:] - strips[:, :-width]).astype(np.float32)
        scores: Array = overlaps[:rows, :cols] / np.sqrt(energies * np.vdot(stamp, stamp) + 1)
        return scores


class Pattern:
    """The features of something flat, with its origin at their centre."""

    def __init__(self, features: Array, lens: Lens, stiffness: float = 0.01) -> None:
        self._stiffness = stiffness
        self.features, self.lens, self.size = features, lens, size_of(features)
        self.half = np.array(self.size) / (2 * lens.pitch)
        side = min(max(min(self.size) // _BLOCKS, round(1.4 * lens.pitch), 12), *self.size)
        xs, ys = (
            np.linspace(0, length - side, min(round(length / side + 0.3), 5)).round().astype(int)
            for length in self.size
        )
        blocks = [(x, y, features[y : y + side, x : x + side]) for y in ys for x in xs]
        energies = [float(np.vdot(block, block)) for _, _, block in blocks]
        self._side = side
        self._blocks = [
            (x, y, block / (energy + 1e-6))
            for (x, y, block), energy in zip(blocks, energies, strict=True)
            if energy >= 0.15 * np.mean(energies)
        ]
        self._points = np.array([b[:2] for b in self._blocks]) + (side - np.array(self.size)) / 2

    @cached_property
    def _hull(self) -> Array:
        """The pixels round all that it shows. A board that lies aslant leaves its corners blank."""
        shown = np.argwhere(np.atleast_3d(self.features).any(axis=2).T).astype(np.int32)
        return cv2.convexHull(shown.copy()) if len(shown) else np.zeros((1, 2))

    def see(self, picture: Picture, pose: Pose, border: int = 0) -> Array:
        """The picture's features under the pattern, and `border` pixels round it."""
        return self.lens.see(picture, pose, (self.size[0] + 2 * border, self.size[1] + 2 * border))

    def correct(self, seen: Array) -> tuple[Pose, float]:
        """What would bring the pattern onto `seen`, and the share of its blocks that agree."""
        spare = (len(seen) - self.size[1]) // 2 - self.lens.reach
        seen, span = seen[spare:, spare:], self._side + 2 * self.lens.reach
        surfaces = [
            cv2.matchTemplate(seen[y : y + span, x : x + span], block, cv2.TM_CCORR)
            for x, y, block in self._blocks
        ]
        change, misses = fit_shifts(self._points, np.array(surfaces), self._stiffness)
        return rescaled(change, self.lens.pitch), float((misses < 1.5).mean())

    def stride(self, change: Pose) -> float:
        """How far `change` moves the furthest corner, in pixels of the features."""
        corners = box(self.half)
        return float(np.abs(project(change, corners) - corners).max()) * self.lens.pitch

    def refine(self, picture: Picture, pose: Pose, rounds: int = 3) -> Match:
        for _ in range(rounds):
            change, _ = self.correct(self.see(picture, pose, self.lens.reach))
            pose = pose @ change
            if self.stride(change) < 1:
                break
        return Match(likeness(self.see(picture, pose), self.features), pose)

    def scan(self, field: Array, shapes: Iterable[Pose], within: bool = False) -> list[Match]:
        """Slides the pattern over `field` in each shape, and gives the best few places.

        Shapes and results lead from the pattern's units to those of the field. Best first.
        If it must lie `within` the field, and is best at its very edge, all score nothing.
        """
        pitch, ground, tries = self.lens.pitch, _Ground(field), []
        from_pattern = invert(to_canvas(self.size, pitch))
        for shape in shapes:
            shape = shift(-shape[:2, 2] / shape[2, 2]) @ shape
            reach = np.abs(project(shape @ from_pattern, self._hull)).max(axis=0).tolist()
            width, height = (
                min(max(2 * round(half * pitch), 2), side - 2)
                for half, side in zip(reach, size_of(field), strict=True)
            )
            onto = to_canvas((width, height), pitch) @ shape @ from_pattern
            stamp = cv2.warpPerspective(self.features, onto, (width, height))
            surface = ground.likenesses(stamp)
            tries.append((cv2.minMaxLoc(surface)[1], surface, shape))
        tries = sorted(tries, key=lambda found: -found[0])[:_BEST_FEW]
        beyond = within and tries[0][0] > tries[0][1][1:-1, 1:-1].max()
        return [
            Match(0 if beyond else score, shift(summit(surface) / pitch) @ shape)
            for score, surface, shape in tries
        ]
