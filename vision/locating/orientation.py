"""Decides which way round a board lies, from witnesses that survive play.

Each witness gives a table with 1 where it prefers the way of the row to that of the column.
A way is believed only if the witnesses, by weight, prefer it to every other.
"""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from companion.table import Mount
from vision.cells.sheets import cells_apart
from vision.geometry import (
    Array,
    Picture,
    Pose,
    Size,
    invert,
    move,
    project,
    resized,
    to_canvas,
    turn_of,
)
from vision.locating.artwork import Artwork
from vision.locating.landmarks import Fix, Landmark
from vision.locating.symmetry import Way, ways_round

_OWN, _OTHER = 3, 2
"""The weights of a board's own markings, which go where it goes, and of any other witness."""

_UNMIRRORED = 1
"""A camera seldom starts to mirror, so that is not believed without a witness."""

_CLEAR, _LEANING = 2.3, 1.45
"""Standard deviations from an even vote at which it is a witness, and at which it casts doubt."""

_STRAYS = 3
"""Votes that chance alone casts, such as by a piece that lies where the plate has a ghost."""

_MAJORITY = 2.5
"""The ratio of the votes that either also needs, since neighbouring cells err together."""

_UNMOVED, _JITTER = 0.3, 0.015
"""Cells within which the camera has stayed as it was taught, and by which any fix may be out."""

_EXACT = 0.12
"""Cells within which a turned picture must fit. A knock of a centred board may do as `_UNMOVED`."""

_FURTHER = 3
"""A way that needs the camera to have moved this many times as far is no rival."""

_FOLLOWED = 1.5
"""Cells within which a board is the one that the last frame showed."""

_SIDE = 0.4
"""The cosine of the angle, round the board, within which a loose part keeps its usual side."""


class North(Enum):
    """How it is known which way round the board lies."""

    SEEN = auto()
    TOLD = auto()  # by a tap or by the game, which holds for as long as the board is followed
    ANY = auto()  # the board has none, so the turn nearest to the lesson's is taken
    UNKNOWN = auto()


def _prefers(votes: Array, deviations: float) -> Array:
    lead = votes - votes.T
    flags: Array = (lead > deviations * np.sqrt(votes + votes.T + _STRAYS)) & (
        votes > _MAJORITY * votes.T
    )
    return flags


def _over(these: Array, those: Array) -> Array:
    flags: Array = these[:, None] & those
    return flags


def _much_nearer(gaps: Array) -> Array:
    flags: Array = (gaps < _UNMOVED)[:, None] & (gaps > _FURTHER * (gaps[:, None] + _JITTER))
    return flags


class Compass:
    def __init__(self, anchors: Sequence[Landmark], loose: Sequence[Landmark], size: Size) -> None:
        self.ways = ways_round(anchors)
        self._anchors, self._loose, self._size = anchors, loose, size
        self._plane = anchors[0].plate.pose
        self._fixed = fixed = [
            mark for mark in anchors if mark.zone.mount is Mount.FIXED
        ] or anchors
        self._corners = np.vstack([mark.corners(mark.plate.pose) for mark in fixed])
        self._places = project(invert(self._plane), self._corners)
        self._middle = self._places.mean(axis=0)
        self._taught_cameras = lru_cache(maxsize=2)(self._unmoved_cameras)
        self._usual_bearings = {
            mark: self._bearing(move(), project(mark.plate.pose, (0, 0))) for mark in loose
        }
        self._mirrored = np.array([way.mirrored for way in self.ways])
        self._has_north = len(anchors) > 1 or bool(loose)

    @cached_property
    def _artwork(self) -> Artwork:
        return Artwork(self._anchors, self.ways)

    def decide(
        self, picture: Picture, camera: Pose, fixes: Mapping[str, Fix], last: Pose | None
    ) -> tuple[int, North]:
        """The number of the likeliest way. `last` is an earlier camera, whose way was known."""
        cameras = [camera @ way.change for way in self.ways]
        if len(cameras) == 1:
            return 0, North.SEEN
        side = self._usual_side(cameras, fixes)
        if last is None:
            place, suggested = self._as_taught(picture, cameras)
        else:
            followed = np.array([self._apart(camera, last) < _FOLLOWED for camera in cameras])
            place = suggested = _over(followed, ~followed)
        if place[0, 1:].all() and not side[:, 0].any() and last is None:
            return 0, North.SEEN  # the usual case, which spares a look at the artwork
        votes = self._artwork.votes(picture, {name: fix.pose for name, fix in fixes.items()})
        own, *others = (_prefers(vote, _CLEAR) for vote in votes[:3])
        shape = (votes.gaps > 1) & (votes.gaps.T == 0)
        weights = _OWN * (own | shape) + _OTHER * np.sum([side, place, *others], axis=0)
        weights += _UNMIRRORED * _over(~self._mirrored, self._mirrored)
        leads = weights - weights.T + np.eye(len(cameras))
        if (winners := np.flatnonzero(leads.min(axis=1) > 0)).size:
            return int(winners[0]), North.SEEN
        unbeaten = np.flatnonzero(~self._mirrored & (leads[:, ~self._mirrored].min(axis=1) >= 0))
        nearest = min(unbeaten, key=lambda number: self._turn(cameras[number]), default=0)
        hints = votes.markings + votes.markings_beside + votes.colours_beside
        doubted = (_prefers(hints, _LEANING) | suggested)[~self._mirrored, nearest].any()
        known = not (self._has_north or doubted or leads[nearest].min() < 0)
        return int(nearest), North.ANY if known else North.UNKNOWN

    def follows(self, camera: Pose, last: Pose) -> bool:
        return self._apart(camera, last) < _FOLLOWED

    def towards(self, camera: Pose, point: Array) -> Way:
        """The way that has this point of the picture most to the board's north."""

        def northing(way: Way) -> float:
            return -float(self._bearing(camera @ way.change, point)[1])

        return max((way for way in self.ways if not way.mirrored), key=northing)

    def _turn(self, camera: Pose) -> float:
        """The degrees by which the board has turned in the picture since the lesson."""
        return abs(turn_of(camera @ move(*self._corners.mean(axis=0))))

    def _apart(self, camera: Pose, other: Pose) -> float:
        """In cells, at the board's worst corner."""
        onto = invert(self._plane)
        moved = project(onto @ invert(other) @ camera, self._corners)
        return float(np.abs(moved - self._places).max())

    def _as_taught(self, picture: Picture, cameras: Sequence[Pose]) -> tuple[Array, Array]:
        """A camera that has not moved is a witness, even if its picture is turned or mirrored.

        The second table also has what it only suggests.
        """
        taught, backs = self._taught_cameras(picture.size)
        seen = np.array(cameras) @ np.vstack([self._corners.T, np.ones(len(self._corners))])
        rays = backs[:, None] @ seen
        apart = np.abs(rays[:, :, :2] / rays[:, :, 2:] - self._places.T).max(axis=(2, 3))
        gaps = apart.min(axis=0)
        if not _much_nearer(gaps)[0, 1:].all():  # a grid that is fitted the wrong way round is out
            mark = self._fixed[0]
            for number in np.flatnonzero(gaps < _UNMOVED):
                pose = taught[apart[:, number].argmin()] @ mark.plate.pose
                if fix := mark.at(picture, pose):
                    gaps[number] = cells_apart(mark.zone, fix.pose, pose)
        sure = (apart.argmin(axis=0) == 0) | (gaps < _EXACT)
        return _much_nearer(gaps) & sure[:, None], _much_nearer(gaps)

    def _unmoved_cameras(self, size: Size) -> tuple[Array, Array]:
        """The lesson's, with its picture every way round, and the way back from each to cells."""
        cameras = []
        for quarter, flip in product(range(4), (1, -1)):
            upright = (size[1], size[0]) if quarter % 2 else size
            turn = to_canvas(size, 1) @ move(degrees=90 * quarter) @ np.diag([flip, 1, 1])
            cameras.append(turn @ invert(to_canvas(upright, 1)) @ resized(self._size, upright))
        return np.array(cameras), np.array([invert(camera @ self._plane) for camera in cameras])

    def _bearing(self, camera: Pose, point: Array) -> Array:
        """The way from the board's middle to a point of the picture, as the board lies."""
        step: Array = project(invert(camera @ self._plane), point)[0] - self._middle
        return step / (float(np.linalg.norm(step)) + 1e-9)

    def _usual_side(self, cameras: Sequence[Pose], fixes: Mapping[str, Fix]) -> Array:
        cosines = [
            [self._bearing(camera, centre) @ usual for camera in cameras]
            for mark in self._loose
            if (fix := fixes.get(mark.zone.name))
            for centre, usual in [(project(fix.pose, (0, 0)), self._usual_bearings[mark])]
        ]
        mean = np.mean(cosines, axis=0) if cosines else np.zeros(len(cameras))
        return _over((mean > _SIDE) & ~self._mirrored, mean < mean.max() - _SIDE)
