"""What sets the five levels apart. Every level takes a win, and none hands over a formation."""

from typing import NamedTuple


class Level(NamedTuple):
    whim: float
    """Points of noise on each turn's score."""
    rivalry: float
    """How much the other side's standing counts, against 1 for its own."""
    wary: bool
    """It avoids turns that the other side can answer with a win."""
    passes: tuple[tuple[int, ...], ...] = ()
    """Ever deeper searches. Each says how many turns it follows up, at each depth but the last."""


LEVELS = {
    1: Level(whim=30.0, rivalry=0.0, wary=False),
    2: Level(whim=2.0, rivalry=0.3, wary=False),
    3: Level(whim=0.5, rivalry=0.5, wary=True),
    4: Level(whim=0.02, rivalry=1.0, wary=True),
    5: Level(whim=0.02, rivalry=1.0, wary=True, passes=((16,), (8, 3), (16, 6), (8, 4, 4))),
}
