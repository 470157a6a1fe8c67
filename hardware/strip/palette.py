"""The colour and rhythm of everything that the strip says."""

from typing import NamedTuple

from companion.table import Meaning
from hardware.strip.interface import Colour

TICK_SECONDS = 0.2
"""The shortest flash. Nothing flashes over three times a second, which can bring on a seizure."""

TICKS = 4
"""In one beat, which is how long a ring points at one square."""


class Look(NamedTuple):
    colour: Colour
    rhythm: str
    """One character for each tick of a beat. Every rhythm starts lit, so a press shows at once."""

    def lit(self, tick: int) -> bool:
        return self.rhythm[tick % TICKS] == "#"


STEADY, WINK, BLINK, DOUBLE, FLASH = "####", "###.", "##..", "#.#.", "#..."

WHITE: Colour = (255, 255, 255)

# The five with no blue in them look alike to many people, so no two of those share a rhythm.
LOOKS = {
    Meaning.MOVABLE: Look((0, 130, 255), STEADY),
    Meaning.CHOSEN: Look(WHITE, STEADY),
    Meaning.TARGET: Look((0, 255, 0), STEADY),
    Meaning.PUSHED: Look((255, 110, 0), BLINK),
    Meaning.LOST: Look((255, 0, 0), DOUBLE),
    Meaning.BLOCKED: Look((255, 35, 0), FLASH),
    Meaning.MISMATCH: Look((255, 0, 255), DOUBLE),
    Meaning.DOUBT: Look((0, 255, 255), BLINK),
    Meaning.WON: Look((255, 210, 0), WINK),
}

NEEDS_SETUP = Look((255, 110, 0), BLINK)
READY = Look((0, 255, 120), STEADY)
FAULT = Look((255, 0, 0), DOUBLE)
UNSAVED = Look((255, 210, 0), BLINK)
SPIN: Colour = (255, 90, 150)

CALLERS = {
    "pink": Look((255, 40, 120), DOUBLE),
    "lime": Look((130, 255, 0), DOUBLE),
    "blue": Look((0, 40, 255), DOUBLE),
    "orange": Look((255, 110, 0), DOUBLE),
}
"""One for each browser that asks to be paired, by the name that its page shows."""

DARK_SEAT: Colour = (90, 0, 255)
"""A light cannot be black, so a dark seat is violet."""

DARK_LEVEL = 80
"""Out of 255. A colour with no channel above this has no hue worth keeping."""


def seat_look(paint: str) -> Look:
    """How a seat's `#rrggbb` shows. A green seat winks, to tell it from a red one."""
    channels = bytes.fromhex(paint.removeprefix("#"))
    if (peak := max(channels)) < DARK_LEVEL:
        return Look(DARK_SEAT, STEADY)
    # An LED is linear where a screen is not, so squaring keeps the hue from washing out.
    red, green, blue = (round(255 * (channel / peak) ** 2) for channel in channels)
    return Look((red, green, blue), WINK if green > 1.5 * max(red, blue) else STEADY)
