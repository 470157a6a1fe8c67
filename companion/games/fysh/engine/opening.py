"""Which way round Black does best to set down the Shoal."""

from functools import lru_cache

from companion.games.fysh.board import Side
from companion.games.fysh.engine.evaluation import Evaluator
from companion.games.fysh.position import Position
from companion.games.fysh.shoal import placements, turned


@lru_cache(maxsize=16)
def quarters_for_black(start: Position) -> int:
    """Clockwise. Once the Shoal has been turned that way, the answer is 0."""

    def lead(quarters: int) -> float:
        standings = Evaluator(start._replace(shoal=turned(start.shoal, quarters))).standings
        black, white = (standings([start.board], side)[0] for side in (Side.BLACK, Side.WHITE))
        return float(black - white)

    ways = (n for n in (1, 3, 2) if placements(turned(start.shoal, n), start.grid, start.rules))
    return max((0, *ways), key=lead)
