"""Between a cell's label and the network's scores.

There is a score for each letter, one for the lid and one for anything strange. A label weighs
the sum of its scores, so an empty cell weighs nothing, and a cell with several pieces needs no
output of its own.
"""

import math
from functools import lru_cache
from itertools import compress

import numpy as np

from companion.table import EMPTY, STRANGE, Mount, label_of
from vision.cells.sheets import Plate
from vision.geometry import Array

LID = " "
"""The label of a cell under its zone's lid. No piece can have a space as its letter."""

_NEGLIGIBLE = 1e-6
"""Likelihoods below this are left out of a reading."""

_SHARPENING = 1.75
"""Training is on harder pictures than a camera gives, which leaves the network too modest.

It is set so that no cell of the real photos is wrong at SURE: see `benchmarks.calibration`.
"""

_RARITY = 1.9
"""Strange things are this much rarer in play than in training, as a logarithm."""

_FEW_CELLS = 36
"""A zone with more cells has no more strange things on it, so they are rarer on each."""

_TRAY_RARITY = 5.0
"""Rarer still on a loose part: its walls throw odd shadows, and a hand would hide its shape."""

_BARRED = -30.0
"""The score of a letter that cannot stand in a zone."""


class Alphabet:
    def __init__(self, letters: str) -> None:
        self.symbols = STRANGE + LID + letters

    def flags(self, label: str) -> Array:
        return _flags(self.symbols, label)

    def likeliest(self, chances: Array) -> str:
        """The one symbol that is most likely to be present, or EMPTY."""
        return self.symbols[chances.argmax()] if chances.max() > 1 - chances.sum() else EMPTY

    def allowed(self, plate: Plate) -> Array:
        return self.flags(STRANGE + LID * (plate.lid is not None) + plate.letters) > 0

    def sharing(self, plate: Plate) -> Array:
        return self.flags(plate.sharing) > 0

    def odds(self, scores: Array, plate: Plate) -> list[dict[str, float]]:
        """Each cell's likelihoods, from a row of scores for each."""
        return self.labelled(self.chances(scores, plate), plate)

    def chances(self, scores: Array, plate: Plate) -> Array:
        """Of each symbol on each cell, in play."""
        rarity = _TRAY_RARITY if plate.zone.mount is Mount.LOOSE else _RARITY
        rarity += max(math.log(len(plate.zone.cells) / _FEW_CELLS), 0)
        scores = scores.astype(float) * _SHARPENING - self.flags(STRANGE) * rarity
        return presence(scores, self.allowed(plate), self.sharing(plate))

    def labelled(self, chances: Array, plate: Plate) -> list[dict[str, float]]:
        """Each cell's likelihoods, from the chances of its symbols."""
        sharing = self.sharing(plate)
        sole = chances[:, ~sharing]
        names = [EMPTY, *compress(self.symbols, ~sharing)]
        rows = np.concatenate([1 - sole.sum(axis=1, keepdims=True), sole], axis=1)
        rows *= rows > _NEGLIGIBLE
        rows /= rows.sum(axis=1, keepdims=True)
        cells: list[dict[str, float]] = [{} for _ in range(len(rows))]
        numbers, labels = kept = rows.nonzero()
        for n, label, chance in zip(
            numbers.tolist(), labels.tolist(), rows[kept].tolist(), strict=True
        ):
            cells[n][names[label]] = chance
        for index in sharing.nonzero()[0]:
            letter, holds = self.symbols[index], plate.zone.holds
            cells = [
                _with(cell, letter, chance, holds)
                for cell, chance in zip(cells, chances[:, index].tolist(), strict=True)
            ]
        return cells


@lru_cache(maxsize=1024)
def _flags(symbols: str, label: str) -> Array:
    flags = np.array([symbol in label for symbol in symbols], np.float32)
    flags.flags.writeable = False
    return flags


def _with(odds: dict[str, float], letter: str, chance: float, holds: int) -> dict[str, float]:
    """The odds of a cell on which `letter` may lie as well."""
    mixed = {label: likelihood * (1 - chance) for label, likelihood in odds.items()}
    for label, likelihood in odds.items():
        both = label if label in (STRANGE, LID) else label_of(label + letter)
        both = both if len(both) <= holds else STRANGE
        mixed[both] = mixed.get(both, 0) + likelihood * chance
    return _normal(mixed)


def _normal(odds: dict[str, float]) -> dict[str, float]:
    kept = {label: chance for label, chance in odds.items() if chance > _NEGLIGIBLE}
    total = sum(kept.values())
    return {label: chance / total for label, chance in kept.items()}


def presence(scores: Array, allowed: Array, sharing: Array) -> Array:
    """The chance of each symbol. They exclude each other, except for those that are `sharing`."""
    weights = np.exp(np.where(allowed, scores.clip(_BARRED, -2 * _BARRED), _BARRED))
    rivals = np.where(sharing, weights, (weights * ~sharing).sum(axis=1, keepdims=True))
    chances: Array = weights / (1 + rivals)
    return chances
