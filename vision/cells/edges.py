"""Finds what lies across a zone's edge, though it may hide too little of a cell to change it.

A finger is one smooth, warm thing with sharp sides, from inside a cell to further out than a piece
can reach. The strip's bloom is a blank that is lighter than the plate, in which a pale piece
vanishes. Both take the edge out of sight, so the sheet is sampled along rays that cross it.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from companion.table import Mount, Zone
from vision.cells.sheets import PITCH, Plate, cell_map
from vision.geometry import Array

_STEPS = np.arange(-8, PITCH, 2.5)
"""Pixels along a ray, from a third of a cell inside the zone's edge to a cell beyond it."""

_TIP, _LIP = 2, 9
"""The steps at which a grazing finger begins, and by which a board's own edge is past."""

_SLANTS = np.radians([-25, 0, 25])
"""A finger may come in askew, and one of the rays from each spot then stays on it."""

_GAP, _WIDTH = 3, 5
"""Pixels between the spots along an edge, and the spots within which a finger's side must lie."""

_WARM = 0.15
"""Skin of any shade has this much more red than blue, as a logarithm. Paper and tape have not."""

_SMOOTH, _SHARP = 0.2, 0.15
"""The most that a finger changes in a step along it, and the least across its side: logarithms."""

_BLANK = 0.07
"""The most that bloom or a forearm changes in a step, as a logarithm."""

_WIDEST = 0.35
"""The share of a zone's edge that an arm may blank. If more is blank, the tabletop has changed."""

_ERASED = 1.6
"""How many times sharper the plate's edge must be to have gone. No light removes an edge."""

_CHANGED, _OTHER_HUE, _LIGHTER = 0.1, 0.25, 0.35
"""Differences from the plate, as logarithms: more than noise, and two that no shadow makes."""

_SOFT_LOG = np.log(np.arange(256, dtype=np.float32) + 16)
"""Flatter in the dark than the network's, because single pixels are noisy."""

_BURNT_OUT = _SOFT_LOG[235]
"""Glare that is this white is smooth too."""


class _Rays(NamedTuple):
    pixels: Array
    """By step, and then by slant and spot."""
    cells: Array
    """The number of the cell at each spot, or -1."""
    previous: Array
    """The spot before each one on its own edge, or the first spot itself."""
    windows: Array
    """The spots before each one, and those after it, on its own edge."""


@lru_cache(maxsize=64)
def _rays(zone: Zone) -> _Rays:
    owner = cell_map(zone)
    hull = cv2.convexHull(cv2.findNonZero((owner >= 0).astype(np.uint8))).reshape(-1, 2)
    rays: list[Array] = []
    ends = []
    for start, end in zip(hull, np.roll(hull, -1, axis=0), strict=True):
        length = math.dist(start, end)
        angles = math.atan2(start[0] - end[0], end[1] - start[1]) + _SLANTS
        steps = _STEPS[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        shares = np.arange(0, length, _GAP) / length
        ends += [(len(rays), len(rays) + len(shares) - 1)] * len(shares)
        rays += [start + (end - start) * share + steps for share in shares]
    pixels = np.rint(np.stack(rays, axis=2)).astype(np.int16)
    xs, ys = pixels[_TIP, len(_SLANTS) // 2].T
    near = np.add.outer(np.arange(1 - _WIDTH, 1 + _WIDTH), np.arange(len(rays)))
    windows = near.clip(*np.transpose(ends)).reshape(2, _WIDTH, -1)
    return _Rays(pixels.reshape(len(_STEPS), -1, 2), owner[ys, xs], windows[0, -2], windows)


def _sample(sheet: Array, rays: _Rays) -> Array:
    """Logarithms by colour, step, slant and spot."""
    pixels = cv2.remap(sheet, rays.pixels, np.empty(0), cv2.INTER_NEAREST)
    colours = cv2.LUT(np.vstack(cv2.split(pixels)), _SOFT_LOG)
    return colours.reshape(3, len(_STEPS), len(_SLANTS), -1)


def _sharpest(rays: Array) -> Array:
    steps: Array = np.abs(rays[:, 1:] - rays[:, :-1]).max(axis=(0, 1))
    return steps


@lru_cache(maxsize=32)
def _taught(plate: Plate) -> tuple[Array, Array]:
    """The plate's rays, and how sharp each is near the zone's edge."""
    taught = _sample(plate.bare, _rays(plate.zone))
    return taught, _sharpest(taught[:, _TIP:_LIP])


class Crossings(NamedTuple):
    """The numbers of cells."""

    touched: list[int]
    washed_out: list[int]


def crossings(sheet: Array, plate: Plate, lights: Array) -> Crossings:
    if plate.zone.mount is Mount.LOOSE:  # it has no steady rim
        return Crossings([], [])
    rays, (taught, edge) = _rays(plate.zone), _taught(plate)
    seen = _sample(sheet, rays)
    relit = seen - lights[rays.cells, :3].T[:, None, None]
    gaps = relit - taught
    least, most = gaps.min(axis=0), gaps.max(axis=0)
    roughness = _sharpest(seen[:, _TIP:])
    alien = ((most - least > _OTHER_HUE) | (least > _LIGHTER))[_TIP:].all(axis=0)
    erased = edge > _ERASED * np.maximum(roughness, _CHANGED)
    inside = np.maximum(most, -least)[_TIP : _TIP + 2].min(axis=0) > _CHANGED
    smooth = (roughness < _SMOOTH) & (alien | erased) & (rays.cells >= 0)
    if not smooth.any():
        return Crossings([], [])
    sides, skin = _sides(seen, gaps, rays), smooth & _is_skin(seen[:, _TIP:], relit[:, _TIP:])
    blank = smooth & erased & (_sharpest(seen[:, :_LIP]) < _BLANK)
    fingers = (skin & inside & sides.all(axis=1)).any(axis=0)
    arms = (skin & blank & (least[-1] < -_CHANGED)).any(axis=0)  # bloom dims no colour
    arms = arms[rays.windows].all(axis=(0, 1)) & (arms.mean() < _WIDEST)
    bloom = (blank & (most.min(axis=0) > _CHANGED) & ~sides.any(axis=1)).any(axis=0)
    washed_out = np.flatnonzero(np.bincount(rays.cells[bloom]) >= _WIDTH).tolist()
    return Crossings(sorted(set(rays.cells[fingers | arms].tolist()) - {-1}), washed_out)


def _is_skin(seen: Array, relit: Array) -> Array:
    blue, green, red = relit.mean(axis=1)
    flags: Array = (
        (red - blue > _WARM) & (red > green) & (seen.max(axis=1).min(axis=0) < _BURNT_OUT)
    )
    return flags


def _sides(seen: Array, gaps: Array, rays: _Rays) -> Array:
    """Flags, by slant, hand and spot, a sharp change beside a ray that the plate has not."""
    outer = np.array([values[:, _TIP + 3 :].mean(axis=1) for values in (seen, gaps)])
    sides = np.abs(outer - outer[..., rays.previous]).max(axis=1).min(axis=0) > _SHARP
    flags: Array = sides[:, rays.windows].any(axis=2)
    return flags
