"""Time is passed to every device, so that tests never sleep."""

from collections.abc import Callable
from dataclasses import dataclass

Clock = Callable[[], float]
"""Seconds from any start, never going back: `time.monotonic`, or a `ManualClock`."""


@dataclass
class ManualClock:
    """Stands still until it is advanced."""

    now: float = 0.0

    def __call__(self) -> float:
        return self.now

    def advance(self, seconds: float) -> None:
        self.now += seconds
