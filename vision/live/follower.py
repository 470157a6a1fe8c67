"""Keeps hold of where the table lies, and which way round, from one read to the next."""

from collections.abc import Mapping, Set
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any, TypeVar

import numpy as np

from companion.table import EMPTY, Layout, Mount, Point, Reading, Status
from vision.geometry import Bulge, Picture, Pose, Size, resized
from vision.lesson import Corners, outline
from vision.locating import bearings
from vision.locating.finder import NOWHERE, Survey
from vision.locating.orientation import North
from vision.reader import Reader, ZonesRead
from vision.table import Table

PATIENCE = 1.0
"""Seconds for which part of the board may be missing, as under an arm, before a search."""

SEARCH_GAP = 2.0
"""Seconds between searches, which are slow."""

_TELLING = 4
"""Cells by which one way round must suit the game's position better. A move changes fewer."""

_SHIFTED = 0.5
"""Cells by which the board must have moved for its alignment to be worth storing again."""

_T = TypeVar("_T")


class Follower:
    def __init__(self, table: Table, reader: Reader, alignment: object = None) -> None:
        self._table, self._reader, self._finder = table, reader, reader.finder
        self._board = {zone.name for zone in table.zones if zone.mount is not Mount.LOOSE}
        self.survey, self.size = NOWHERE, (0, 0)
        """Each zone where it was last seen, and the size of the frames."""
        self.expected: Layout = {}
        self.alignment: dict[str, Any] | None = None
        self._stored = NOWHERE
        self._whole_at = self._searched_at = -np.inf
        self.owes_a_search = False
        if stored := bearings.from_json(table.zones, alignment):
            self.survey, self.size = self._finder.tapped(stored[0], NOWHERE), stored[1]
            self._store()

    def restart(self, size: Size) -> None:
        """For frames of this size, whose times may begin again."""
        if all(self.size):
            self.move(resized(self.size, size))
        self.size, self._whole_at, self._searched_at = size, -np.inf, -np.inf

    def move(self, motion: Pose) -> None:
        self.survey = self.survey.moved(motion)

    def realign(self, corners: Mapping[str, Corners]) -> None:
        zones = [zone for zone in self._table.zones if zone.name in corners]
        bulge = Bulge(self._table.bulge, self._frame_size)
        taps = {zone: tuple(bulge.straightened(np.array(corners[zone.name]))) for zone in zones}
        poses = {zone.name: outline(zone, taps[zone]) for zone in zones}
        self.survey = self._finder.tapped(poses, self.survey)
        self._store()

    def point_north(self, point: Point) -> None:
        if self.survey.camera is not None:
            way = self._finder.compass.towards(self.survey.camera, np.array(point))
            self.survey = self._finder.turned(self.survey, way, North.TOLD)
            self._store()

    def read(
        self, picture: Picture, at: float, last: ZonesRead | None, quiet: Set[str]
    ) -> ZonesRead:
        """The `quiet` zones are as they were in the `last` sight."""
        survey = self._find(picture, at, quiet)
        if not self._finder.unmoved(self.survey.of(quiet), survey.of(quiet)):
            quiet = set()
        sight = self._reader.study(picture, survey, quiet)
        if quiet and any(
            zone.status is Status.LOST and name in self._board
            for name, zone in sight.reading.zones.items()
        ):  # a blank zone can look unchanged though the camera has moved
            return self.read(picture, at, last, set())
        if quiet and last:
            kept = {name: self._reader.outline(picture, survey, name) for name in quiet}
            sight = _completed(sight, last._replace(outlines=kept), quiet)
        survey, sight = self._as_the_game_lies(picture, survey, sight)
        if sight.outlines:
            self._keep(survey.of(sight.outlines.keys()), sight.reading)
        return sight

    def _keep(self, survey: Survey, reading: Reading) -> None:
        """A zone that is missing or under an arm is best looked for where it was before."""
        last = self.survey
        assert survey.camera is not None
        if last.camera is not None and self._finder.compass.follows(survey.camera, last.camera):
            clear = {n for n, zone in reading.zones.items() if zone.status is not Status.COVERED}
            fixes = {**survey.fixes, **last.fixes, **survey.of(clear).fixes}
            camera = survey.camera if self._board <= clear else last.camera
            survey = survey._replace(camera=camera, fixes=fixes)
        self.survey = survey
        known = self.alignment and survey.north is not North.UNKNOWN
        if known and not self._finder.unmoved(self._stored, survey.of(self._board), _SHIFTED):
            self._store()

    def _find(self, picture: Picture, at: float, quiet: Set[str]) -> Survey:
        survey = self._finder.find(picture, self.survey, quiet, search=False)
        self.owes_a_search = (
            not self._finder.is_whole(survey) and len(survey.fixes.keys() & self._board) < 2
        )
        gone = survey.camera is None or at - self._whole_at >= PATIENCE
        if self.owes_a_search and gone and at - self._searched_at >= SEARCH_GAP:
            self.owes_a_search, self._searched_at = False, at
            survey = self._finder.find(picture, self.survey)
        if self._finder.is_whole(survey):
            self._whole_at = at
        return survey

    def _as_the_game_lies(
        self, picture: Picture, survey: Survey, sight: ZonesRead
    ) -> tuple[Survey, ZonesRead]:
        """Settles a doubt by the way round that plainly shows the game's position, if any does."""
        zones = [sight.reading.zones[name] for name in self._board]
        clear = all(zone.odds and zone.status is not Status.COVERED for zone in zones)
        if survey.north is not North.UNKNOWN or not (self.expected and clear):
            return survey, sight
        tries = []
        for way in self._finder.turns:
            other = self._finder.settled(picture, self._finder.turned(survey, way, North.TOLD))
            tries.append((other, self._reader.study(picture, other)))
        misses = [self._misses(seen.reading) for _, seen in tries]
        fewest, second, *_ = (*sorted(misses), 0)
        plain = second >= max(fewest + _TELLING, 3 * fewest)
        return tries[misses.index(fewest)] if plain else (survey, sight)

    def _misses(self, reading: Reading) -> int:
        """The cells that are full where the game has them empty, or the reverse.

        Kinds are not compared, since a line-up with the sides swapped is like one turned round.
        """
        return sum(
            seen is None or (seen == EMPTY) != (label == EMPTY)
            for name in self._board & self.expected.keys()
            for rows in [(reading.zones[name].rows, self.expected[name])]
            for seen, label in zip_longest(*(chain(*(each or ())) for each in rows))
        )

    def _store(self) -> None:
        self._stored = self.survey.of(self._board)
        poses = {name: fix.pose for name, fix in self.survey.fixes.items()}
        self.alignment = bearings.to_json(self._table.zones, poses, self._frame_size)

    @property
    def _frame_size(self) -> Size:
        """The lesson's, until a frame has come."""
        return self.size if all(self.size) else self._table.size


def _completed(sight: ZonesRead, last: ZonesRead, kept: Set[str]) -> ZonesRead:
    """`sight`, with the `kept` zones as they were in the `last`."""

    def merged(new: Mapping[str, _T], old: Mapping[str, _T]) -> dict[str, _T]:
        return {name: old[name] for name in kept} | dict(new)

    zones = merged(sight.reading.zones, last.reading.zones)
    return ZonesRead(
        replace(sight.reading, zones={name: zones[name] for name in last.reading.zones}),
        merged(sight.outlines, last.outlines),
        merged(sight.descriptions, last.descriptions),
    )
