"""What a zone is recognised by, and the check that it really lies where it seems to."""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import (
    Array,
    Picture,
    Pose,
    box,
    canvas_size,
    move,
    project,
    size_of,
    to_canvas,
)
from vision.matching import COARSE, FINE, Lens, Pattern, likeness, summit
from vision.sheets import MARGIN, PITCH, Plate, extent, places, quarters, turned

_RIM = 0.6
"""Cells round a grid that move with it, and that captured pieces seldom lie on."""

_SLIP = round(1.25 * FINE.pitch)
"""Pixels within which a rival place is looked for: a whole cell, and some to spare."""

MIN_LIKENESS = 0.22
"""Unrelated pictures stay below this, while a zone full of pieces stays above it."""

MIN_AGREEMENT = 0.5
"""The share of a zone's blocks that must each find the same place by themselves."""

MIN_LEAD = 0.2
"""The share of its taught lead over a slipped grid that the true place must keep."""

MIN_LID_LIKENESS = 0.55
"""Nothing stands on a lid, so its outline should match well."""


class Fix(NamedTuple):
    """Where a zone lies in a frame."""

    pose: Pose
    score: float = 0.0
    quarter: int = 0
    """How many times its artwork has been turned clockwise since the lesson."""
    lidded: bool = False


def features_of(sheet: Array, lens: Lens, half: Array) -> Array:
    """A sheet's features, out to `half` cells from its centre."""
    pose = to_canvas(size_of(sheet), PITCH)
    return lens.see(Picture(sheet), pose, canvas_size(half, lens.pitch))


def _rival(surface: Array) -> float:
    """The best place that is well away from the centre, as a share of the centre's score."""
    middle, near = len(surface) // 2, FINE.pitch // 3
    own = float(surface[middle - 1 : middle + 2, middle - 1 : middle + 2].max())
    others = surface.copy()
    others[middle - near : middle + near + 1, middle - near : middle + near + 1] = -np.inf
    return float(others.max()) / max(own, 1e-6)


class Landmark:
    def __init__(self, plate: Plate) -> None:
        self.plate, self.zone = plate, plate.zone
        self._half = extent(plate.zone) + _RIM
        art = features_of(plate.bare, FINE, self._half)
        self._art = {quarter: turned(art, quarter) for quarter in quarters(plate.zone)}
        self.grid = Pattern(self._any_way_round(art), FINE)
        around = np.pad(self.grid.features, _SLIP)
        self._lead = 1 - _rival(cv2.matchTemplate(around, self.grid.features, cv2.TM_CCORR))

    def _any_way_round(self, features: Array) -> Array:
        mean: Array = np.mean([turned(features, n) for n in quarters(self.zone)], axis=0)
        return mean

    def _shape_of(self, sheet: Array) -> Pattern:
        features = features_of(sheet, COARSE, extent(self.zone) + MARGIN)
        return Pattern(self._any_way_round(features), COARSE)

    @cached_property
    def shape(self) -> Pattern:
        return self._shape_of(self.plate.bare)

    @property
    def surroundings(self) -> Array:
        """Like `shape`, but with a margin that stays put while the zone turns."""
        features = features_of(self.plate.bare, COARSE, extent(self.zone) + MARGIN)
        inner = (slice(round(MARGIN * COARSE.pitch), -round(MARGIN * COARSE.pitch)),) * 2
        features[inner] = self.shape.features[inner]
        return features

    @cached_property
    def lid(self) -> Pattern | None:
        return None if self.plate.lid is None else self._shape_of(self.plate.lid)

    def near(self, picture: Picture, pose: Pose, cells: float, degrees: int) -> Fix | None:
        """Looks for the open zone within so many cells and degrees of `pose`."""
        field = self.grid.see(picture, pose, round(cells * FINE.pitch) + 1)
        shapes = [move(degrees=turn) for turn in range(-degrees, degrees + 1, 4)]
        return self.at(picture, pose @ self.grid.scan(field, shapes)[0].pose)

    def at(self, picture: Picture, pose: Pose, rounds: int = 4) -> Fix | None:
        """Settles a pose that is within half a cell, or a whole cell out. None if it will not."""
        for _ in range(rounds):
            seen = self.grid.see(picture, pose, _SLIP)
            change, agreement = self.grid.correct(seen)
            if self.grid.stride(change) > 1.2:
                if agreement < MIN_AGREEMENT / 2:
                    return None
                pose = pose @ change
                continue
            surface = cv2.matchTemplate(seen, self.grid.features, cv2.TM_CCORR)
            rival = _rival(surface)
            if rival > 1:
                pose = pose @ move(*summit(surface) / FINE.pitch)
                continue
            if agreement < MIN_AGREEMENT or 1 - rival < MIN_LEAD * self._lead:
                return None
            return self._fix(picture, pose @ change, seen[_SLIP:-_SLIP, _SLIP:-_SLIP].copy())
        return None

    def _fix(self, picture: Picture, pose: Pose, seen: Array) -> Fix | None:
        score, quarter = max((likeness(seen, art), n) for n, art in self._art.items())
        score = max(score, likeness(seen, self.grid.features))
        if score < MIN_LIKENESS or not self.in_view(picture, pose):
            return None
        return Fix(pose, score, quarter)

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
