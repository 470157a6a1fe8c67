"""Moves a grid that was tapped by finger onto the grid in the photos.

Nothing is known of the board's look except that its cells are alike and have a centre.
"""

import cv2
import numpy as np

from companion.table import Zone
from vision.geometry import Array, Picture, Pose, move, shift
from vision.matching import fit_shifts, likeness, summit
from vision.sheets import PATCH, PITCH, cells_apart, centres, cut, logs, places, take_sheet

MAX_SLIP = 0.5
"""Cells. Taps may be a quarter of a cell off each way; a larger correction is a false one."""

_REACH = round(0.35 * PITCH)
"""Pixels that a cell may move in one round, short of half a cell."""

_BUSY = 0.15
"""The weight of a cell that holds a piece, which is only roughly at its centre."""


def _edges(sheet: Array) -> Array:
    """Edges of either sign, so that light and dark squares look the same."""
    smooth = cv2.GaussianBlur(logs(sheet), (0, 0), 0.8)
    slope = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)).sum(axis=2)
    edges = cv2.GaussianBlur(slope / (slope + 2 * np.mean(slope) + 1e-6), (0, 0), 1.0)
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


def _correction(zone: Zone, windows: Array) -> Pose:
    """Brings each cell onto the typical cell, and the typical cell onto its own centre."""
    typical = _inner(windows.mean(axis=0))
    padded = np.pad(windows.mean(axis=0), 4)
    off_centre = summit(cv2.matchTemplate(padded, typical[::-1, ::-1].copy(), cv2.TM_CCORR)) / 2
    surfaces = [cv2.matchTemplate(cell, typical, cv2.TM_CCORR) for cell in windows]
    step, _ = fit_shifts(places(zone) * PITCH, np.array(surfaces), stiffness=0.001)
    return move(scale=1 / PITCH) @ step @ shift(off_centre) @ move(scale=PITCH)


def straighten(zone: Zone, picture: Picture, taps: Pose, empty: Array) -> Pose:
    """The pose near to `taps` that is best centred on the cells. `empty` has a flag for each."""
    if min(zone.rows, zone.cols) == 1:
        return taps
    poses = [taps]
    for growth in (0, 0.3, -0.3):
        pose = taps @ move(scale=1 + growth / max(zone.rows, zone.cols))
        for _ in range(5):
            pose = pose @ _correction(zone, _windows(zone, picture, pose, empty))
        if cells_apart(zone, pose, taps) < MAX_SLIP:
            poses.append(pose)
    return max(poses, key=lambda pose: _regularity(_windows(zone, picture, pose, empty)))
