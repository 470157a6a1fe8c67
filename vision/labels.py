"""Between a cell's label and the network's scores.

There is a score for each letter, one for the lid and one for anything strange. A label weighs
the sum of its scores, so an empty cell weighs nothing, and a cell with several pieces needs no
output of its own.
"""

import math
from itertools import combinations

import numpy as np

from companion.table import EMPTY, STRANGE, label_of
from vision.geometry import Array
from vision.sheets import Plate

LID = " "
"""The label of a cell under its zone's lid. No piece can have a space as its letter."""

_NEGLIGIBLE = 1e-6
"""Likelihoods below this are left out of a reading."""

_BARRED = -30.0
"""The score of a letter that cannot stand in a zone."""

_MOST_IN_DOUBT = 6
"""Letters on one cell whose presence is weighed both ways. Their sets double with each."""


class Alphabet:
    def __init__(self, letters: str) -> None:
        self.symbols = STRANGE + LID + letters

    def flags(self, label: str) -> Array:
        return np.array([symbol in label for symbol in self.symbols], np.float32)

    def allowed(self, plate: Plate) -> Array:
        return self.flags(STRANGE + LID * (plate.lid is not None) + plate.letters) > 0

    def odds(self, scores: Array, plate: Plate) -> list[dict[str, float]]:
        """Each cell's likelihoods, from a row of scores for each."""
        shared = np.full(len(scores), plate.zone.holds > 1)
        chances = presence(scores, self.allowed(plate), shared).astype(float)
        if plate.zone.holds > 1:
            return [self._sets(row, plate.zone.holds) for row in chances]
        names = EMPTY + self.symbols
        rows = np.column_stack([1 - chances.sum(axis=1), chances]).tolist()
        return [_normal(dict(zip(names, row, strict=True))) for row in rows]

    def _sets(self, chances: Array, holds: int) -> dict[str, float]:
        strange, lid, *rest = chances.tolist()
        chance = dict(zip(self.symbols[2:], rest, strict=True))
        doubtful = sorted(chance, key=lambda letter: abs(chance[letter] - 0.5))[:_MOST_IN_DOUBT]
        certain = [letter for letter in chance if letter not in doubtful and chance[letter] > 0.5]
        odds = {STRANGE: strange, LID: (1 - strange) * lid}
        for count in range(len(doubtful) + 1):
            for chosen in combinations(doubtful, count):
                likelihood = math.prod(
                    chance[x] if x in chosen else 1 - chance[x] for x in doubtful
                )
                label = label_of([*certain, *chosen]) if len(certain) + count <= holds else STRANGE
                odds[label] = odds.get(label, 0) + likelihood * (1 - strange) * (1 - lid)
        return _normal(odds)


def _normal(odds: dict[str, float]) -> dict[str, float]:
    kept = {label: chance for label, chance in odds.items() if chance > _NEGLIGIBLE}
    total = sum(kept.values())
    return {label: chance / total for label, chance in kept.items()}


def presence(scores: Array, allowed: Array, shared: Array) -> Array:
    """The chance of each symbol. They exclude each other, except in cells that are `shared`."""
    weights = np.exp(np.where(allowed, np.clip(scores, _BARRED, -2 * _BARRED), _BARRED))
    rivals = np.where(shared[:, None], weights, weights.sum(axis=1, keepdims=True))
    chances: Array = weights / (1 + rivals)
    return chances
