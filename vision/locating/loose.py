"""Finds a loose part, such as a tray, wherever it has been put down beside the board."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

import cv2
import numpy as np

from companion.table import Shape
from vision.cells.sheets import MARGIN, PITCH, cut, extent, logs, quarters, take_sheet
from vision.geometry import (
    Array,
    Picture,
    Pose,
    box,
    canvas_size,
    invert,
    move,
    project,
    shift,
    size_of,
    to_canvas,
    turn_of,
)
from vision.locating.landmarks import PLAIN_SHAPE_LIKENESS, Fix, Landmark
from vision.locating.matching import COARSE, MAX_FIELD, Match
from vision.locating.sliding import Ground
from vision.locating.tabletop import has_lids_colour, light_on, on_this_tabletop

_PLAIN_LID = 0.9
"""A likeness to the lid that saves looking for the open part, unless that matches as well."""

_PLAINER = 1.5
"""How many times worse a tray's missing places must fit every other turn than the best."""

_CLOSE_CALL = 0.05
"""A gap in likeness within which a loose part's outline cannot say whether its lid is on."""


Board = Sequence[tuple[Landmark, Pose]]
"""The zones of the board that have been found, and where."""


def find_loose(
    picture: Picture, mark: Landmark, cameras: Sequence[Pose], board: Board, last: Pose | None
) -> Fix | None:
    """`cameras` has one for each way round that the board may be."""
    outlines = [zone.corners(pose).astype(np.float32) for zone, pose in board]
    home = cameras[0] @ mark.plate.pose

    @cache
    def light() -> Array:
        lights = [light_on(picture, zone.plate, pose) for zone, pose in board]
        return np.median(lights, axis=0) if lights else np.zeros(3)

    def is_credible(fix: Fix) -> bool:
        centre = project(fix.pose, (0, 0))[0].tolist()
        if any(cv2.pointPolygonTest(outline, centre, False) > 0 for outline in outlines):
            return False
        near = np.abs(project(invert(home), centre)).max() < extent(mark.zone).max()
        return not fix.lidded or near or has_lids_colour(picture, mark.plate, fix.pose, light())

    def best_of(mark: Landmark, haunts: Iterable[tuple[Pose, Array, int]]) -> Fix | None:
        best = None
        for pose, half, turn in haunts:
            field = _field(picture, pose, half, outlines)
            found = _search(picture, mark, pose, field, range(-turn, turn + 1, 10))
            if found and (best is None or found.score > best.score) and is_credible(found):
                best = found
            if best and best.score >= PLAIN_SHAPE_LIKENESS:
                break
        return best

    usual = best_of(mark, islice(_haunts(picture, mark, cameras, last), 1))
    if usual and usual.score >= PLAIN_SHAPE_LIKENESS:
        return usual
    plate = on_this_tabletop(picture, mark.plate, home, light())
    haunts = _haunts(picture, mark, cameras, last)
    other = (
        best_of(mark, islice(haunts, 1, None))
        if plate is mark.plate
        else best_of(Landmark(plate), haunts)
    )
    return max(filter(None, (usual, other)), key=lambda fix: fix.score, default=None)


def _field(picture: Picture, pose: Pose, half: Array, outlines: Sequence[Array]) -> Array:
    """The features round `pose`, less the board's, which has grids too but is not the part."""
    size = canvas_size(half, COARSE.pitch)
    field, onto = COARSE.see(picture, pose, size), to_canvas(size, COARSE.pitch) @ invert(pose)
    board = np.zeros(field.shape[:2], np.uint8)
    for corners in outlines:
        outline = project(onto, corners).clip(-9999, 9999)
        cv2.fillConvexPoly(board, outline.round().astype(np.int32), 1)
    ys, xs = np.nonzero(board)
    field[ys, xs] = ((ys + xs) % 2 - 0.5)[:, None]  # which matches nothing, as a blank would not
    return field


def _by_its_gaps(picture: Picture, mark: Landmark, fix: Fix) -> Fix | None:
    """The turn in which its missing places are as they were taught. None if two would do."""
    zone = mark.zone
    turns = range(0, 4 // len(quarters(zone)), 1 if zone.rows == zone.cols else 2)
    gaps = np.array([zone.place(*gap) for gap in zone.missing])
    at = np.rint(gaps * PITCH + np.array(size_of(mark.plate.bare)) / 2).astype(int)

    def relief(sheet: Array) -> Array:
        spots: Array = cut(logs(cv2.blur(sheet, (5, 5))), at, PITCH * 3 // 4)
        unevenness: Array = spots.std(axis=(1, 2)).mean(axis=1)
        return unevenness

    poses = [fix.pose @ move(degrees=90 * turn) for turn in turns]
    taught = relief(mark.plate.bare)
    misses = [np.abs(relief(take_sheet(picture, zone, pose)) - taught).sum() for pose in poses]
    best, *others = np.argsort(misses)
    if others and misses[others[0]] < _PLAINER * misses[best]:
        return None
    return Fix(poses[best], fix.score) if best else fix


def lying(mark: Landmark, fix: Fix, camera: Pose) -> Fix:
    """The same fix with its rows the way the table lies, which may give its zone another shape."""
    quarter = quarter_of(mark, fix, camera)
    pose, *others = (pose @ move(degrees=-90 * quarter) for pose in (fix.pose, *fix.others))
    return fix._replace(pose=pose, others=tuple(others), quarter=(fix.quarter + quarter) % 4)


def quarter_of(mark: Landmark, fix: Fix, camera: Pose) -> int:
    """The clockwise quarter turns from the way the table lies to the fix's own rows."""
    if mark.zone.shape is Shape.HEX:
        return 0
    return round(turn_of(invert(camera @ mark.plate.pose) @ fix.pose) / 90) % 4


def squared(mark: Landmark, fix: Fix, camera: Pose) -> Fix:
    """Like `lying`, but only if its zone then keeps the shape in which it was taught."""
    same_shape = quarter_of(mark, fix, camera) in quarters(mark.zone)
    return lying(mark, fix, camera) if same_shape else fix


def _haunts(
    picture: Picture, mark: Landmark, cameras: Sequence[Pose], last: Pose | None
) -> Iterator[tuple[Pose, Array, int]]:
    """Where to look, likeliest first: the centre, the cells round it, and the degrees."""
    half, homes = extent(mark.zone) + MARGIN, [camera @ mark.plate.pose for camera in cameras]
    if last is not None:
        yield last, half + 1.5, 10
    for home in homes:
        yield home, half + half.max(), 20
    frame = project(to_canvas(picture.size, 1), box(np.array(picture.size) / 2))
    rays = np.column_stack([frame, np.ones(4)]) @ invert(homes[0] / homes[0][2, 2]).T
    corners = np.clip(rays[:, :2] / np.maximum(rays[:, 2:], 1e-9), -MAX_FIELD, MAX_FIELD)
    low, high = corners.min(axis=0), corners.max(axis=0)
    yield homes[0] @ shift((low + high) / 2), np.maximum((high - low) / 2, half) + 2, 40


def _search(picture: Picture, mark: Landmark, pose: Pose, field: Array, turns: range) -> Fix | None:
    sideways = (
        range(0, 360 // len(quarters(mark.zone)), 90) if mark.zone.shape is not Shape.HEX else [0]
    )
    shapes = [move(degrees=turn + side) for turn in turns for side in sideways]
    ground = Ground(field)
    opened = mark.shape.scan(ground, shapes, within=True)
    shut = mark.lid.scan(ground, shapes, within=True)[0] if mark.lid else Match(-1, move())
    plain_lid = shut.score > max(_PLAIN_LID, opened[0].score + _CLOSE_CALL)
    for match in [] if plain_lid else opened[:2]:
        alone = match.score > shut.score - _CLOSE_CALL
        if match.score and (fix := mark.open_at(picture, pose @ match.pose, alone)):
            return _by_its_gaps(picture, mark, fix) if mark.zone.missing else fix
    return mark.lid_at(picture, pose @ shut.pose) if shut.score > 0 else None
