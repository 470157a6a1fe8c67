"""Discs that stand one on another, like a king in draughts, which is not the piece below it."""

from collections import defaultdict
from collections.abc import Iterable
from random import Random

import cv2
import numpy as np

from companion.table import STRANGE
from vision.cells.sheets import BLACK, PITCH
from vision.geometry import Array
from vision.learning.cutouts import Cutout
from vision.learning.lighting import heading, over, shifted

_AREA = 0.3, 0.7
"""Cells. Smaller round things are pawns, and larger ones touch their neighbours."""

_ROUND = 0.72
"""The share of the circle round it that a disc's cut-out fills. A square fills 0.64."""

_UNIFORM = 1.25
"""The most that the quartiles of a kind's areas differ by, if its pieces are all one shape."""

_SAME_COLOUR = 0.3
"""Kinds whose colours differ by less than this, as a logarithm, are told apart by shape."""

_OFFSET = 0.11, 0.3
"""Cells by which the upper disc is seen beside the lower. Any less shows in too few pixels."""


def stack_labels(cutouts: Iterable[Cutout]) -> dict[str, str]:
    """For each kind of disc, what two are: the larger kind of that colour, or else strange."""
    kinds = defaultdict(list)
    for cutout in cutouts:
        kinds[cutout.label].append(cutout)
    areas = {label: np.median([c.area for c in kind]) for label, kind in kinds.items()}
    colours = {
        label: np.log(np.median([c.colour for c in kind], axis=0) + BLACK)
        for label, kind in kinds.items()
    }
    labels = {}
    for label in (label for label, kind in kinds.items() if _are_discs(kind)):
        twins = [k for k in kinds if np.abs(colours[k] - colours[label]).max() < _SAME_COLOUR]
        if len(twins) == 1:
            labels[label] = STRANGE
        elif len(twins) == 2 and min(twins, key=areas.__getitem__) == label:
            labels[label] = max(twins, key=areas.__getitem__)
    return labels


def _are_discs(kind: list[Cutout]) -> bool:
    low, usual, high = np.percentile([cutout.area for cutout in kind], (25, 50, 75))
    fits = _AREA[0] < usual < _AREA[1] and high < _UNIFORM * low
    return bool(fits and np.median([cutout.roundness for cutout in kind]) > _ROUND)


def stacked(rng: Random, disc: Array) -> Array:
    """Two of a disc that has been laid. The lower shows as a crescent, in the upper's shade."""
    way, dark = np.multiply(heading(rng), PITCH * rng.uniform(*_OFFSET)), rng.uniform(0.65, 1.05)
    lower = cv2.transform(shifted(disc, *way * -0.3), np.diag([dark, dark, dark, 1]))
    nearer = cv2.getRotationMatrix2D(((len(disc) - 1) / 2,) * 2, 0, rng.uniform(1, 1.08))
    nearer = nearer + np.outer(way * 0.7, (0, 0, 1))
    upper = cv2.warpAffine(disc, nearer, disc.shape[:2])
    return over(upper, lower) if rng.random() < 0.5 else cv2.max(upper, lower)  # seamless
