"""Lends the buttons and the strip to set-up, and takes them back if its page goes quiet."""

from typing import Protocol

from firmware.box.devices import Devices
from hardware.buttons import Press
from hardware.clock import Clock

LEASE_SECONDS = 90.0
"""Longer than mapping a strip takes, so that a phone's screen may go dark meanwhile."""


class Holder(Protocol):
    """Called on the game's thread."""

    def press(self, press: Press) -> None: ...
    def light(self, devices: Devices) -> None: ...


class DeviceLease:
    def __init__(self, clock: Clock) -> None:
        self._clock, self._until = clock, 0.0
        self._holder: Holder | None = None

    @property
    def holder(self) -> Holder | None:
        return self._holder if self._clock() < self._until else None

    def lend(self, holder: Holder) -> None:
        """Lending again renews it."""
        self._holder, self._until = holder, self._clock() + LEASE_SECONDS

    def end(self, holder: Holder | None) -> None:
        if holder is self._holder:
            self._holder = None
