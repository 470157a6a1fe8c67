"""Reads a video or a live camera: waits for the table to be still, then reads it once."""

from collections import deque
from collections.abc import Mapping, Set
from typing import TypeVar

import numpy as np

from companion.table import Layout, Mount, Reading, Status
from vision.geometry import Array, Picture, Pose, Size, size_of
from vision.lesson import Corners, outline
from vision.locating.finder import Survey
from vision.memory import MAX_POSITIONS, RECENT, Memory
from vision.motion import Probe, changed
from vision.photos import Frame
from vision.reader import Reader, Sight
from vision.table import Table

SETTLE = 0.09
"""Seconds without movement before a read: two frames of the slowest camera in common use."""

RESTLESS = 0.3
"""Seconds of change in a few cells only, as from blinking lights, before reading regardless."""

RETRY = 1.0
"""Seconds between reads of a still table that is in doubt, as the noise may fall better."""

REFRESH = 10.0
"""Seconds between reads of a still table, in case of a change too slow or faint to notice."""

_FEW_CELLS = 0.2
"""The share of the cells that the strip's glow may reach. An arm crosses more as it moves."""

_T = TypeVar("_T")

MOVING = Reading({}, still=False)


class Watcher:
    """For one thread. While nothing changes, `watch` gives the very same `Reading` again."""

    def __init__(self, table: Table) -> None:
        self._table, self._memory = table, Memory()
        self._reader = Reader(table, self._memory)
        self._sights: deque[Sight] = deque(maxlen=MAX_POSITIONS)
        self._start((0, 0), None)

    def _start(self, size: Size, survey: Survey | None) -> None:
        self._size, self._survey = size, survey
        self._probe: Probe | None = None
        self._room: Array | None = None
        """The whole frame when it was read, kept only while a zone is missing."""
        self._known: deque[Array] = deque(maxlen=6)
        """How the cells have looked since the reading last changed. Empty once a hand has come."""
        self._quiet: set[str] = set()
        """Zones that were plain when last read, and that nothing has passed over since."""
        self._calm = np.empty(0)
        """How they looked when the last movement ended."""
        self._moved_at = self._changed_at = self._restless_from = self._read_at = -np.inf

    @property
    def outlines(self) -> Mapping[str, Pose]:
        """Those of the last read. See `Sight.outlines`."""
        return self._sights[-1].outlines if self._sights else {}

    def watch(self, frame: Frame, at: float) -> Reading:
        """`at` is the frame's time in seconds. The reading is `MOVING` until the table is still."""
        if size_of(frame) != self._size or at < self._read_at:
            self._start(size_of(frame), self._survey if self._size == (0, 0) else None)
        if self._probe is None:
            return self._read(frame, at)
        sample = self._probe.sample(frame)
        self._note_movement(self._probe, sample, at)
        if self._known and not np.all([changed(sample, seen) for seen in self._known], 0).any():
            return self._read(frame, at) if self._due(frame, at) else self._sights[-1].reading
        if self._known:  # the change may have been too slow to count as movement
            self._quiet -= self._probe.zones_of(changed(sample, self._known[-1]))
        if at - self._changed_at > RESTLESS:
            self._restless_from = at
        self._changed_at = at
        if at - self._moved_at >= SETTLE:
            return self._read(frame, at)
        if at - max(self._restless_from, self._read_at) >= RESTLESS:
            return self._read(frame, at)
        return MOVING

    def _note_movement(self, probe: Probe, sample: Array, at: float) -> None:
        moved = changed(sample, self._calm)
        if moved.any():
            self._calm, self._moved_at = sample, at
            self._quiet -= probe.zones_of(moved)
        if moved.mean() > _FEW_CELLS:
            self._restless_from = at
            self._known.clear()

    def _due(self, frame: Frame, at: float) -> bool:
        """Whether a table whose cells have not changed should be read all the same."""
        waited, zones = at - self._read_at, self._sights[-1].reading.zones.values()
        if waited < RETRY:
            return False
        if waited >= REFRESH or any(zone.status is Status.UNSURE for zone in zones):
            return True
        if self._room is None:
            return False
        return bool(changed(Probe.everywhere(self._size).sample(frame), self._room).any())

    def _read(self, frame: Frame, at: float) -> Reading:
        picture = Picture(frame)
        quiet = self._quiet if at - self._read_at < REFRESH else set()
        survey = self._reader.finder.find(picture, self._survey, quiet)
        quiet = quiet & survey.fixes.keys()
        sight = self._reader.study(picture, survey, quiet)
        if quiet and self._has_lost_the_board(sight):
            self._quiet.clear()  # a blank zone can look unchanged though the camera has moved
            return self._read(frame, at)
        if quiet:
            sight = _completed(sight, self._sights[-1], quiet)
        zones = sight.reading.zones
        self._quiet = {name for name in zones if zones[name].status is Status.OK}
        survey = Survey(survey.camera, {name: survey.fixes[name] for name in sight.outlines})
        if self._aim(survey) or not _same(sight.reading, self._sights[-1].reading):
            self._known.clear()
            self._sights.append(sight)
        assert self._probe is not None
        self._calm, self._read_at = self._probe.sample(frame), at
        self._known.append(self._calm)
        missing = len(survey.fixes) < len(self._table.plates)
        self._room = Probe.everywhere(self._size).sample(frame) if missing else None
        return self._sights[-1].reading

    def _has_lost_the_board(self, sight: Sight) -> bool:
        lost = {name for name, zone in sight.reading.zones.items() if zone.status is Status.LOST}
        return any(z.name in lost and z.mount is not Mount.LOOSE for z in self._table.zones)

    def _aim(self, survey: Survey) -> bool:
        """Points the probe at the zones, and says whether they have moved."""
        last = self._survey
        if survey.camera is not None:
            fixes = {**(last.fixes if last else {}), **survey.fixes}
            self._survey = Survey(survey.camera, fixes)
        if self._probe and self._reader.finder.unmoved(last, self._survey):
            return False
        if self._survey is None or not self._survey.fixes:
            self._probe = Probe.everywhere(self._size)
        else:
            marks, fixes = self._reader.finder.marks, dict(self._survey.fixes)
            self._probe = Probe((marks[name].zone, fix.pose) for name, fix in fixes.items())
        return True

    def realign(self, corners: Mapping[str, Corners]) -> None:
        """Looks for these zones at these taps, in the pixels of the frames being watched."""
        zones = [zone for zone in self._table.zones if zone.name in corners]
        poses = {zone.name: outline(zone, tuple(corners[zone.name])) for zone in zones}
        self._start(self._size, self._reader.finder.tapped(poses, self._survey))

    def learn(self, reading: Reading, layout: Layout) -> None:
        """The referee has settled that `reading`, which `watch` gave lately, showed `layout`."""
        for sight in self._sights:
            if sight.reading is reading:
                self._memory.learn(reading, sight.descriptions, layout)

    def forget(self) -> None:
        """Drops what was learnt last, after an undo or an overrule."""
        self._memory.forget(RECENT)
        self._doubt_all()

    def restore(self) -> None:
        """Drops all that was learnt in play, which leaves the lesson."""
        self._memory.forget(MAX_POSITIONS)
        self._doubt_all()

    def _doubt_all(self) -> None:
        self._known.clear()
        self._quiet.clear()


def _completed(sight: Sight, last: Sight, kept: Set[str]) -> Sight:
    """`sight`, with the `kept` zones as they were in the `last`."""

    def merged(new: Mapping[str, _T], old: Mapping[str, _T]) -> dict[str, _T]:
        return {name: old[name] for name in kept} | dict(new)

    zones = merged(sight.reading.zones, last.reading.zones)
    return Sight(
        Reading({name: zones[name] for name in last.reading.zones}),
        merged(sight.outlines, last.outlines),
        merged(sight.descriptions, last.descriptions),
    )


def _same(reading: Reading, other: Reading) -> bool:
    def gist(of: Reading) -> object:
        return of.layout, of.doubts, [(zone.status, zone.advice) for zone in of.zones.values()]

    return gist(reading) == gist(other)
