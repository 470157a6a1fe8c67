"""Examples gathered in play, which settle doubts that the lesson alone would leave.

They never change the taught table, and their say is bounded, so that a wrong one cannot make
the reader sure of a label that it would otherwise think unlikely.
"""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from companion.table import NO_CELL, SURE, Layout, Reading, Status
from vision.geometry import Array

MAX_POSITIONS = 24
"""Settled positions that are kept: some dozen turns of each side."""

MAX_CELLS = 32
"""Examples from one position."""

RECENT = 4
"""Positions that an undo or an overrule casts doubt on."""

_ALIKE = 0.97
"""The cosine between descriptions of one piece in one light, frame to frame, is above this."""

_SAY = 50.0
"""An example multiplies its label's odds by this, so only a likely label can become sure."""

_PLAUSIBLE = 0.02
"""A settled label with less likelihood than this means that one of the two was wrong."""


class _Example(NamedTuple):
    zone: str
    label: str
    description: Array


def _unit(description: Array) -> Array:
    direction: Array = description / (np.linalg.norm(description) + 1e-9)
    return direction


class Memory:
    def __init__(self) -> None:
        self._positions: deque[list[_Example]] = deque(maxlen=MAX_POSITIONS)

    def __len__(self) -> int:
        return sum(map(len, self._positions))

    def learn(self, reading: Reading, descriptions: Mapping[str, Array], layout: Layout) -> None:
        """Keeps the cells that were in doubt, unless any cell speaks against `layout`."""
        examples = []
        for name, cells in descriptions.items():
            zone, rows = reading.zones[name], layout.get(name)
            if not rows or not zone.odds or zone.advice or zone.status is Status.COVERED:
                continue
            labels = [label for row in rows for label in row if label != NO_CELL]
            chances = [odds for row in zone.odds for odds in row if odds.get(NO_CELL) != 1]
            if not len(labels) == len(chances) == len(cells) or len(rows) != len(zone.odds):
                continue
            for label, odds, description in zip(labels, chances, cells, strict=False):
                if odds.get(label, 0) < _PLAUSIBLE:
                    return
                if odds[label] < (1 + SURE) / 2:
                    examples.append(_Example(name, label, _unit(description)))
        self._positions.append(examples[:MAX_CELLS])

    def forget(self, positions: int) -> None:
        """Drops the newest."""
        for _ in range(min(positions, len(self._positions))):
            self._positions.pop()

    def weigh(self, zone: str, description: Array, odds: dict[str, float]) -> dict[str, float]:
        """`odds`, leaning to the label of the examples that look the same, if they agree."""
        direction = _unit(description)
        labels = {
            example.label
            for position in self._positions
            for example in position
            if example.zone == zone and example.description @ direction > _ALIKE
        }
        if len(labels) != 1:
            return odds
        weights = {label: odds[label] * (_SAY if label in labels else 1) for label in odds}
        return {label: weight / sum(weights.values()) for label, weight in weights.items()}
