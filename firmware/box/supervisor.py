"""Runs the box's threads, notices one that fails, dies or hangs, and feeds systemd's watchdog.

Python cannot end a thread, so the one cure for a hung one is a restart. That is asked for by
letting the watchdog starve, and the journal then brings the game back.
"""

import logging
import sys
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from companion.referee.events import Seen
from firmware.box import Box
from firmware.box.devices import POLL_SECONDS
from firmware.box.system import Watchdog

GAME, CAMERA = "game loop", "camera thread"

CHECK_SECONDS = 1.0

HUNG_SECONDS = 20.0
"""Twice the time for which a stalled USB camera blocks a read before it fails by itself."""

RESTART_SECONDS = 120.0
"""How long another thread may be hung or dead before a restart is worth the break in play."""

CLOSE_SECONDS = 10.0
"""How long stopping waits for a device. systemd allows twice this."""

log = logging.getLogger(__name__)


@dataclass
class _Part:
    name: str
    beat: float
    """When it last came round."""
    patience: float | None = HUNG_SECONDS
    loop: Callable[[], None] | None = None
    thread: threading.Thread | None = None
    error: str = ""
    """What its last round raised."""
    fault: str = ""


class Supervisor:
    def __init__(self, box: Box, watchdog: Watchdog | None = None) -> None:
        self.stop = threading.Event()
        self._box, self._clock = box, box.clock
        self._watchdog = watchdog or Watchdog(box.clock)
        self._game = _Part(GAME, self._clock())
        self._parts = [self._game]
        self._wants_restart = False
        self._printed: Mapping[str, str] = {}

    def start(
        self,
        name: str,
        work: Callable[[], object],
        every: float,
        patience: float | None = HUNG_SECONDS,
    ) -> None:
        """Does `work` over and over on a thread. With no `patience`, it may take any time."""

        def loop() -> None:
            while not self.stop.is_set():
                began = time.monotonic()
                self._round(part, work)
                self.stop.wait(every - (time.monotonic() - began))

        part = _Part(name, self._clock(), patience, loop)
        self._launch(part)
        self._parts.append(part)

    def mind(self, thread: threading.Thread) -> None:
        """Watches a thread that something else has started, for its death alone."""
        self._parts.append(_Part(f"{thread.name} thread", self._clock(), None, thread=thread))

    def run_game(self) -> None:
        self.start("supervisor", self.check, CHECK_SECONDS, patience=None)
        self._watchdog.ready()
        while not self.stop.is_set():
            if not self.turn(POLL_SECONDS):
                self.stop.wait(POLL_SECONDS)

    def turn(self, patience: float = 0.0) -> bool:
        """One turn of the game's loop. Only one that comes through feeds the watchdog."""
        sound = self._round(self._game, lambda: self._box.turn(patience))
        # A restart would lose a game that is only in memory.
        if sound and not (self._wants_restart and self._box.view.health.saved):
            self._watchdog.feed()
        return sound

    def check(self) -> None:
        """Tells the players of each thread that is not doing its work, and starts dead ones."""
        now, wants_restart = self._clock(), False
        for part in self._parts:
            dead = part.thread is not None and not part.thread.is_alive()
            if dead and part.loop and not self.stop.is_set():
                log.error("the %s died, and is started again", part.name)
                self._launch(part)
                continue
            if part.patience is None and not dead:
                part.beat = now
            stopped = dead or now - part.beat >= (part.patience or HUNG_SECONDS)
            wants_restart |= stopped and now - part.beat >= RESTART_SECONDS
            self._tell(part, stopped)
        self._wants_restart = wants_restart
        self._print_faults()

    def close(self) -> None:
        """Stops the threads and closes the box, without waiting for ever on one that hangs."""
        self.stop.set()
        for part in self._parts:
            if part.loop and part.thread:
                part.thread.join(CHECK_SECONDS)
        closer = threading.Thread(target=self._box.close, name="closer", daemon=True)
        closer.start()
        closer.join(CLOSE_SECONDS)

    def _print_faults(self) -> None:
        """The terminal, or systemd's log, hears of each fault once, and of its end."""
        before, faults = self._printed, self._box.view.health.faults
        self._printed = faults
        for name in {**before, **faults}:
            if faults.get(name) != before.get(name):
                print(f"{name}: {faults.get(name, 'Working again.')}", file=sys.stderr, flush=True)

    def _launch(self, part: _Part) -> None:
        part.beat = self._clock()
        part.thread = threading.Thread(target=part.loop, name=part.name, daemon=True)
        part.thread.start()

    def _round(self, part: _Part, work: Callable[[], object]) -> bool:
        try:
            work()
        except Exception as error:
            if part.error != type(error).__name__:
                log.exception("the %s failed", part.name)
            part.error = type(error).__name__
        else:
            part.error = ""
        part.beat = self._clock()
        return not part.error

    def _tell(self, part: _Part, stopped: bool) -> None:
        fault = ""
        if stopped:
            fault = f"The {part.name} has stopped. If it stays so, restart Shoalwatch."
            if fault != part.fault:
                log.error("%s", fault)
        elif part.error:
            fault = f"The {part.name} is failing ({part.error}). It keeps trying."
        part.fault = fault
        self._box.set_fault(part.name, fault, at_once=bool(fault) and part is self._game)
        if fault and part.name == CAMERA:
            self._box.see(Seen(None))
