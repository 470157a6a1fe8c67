"""The weights that teaching starts from, so that it takes seconds and not minutes.

They come from many invented sets (`python -m benchmarks.pretrain`), and know edges, shadows,
hands and which way a shape points. They hold no kind of piece: those all come from the lesson.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from vision.cells.network import Network
from vision.geometry import Array

FILE = Path(__file__).with_name("pretrained.npz")

OUTPUTS = 7
"""The scores that all sets share: strange, lid, any piece, and north, east, south and west."""


def save(network: Network) -> None:
    *hidden, head = network.weights
    np.savez(FILE, *(weights.astype(np.float16) for weights in (*hidden, head[:, :OUTPUTS])))


def load() -> list[Array]:
    with np.load(FILE) as stored:
        return [weights.astype(np.float32) for weights in stored.values()]


def primed(pieces: Mapping[str, str]) -> Network:
    """With a score for each symbol of these pieces' `Alphabet`."""
    *hidden, shared = load()
    piece, headings = shared[:, 2:3], shared[:, 3:] - shared[:, 3:].mean(axis=1, keepdims=True)
    letters = [piece + headings if len(kind) == 4 else piece for kind in pieces.values()]
    return Network([*hidden, np.hstack([shared[:, :2], *letters])])
