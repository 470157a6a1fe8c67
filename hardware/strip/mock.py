"""A strip that keeps its pixels for others to see, refuses bad ones, and fails on demand."""

from collections.abc import Sequence

from hardware.errors import DeviceError
from hardware.strip.interface import OFF, Colour, Pixels


class MockStrip:
    def __init__(self, count: int) -> None:
        self.pixels: Pixels = (OFF,) * count
        """What is lit. Like a real strip, a failed one keeps its last frame."""
        self._failing = self._closed = False

    def fail(self) -> None:
        self._failing = True

    def mend(self) -> None:
        self._failing = False

    def open(self, count: int) -> "MockStrip":
        self._check_wires()
        self.pixels, self._closed = (OFF,) * count, False
        return self

    def show(self, pixels: Sequence[Colour]) -> None:
        self._check_wires()
        if self._closed:
            raise DeviceError("The light strip was used after it was closed.")
        if len(pixels) != len(self.pixels):
            raise DeviceError(f"The light strip has {len(self.pixels)} pixels, not {len(pixels)}.")
        for colour in pixels:
            if len(colour) != 3 or not all(type(v) is int and 0 <= v <= 255 for v in colour):
                raise DeviceError(f"The light strip cannot show the colour {colour}.")
        self.pixels = tuple(pixels)

    def close(self) -> None:
        self._closed = True
        if not self._failing:
            self.pixels = (OFF,) * len(self.pixels)

    def _check_wires(self) -> None:
        if self._failing:
            raise DeviceError("The light strip does not answer. Check its wires.")
