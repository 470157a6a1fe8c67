"""How far one side's fish are from the formation, for many boards at once.

The distance to one place in the Pool is the cheapest way to send four different fish to its four
squares, plus the Rotates that bring it the right way round. Other fish are ignored.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from companion.games.fysh.board import HEADING, Grid
from companion.games.fysh.engine.wins import ROTATES
from companion.games.fysh.plan import FISH_A_SIDE
from companion.games.fysh.rules import Rules
from companion.games.fysh.shoal import BALLS, Shoal, placements

ACTION = 4
"""Distances are bytes, in quarters of an action."""

PIVOT = 4
ROTATE = 4
FURTHER_SWIM = 6
"""A fish's second Swim costs more than an action, since it must wait for the next turn."""

FAR = 50
"""The most that one fish's journey counts, so that five of them fit in a byte."""

_NO_FISH = 1 << 12
_HEADINGS = np.array([HEADING.get(chr(code), _NO_FISH) for code in range(256)], np.int16)


def distances(
    boards: NDArray[np.uint8], shoal: Shoal, grid: Grid, rules: Rules
) -> NDArray[np.uint8]:
    """By board and place. Each board is a row of letters, with the fish of one side only."""
    if not placements(shoal, grid, rules):
        return np.full((len(boards), 1), BALLS * FAR, np.uint8)
    journeys, rotating = _tables(shoal, grid, rules)
    poses = _HEADINGS[boards] + np.arange(0, 4 * grid.size, 4, dtype=np.int16)
    fish = np.sort(poses, axis=1)[:, :FISH_A_SIDE]

    # One axis for each of the four squares: 1 where a fish has been sent to it.
    cheapest = np.full((2,) * BALLS + (len(boards), len(rotating)), BALLS * FAR, np.uint8)
    cheapest[(0,) * BALLS] = 0
    for pose in fish.T[fish.min(axis=0) < _NO_FISH]:
        costs, before = journeys.take(pose, axis=1, mode="clip"), cheapest.copy()
        for ball in range(BALLS):
            filled, unfilled = cheapest.swapaxes(0, ball)[1], before.swapaxes(0, ball)[0]
            np.minimum(filled, unfilled + costs[ball], out=filled)
    total: NDArray[np.uint8] = cheapest[(1,) * BALLS] + rotating
    return total


@lru_cache(maxsize=16)
def _tables(shoal: Shoal, grid: Grid, rules: Rules) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Journeys by ball, pose and place, and the cost of each place's Rotates.

    A pose is four times a square plus a heading. The last pose stands for no fish.
    """
    places: dict[frozenset[int], tuple[int, list[int], tuple[int, ...]]] = {}
    for quarters in sorted(range(4), key=ROTATES.__getitem__):
        for final in placements(shoal, grid, rules):
            now = [grid.carried[-quarters][at] for at in final]
            places.setdefault(frozenset(now), (ROTATES[quarters] * ROTATE, now, final))
    rotating, before, after = (np.array(column) for column in zip(*places.values(), strict=True))
    cost = _journeys(grid)
    journeys = cost[:, before]
    # A fish on a Reef may as well enter the Pool after it has been rotated.
    on_reef = np.array([pose // 4 not in grid.pool for pose in range(len(cost))])
    journeys[on_reef] = np.minimum(journeys, cost[:, after])[on_reef]
    return np.ascontiguousarray(journeys.transpose(2, 0, 1)), rotating.astype(np.uint8)


def _journeys(grid: Grid) -> NDArray[np.uint8]:
    """From each pose to each square of an empty board."""
    rows, cols = np.divmod(np.arange(grid.size), grid.width)
    south, east = rows - rows[:, None], cols - cols[:, None]
    forward = np.stack([-south, east, south, -east], axis=1)
    steps = (abs(south) + abs(east))[:, None]
    pivots = np.where(forward < 0, 2, steps > forward)
    cost = pivots * PIVOT + np.where(steps, ACTION + (steps - 1) * FURTHER_SWIM, 0)
    no_fish = np.full(grid.size, FAR)
    return np.vstack([cost.reshape(-1, grid.size), no_fish]).clip(max=FAR).astype(np.uint8)
