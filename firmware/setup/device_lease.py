"""Lends the buttons and the strip to set-up, and takes them back if its page goes quiet."""

from firmware.box.devices import Devices
from firmware.box.loop import Box
from firmware.box.presenter import Borrower
from hardware.buttons import Press

LEASE_SECONDS = 90.0
"""Longer than mapping a strip takes, so that a phone's screen may go dark meanwhile."""


class DeviceLease:
    def __init__(self, box: Box) -> None:
        self._box, self._until = box, 0.0
        self.holder: Borrower | None = None

    def lend(self, holder: Borrower) -> None:
        """Lending again renews it."""
        self.holder, self._until = holder, self._box.clock() + LEASE_SECONDS
        self._box.borrow(self)

    def end(self, holder: Borrower | None) -> None:
        if holder is self.holder:
            self.holder = None
            self._box.borrow(None)

    def press(self, press: Press) -> None:
        if holder := self.holder:
            holder.press(press)

    def light(self, devices: Devices) -> None:
        if self._box.clock() >= self._until:
            self.end(self.holder)
        elif holder := self.holder:
            holder.light(devices)
