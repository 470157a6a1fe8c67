"""Scores boards at a glance: nearness to the formation, fish in hand and safety at the edges."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from companion.games.fysh.board import Side
from companion.games.fysh.engine.distance import ACTION, distances
from companion.games.fysh.engine.wins import rim
from companion.games.fysh.plan import FISH_A_SIDE
from companion.games.fysh.position import TOO_FEW, Position
from companion.table import EMPTY, NO_CELL

SOFTNESS = 1.0
"""In actions. Places within about this of the nearest count too, since one place can be spoilt."""

URGENCY = 4.0
"""In actions. An action gained at the formation is worth twice one gained this far from it."""

NEARNESS = 10.0
"""Scales nearness so that an action in the middle of a game is worth about one point."""

SHOAL_OF_FISH = 6.0
"""Points lost as the fish to spare are halved, roughly. The last few are worth the most."""

ON_RIM = 0.1
"""Points for each fish on the Pool's edge, where one push takes it."""

BATCH = 400
"""Boards at a time, so that the work stays in the processor's cache."""

_APPEAL = np.exp(-np.arange(256) / (ACTION * SOFTNESS))
_FISH = SHOAL_OF_FISH * np.log(np.maximum(np.arange(FISH_A_SIDE + 1) - TOO_FEW, 0.25))
_ONLY = {
    side: bytes.maketrans(f"{side.other.letters}{NO_CELL}".encode(), b"." * 5) for side in Side
}


class Evaluator:
    """A side's standing depends on its own fish alone, so most are met again and remembered."""

    def __init__(self, position: Position) -> None:
        self._game = position.shoal, position.grid, position.rules
        self._known: dict[bytes, float] = {}

    def standings(self, boards: Sequence[str], side: Side) -> NDArray[np.float64]:
        own = "/".join(boards).encode().translate(_ONLY[side]).split(b"/")
        known = self._known
        fresh = [board for board in dict.fromkeys(own) if board not in known]
        for start in range(0, len(fresh), BATCH):
            batch = fresh[start : start + BATCH]
            known.update(zip(batch, self._weigh(batch).tolist(), strict=True))
        return np.array([known[board] for board in own])

    def _weigh(self, boards: Sequence[bytes]) -> NDArray[np.float64]:
        grid = self._game[1]
        letters = np.frombuffer(b"".join(boards), np.uint8).reshape(len(boards), grid.size)
        appeal = _APPEAL[distances(letters, *self._game)].sum(axis=1)
        distance = np.maximum(-SOFTNESS * np.log(appeal), -URGENCY / 2)
        fish = letters != ord(EMPTY)
        points = _FISH[fish.sum(axis=1)] - NEARNESS * np.log(URGENCY + distance)
        # Rounded, so that every processor's logarithms rank the boards alike.
        rounded: NDArray[np.float64] = (points - ON_RIM * fish[:, rim(grid)].sum(axis=1)).round(4)
        return rounded
