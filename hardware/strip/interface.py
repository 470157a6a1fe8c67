"""What every light strip offers, and the limit on the current that it draws."""

from collections.abc import Sequence
from typing import Protocol

Colour = tuple[int, int, int]
"""Red, green and blue, each 0 to 255."""

Pixels = tuple[Colour, ...]

OFF: Colour = (0, 0, 0)

MAX_PIXELS = 600
"""Ten metres of the usual strip."""

CHANNEL_MILLIAMPS = 20
"""What one of a pixel's three LEDs draws at full brightness."""

IDLE_MILLIAMPS = 1
"""What a pixel's chip draws while it is dark."""


class Strip(Protocol):
    def show(self, pixels: Sequence[Colour]) -> None:
        """Takes one colour for every pixel, from the end that is wired to the Pi."""

    def close(self) -> None:
        """Leaves the strip dark."""


def scaled(colour: Colour, level: float) -> Colour:
    red, green, blue = colour
    return int(red * level), int(green * level), int(blue * level)


def milliamps(pixels: Sequence[Colour]) -> float:
    return len(pixels) * IDLE_MILLIAMPS + sum(map(sum, pixels)) * CHANNEL_MILLIAMPS / 255


def within_budget(pixels: Sequence[Colour], brightness: float, budget: float) -> Pixels:
    """Dims every pixel alike: to `brightness`, and further if they would pass `budget` in mA."""
    idle = len(pixels) * IDLE_MILLIAMPS
    wanted = milliamps(pixels) - idle
    level = min(brightness, max(0.0, budget - idle) / wanted) if wanted else brightness
    return tuple(scaled(colour, level) for colour in pixels)
