"""Trains the weights that teaching starts from, and writes them into `vision`.

    python -m benchmarks.pretrain [--further]

It takes some forty minutes, and is needed only when the network's layers or its input change.
After a change to synthesis, `--further` goes on from the shipped weights in a fifth of the time.
It sees simulated sets of the tuning seeds and nothing else.
"""

import sys
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from benchmarks.pretraining_sets import InventedSet
from tests.support.simulated_sets import TUNING
from vision.cells.network import LAYERS, Network
from vision.learning import pretrained
from vision.learning.training import Samples, fresh_weights, train

SEEDS = TUNING[100:292]
"""Clear of the low seeds, so that tuning still meets sets that are new to the network."""

STEPS = 100_000
RATES = [0.01] * (len(LAYERS) + 1)

FURTHER_SEEDS, FURTHER_STEPS = TUNING[300:348], 20_000
FURTHER_RATES = [0.004] * len(LAYERS) + [0.01]


def _samples(source: InventedSet, first: int, outputs: int) -> Iterator[Samples]:
    """With each letter put as what all sets share, and as its kind, which is the set's own."""
    north = first + len(source.pieces) if source.is_odd else 3
    meanings = [(0,), (1,)] + [
        (2, first + number, north + heading) if len(letters) == 4 else (2, first + number)
        for number, letters in enumerate(source.pieces.values())
        for heading in range(len(letters))
    ]
    recode = np.array([np.isin(range(outputs), meaning) for meaning in meanings], np.float32)
    for patches, lights, flags, allowed, _ in source:
        sharing = np.ones((len(flags), outputs), bool)
        yield Samples(patches, lights, np.minimum(flags @ recode, 1), allowed @ recode > 0, sharing)


def trained(sets: Sequence[InventedSet], further: bool) -> Network:
    own = (len(each.pieces) + 4 * each.is_odd for each in sets)
    *firsts, outputs = np.cumsum([pretrained.OUTPUTS, *own]).tolist()
    sources = [_samples(each, first, outputs) for each, first in zip(sets, firsts, strict=True)]
    rng, weights = Random(0), fresh_weights(outputs, np.random.default_rng(0))
    if further:
        *weights[:-1], weights[-1][:, : pretrained.OUTPUTS] = pretrained.load()
    network, steps = Network(weights), FURTHER_STEPS if further else STEPS
    mixed = iter(lambda: next(rng.choice(sources)), None)
    for done in train(network, mixed, (steps, steps), FURTHER_RATES if further else RATES):
        print(f"{done:.1%}", end="\r", flush=True)
    return network


if __name__ == "__main__":
    further = "--further" in sys.argv
    sets = [InventedSet(seed) for seed in (FURTHER_SEEDS if further else SEEDS)]
    pretrained.save(trained(sets, further))
    print(f"wrote {pretrained.FILE}")
