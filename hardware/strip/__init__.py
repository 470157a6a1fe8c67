"""The light strip: its drivers, how it lies on the table, and what it shows.

    layout = even_layout(Kind.RING, pixels=60, rows=10, cols=6)
    strip.show(within_budget(paint(lights, layout, seconds), brightness=0.4, budget=500))

A test reads the marks back with `lit_spots(frames, layout)`. Its frames are a mock strip's
`pixels`, taken every TICK_SECONDS, or `cycle(lights, layout)`.
"""

from hardware.strip.decode import lit_meanings, lit_spots
from hardware.strip.interface import OFF, Colour, Pixels, Strip, milliamps, within_budget
from hardware.strip.layout import Corner, Kind, StripLayout, even_layout
from hardware.strip.mock import MockStrip
from hardware.strip.neopixels import Driver, NeoPixels
from hardware.strip.painter import cycle, paint
from hardware.strip.palette import TICK_SECONDS

__all__ = [
    "OFF",
    "TICK_SECONDS",
    "Colour",
    "Corner",
    "Driver",
    "Kind",
    "MockStrip",
    "NeoPixels",
    "Pixels",
    "Strip",
    "StripLayout",
    "cycle",
    "even_layout",
    "lit_meanings",
    "lit_spots",
    "milliamps",
    "paint",
    "within_budget",
]
