"""Holds the last half minute of events and frames, and no more."""

import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from companion.referee import Ruling, State, events
from companion.table import Reading
from firmware.box.camera_loop import Capture
from vision.cells.sheets import MARGIN, extent
from vision.geometry import box, project
from vision.photos import MIN_SIDE, encode_jpeg, size_of
from vision.table import Table

SECONDS = 30.0

MAX_EVENTS = 10_000
"""Half a minute has some 2,000, nearly all of them ticks."""

MAX_FRAMES = 400
MAX_FRAME_BYTES = 32_000_000
"""Of all frames together. The oldest go first."""

IDLE_SECONDS = 1.0
"""Between frames that gave no new reading. They show what the reader did not stop for."""

QUALITY = 92
"""Of the JPEGs: about what a webcam's own compression leaves."""


class Entry(NamedTuple):
    event: events.Event
    rulings: Sequence[Ruling]
    state: State | None = None
    """The state before the event, where that is not simply what the last one left."""
    frame: int | None = None
    """The index of the frame that a reading was made from."""


@dataclass(frozen=True)
class Crop:
    """Where the part of a frame that shows the table lay in the whole."""

    left: int
    top: int
    width: int
    height: int
    """Width and height are the whole frame's."""


class Still(NamedTuple):
    crop: Crop
    jpeg: bytes


@dataclass(frozen=True)
class Report:
    entries: Sequence[Entry]
    """The first has a state."""
    frames: Sequence[Still]
    table: Table | None


class _Noted(NamedTuple):
    at: float
    before: State
    event: events.Event
    after: State
    rulings: Sequence[Ruling]


class _Filmed(NamedTuple):
    at: float
    reading: Reading | None
    still: Still


class Recorder:
    """Times are on the box's clock."""

    def __init__(self) -> None:
        self._noted: deque[_Noted] = deque(maxlen=MAX_EVENTS)
        self._filmed: deque[_Filmed] = deque()
        self._bytes = 0
        self._filming = threading.Lock()

    def note(
        self, at: float, before: State, event: events.Event, after: State, rulings: Sequence[Ruling]
    ) -> None:
        self._noted.append(_Noted(at, before, event, after, rulings))
        while self._noted[0].at < at - SECONDS:
            self._noted.popleft()

    def film(self, table: Table, capture: Capture) -> None:
        last, reading = self._filmed[-1] if self._filmed else None, capture.reading
        new = reading and reading.still and (last is None or reading is not last.reading)
        if not new and last and capture.at - last.at < IDLE_SECONDS:
            return
        if (still := _cropped(table, capture)) is None:
            return
        with self._filming:
            self._filmed.append(_Filmed(capture.at, reading, still))
            self._bytes += len(still.jpeg)
            while self._filmed and (
                self._bytes > MAX_FRAME_BYTES
                or len(self._filmed) > MAX_FRAMES
                or self._filmed[0].at < capture.at - SECONDS - IDLE_SECONDS
            ):
                self._bytes -= len(self._filmed.popleft().still.jpeg)

    def report(self, table: Table | None) -> Report:
        """For the game's thread. It copies little, and what it gives can be saved on any."""
        since = self._noted[0].at - 2 * IDLE_SECONDS if self._noted else 0.0
        with self._filming:
            filmed = [frame for frame in self._filmed if frame.at >= since]
        entries, last = [], None
        for at, before, event, after, rulings in self._noted:
            frame = _source(filmed, event.reading, at) if isinstance(event, events.Seen) else None
            entries.append(Entry(event, rulings, None if before is last else before, frame))
            last = after
        return Report(entries, [frame.still for frame in filmed], table)


def _source(filmed: Sequence[_Filmed], reading: Reading | None, at: float) -> int | None:
    """The newest frame by that time that gave that very reading."""
    if reading is None or not reading.still:
        return None
    found = (n for n, frame in enumerate(filmed) if frame.reading is reading and frame.at <= at)
    return max(found, default=None)


def _cropped(table: Table, capture: Capture) -> Still | None:
    """As much as the reader looks at. Where no zone is found, nothing: never the whole room."""
    reaches = [
        project(capture.outlines[zone.name], box(extent(zone) + MARGIN))
        for zone in table.zones
        if zone.name in capture.outlines
    ]
    if not reaches:
        return None
    size = size_of(capture.frame)
    points = np.vstack(reaches).clip(0, size).astype(int)
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    if min(right - left, bottom - top) < MIN_SIDE:
        return None
    jpeg = encode_jpeg(capture.frame[top:bottom, left:right], QUALITY)
    return Still(Crop(int(left), int(top), *size), jpeg)
