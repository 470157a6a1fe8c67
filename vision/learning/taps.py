"""Moves a grid that was tapped by finger onto the grid in the photos.

Nothing is known of the board's look except that its cells are alike and have a centre.
"""

import cv2
import numpy as np

from companion.table import Mount, Zone
from vision.cells.sheets import (
    PATCH,
    PITCH,
    cell_map,
    cells_apart,
    centres,
    cut,
    extent,
    logs,
    places,
    take_sheet,
)
from vision.geometry import Array, Picture, Pose, box, invert, move, project, rescaled, shift
from vision.locating.fitting import fit_shifts, summit
from vision.locating.matching import likeness

MAX_SLIP = 0.5
"""Cells. Taps may be a quarter of a cell off each way; a larger correction is a false one."""

_MAX_DRIFT = 0.24
"""Cells by which the zone's centre may move. Half a cell away, a grid looks just as regular."""

_RIGID = 3, 3, 1, 0.1, 0.03, 0.03
_PLIANT = 0.3, 0.1, 0.02, 0.005, 0.002, 0.002
"""The stiffness of each round of a fit."""

_REACH = round(0.35 * PITCH)
"""Pixels that a cell may move in one round, short of half a cell."""

_PULL = 0.12
"""The regularity that a fit must gain for each cell it strays, as faint lines let it drift."""

_NO_GRID = 0.13
"""Cells show no grid, only artwork, unless they are this much more alike than chance makes them."""

_BUSY = 0.15
"""The weight of a cell that holds a piece, which is only roughly at its centre."""


def _edges(sheet: Array) -> Array:
    """Edges of either sign, so that light and dark squares look the same."""
    smooth = cv2.GaussianBlur(logs(sheet), (0, 0), 0.8)
    slope = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)).sum(axis=2)
    edges = cv2.GaussianBlur(slope / (slope + np.mean(slope) + 1e-6), (0, 0), 1.0)
    centred: Array = edges - cv2.blur(edges, (PITCH, PITCH))
    return centred


def _windows(zone: Zone, edges: Array, empty: Array) -> Array:
    """Each cell's edges and those round it."""
    windows = cut(edges, centres(zone), PATCH + 2 * _REACH)
    weighted: Array = windows * np.where(empty, 1, _BUSY).astype(np.float32)[:, None, None]
    return weighted


def _interior(zone: Zone) -> Array:
    """The sheet less the zone's border, which would pass for a grid on a board that has none."""
    return cv2.erode((cell_map(zone) >= 0).astype(np.float32), np.ones((_REACH * 2 + 1,) * 2))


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


def corner_cells(zone: Zone) -> Array:
    """Where the taps are aimed. Between them, a narrow zone's taps can be a whole cell out."""
    return box(extent(zone) - 0.5)


def _laid_flat(zone: Zone, pose: Pose, board: Pose) -> Pose:
    """The nearest pose that has square cells in the board's plane."""
    corners = corner_cells(zone)
    here, there = (points @ (1, 1j) for points in (corners, project(invert(board) @ pose, corners)))
    turn, centre = np.vdot(here, there) / np.vdot(here, here), there.mean()
    size = float(abs(turn))
    if zone.mount is not Mount.LOOSE and abs(size - 1) * corners.max() < 0.7 * MAX_SLIP:
        size = 1  # the zones of one board mostly have cells of one size
    flat = move(centre.real, centre.imag, float(np.angle(turn, deg=True)), size)
    return np.array(board @ flat)


def _without_perspective(zone: Zone, pose: Pose) -> Pose:
    corners = corner_cells(zone)
    points = np.column_stack([corners, np.ones(len(corners))])
    affine = np.linalg.lstsq(points, project(pose, corners), rcond=None)[0]
    return np.vstack([affine.T, (0, 0, 1)])


def flattened(zone: Zone, taps: Pose, board: Pose | None) -> Pose:
    """Four taps say little of a zone's perspective, so it takes the `board`'s, or else none."""
    plain = _without_perspective(zone, taps) if board is None else _laid_flat(zone, taps, board)
    misses = project(invert(plain) @ taps, corner_cells(zone)) - corner_cells(zone)
    return plain if np.abs(misses).max() < MAX_SLIP else taps


def straighten(
    zone: Zone, picture: Picture, empty: Array, near: Pose, slip: float, in_plane: bool
) -> Pose:
    """The pose within `slip` cells of `near` that is best centred on the cells.

    `empty` has a flag for each cell. A tray that is `in_plane` with the board keeps its shape.
    """
    growth, interior, scored = 1 + slip / max(zone.rows, zone.cols), _interior(zone), []
    for scale in (1, growth, 1 / growth):
        pose = near @ move(scale=scale)
        for stiffness in _RIGID if in_plane and zone.mount is Mount.LOOSE else _PLIANT:
            edges, strayed = _edges(take_sheet(picture, zone, pose)), cells_apart(zone, pose, near)
            drift = np.abs(project(invert(near) @ pose, (0, 0))).max()
            if strayed < slip and drift < _MAX_DRIFT:
                regularity = _regularity(_windows(zone, edges * interior, empty))
                scored.append((regularity - _PULL * strayed, pose))
            pose = pose @ _correction(zone, _windows(zone, edges, empty), stiffness)
    regularity, pose = max(scored, key=lambda pair: pair[0])
    return pose if regularity > _NO_GRID + len(zone.cells) ** -0.5 else near
