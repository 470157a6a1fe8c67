"""Works out how a zone looks with nothing on it, though no photo may show it so."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.table import EMPTY, Zone
from vision.geometry import Array
from vision.sheets import PITCH, cell_map, centres, cut, from_logs, logs, turned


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
        spread = cv2.GaussianBlur(
            np.dstack([(ratio - overall) * weight[..., None], weight]), *_SOFT
        )
        light = overall + spread[..., :3] / (spread[..., 3:] + 0.01)
    lit: Array = logs(source) + light
    return lit


_SOFT = (0, 0), 0.6 * PITCH
"""Light is taken to change slowly over a cell."""


def bare_sheet(examples: Sequence[Example]) -> Array:
    """Takes each spot from the photos in which it is furthest from any piece."""
    ordered = sorted(examples, key=lambda example: -example.empty.sum())
    sheets = [turned(example.sheet, -example.quarter) for example in ordered]
    frees = [turned(example.free.astype(np.uint8), -example.quarter) for example in ordered]
    total, weights = np.zeros(sheets[0].shape), np.zeros(frees[0].shape)
    for rank, (sheet, free) in enumerate(zip(sheets, frees, strict=True)):
        clearance = np.minimum(cv2.distanceTransform(free, cv2.DIST_L2, 3) / PITCH, 0.5)
        weight = (clearance + 0.02) ** 3 / (1 + 12 * rank)
        total += relit(sheet, sheets[0], (free & frees[0]) > 0) * weight[..., None]
        weights += weight
    bare = from_logs(total / weights[..., None])
    zone = ordered[0].zone
    xs, ys = centres(zone).T
    return _guess_unseen(zone, bare, np.max(frees, axis=0)[ys, xs] > 0)


def _guess_unseen(zone: Zone, bare: Array, seen: Array) -> Array:
    """Paints each cell that was never empty after the empty cell whose edge is most like its."""
    at, half = centres(zone), PITCH // 2
    cells = cut(bare, at, PITCH)
    radius = np.hypot(*(np.mgrid[-half:half, -half:half] + 0.5)) / PITCH
    rim, inside = radius > 0.45, np.clip((0.62 - radius) * 10, 0, 1)[..., None]
    rims = np.log(cells[:, rim] + 8.0)
    for number in np.flatnonzero(~seen):
        if seen.any():
            gaps = rims[seen] - rims[number]
            gains = np.median(gaps, axis=1, keepdims=True)
            uneven = np.minimum(np.abs(gaps - gains), 0.3).mean(axis=(1, 2))
            tint = np.ptp(gains[:, 0], axis=1) + 0.3 * np.abs(gains).mean(axis=(1, 2))
            paint, share = cells[seen][np.argmin(uneven + tint)], inside
        else:
            paint = np.median(cells[number][rim], axis=0)
            share = np.clip((0.48 - radius) * 20, 0, 1)[..., None]
        x, y = at[number] - half
        bare[y : y + PITCH, x : x + PITCH] = paint * share + cells[number] * (1 - share)
    return bare
