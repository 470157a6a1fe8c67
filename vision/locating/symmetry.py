"""The ways round in which a board's zones fall on one another, so that its grids fit as well."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from companion.table import Mount
from vision.geometry import Pose, invert, move, project, shift
from vision.sheets import Plate, places

_SAME_PLACE = 0.9
"""Cells within which one zone falls on another. The search allows nearly as much."""


class Way(NamedTuple):
    """A board that was taken to lie one way may really lie this way from that."""

    quarter: int
    mirrored: bool
    onto: Mapping[str, str]
    """For each zone, the one that it was taken for."""
    change: Pose
    """In the lesson's pixels."""

    @property
    def turn(self) -> Pose:
        """From each zone's own units to those of the one that it was taken for."""
        return _turn(self.quarter, self.mirrored)


def _turn(quarter: int, mirrored: bool) -> Pose:
    return np.array(move(degrees=90 * quarter).round() @ np.diag([1 - 2 * mirrored, 1, 1]))


def ways_round(plates: Sequence[Plate]) -> list[Way]:
    """The first is the way that it was taken. The first plate gives the board's plane."""
    plane = plates[0].pose
    poses = {plate.zone: invert(plane) @ plate.pose for plate in plates}
    cells = {zone: project(pose, places(zone)) for zone, pose in poses.items()}
    fixed = [zone for zone in poses if zone.mount is Mount.FIXED] or list(poses)
    x, y = project(poses[fixed[0]], [(0, 0), (1, 0)])
    skew = float(np.angle((y - x) @ (1, 1j), deg=True) + 45) % 90 - 45  # of a turntable
    axes = shift(np.vstack(list(cells.values())).mean(axis=0)) @ move(degrees=skew)
    ways = []
    for mirrored, quarter in product((False, True), range(4)):
        turn, onto = _turn(quarter, mirrored), {}
        change = axes @ turn @ invert(axes)
        for zone, other in product(poses, poses):
            own = project(turn, places(zone))
            gaps = np.abs(own[:, None] - places(other)).max(axis=2).min(axis=1)
            if (zone.mount, len(own)) == (other.mount, len(other.cells)) and gaps.max() < 0.01:
                miss = project(change, cells[zone]) - project(poses[other], own)
                if np.abs(miss).max() < _SAME_PLACE or zone.mount is Mount.TURNTABLE:
                    onto[zone.name] = other.name
        if len(set(onto.values())) == len(poses):
            ways.append(Way(quarter, mirrored, onto, plane @ change @ invert(plane)))
    return ways or [Way(0, False, {zone.name: zone.name for zone in poses}, np.eye(3))]
