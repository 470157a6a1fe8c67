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
from vision.cells.sheets import MARGIN, PITCH, extent, logs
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
from vision.locating.fitting import fit_shifts, summit
from vision.locating.sliding import Ground, Stamp

_OPPONENTS = np.array([[3, 4, 3], [0, -12, 12], [12, -6, -6]], np.float32)
"""Brightness, red against green, and blue against yellow. Shadows spare the last two."""

_FAINT = 0.04
"""A contrast, as a logarithm, that is just above a camera's noise."""

_BEST_FEW = 3
"""Shapes whose places a scan gives. Each costs a closer look."""

_NEARBY, _MAX_STAMPS = 160, 32
"""A search in a field of up to so many pixels a side recurs, so this many stamps are kept."""

MAX_FIELD = 40
"""Cells from the centre that a search covers. A slanted camera may see to the horizon."""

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


def _edges(image: Array) -> Array:
    colours = cv2.transform(logs(image), _OPPONENTS)
    slopes = (cv2.Sobel(colours, -1, *way, scale=1 / 4) for way in ((1, 0), (0, 1)))
    across, down = (cv2.transform(slope * slope, np.ones((1, 3))) for slope in slopes)
    ways = cv2.merge([across, down]) / (across + down + 0.5)[..., None]
    edges: Array = cv2.GaussianBlur(ways, (3, 3), 0.7) - cv2.blur(ways, (9, 9))
    return edges


class Matcher(NamedTuple):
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


FINE = Matcher(_lines, pitch=12, reach=5)
"""Sees a grid's lines. It reaches under half a cell, so it cannot jump to the next line."""

COARSE = Matcher(_masses, pitch=4, reach=5)
"""Sees the shapes and colours of whole parts."""

EDGES = Matcher(_edges, pitch=6, reach=5)
"""Sees outlines and lines whichever side is darker, and so whatever the tabletop."""


class Match(NamedTuple):
    score: float
    pose: Pose


def likeness(first: Array, second: Array) -> float:
    """The correlation of two sets of features, from -1 to 1."""
    energy = float(np.vdot(first, first) * np.vdot(second, second))
    return float(np.vdot(first, second) / np.sqrt(energy + 1e-9))


class Pattern:
    """The features of something flat, with its origin at their centre."""

    def __init__(self, features: Array, matcher: Matcher, stiffness: float = 0.01) -> None:
        self._stiffness = stiffness
        self._stamps: dict[tuple[bytes, Size], Stamp] = {}
        self.features, self.matcher, self.size = features, matcher, size_of(features)
        self.half = np.array(self.size) / (2 * matcher.pitch)
        side = min(max(min(self.size) // _BLOCKS, round(1.4 * matcher.pitch), 12), *self.size)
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
        return self.matcher.see(
            picture, pose, (self.size[0] + 2 * border, self.size[1] + 2 * border)
        )

    def correct(self, seen: Array) -> tuple[Pose, float]:
        """What would bring the pattern onto `seen`, and the share of its blocks that agree."""
        spare = (len(seen) - self.size[1]) // 2 - self.matcher.reach
        seen, span = seen[spare:, spare:], self._side + 2 * self.matcher.reach
        surfaces = [
            cv2.matchTemplate(seen[y : y + span, x : x + span], block, cv2.TM_CCORR)
            for x, y, block in self._blocks
        ]
        change, misses = fit_shifts(self._points, np.array(surfaces), self._stiffness)
        return rescaled(change, self.matcher.pitch), float((misses < 1.5).mean())

    def stride(self, change: Pose) -> float:
        """How far `change` moves the furthest corner, in pixels of the features."""
        corners = box(self.half)
        return float(np.abs(project(change, corners) - corners).max()) * self.matcher.pitch

    def refine(self, picture: Picture, pose: Pose, rounds: int = 3) -> Match:
        for _ in range(rounds):
            change, _ = self.correct(self.see(picture, pose, self.matcher.reach))
            pose = pose @ change
            if self.stride(change) < 1:
                break
        return Match(likeness(self.see(picture, pose), self.features), pose)

    def scan(
        self, ground: Array | Ground, shapes: Iterable[Pose], within: bool = False
    ) -> list[Match]:
        """Slides the pattern over a field in each shape, and gives the best few places.

        Shapes and results lead from the pattern's units to those of the field. Best first.
        If it must lie `within` the field, and is best at its very edge, all score nothing.
        """
        ground, tries = ground if isinstance(ground, Ground) else Ground(ground), []
        for shape in shapes:
            stamp = self._stamp(shape, ground.size)
            surface = ground.likenesses(stamp)
            tries.append((cv2.minMaxLoc(surface)[1], surface, stamp.shape))
        tries = sorted(tries, key=lambda found: -found[0])[:_BEST_FEW]
        beyond = within and tries[0][0] > tries[0][1][1:-1, 1:-1].max()
        return [
            Match(0 if beyond else score, shift(summit(surface) / self.matcher.pitch) @ shape)
            for score, surface, shape in tries
        ]

    def _stamp(self, shape: Pose, field: Size) -> Stamp:
        if known := self._stamps.get(key := (shape.tobytes(), field)):
            return known
        pitch, shape = self.matcher.pitch, shift(-shape[:2, 2] / shape[2, 2]) @ shape
        from_pattern = shape @ invert(to_canvas(self.size, pitch))
        reach = np.abs(project(from_pattern, self._hull)).max(axis=0).tolist()
        width, height = (
            min(max(2 * round(half * pitch), 2), side - 2)
            for half, side in zip(reach, field, strict=True)
        )
        size = width, height
        image = cv2.warpPerspective(self.features, to_canvas(size, pitch) @ from_pattern, size)
        stamp = Stamp.of(shape, image, field)
        if max(field) <= _NEARBY:
            self._stamps = {**dict(list(self._stamps.items())[1 - _MAX_STAMPS :]), key: stamp}
        return stamp
