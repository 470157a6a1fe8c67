"""What a zone is recognised by, and the check that it really lies where it seems to."""

from functools import cached_property
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from companion.table import Mount
from vision.cells.sheets import MARGIN, Plate, extent, lying, places, quarters, turned
from vision.geometry import (
    Array,
    Picture,
    Pose,
    box,
    invert,
    move,
    project,
    shift,
    to_canvas,
    turn_of,
)
from vision.locating.fitting import summit
from vision.locating.matching import COARSE, EDGES, FINE, Pattern, likeness

_RIM = round(0.6 * FINE.pitch)
"""Pixels round a grid that move with it, and that captured pieces seldom lie on."""

_RIGID = 1.0
"""The stiffness of a part that takes its perspective from the board. Big zones need far less."""

_SETTLED = 1.3
"""Pixels, a tenth of a cell. After a correction this small, another would gain nothing."""

_ROUNDS = 4
"""Of correction. A pose that has not settled by then is a false one."""

_SLIP = round(1.25 * FINE.pitch)
"""Pixels within which a rival place is looked for: a whole cell, and some to spare."""

_RIVAL_STEP = 0.1
"""A tray's shadow may draw its shape a cell away. Its edges then fit worse, mostly by more."""

_HOLLOWS = 0.3
"""The likeness of the edges within a tray's rim that no lid's grain reaches."""

_BEYOND = _SLIP + FINE.pitch
"""Pixels within which a grid's true side is looked for. Chequers repeat every second cell."""

_OVERSHOT = -0.5
"""A side's lead over the line within it, below which it is off the grid and not just crowded."""

_SNAP, _AGREED = 3, 0.55
"""Pixels within which a quick fit looks, and within which a zone's quarters must then agree."""

_SWINGS = np.arange(-7.5, 7.6, 1.5)
"""Degrees by which a quick fit lets a part have turned."""

AXLE_PLAY = 0.3
"""Cells by which a turntable may lie off its place among the other zones."""

MIN_LIKENESS = 0.18
"""Unrelated pictures stay below this, while a zone full of pieces stays above it."""

FAINT = 0.28
"""A likeness that some other part of the board may have to a zone, by its lines alone."""

MIN_AGREEMENT = 0.4
"""The share of a zone's blocks that must each find the same place by themselves."""

MIN_LEAD = 0.2
"""The share of its taught lead over a slipped grid that the true place must keep."""

MIN_CELLS_LIKENESS = 0.14
"""Within a loose part's rim, where pieces may hide half. A lid's grain stays below this."""

MIN_SHAPE_LIKENESS = 0.35
"""Of an open loose part's outline and colour. Bare table and captured pieces stay below this."""

PLAIN_SHAPE_LIKENESS = 0.6
"""A shape that matches this well is the part, whatever the light has done to its lines."""

MIN_LID_LIKENESS = 0.55
"""Nothing stands on a lid, so its outline should match well."""


class Fix(NamedTuple):
    """Where a zone lies in a frame."""

    pose: Pose
    score: float = 0.0
    """How well its lines match, or a loose part's shape."""
    quarter: int = 0
    """How many times its artwork has been turned clockwise since the lesson."""
    lidded: bool = False
    others: tuple[Pose, ...] = ()
    """Where a loose part may lie instead, if its cells make no sense here."""


def _trim(features: Array, pixels: int) -> Array:
    return features[pixels:-pixels, pixels:-pixels].copy()


def _rival(surface: Array) -> float:
    """The best place that is well away from the centre, as a share of the centre's score."""
    middle, near = len(surface) // 2, FINE.pitch // 3
    own = float(surface[middle - 1 : middle + 2, middle - 1 : middle + 2].max())
    others = surface.copy()
    others[middle - near : middle + near + 1, middle - near : middle + near + 1] = -np.inf
    return float(others.max()) / max(own, 1e-6)


class _Grid(Pattern):
    """A zone's fine lines."""

    def __init__(self, features: Array, stiffness: float) -> None:
        super().__init__(features, FINE, stiffness)
        self.lead = 1 - _rival(cv2.matchTemplate(np.pad(features, _SLIP), features, cv2.TM_CCORR))
        """How much better it matches itself in place than slipped."""

    def snapped(self, seen: Array) -> Pose | None:
        """The small shift, turn and growth on which all four quarters agree, if there is one.

        `seen` has a border of `_SLIP`.
        """
        (width, height), peaks, centres = self.size, [], []
        for x, y in product((0, width // 2), (0, height // 2)):
            part = self.features[y : y + height // 2, x : x + width // 2]
            field = seen[y + _SLIP - _SNAP :, x + _SLIP - _SNAP :]
            field = field[: height // 2 + 2 * _SNAP, : width // 2 + 2 * _SNAP]
            peaks.append(complex(*summit(cv2.matchTemplate(field, part, cv2.TM_CCORR))))
            centres.append(complex(x - width / 4, y - height / 4))
        moves, points = np.array(peaks), np.array(centres)
        middle, spin = moves.mean(), np.vdot(points, moves) / np.vdot(points, points)
        if (
            np.abs(moves - middle - spin * points).max() > _AGREED
            or max(map(abs, peaks)) > _SNAP - 0.7
        ):
            return None
        left, top, cell = _SLIP + round(middle.real), _SLIP + round(middle.imag), FINE.pitch
        own, *slipped = (
            np.vdot(seen[top + y * cell :, left + x * cell :][:height, :width], self.features)
            for x, y in ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))
        )
        if max(slipped) >= own * (1 - 2 * MIN_LEAD * self.lead):
            return None
        degrees, scale = np.angle(1 + spin, deg=True), abs(1 + spin)
        return move(middle.real / cell, middle.imag / cell, degrees, scale)


def _side_leads(seen: Array, features: Array) -> Array:
    """How much better each side of a grid fits in place than further out, and further in."""
    leads, band, step = [], _RIM + FINE.pitch, FINE.pitch
    for quarter in range(4):
        side, field = turned(features, quarter)[:band], turned(seen, quarter)
        field = field[: band + 2 * _BEYOND, _BEYOND:-_BEYOND]
        scores = cv2.dilate(cv2.matchTemplate(field, side, cv2.TM_CCORR), np.ones((5, 1)))[:, 0]
        rivals = scores[[_BEYOND - step, _BEYOND - 2 * step]].max(), scores[_BEYOND + step]
        leads.append(1 - np.array(rivals) / max(scores[_BEYOND], 1e-6))
    return np.array(leads).T


class Landmark:
    def __init__(self, plate: Plate, in_plane: bool = False) -> None:
        """A zone that is `in_plane` with others takes its perspective from them."""
        self.plate, self.zone = plate, plate.zone
        self._loose = plate.zone.mount is Mount.LOOSE
        spare = round(MARGIN * FINE.pitch) - _RIM
        art = _trim(plate.lines, spare)
        if self._loose:  # a low lamp moves a tray's walls and their shadows
            art = 0.25 * art + 0.75 * np.pad(_trim(art, _RIM + 1), _RIM + 1)
        self._art = {
            n: turned(art, n) if self._loose else _trim(lying(self.zone, plate.lines, n), spare)
            for n in quarters(self.zone)
        }
        mean = np.mean(list(self._art.values()), axis=0)
        stiffness = _RIGID / 2 if in_plane else _RIGID / len(plate.zone.cells) ** 1.5
        self._stiffness = 3 * _RIGID if self._loose else stiffness
        self._grid = _Grid(mean / 2 + art / 2 if self._loose else mean, self._stiffness)

    def _any_way_round(self, features: Array) -> Array:
        """A tray's walls and hollows look the same however it is turned, so they count twice."""
        mean: Array = np.mean([turned(features, n) for n in quarters(self.zone)], axis=0)
        return (mean + features) / 2 if self._loose else mean

    @cached_property
    def _turned_grids(self) -> list[_Grid]:
        return [_Grid(art, self._stiffness) for art in self._art.values()]

    @cached_property
    def shape(self) -> Pattern:
        return Pattern(self._any_way_round(self.plate.masses), COARSE, _RIGID)

    @property
    def surroundings(self) -> Array:
        """Like `shape`, but with a margin that stays put while the zone turns."""
        features, margin = self.plate.masses.copy(), round(MARGIN * COARSE.pitch)
        features[margin:-margin, margin:-margin] = _trim(self.shape.features, margin)
        return features

    @cached_property
    def lid(self) -> Pattern | None:
        if self.plate.lid is None:
            return None
        features = COARSE.of_sheet(self.plate.lid, self.zone)
        return Pattern(self._any_way_round(features), COARSE, _RIGID)

    def near(self, picture: Picture, pose: Pose, cells: float, degrees: int) -> Fix | None:
        """Looks for the open zone within so many cells and degrees of `pose`."""
        grid, pose = self._scan([self._grid], picture, pose, cells, degrees)
        return self._settle(grid, picture, pose, _ROUNDS)

    def near_any_way(self, picture: Picture, pose: Pose, degrees: int, pinned: bool) -> Fix | None:
        """Like `near`, but slower: for a turntable whose artwork drowns its lines.

        If other zones have `pinned` its place, it need only match there as well as a cell away.
        """
        grid, pose = self._scan(self._turned_grids, picture, pose, AXLE_PLAY, degrees)
        return self._settle(grid, picture, pose, _ROUNDS, pinned)

    def between_quarters(self, picture: Picture, pose: Pose, degrees: int) -> Fix | None:
        """For a turntable that has stopped more than so many degrees off square."""
        reach = (90 - 2 * degrees) // 6
        turns = (pose @ move(degrees=45 + 2 * reach * side) for side in (-1, 0, 1))
        fixes = (self.near(picture, turn, AXLE_PLAY, reach + 1) for turn in turns)
        fix = max(filter(None, fixes), key=lambda fix: fix.score, default=None)
        if fix and turn_of(invert(pose) @ fix.pose) > 45:
            return self.at(picture, fix.pose @ move(degrees=-90))
        return fix

    def snapped(self, picture: Picture, pose: Pose) -> Fix | None:
        """Like `at`, but quicker: for a zone in plain view that is within a fifth of a cell."""
        if self.zone.mount is not Mount.FIXED:
            scores = self._swung @ self._grid.see(picture, pose).ravel()
            pose = pose @ move(degrees=_SWINGS[scores.argmax()])
        seen = self._grid.see(picture, pose, _SLIP)
        if (change := self._grid.snapped(seen)) is None:
            return None
        x, y = (change[:2, 2] * FINE.pitch).round().astype(int) + _SLIP
        width, height = self._grid.size
        return self._fix(picture, pose @ change, seen[y : y + height, x : x + width].copy())

    @cached_property
    def _swung(self) -> Array:
        """Its lines at each of `_SWINGS`, one to a row."""
        grid, canvas = self._grid, to_canvas(self._grid.size, 1)
        turns = (canvas @ move(degrees=degrees) @ invert(canvas) for degrees in _SWINGS)
        rows = np.array([cv2.warpAffine(grid.features, t[:2], grid.size).ravel() for t in turns])
        unit: Array = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
        return unit

    def pinned_near(self, picture: Picture, pose: Pose, degrees: int) -> Fix | None:
        """For a zone that others have placed, but whose blocks disagree under strange pieces."""
        pose = self._scan([self._grid], picture, pose, AXLE_PLAY, degrees)[1]
        seen = self._grid.see(picture, pose, _SLIP)
        fix = self._fix(picture, pose, _trim(seen, _SLIP))
        best = _rival(cv2.matchTemplate(seen, self._grid.features, cv2.TM_CCORR)) < 1
        return fix if fix and best and fix.score > FAINT else None

    def shows_at(self, picture: Picture, pose: Pose) -> bool:
        """Whether a part of it, at least, is exactly there."""
        change, agreement = self._grid.correct(self._grid.see(picture, pose, FINE.reach))
        return agreement >= MIN_AGREEMENT / 2 and self._grid.stride(change) < 2 * _SETTLED

    def ends_at(self, picture: Picture, pose: Pose) -> bool:
        """Whether all four sides are the grid's own. One that is a line out still fits within."""
        outward, inward = _side_leads(self._grid.see(picture, pose, _BEYOND), self._grid.features)
        return bool((outward > MIN_LEAD * self._taught_leads).all() and inward.min() > _OVERSHOT)

    @cached_property
    def _taught_leads(self) -> Array:
        outward: Array = _side_leads(np.pad(self._grid.features, _BEYOND), self._grid.features)[0]
        return outward

    def _scan(
        self, grids: list[_Grid], picture: Picture, pose: Pose, cells: float, degrees: int
    ) -> tuple[_Grid, Pose]:
        field = self._grid.see(picture, pose, round(cells * FINE.pitch) + 1)
        shapes = [move(degrees=turn) for turn in range(-degrees, degrees + 1, 4)]
        tries = [(grid.scan(field, shapes)[0], grid) for grid in grids]
        match, grid = max(tries, key=lambda pair: pair[0].score)
        return grid, pose @ match.pose

    def at(self, picture: Picture, pose: Pose, rounds: int = _ROUNDS) -> Fix | None:
        """Settles a pose that is within half a cell, or a whole cell out. None if it will not."""
        return self._settle(self._grid, picture, pose, rounds)

    def _settle(
        self, grid: _Grid, picture: Picture, pose: Pose, rounds: int, pinned: bool = False
    ) -> Fix | None:
        lead = 0 if pinned else MIN_LEAD * grid.lead
        for left in reversed(range(rounds)):
            seen = grid.see(picture, pose, _SLIP)
            change, agreement = grid.correct(seen)
            if grid.stride(change) <= (_SETTLED if left else 2 * _SETTLED):
                if self._loose:  # a row of pieces can outweigh its few lines; see `open_at`
                    return self._fix(picture, pose @ change, _trim(seen, _SLIP))
                surface = cv2.matchTemplate(seen, grid.features, cv2.TM_CCORR)
                if (rival := _rival(surface)) <= 1:
                    sound = agreement >= MIN_AGREEMENT and 1 - rival >= lead
                    return self._fix(picture, pose @ change, _trim(seen, _SLIP)) if sound else None
                change, lead = shift(summit(surface) / FINE.pitch), MIN_LEAD * grid.lead
            elif agreement < MIN_AGREEMENT / 2:
                break
            pose = pose @ change
        return None

    def _fix(self, picture: Picture, pose: Pose, seen: Array) -> Fix | None:
        score, quarter = max((likeness(seen, art), n) for n, art in self._art.items())
        score = max(score, likeness(seen, self._grid.features))
        if score < MIN_LIKENESS or not self.in_view(picture, pose):
            return None
        if self._loose and not self._is_open(picture, pose, seen):
            return None
        return Fix(pose, score, quarter)

    def _is_open(self, picture: Picture, pose: Pose, seen: Array) -> bool:
        """A small part could match much by chance, so both its shape and its cells must."""
        cells = likeness(_trim(seen, _RIM + 2), _trim(self._grid.features, _RIM + 2))
        return cells >= MIN_CELLS_LIKENESS and (
            self._shape_likeness(picture, pose) >= MIN_SHAPE_LIKENESS
        )

    def _shape_likeness(self, picture: Picture, pose: Pose) -> float:
        return likeness(self.shape.see(picture, pose), self.shape.features)

    def open_at(self, picture: Picture, pose: Pose, alone: bool) -> Fix | None:
        """Settles a loose part whose shape is near `pose`. The shape may be enough `alone`.

        Shadows mislead its fine lines and its outline in different ways, so each has half a say.
        """
        score = self._shape_likeness(picture, pose)
        if score < MIN_SHAPE_LIKENESS or not self.in_view(picture, pose):
            return None
        fix = self.snapped(picture, pose) or self.near(picture, pose, 0.45, 4)
        if fix is None:
            plain = score >= PLAIN_SHAPE_LIKENESS and (alone or self._has_hollows(picture, pose))
            return Fix(pose, score) if plain else None
        shifted = project(invert(fix.pose) @ pose, (0, 0))[0] / 2
        halfway = fix.pose @ shift(shifted.clip(-0.15, 0.15) * (score >= PLAIN_SHAPE_LIKENESS))
        return fix._replace(pose=halfway, score=score, others=(fix.pose, pose))

    def steps_from(self, picture: Picture, pose: Pose) -> list[Pose]:
        """The places a cell away where a loose part's edges fit nearly as well, or better."""
        seen, pitch = self.edges.see(picture, pose, EDGES.pitch), EDGES.pitch
        surface = cv2.matchTemplate(seen, self.edges.features, cv2.TM_CCORR_NORMED)
        scores = cv2.dilate(surface, np.ones((3, 3)))[::pitch, ::pitch]
        steps = np.argwhere(scores > scores.max() - _RIVAL_STEP).tolist()
        return [pose @ move(x - 1, y - 1) for y, x in steps if (x, y) != (1, 1)]

    @cached_property
    def edges(self) -> Pattern:
        sheets = (lying(self.zone, self.plate.bare, n) for n in quarters(self.zone))
        return Pattern(np.mean([EDGES.of_sheet(s, self.zone) for s in sheets], axis=0), EDGES)

    def _has_hollows(self, picture: Picture, pose: Pose) -> bool:
        """From a low angle they hardly look as they were taught, but a lid has none at all."""
        seen, taught = (
            _trim(f, EDGES.pitch + 1) for f in (self.edges.see(picture, pose), self.edges.features)
        )
        return likeness(seen, taught) > _HOLLOWS

    def lid_at(self, picture: Picture, pose: Pose) -> Fix | None:
        if self.lid is None:
            return None
        score, pose = self.lid.refine(picture, pose, rounds=1)
        if score < MIN_LID_LIKENESS or not self.in_view(picture, pose):
            return None
        return Fix(pose, score, lidded=True)

    def in_view(self, picture: Picture, pose: Pose) -> bool:
        return picture.holds(project(pose, places(self.zone)))

    def corners(self, pose: Pose) -> Array:
        return project(pose, box(extent(self.zone)))
