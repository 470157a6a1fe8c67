"""Works out how a zone looks with nothing on it, though no photo may show it so."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.table import EMPTY, Zone
from vision.cells.sheets import (
    LOG,
    PATCH,
    PITCH,
    Plate,
    cell_map,
    centres,
    cut,
    from_logs,
    logs,
    turned,
)
from vision.geometry import Array, Pose, size_of
from vision.locating.matching import COARSE, FINE, Matcher

_SAME_EDGE = 0.09
"""Two cells' edges that differ less than this, as a logarithm, differ only in their light."""


@dataclass(frozen=True, eq=False)
class Example:
    """One open zone in one photo of a lesson."""

    photo: str
    zone: Zone
    sheet: Array
    labels: tuple[str, ...]
    """In the order of `zone.cells`."""
    quarter: int = 0
    """How many times its artwork is turned clockwise from the plate's."""

    @property
    def empty(self) -> Array:
        return np.array([label == EMPTY for label in self.labels])

    @property
    def free(self) -> Array:
        """The pixels that are on no cell with a piece."""
        pixels: Array = np.append(self.empty, True)[cell_map(self.zone)]
        return pixels


def relit(source: Array, target: Array, free: Array) -> Array:
    """The logarithms of `source` in the light of `target`, going by the `free` pixels."""
    ratio = logs(target) - logs(source)
    overall = np.median(ratio[free], axis=0)
    light = np.zeros_like(ratio) + overall
    for _ in range(3):  # each round gives less weight to what is not explained by light
        weight = (free / (1 + ((ratio - light) ** 2).sum(axis=2) / 0.03)).astype(np.float32)
        spread = _soften(np.dstack([(ratio - overall) * weight[..., None], weight]))
        light = overall + spread[..., :3] / (spread[..., 3:] + 0.01)
    lit: Array = logs(source) + light
    return lit


def _soften(image: Array) -> Array:
    """Light is taken to change slowly over a cell."""
    for _ in range(3):
        image = cv2.blur(image, (PITCH + 5, PITCH + 5))
    return image


def unlikeness(sheet: Array, bare: Array) -> Array:
    """How far each pixel is from the plate, less what a slight misfit of lines explains."""
    seen, plate, near = logs(sheet), logs(bare), np.ones((2, 2), np.uint8)
    plain = seen - plate
    low = cv2.erode(cv2.erode(plate, near), near, anchor=(0, 0))
    high = cv2.dilate(cv2.dilate(plate, near), near, anchor=(0, 0))
    gap = 0.5 * plain + 0.5 * (seen - np.clip(seen, low, high))
    hue = gap - gap.mean(axis=2, keepdims=True)
    distance: Array = np.sqrt(gap.mean(axis=2) ** 2 + 3 * (hue**2).sum(axis=2))
    return distance


def make_plate(pose: Pose, examples: Sequence[Example]) -> Plate:
    """From all the examples of one zone."""
    bare = bare_sheet(examples)
    lines, masses = (_usual_features(examples, bare, matcher) for matcher in (FINE, COARSE))
    return Plate(examples[0].zone, pose, bare, lines, masses)


def _usual_features(examples: Sequence[Example], bare: Array, matcher: Matcher) -> Array:
    """Those of the bare sheet, mixed on every cell with what all pieces have in common."""
    zone, size = examples[0].zone, size_of(bare)
    features, at = matcher.of_sheet(bare, zone), centres(zone)
    stocked = [example for example in examples if not example.empty.all()]
    if not stocked:
        return features
    pieces = [cut(cv2.resize(matcher.of_sheet(e.sheet, zone), size), at[~e.empty]) for e in stocked]
    common, owner = np.concatenate(pieces).mean(axis=0), cell_map(zone)
    usual = cv2.resize(features, size)
    plain = usual.copy()
    share = min(0.85, *(1 - example.empty.mean() for example in stocked))
    for number, (x, y) in enumerate(at - PATCH // 2):
        area = np.s_[y : y + PATCH, x : x + PATCH]
        own = owner[area] == number
        usual[area][own] += share * (common - usual[area])[own]
    change = cv2.resize(usual - plain, size_of(features), interpolation=cv2.INTER_AREA)
    return cv2.add(features, change)


def bare_sheet(examples: Sequence[Example]) -> Array:
    """Takes each spot from the photos in which it is furthest from any piece."""
    ordered = sorted(examples, key=lambda example: -example.empty.sum())
    sheets = [turned(example.sheet, -example.quarter) for example in ordered]
    frees = [turned(example.free.astype(np.uint8), -example.quarter) for example in ordered]
    total, weights = np.zeros(sheets[0].shape), np.zeros(frees[0].shape)
    for rank, (sheet, free) in enumerate(zip(sheets, frees, strict=True)):
        clearance = np.minimum(cv2.distanceTransform(free, cv2.DIST_L2, 3) / PITCH, 0.5)
        weight = (clearance + 0.02) ** 3 / (1 + 30 * rank)
        total += relit(sheet, sheets[0], (free & frees[0]) > 0) * weight[..., None]
        weights += weight
    bare = from_logs(total / weights[..., None])
    zone = ordered[0].zone
    xs, ys = centres(zone).T
    return _guess_unseen(zone, bare, np.max(frees, axis=0)[ys, xs] > 0)


def _guess_unseen(zone: Zone, bare: Array, seen: Array) -> Array:
    """Paints each cell that was never empty after the empty cell whose edge is most like its."""
    at, half = centres(zone), PATCH // 2
    cells, owners = cut(bare, at), cut(cell_map(zone), at)
    radius = np.hypot(*(np.mgrid[-half:half, -half:half] + 0.5)) / PITCH
    rim = (radius > 0.45) & (owners[0] == 0)
    rims = LOG[cells[:, rim]]
    for number in np.flatnonzero(~seen):
        if seen.any():
            gaps = rims[seen] - rims[number]
            gains = np.median(gaps, axis=1, keepdims=True)
            uneven = np.minimum(np.abs(gaps - gains), 0.3).mean(axis=(1, 2))
            tint = np.ptp(gains[:, 0], axis=1) + 0.3 * np.abs(gains).mean(axis=(1, 2))
            donor = np.argmin(uneven + tint)
            gain = gains[donor].clip(-0.25, 0.25) * (uneven[donor] < _SAME_EDGE)
            paint = from_logs(logs(cells[seen][donor]) - gain)
            share = owners[number] == number
        else:
            paint = np.median(cells[number][rim], axis=0)
            share = np.clip((0.48 - radius) * 20, 0, 1)
        x, y = at[number] - half
        area = bare[y : y + PATCH, x : x + PATCH]
        area[:] = area + (paint - area.astype(float)) * share[..., None]
    return bare
