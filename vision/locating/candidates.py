"""Proposes where the camera may be: a knock away from where it was, or anywhere at all."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, product

import cv2
import numpy as np

from companion.table import Mount, Shape, Zone
from vision.cells.sheets import MARGIN, extent
from vision.geometry import (
    Array,
    Picture,
    Pose,
    box,
    canvas_size,
    handedness,
    invert,
    move,
    project,
    shift,
    to_canvas,
)
from vision.locating.landmarks import Landmark
from vision.locating.lattices import Lattice, lattices
from vision.locating.matching import COARSE, EDGES, MAX_FIELD, Match, Matcher, Pattern, likeness

_KNOCK = 4
"""Cells by which a knock may shift the board."""

_GROWTHS = 0, -0.45, 0.45, -0.9, 0.9
"""Cells by which a knock may move the board's sides outward."""

_SMALLEST = 0.13
"""The least share of the picture's longer side that the board's may take up."""

_GRIDS = 15
"""Places at which a grid is grown before the search gives up."""

_ZOOMS, _SHAPES = 7, 5
"""Sizes at which the board's shape is tried, and the best places that get a closer look."""

CHANCE = 0.2
"""Anything at all has edges that match the board's this well."""

_TRAYS = 2
"""Grids that are tried as a loose part's."""

_SAME_TOP = 0.4
"""A likeness of shapes and colours that a board on another tabletop seldom keeps."""

_SQUASH = np.diag([1.13, 0.88, 1])
"""What a slant of some 40° does to a shape."""

_SKEWS = 0, -7, 7
"""Degrees by which a turntable's grid may lie off the rest of the board's."""


class Proposer:
    """Each proposal is a camera: a homography from the lesson's pixels to the picture's."""

    def __init__(self, board: Sequence[Landmark], loose: Sequence[Landmark], folds: int) -> None:
        """The first zone gives the plane. The board has one shape `folds` times in a full turn."""
        self._loose, self._folds = loose, folds
        self._board, plane = board, board[0].plate.pose
        boxes = [project(mark.plate.pose, box(extent(mark.zone) + MARGIN)) for mark in board]
        corners = project(invert(plane), np.vstack(boxes)).clip(-MAX_FIELD, MAX_FIELD)
        low, high = corners.min(axis=0), corners.max(axis=0)
        self._pose, self._half = plane @ shift((low + high) / 2), (high - low) / 2

    def nearby(self, picture: Picture, guess: Pose) -> Match:
        """The best place for a board that has been knocked, but hardly turned."""
        size, pose = canvas_size(self._half + _KNOCK, COARSE.pitch), guess @ self._pose
        shapes = [move(scale=1 + step / self._half.max()) for step in _GROWTHS]
        found = self._masses.scan(COARSE.see(picture, pose, size), shapes)[0]
        return self._settled(self._masses, picture, pose @ found.pose)

    def likeness(self, picture: Picture, camera: Pose) -> float:
        """Of the board's shapes and colours to what this camera would find in its place."""
        return likeness(self._masses.see(picture, camera @ self._pose), self._masses.features)

    def anywhere(self, picture: Picture) -> Iterator[Match]:
        """The board is laid on each grid that the picture shows, every way round."""
        span = 2 * (self._half.max() - MARGIN)
        pitches = _SMALLEST * max(picture.size) / span, max(picture.size) / span
        grids = []
        for lattice in lattices(picture, pitches, span, _GRIDS):
            yield from self._laid_on(picture, lattice)
            grids.append(lattice)
        for mark in self._loose:
            cells = len(mark.zone.cells)
            likely = (grid for grid in grids if 0.6 * cells < len(grid.cells) < 2 * cells)
            for lattice in islice(likely, _TRAYS):
                yield self._beside(picture, mark, lattice)
        for match in self._by_shape(picture, pitches):
            yield self._from_rough(picture, match.pose)

    def _beside(self, picture: Picture, tray: Landmark, lattice: Lattice) -> Match:
        """A tray's hollows may show the table's plane when the board's own lines are too faint."""
        flip, found = np.diag([handedness(self._pose), 1, 1]), []
        size = canvas_size(self._half + _KNOCK, EDGES.pitch)
        shapes = [move(degrees=d, scale=s) for d in range(-18, 19, 9) for s in (0.9, 1)]
        for onto in _ways_onto(tray.zone):
            pose = lattice.pose @ onto @ flip @ invert(tray.plate.pose) @ self._pose
            match = self._edges.scan(EDGES.see(picture, pose, size), shapes)[0]
            found.append(Match(match.score, pose @ match.pose))
        return self._from_rough(picture, max(found, key=lambda match: match.score).pose)

    def _from_rough(self, picture: Picture, pose: Pose) -> Match:
        """Shapes draw the board in from further off, but edges do on any tabletop."""
        rough = self._masses.refine(picture, pose, rounds=4)
        return self._settled(self._edges, picture, rough.pose if rough.score > _SAME_TOP else pose)

    def _by_shape(self, picture: Picture, pitches: tuple[float, float]) -> list[Match]:
        """For a board whose lines do not show, its shapes and colours are tried at every slant."""
        scene = Pattern(_halved(self._masses.features), COARSE._replace(pitch=COARSE.pitch // 2))
        flip = np.diag([handedness(self._pose), 1, 1])
        squashes = [move(degrees=d) @ _SQUASH @ move(degrees=-d) for d in range(0, 180, 45)]
        turns = [move(degrees=turn) @ flip for turn in range(0, 360 // self._folds, 15)]
        shapes = [slant @ turn for slant in (move(), *squashes) for turn in turns]
        found = []
        for cell in np.geomspace(2 * pitches[0], pitches[1], _ZOOMS):
            frame = to_canvas(picture.size, cell)
            half = np.maximum(np.array(picture.size) / 2 / cell, self._half.max()).round() + 1
            field = _halved(COARSE.see(picture, frame, canvas_size(half, COARSE.pitch)))
            found += [Match(score, frame @ pose) for score, pose in scene.scan(field, shapes)]
        return sorted(found, key=lambda match: -match.score)[:_SHAPES]

    def _laid_on(self, picture: Picture, lattice: Lattice) -> Iterator[Match]:
        zone = self._board[0].zone
        shapes = [move(degrees=d) for d in (_SKEWS if zone.mount is Mount.TURNTABLE else [0])]
        flip = np.diag([handedness(self._pose), 1, 1])
        poses = [lattice.pose @ onto @ flip for onto in _ways_onto(zone)]
        lone = len(self._board) == 1  # its grid needs no mending, but a crowd may hide its edges
        for scene in (self._edges, self._masses) if lone else (self._edges,):
            size, found = canvas_size(2 * self._half - MARGIN, scene.matcher.pitch), []
            for pose in poses:
                match = scene.scan(scene.matcher.see(picture, pose, size), shapes)[0]
                found.append(Match(match.score, pose @ match.pose))
            for score, pose in sorted(found, key=lambda m: -m.score)[: max(2 // self._folds, 1)]:
                if score > CHANCE and lone:
                    yield Match(score, pose @ invert(self._pose))
                elif score > CHANCE:
                    yield self._settled(scene, picture, pose)

    def _settled(self, scene: Pattern, picture: Picture, pose: Pose) -> Match:
        score, pose = scene.refine(picture, pose, rounds=5)
        return Match(score, pose @ invert(self._pose))

    @cached_property
    def _masses(self) -> Pattern:
        return self._scene(COARSE, [mark.surroundings for mark in self._board])

    @cached_property
    def _edges(self) -> Pattern:
        return self._scene(EDGES, [mark.edges.features for mark in self._board])

    def _scene(self, matcher: Matcher, sheets: list[Array]) -> Pattern:
        """The whole board, square-on, from each zone's features."""
        size = canvas_size(self._half, matcher.pitch)
        total, weight = np.zeros((2, size[1], size[0], sheets[0].shape[2]), np.float32)
        for mark, features in zip(self._board, sheets, strict=True):
            onto = to_canvas(size, matcher.pitch) @ invert(self._pose) @ mark.plate.pose
            onto = onto @ invert(to_canvas(matcher.sheet_size(mark.zone), matcher.pitch))
            total += cv2.warpPerspective(features, onto, size)
            weight += cv2.warpPerspective(np.ones_like(features), onto, size)
        return Pattern(total / np.maximum(weight, 1), matcher, stiffness=0.005)


def _halved(features: Array) -> Array:
    return cv2.resize(features, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _ways_onto(zone: Zone) -> list[Pose]:
    """From the zone's units to a lattice's steps, for each way that it could lie on one."""
    if zone.shape is not Shape.HEX:
        return [move(degrees=turn) for turn in range(0, 360, 90)]
    steps = [np.array([[0.75**0.5, 0, 0], [lean, 1, 0], [0, 0, 1]]) for lean in (0.5, -0.5)]
    return [invert(step) @ move(degrees=turn) for step, turn in product(steps, range(0, 360, 60))]
