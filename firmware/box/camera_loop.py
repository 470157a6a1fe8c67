"""The camera's side of the box: takes each frame through the reader, and posts the reading."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from companion.referee import State
from companion.referee.events import Seen
from companion.table import Reading
from firmware.box.feedback import watched_layout
from hardware.camera import Frame, WatchedCamera
from hardware.clock import Clock
from vision.geometry import Pose
from vision.table import Table
from vision.watcher import Watcher

BLIND_SECONDS = 1.0
"""This long without a frame, and the referee is told that it has no camera."""


class Capture(NamedTuple):
    frame: Frame
    at: float
    reading: Reading | None
    """None while no table is in use."""
    outlines: Mapping[str, Pose]
    needs_north: bool = False
    """The board is found, and a tap would say which way round it lies."""
    alignment: Mapping[str, Any] | None = None
    """See `Watcher.alignment`."""


class CameraLoop:
    """`look` belongs to the camera's thread. The rest is for any thread."""

    def __init__(
        self,
        camera: WatchedCamera,
        clock: Clock,
        post: Callable[[Seen], None],
        film: Callable[[Table, Capture], None] = lambda table, capture: None,
    ) -> None:
        self.table: Table | None = None
        self.capture: Capture | None = None
        """The newest frame and what was made of it. None while the camera gives none."""
        self._camera, self._clock, self._post, self._film = camera, clock, post, film
        self._watcher: Watcher | None = None
        self._errands: deque[Callable[[Watcher], None]] = deque(maxlen=32)
        self._state: State | None = None
        self._told: tuple[Watcher | None, object] = None, None

    def use(self, table: Table | None, alignment: object = None) -> None:
        self.table, self._watcher = table, Watcher(table, alignment) if table else None

    def expect(self, state: State) -> None:
        """The game as it stands, whose position may show which way round the board lies."""
        self._state = state

    def tell(self, errand: Callable[[Watcher], None]) -> None:
        """Has the watcher do something, such as realign or learn, before its next frame."""
        self._errands.append(errand)

    def look(self) -> bool:
        """Handles one frame. False if the camera had none."""
        frame, now, watcher = self._camera.read(), self._clock(), self._watcher
        if frame is None:
            if self.capture and now - self.capture.at >= BLIND_SECONDS:
                self.capture = None
                self._post(Seen(None))
            return False
        while watcher and self._errands:
            self._errands.popleft()(watcher)
        self.capture = (
            self._watch(watcher, frame, now) if watcher else Capture(frame, now, None, {})
        )
        if watcher is self._watcher:
            self._post(Seen(self.capture.reading))
            if table := self.table:
                self._film(table, self.capture)
        return True

    def _watch(self, watcher: Watcher, frame: Frame, now: float) -> Capture:
        if (state := self._state) and (told := (watcher, state.position)) != self._told:
            self._told = told
            watcher.expect(watched_layout(state))
        reading = watcher.watch(frame, now)
        return Capture(
            frame, now, reading, watcher.outlines, watcher.needs_north, watcher.alignment
        )
