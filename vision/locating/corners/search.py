"""Searches for the one placing of a grid that the evidence bears out.

Two spots, taken for two cells, fix a grid's place, size and turn. The likeliest such guesses are
drawn onto the spots near their cells, which adds the perspective, and are then checked.
"""

from collections.abc import Iterator
from itertools import combinations
from random import Random
from typing import NamedTuple

import numpy as np

from companion.table import Zone
from vision.geometry import Array, Pose, invert, move, project, scale_of
from vision.locating.corners.evidence import PITCHES, Evidence

MIN_LANDMARKS = 3
"""Cells with pieces. Two would fit anywhere."""

ANCHORS = 12
"""The pairs of cells that are tried. Some will have spots that are missed or merged."""

MOST_GUESSES, GUESSES_KEPT = 1000, 12
"""For one pair of cells at one size, and then for one size. Three times that are settled."""

MAX_TURN = 30.0
"""Degrees between two zones of one table, whose rows all run the way that the table lies."""

MAX_RATIO = 3.0
"""Between the sizes of two zones' cells."""

MAX_FAULT = 0.28
"""The mean fault of a true grid stays well under this, even with one label wrong."""

MIN_LEAD = 0.05
"""In mean fault, over any grid that lies elsewhere. With less, the labels fit in two ways."""

SNAP = 0.42
"""Cells from a cell's centre within which a spot is taken for its piece."""

MISS_FAULT = 0.5
"""The fault that is added for each cell's width by which the spots miss their cells' centres."""

OFF_CENTRE = 0.09
"""Cells by which a piece usually misses its centre."""


class _Fit(NamedTuple):
    fault: float
    pose: Pose


def locate(zone: Zone, evidence: Evidence, plane: Pose | None) -> Pose | None:
    """The zone's pose in working pixels. `plane` is the pose of a zone that is known already."""
    if evidence.landmarks.sum() < MIN_LANDMARKS:
        return None
    places = np.array([zone.place(row, col) for _, row, col in zone.cells])
    pitches = [
        p for p in PITCHES if plane is None or 1 / MAX_RATIO < p / scale_of(plane) < MAX_RATIO
    ]
    guesses = [fit for pitch in pitches for fit in _guesses(places, evidence, pitch, plane)]
    guesses = sorted(guesses, key=lambda fit: fit.fault)[: 3 * GUESSES_KEPT]
    settled = (_settled(places, evidence, guess.pose, plane is not None) for guess in guesses)
    fits = sorted(filter(None, settled), key=lambda fit: fit.fault)
    if not fits or fits[0].fault > MAX_FAULT:
        return None
    best = fits[0]
    for rival in fits:
        apart = np.abs(project(invert(best.pose) @ rival.pose, places) - places).max()
        if apart > 0.75 and rival.fault < best.fault + MIN_LEAD:
            return None
    return best.pose


def _guesses(places: Array, evidence: Evidence, pitch: float, plane: Pose | None) -> list[_Fit]:
    """Points are complex numbers here, so that one product scales and turns them."""
    pixels = evidence.spots(pitch)
    if len(pixels) < MIN_LANDMARKS:
        return []
    flat = np.eye(3) if plane is None else plane
    spots, cells = project(invert(flat), pixels) @ (1, 1j), places @ (1, 1j)
    fits: list[_Fit] = []
    spans = np.linalg.norm(pixels[None] - pixels[:, None], axis=2) / pitch
    for one, other in _anchors(cells, evidence.landmarks):
        firsts, seconds = np.nonzero(np.abs(spans / abs(cells[other] - cells[one]) - 1) < 0.2)
        step = (spots[seconds] - spots[firsts]) / (cells[other] - cells[one])
        allowed = np.abs(np.angle(step, deg=True)) <= (180 if plane is None else MAX_TURN)
        order = np.argsort(np.maximum(firsts, seconds))  # the strongest spots first
        if not len(chosen := order[allowed[order]][:MOST_GUESSES]):
            continue
        step = step[chosen]
        origin = spots[firsts[chosen]] - step * cells[one]
        grids = origin[:, None] + step[:, None] * cells
        centres = project(flat, np.dstack([grids.real, grids.imag])).reshape(*grids.shape, 2)
        faults = _mean_fault(evidence, centres, pitch) + ~evidence.has_room(centres)
        for n in np.argsort(faults)[:3]:
            lie = move(origin[n].real, origin[n].imag, np.angle(step[n], deg=True), abs(step[n]))
            fits.append(_Fit(faults[n], flat @ lie))
    return sorted(fits, key=lambda fit: fit.fault)[:GUESSES_KEPT]


def _anchors(cells: Array, landmarks: Array) -> Iterator[tuple[int, int]]:
    """Pairs far enough apart that a piece off centre does not throw the grid's turn."""
    pairs = list(combinations(np.flatnonzero(landmarks).tolist(), 2))
    Random(0).shuffle(pairs)
    pairs.sort(key=lambda pair: -min(abs(cells[pair[0]] - cells[pair[1]]), 3))
    yield from pairs[:ANCHORS]


def _mean_fault(evidence: Evidence, centres: Array, pitch: float) -> Array:
    """Cells with pieces weigh as much as the rest, since a grid on bare table suits all those."""
    faults, marked = evidence.faults(centres, pitch), evidence.landmarks
    return np.asarray((faults[:, marked].mean(axis=1) + faults.mean(axis=1)) / 2)


def _settled(places: Array, evidence: Evidence, pose: Pose, on_plane: bool) -> _Fit | None:
    """None if too few of the pieces have a spot."""
    start, pitch = pose, min(PITCHES, key=lambda pitch: abs(np.log(pitch / scale_of(pose))))
    pixels = evidence.spots(pitch)
    if len(pixels) < MIN_LANDMARKS:
        return None
    for _ in range(6):
        gaps = np.linalg.norm(project(invert(pose), pixels)[None] - places[:, None], axis=2)
        snapped = (gaps.min(axis=1) < SNAP) & evidence.centred
        if snapped.sum() < MIN_LANDMARKS:
            return None
        seen = project(invert(start), pixels[gaps.argmin(axis=1)[snapped]])
        pose = start @ _bend(places[snapped], seen, on_plane)
    centres = project(pose, places)
    if snapped[evidence.landmarks].mean() < 0.6 or not evidence.has_room(centres[None])[0]:
        return None
    misses = np.minimum(gaps.min(axis=1)[evidence.centred], SNAP).mean()
    return _Fit(float(_mean_fault(evidence, centres[None], pitch)[0] + MISS_FAULT * misses), pose)


def _bend(places: Array, seen: Array, on_plane: bool) -> Pose:
    """The homography from `places` to `seen`, kept as near to a similarity as is likely.

    So it stays sound with few points, or with points along only two rows.
    """
    (x, y), (u, v) = places.T, seen.T
    one, zero = np.ones_like(x), np.zeros_like(x)
    across = np.column_stack([x, -y, one, zero, x, y, -u * x, -u * y])
    down = np.column_stack([y, x, zero, one, -y, x, -v * x, -v * y])
    # What a slanted camera adds, in stretch and in taper per cell; far less on a known plane.
    stretch, taper = (0.04, 0.008) if on_plane else (0.12, 0.02)
    restraint = np.diag(OFF_CENTRE / np.array([np.inf] * 4 + [stretch] * 2 + [taper] * 2))
    terms, goals = np.vstack([across, down, restraint]), np.concatenate([u, v, np.zeros(8)])
    a, b, right, lower, e, f, g, h = np.linalg.lstsq(terms, goals, rcond=None)[0]
    return np.array([[a + e, f - b, right], [b + f, a - e, lower], [g, h, 1]])
