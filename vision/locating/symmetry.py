"""The ways round in which a board's zones fall on one another, so that its grids fit as well."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from companion.table import Mount, Zone
from vision.cells.sheets import PITCH, cells_apart, places
from vision.geometry import (
    Array,
    Picture,
    Pose,
    invert,
    move,
    project,
    shift,
    through,
    to_canvas,
    turn_of,
)
from vision.locating.landmarks import Landmark

_SAME_PLACE = 0.9
"""Cells within which one zone falls on another. The search allows nearly as much."""

_TAUGHT_APART = 0.45
"""Cells by which two grids that are alike may have been taught differently."""


class Way(NamedTuple):
    """A board that was taken to lie one way may really lie this way from that."""

    mirrored: bool
    onto: Mapping[str, tuple[str, Pose]]
    """For each zone, the one that it was taken for, and the way from its units to that one's."""
    change: Pose
    """In the lesson's pixels."""


def ways_round(marks: Sequence[Landmark]) -> list[Way]:
    """The first is the way that it was taken. The first zone gives the board's plane."""
    plane = marks[0].plate.pose
    poses = {mark: invert(plane) @ mark.plate.pose for mark in marks}
    cells = {mark: project(pose, _places(mark.zone)) for mark, pose in poses.items()}
    fixed = [mark for mark in marks if mark.zone.mount is Mount.FIXED] or marks
    skew = (turn_of(poses[fixed[0]]) + 45) % 90 - 45  # at which a turntable was taught
    axes = shift(np.vstack(list(cells.values())).mean(axis=0)) @ move(degrees=skew)
    ways = [Way(False, {mark.zone.name: (mark.zone.name, move()) for mark in marks}, move())]
    for mirrored, degrees in list(product((False, True), range(0, 360, 90)))[1:]:
        turn = move(degrees=degrees).round() @ np.diag([1 - 2 * mirrored, 1, 1])
        onto = {}
        for mark, other in product(marks, marks):
            if _has_the_cells_of(mark.zone, turn, other.zone):
                there = project(poses[other] @ turn, _places(mark.zone))
                misses = project(axes @ turn @ invert(axes), cells[mark]) - there
                misses = misses if mark in fixed else misses.mean(axis=0)
                if np.abs(misses).max() < _SAME_PLACE:
                    onto[mark] = other
        if len(set(onto.values())) == len(marks):
            turns = {mark: _exactly(mark, turn, onto[mark]) for mark in marks}
            before = np.vstack([mark.corners(mark.plate.pose) for mark in fixed])
            after = np.vstack([mark.corners(onto[mark].plate.pose @ turns[mark]) for mark in fixed])
            named = {mark.zone.name: (onto[mark].zone.name, turns[mark]) for mark in marks}
            ways.append(Way(mirrored, named, through(before, after)))
    return ways


def _places(zone: Zone) -> Array:
    """Those that have no cell too, since a grid fits nearly as well with its gaps elsewhere."""
    return places(replace(zone, missing=()))


def _has_the_cells_of(zone: Zone, turn: Pose, other: Zone) -> bool:
    def spots(points: Pose) -> set[tuple[float, ...]]:
        return set(map(tuple, points.round(2).tolist()))

    return zone.mount is other.mount and spots(project(turn, _places(zone))) == spots(
        _places(other)
    )


def _exactly(mark: Landmark, turn: Pose, other: Landmark) -> Pose:
    """`turn`, allowing for the small errors with which each grid was taught."""
    if mark.zone.mount is not Mount.FIXED:
        return turn
    picture = Picture(mark.plate.bare)
    canvas = to_canvas(picture.size, PITCH)
    fix = other.at(picture, guess := canvas @ invert(turn))
    if fix is None or cells_apart(other.zone, fix.pose, guess) > _TAUGHT_APART:
        return turn
    return np.array(invert(fix.pose) @ canvas)
