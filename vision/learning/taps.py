"""Moves a grid that was tapped by finger onto the grid in the photos.

Nothing is known of the board's look except that its cells are alike and have a centre.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.table import Mount, Zone
from vision.geometry import Array, Picture, Pose, box, invert, move, project, rescaled, shift
from vision.learning.plates import Example
from vision.locating.matching import fit_shifts, likeness, summit
from vision.sheets import (
    PATCH,
    PITCH,
    cells_apart,
    centres,
    cut,
    extent,
    logs,
    places,
    take_sheet,
    turned,
)

MAX_SLIP = 0.5
"""Cells. Taps may be a quarter of a cell off each way; a larger correction is a false one."""

_MAX_DRIFT = 0.24
"""Cells by which the zone's centre may move. Half a cell away, a grid looks just as regular."""

_STAY = 1.25
"""How much better the pieces must suit a shifted grid, since their shadows pull to one side."""

_REACH = round(0.35 * PITCH)
"""Pixels that a cell may move in one round, short of half a cell."""

_ODD_SHAPE = 0.7
"""The weight of a fit whose cells need not be square on the table, which is the rarer case."""

_PULL = 0.12
"""The regularity that a fit must gain for each cell it strays, as faint lines let it drift."""

_NO_GRID = 0.28
"""Cells that are less alike than this show no grid, only artwork, and a fit to that is chance."""

_BUSY = 0.15
"""The weight of a cell that holds a piece, which is only roughly at its centre."""


def _edges(sheet: Array) -> Array:
    """Edges of either sign, so that light and dark squares look the same."""
    smooth = cv2.GaussianBlur(logs(sheet), (0, 0), 0.8)
    slope = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)).sum(axis=2)
    edges = cv2.GaussianBlur(slope / (slope + np.mean(slope) + 1e-6), (0, 0), 1.0)
    centred: Array = edges - cv2.blur(edges, (PITCH, PITCH))
    return centred


def _windows(zone: Zone, picture: Picture, pose: Pose, empty: Array) -> Array:
    """Each cell's edges and those round it."""
    windows = cut(_edges(take_sheet(picture, zone, pose)), centres(zone), PATCH + 2 * _REACH)
    weighted: Array = windows * np.where(empty, 1, _BUSY).astype(np.float32)[:, None, None]
    return weighted


def _inner(windows: Array) -> Array:
    return np.ascontiguousarray(windows[..., _REACH:-_REACH, _REACH:-_REACH])


def _regularity(windows: Array) -> float:
    """How much the cells are like each other turned half round."""
    cells = _inner(windows)
    return likeness(cells, np.broadcast_to(cells.mean(axis=0)[::-1, ::-1], cells.shape))


def _correction(zone: Zone, windows: Array, stiffness: float) -> Pose:
    """Brings each cell onto the typical cell, and the typical cell onto its own centre."""
    typical = _inner(windows.mean(axis=0))
    padded = np.pad(windows.mean(axis=0), 4)
    off_centre = summit(cv2.matchTemplate(padded, typical[::-1, ::-1].copy(), cv2.TM_CCORR)) / 2
    surfaces = [cv2.matchTemplate(cell, typical, cv2.TM_CCORR) for cell in windows]
    step, _ = fit_shifts(places(zone) * PITCH, np.array(surfaces), stiffness)
    return rescaled(step @ shift(off_centre), PITCH)


def _laid_flat(zone: Zone, pose: Pose, board: Pose) -> Pose:
    """The nearest pose that has square cells in the board's plane."""
    corners = box(extent(zone) - 0.5)
    here, there = (points @ (1, 1j) for points in (corners, project(invert(board) @ pose, corners)))
    turn, centre = np.vdot(here, there) / np.vdot(here, here), there.mean()
    size = float(abs(turn))
    if zone.mount is not Mount.LOOSE and abs(size - 1) * corners.max() < 0.7 * MAX_SLIP:
        size = 1  # the zones of one board mostly have cells of one size
    flat = move(centre.real, centre.imag, float(np.angle(turn, deg=True)), size)
    return np.array(board @ flat)


def _without_perspective(zone: Zone, pose: Pose) -> Pose:
    points = np.column_stack([places(zone), np.ones(len(zone.cells))])
    affine = np.linalg.lstsq(points, project(pose, places(zone)), rcond=None)[0]
    return np.vstack([affine.T, (0, 0, 1)])


def phase(zone: Zone, bare: Array, examples: Sequence[Example]) -> Pose:
    """Half a cell's shift, if the pieces show that the grid has settled on its own lines."""
    steps = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]) * (PITCH * 2 // 5)
    weights = np.zeros(len(steps))
    for example in examples:
        gaps = np.abs(logs(example.sheet) - logs(turned(bare, example.quarter))).sum(axis=2)
        blobs = cv2.GaussianBlur(np.minimum(gaps, 1.5), (0, 0), PITCH / 7)
        spots = centres(zone)[~example.empty] + steps[:, None]
        weights += blobs[spots[..., 1], spots[..., 0]].sum(axis=1)
    weights[0] *= _STAY
    return shift(steps[weights.argmax()] / PITCH)


def straighten(
    zone: Zone,
    picture: Picture,
    taps: Pose,
    empty: Array,
    board: Pose | None,
    slip: float = MAX_SLIP,
) -> Pose:
    """The pose near to `taps` that is best centred on the cells. `empty` has a flag for each.

    Four taps on a small zone say little of its perspective, so the `board`'s is tried first.
    """
    if min(zone.rows, zone.cols) == 1:
        return taps
    plain = _without_perspective(zone, taps) if board is None else _laid_flat(zone, taps, board)
    growth = 1 + 0.35 / max(zone.rows, zone.cols)
    rigid = board is not None and zone.mount is Mount.LOOSE
    scored, stiffnesses = (
        [],
        [3, 3, 1, 0.1, 0.03, 0.03] if rigid else [0.3, 0.1, 0.02, 0.005, 0.002, 0.002],
    )
    for start in (plain, plain @ move(scale=growth), plain @ move(scale=1 / growth), taps):
        pose, doubt = start, _ODD_SHAPE if start is taps and board is not None else 1
        for stiffness in stiffnesses:
            windows = _windows(zone, picture, pose, empty)
            drift = np.abs(project(invert(taps) @ pose, (0, 0))).max()
            if cells_apart(zone, pose, taps) < slip and drift < _MAX_DRIFT * slip / MAX_SLIP:
                scored.append(
                    (doubt * _regularity(windows) - _PULL * cells_apart(zone, pose, plain), pose)
                )
            pose = pose @ _correction(zone, windows, stiffness)
    regularity, pose = max(scored, key=lambda pair: pair[0], default=(0, taps))
    return pose if regularity > _NO_GRID or cells_apart(zone, plain, taps) > slip else plain
