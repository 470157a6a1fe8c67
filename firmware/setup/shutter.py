"""Takes a photo by itself each time that hands have left the table."""

import cv2

from firmware.box.devices import Devices
from hardware.buttons import Press
from hardware.strip import OFF
from vision.live.motion import Probe, changed
from vision.photos import Frame

STILL_SECONDS = 1.0
"""A hand at work never rests this long."""

COMPARED_SIZE = (192, 144)
"""Small enough to average a dim room's noise away, while a piece is still several pixels."""


def differ(frame: Frame, other: Frame) -> bool:
    probe = Probe.everywhere(COMPARED_SIZE)
    small = (cv2.resize(one, COMPARED_SIZE, interpolation=cv2.INTER_AREA) for one in (frame, other))
    return frame.shape != other.shape or bool(changed(*map(probe.sample, small)).any())


class Shutter:
    """A pause in laying out looks like the end of it, so each photo replaces the one before.

    It also borrows the strip, to keep its glow out of the photo.
    """

    def __init__(self, last: Frame | None) -> None:
        self.photo: Frame | None = None
        self.moving = False
        self._last = last
        """The photo of the arrangement before. A table that still looks like it is not ready."""
        self._calm: tuple[Frame, float] | None = None
        self._forced = False

    def see(self, frame: Frame, at: float) -> None:
        if self._forced:
            return
        if self._calm is None or differ(frame, self._calm[0]):
            self.photo, self.moving, self._calm = None, True, (frame, at)
        elif self.moving and at - self._calm[1] >= STILL_SECONDS:
            self.moving = False
            self.photo = frame if self._last is None or differ(frame, self._last) else None

    def force(self, frame: Frame) -> None:
        """For a room in which something never keeps still."""
        self.photo, self.moving, self._forced = frame, False, True

    def press(self, press: Press) -> None:
        """A sleeve may catch a button while the table is laid out, and that means nothing."""

    def light(self, devices: Devices) -> None:
        devices.strip.fill(OFF)
