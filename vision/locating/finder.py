"""Finds each zone in a frame: where it last was, or else wherever it has gone."""

import math
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from companion.table import Mount, Zone
from vision.geometry import (
    Array,
    Picture,
    Pose,
    Size,
    box,
    canvas_size,
    invert,
    move,
    project,
    scale_of,
    shift,
    through,
    to_canvas,
    turn_of,
)
from vision.locating.landmarks import AXLE_PLAY, PLAIN_SHAPE_LIKENESS, Fix, Landmark
from vision.locating.matching import COARSE, Match, Pattern
from vision.sheets import MARGIN, Plate, cells_apart, extent, quarters

_TURNS = range(-36, 37, 9)
"""Degrees by which a handheld photo may be turned. At 45 a grid could be read either way."""

_ZOOMS = (1.0, 0.87, 1.15, 0.76, 1.32, 0.66, 1.52)
"""How much nearer than in the lesson the camera may be."""

_PLAY = 12
"""Degrees off square at which a turntable may stop, and a little to spare."""

_PLAIN_LID = 0.9
"""A likeness to the lid that saves looking for the open part, unless that matches as well."""

_CLOSE_CALL = 0.05
"""A gap in likeness within which a loose part's outline cannot say whether its lid is on."""

_FEW_CELLS = 4
"""A fixed zone with fewer cells can be hidden by its own pieces, so it follows the others."""

_SURE_SCENE = 0.53
"""A likeness that ends the search: of the table and its worst zone, or of the best of three."""

_LIKELY_SCENE = 0.35
"""Below this likeness the table is not in the picture."""

_WORSE = 0.1
"""A place that is this much less like the table than another is not worth a closer look."""

_UNMOVED = 0.1
"""Cells within which two fixes of a zone are the same place."""

_MAX_FIELD = 40
"""Cells from the centre that a search covers. A slanted camera may see to the horizon."""


class Survey(NamedTuple):
    camera: Pose | None
    """From the lesson's pixels to the frame's. None when the table was not found."""
    fixes: Mapping[str, Fix]
    """The zones that were found."""


def precedence(zone: Zone) -> tuple[bool, int]:
    """Sorts first the zone that says most of the table's plane."""
    return zone.mount is Mount.LOOSE, -len(zone.cells)


class Finder:
    def __init__(self, plates: Sequence[Plate], size: Size, rough: bool = False) -> None:
        """`size` is that of the lesson's first photo. `rough` plates may have their poses askew."""
        zones = [plate.zone for plate in plates]
        framed = any(z.mount is Mount.FIXED and len(z.cells) >= _FEW_CELLS for z in zones)
        self.marks = {
            zone.name: Landmark(plate, framed and not rough and zone.mount is Mount.TURNTABLE)
            for zone, plate in zip(zones, plates, strict=True)
        }
        self.size = size
        marks = sorted(self.marks.values(), key=lambda mark: precedence(mark.zone))
        self._loose = [mark for mark in marks if mark.zone.mount is Mount.LOOSE]
        self._board = [mark for mark in marks if mark not in self._loose]
        self._anchors = [m for m in self._board if len(m.zone.cells) >= _FEW_CELLS] or self._board
        self._plane = marks[0].plate.pose

    def find(
        self, picture: Picture, last: Survey | None = None, quiet: Set[str] = frozenset()
    ) -> Survey:
        """`last` is from an earlier frame, and the `quiet` zones have not changed since."""
        known = last.fixes if last else {}
        guess = last.camera if last and last.camera is not None else self.resized(picture.size)
        survey = (
            self._find_board(picture, guess, known, quiet) if self._board else Survey(guess, {})
        )
        if survey.camera is None:
            return survey
        fixes = dict(survey.fixes)
        for mark in self._board:
            pose = survey.camera @ mark.plate.pose
            if mark not in self._anchors and fixes and mark.in_view(picture, pose):
                fixes[mark.zone.name] = Fix(pose)
        for mark in self._loose:
            fix = known.get(mark.zone.name)
            if mark.zone.name not in quiet:
                fix = self._find_loose(picture, mark, survey, fix.pose if fix else None)
            if fix:
                fixes[mark.zone.name] = fix
        return Survey(survey.camera, fixes)

    def resized(self, size: Size) -> Pose:
        """The camera that has not moved, but gives pictures of this size."""
        (width, height), (old_width, old_height) = size, self.size
        zoom = math.sqrt(width * height / (old_width * old_height))
        return to_canvas(size, zoom) @ invert(to_canvas(self.size, 1))

    def tapped(self, poses: Mapping[str, Pose], last: Survey | None) -> Survey:
        """A survey to start from, given where some zones are said to be."""
        fixes = {name: Fix(pose) for name, pose in poses.items()}
        camera = last.camera if last else None
        for mark in reversed(self._board):
            if mark.zone.name in poses:
                camera = poses[mark.zone.name] @ invert(mark.plate.pose)
        if camera is not None:
            camera = self._camera_from(fixes, camera)
        return Survey(camera, fixes)

    def unmoved(self, first: Survey | None, second: Survey | None) -> bool:
        before, after = (survey.fixes if survey else {} for survey in (first, second))
        return before.keys() == after.keys() and all(
            cells_apart(self.marks[name].zone, before[name].pose, fix.pose) < _UNMOVED
            for name, fix in after.items()
        )

    def off_square(self, camera: Pose, pose: Pose) -> float:
        """The degrees by which a zone is turned from the table's own grid."""
        return (turn_of(invert(camera @ self._plane) @ pose) + 45) % 90 - 45

    def _find_board(
        self, picture: Picture, guess: Pose, known: Mapping[str, Fix], quiet: Set[str]
    ) -> Survey:
        near, steady = self._where_they_were(picture, guess, known, quiet)
        if steady:
            return self._complete(picture, guess, steady)
        best, best_merit, top = Survey(None, {}), _LIKELY_SCENE, 0.0
        for tried, (score, camera) in enumerate(self._cameras(picture, guess)):
            if score < max(_LIKELY_SCENE / 2, top - _WORSE):
                continue
            top = max(top, score)
            survey = self._complete(picture, camera, {})
            merit = score + sum(1 + fix.score for fix in survey.fixes.values())
            if merit > best_merit:
                best, best_merit = survey, merit
            scores = [fix.score for fix in survey.fixes.values()]
            plain = len(scores) == len(self._anchors) and score + min(scores) > 2 * _SURE_SCENE
            if plain or (tried > 1 and best.fixes and top > _SURE_SCENE):
                break
        if len(best.fixes) < len(near) == len(self._anchors):
            return Survey(self._camera_from(near, guess), near)
        return best

    def _where_they_were(
        self, picture: Picture, camera: Pose, known: Mapping[str, Fix], quiet: Set[str]
    ) -> tuple[dict[str, Fix], dict[str, Fix]]:
        """The anchors that are near their old places, and those to keep if the camera is steady."""
        near: dict[str, Fix] = {}
        moved = set()
        for tried, mark in enumerate(self._anchors):
            name, home = mark.zone.name, camera @ mark.plate.pose
            turns = mark.zone.mount is Mount.TURNTABLE
            fix = known.get(name)
            if name not in quiet and (fix or not turns):
                fix = mark.at(picture, fix.pose if fix else home, 2)
            if turns and not fix:
                fix = mark.near(picture, home, AXLE_PLAY, _PLAY)
            if fix:
                near[name] = fix
                if not turns and cells_apart(mark.zone, fix.pose, home) > 2 * _UNMOVED:
                    moved.add(name)
            elif tried and not near:
                break
        kept = {name: fix for name, fix in near.items() if name not in moved}
        witness = any(self.marks[name].zone.mount is Mount.FIXED for name in kept)
        return near, kept if witness or len(kept) == len(self._anchors) else {}

    def _complete(self, picture: Picture, camera: Pose, found: Mapping[str, Fix]) -> Survey:
        """Looks for each anchor that is not yet `found`, round where this camera would see it."""
        fixes = dict(found)
        for mark in sorted(self._anchors, key=lambda mark: mark.zone.mount is Mount.TURNTABLE):
            if mark.zone.name in fixes:
                continue
            turns = mark.zone.mount is Mount.TURNTABLE
            pose = self._camera_from(fixes, camera) @ mark.plate.pose
            fix = mark.near(picture, pose, 0.8, _PLAY if turns else 4) or mark.at(picture, pose)
            if turns and not fix and len(fixes) == len(self._anchors) - 1:
                fix = mark.near_any_way(picture, pose, _PLAY, pinned=len(fixes) > 1)
            if fix:
                fixes[mark.zone.name] = fix
        return Survey(self._camera_from(fixes, camera), fixes)

    def _camera_from(self, fixes: Mapping[str, Fix], guess: Pose) -> Pose:
        fixed = [self.marks[name] for name in fixes if self.marks[name].zone.mount is Mount.FIXED]
        if not fixed:
            return guess
        before = np.vstack([mark.corners(mark.plate.pose) for mark in fixed])
        after = np.vstack([mark.corners(fixes[mark.zone.name].pose) for mark in fixed])
        if self._anchors[0] in fixed or len(fixed) > 1:
            return through(before, after)
        return guess  # one small zone says too little of the rest of the table

    @cached_property
    def _scene(self) -> tuple[Pattern, Pose]:
        """The whole board as the lesson saw it, and the way from its units to those pixels."""
        corners = np.vstack(
            [project(mark.plate.pose, box(extent(mark.zone) + MARGIN)) for mark in self._board]
        )
        low, high, cell = corners.min(axis=0), corners.max(axis=0), scale_of(self._plane)
        cell = max(cell, float((high - low).max()) / _MAX_FIELD)
        pose = shift((low + high) / 2) @ move(scale=cell)
        size = canvas_size((high - low) / 2 / cell, COARSE.pitch)
        total, weight = np.zeros((2, size[1], size[0], 3), np.float32)
        for mark in self._board:
            features = mark.surroundings
            onto = to_canvas(size, COARSE.pitch) @ invert(pose) @ mark.plate.pose
            onto = onto @ invert(to_canvas(mark.shape.size, COARSE.pitch))
            total += cv2.warpPerspective(features, onto, size)
            weight += cv2.warpPerspective(np.ones_like(features), onto, size)
        return Pattern(total / np.maximum(weight, 1), COARSE, stiffness=0.005), pose

    def _cameras(self, picture: Picture, guess: Pose) -> Iterator[Match]:
        """Where the camera may have gone: first if it was knocked, then if it is handheld."""
        scene, pose = self._scene
        cell = scale_of(guess @ pose)
        frame = to_canvas(picture.size, cell)
        half = np.minimum(np.array(picture.size) / 2 / cell + 3, _MAX_FIELD)
        field = COARSE.see(picture, frame, canvas_size(half, COARSE.pitch))
        upright = invert(frame) @ guess @ pose
        plane = invert(pose) @ self._plane

        def settle(match: Match) -> Match:
            score, found = scene.refine(picture, frame @ match.pose, rounds=5)
            return Match(score, found @ invert(pose))

        def rolled(degrees: float, zoom: float) -> Pose:
            return np.array(move(degrees=degrees, scale=zoom) @ upright)

        def circled(degrees: float, zoom: float) -> Pose:
            return np.array(upright @ plane @ move(degrees=degrees, scale=zoom) @ invert(plane))

        yield settle(scene.scan(field, [upright])[0])
        for zooms, turn in product((_ZOOMS[:3], _ZOOMS[3:]), (rolled, circled)):
            found = scene.scan(field, [turn(degrees, zoom) for degrees in _TURNS for zoom in zooms])
            yield from map(settle, found)

    def _find_loose(
        self, picture: Picture, mark: Landmark, board: Survey, last: Pose | None
    ) -> Fix | None:
        assert board.camera is not None
        best = None
        for pose, half, turn in self._haunts(picture, mark, board.camera @ mark.plate.pose, last):
            size = canvas_size(half, COARSE.pitch)
            field = COARSE.see(picture, pose, size)
            onto = to_canvas(size, COARSE.pitch) @ invert(pose)
            for name, fix in board.fixes.items():  # the board has grids too, but is not the part
                outline = project(onto, self.marks[name].corners(fix.pose)).clip(-9999, 9999)
                cv2.fillConvexPoly(field, outline.round().astype(np.int32), (0, 0, 0))
            found = self._search(picture, mark, pose, field, range(-turn, turn + 1, 10))
            if found and (best is None or found.score > best.score):
                best = found
            if best and best.score >= PLAIN_SHAPE_LIKENESS:
                break
        return best and self._squared(mark, best, board.camera)

    def _haunts(
        self, picture: Picture, mark: Landmark, home: Pose, last: Pose | None
    ) -> Iterator[tuple[Pose, Array, int]]:
        """Where to look, likeliest first: the centre, the cells round it, and the degrees."""
        half = extent(mark.zone) + MARGIN
        if last is not None:
            yield last, half + 1.5, 10
        yield home, half + half.max(), 20
        frame = project(to_canvas(picture.size, 1), box(np.array(picture.size) / 2))
        corners = np.clip(project(invert(home), frame), -_MAX_FIELD, _MAX_FIELD)
        low, high = corners.min(axis=0), corners.max(axis=0)
        yield home @ shift((low + high) / 2), np.maximum((high - low) / 2, half) + 2, 40

    def _search(
        self, picture: Picture, mark: Landmark, pose: Pose, field: Array, turns: range
    ) -> Fix | None:
        sideways = (0, 90) if quarters(mark.zone) == (0, 2) else (0,)
        shapes = [move(degrees=turn + side) for turn in turns for side in sideways]
        opened = mark.shape.scan(field, shapes, within=True)
        shut = mark.lid.scan(field, shapes, within=True)[0] if mark.lid else Match(-1, move())
        plain_lid = shut.score > max(_PLAIN_LID, opened[0].score + _CLOSE_CALL)
        for match in [] if plain_lid else opened[:2]:
            alone = match.score > shut.score - _CLOSE_CALL
            if match.score and (fix := mark.open_at(picture, pose @ match.pose, alone)):
                return fix
        return mark.lid_at(picture, pose @ shut.pose) if shut.score > 0 else None

    def _squared(self, mark: Landmark, fix: Fix, camera: Pose) -> Fix:
        """The same fix with its rows the way the table lies, and not the way the part does."""
        quarter = round(turn_of(invert(camera @ mark.plate.pose) @ fix.pose) / 90) % 4
        if quarter not in quarters(mark.zone):
            return fix
        pose, *others = (pose @ move(degrees=-90 * quarter) for pose in (fix.pose, *fix.others))
        return fix._replace(pose=pose, others=tuple(others), quarter=(fix.quarter + quarter) % 4)
