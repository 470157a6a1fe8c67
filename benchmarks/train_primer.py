"""Trains the weights that teaching starts from, and writes them into `vision`.

    python -m benchmarks.train_primer

It takes some ten minutes, and is needed only when the network's layers or its input change.
It sees simulated sets of the tuning seeds and nothing else.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.simulated_sets import TUNING, taught_set
from companion.games import registry
from hardware.simulated import SimulatedTable, restyle, write_lesson
from vision.learning import primer
from vision.learning.rehearsal import Rehearsal
from vision.learning.training import Samples, fresh_weights, train
from vision.lesson import Lesson
from vision.network import Network
from vision.teaching import study

SEEDS = TUNING[100:172]
"""Clear of the low seeds, so that tuning still meets sets that are new to the network."""

OTHER_GAMES = {0: "hide-and-reef", 6: "nomnom"}
"""Two seeds in twelve bring tiles of many colours, and pieces that share a cell."""

STEPS = 18_000
RATE = 0.018
SIZE = (1024, 768)


def _lesson(seed: int, folder: Path) -> Lesson:
    if seed % 12 not in OTHER_GAMES:
        return Lesson.load(taught_set(seed, folder, SIZE).lesson)
    game = registry.create(OTHER_GAMES[seed % 12], {})
    table = SimulatedTable(restyle(game.scene, seed), seed, SIZE)
    return Lesson.load(write_lesson(table, game.lesson(), folder))


def _samples(lesson: Lesson, source: Rehearsal, first: int, outputs: int) -> Iterator[Samples]:
    """With each letter put as its heading, which all sets share, and its kind, which is its own."""
    meanings = [(0,), (1,)] + [
        (first + number, 2 + heading) if len(letters) == 4 else (first + number,)
        for number, letters in enumerate(lesson.pieces.values())
        for heading in range(len(letters))
    ]
    recode = np.array([np.isin(range(outputs), meaning) for meaning in meanings], np.float32)
    for patches, lights, flags, allowed, _ in source:
        sharing = np.ones((len(flags), outputs), bool)
        yield Samples(patches, lights, flags @ recode, allowed @ recode > 0, sharing)


def main() -> None:
    sets, outputs = [], primer.OUTPUTS
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            lesson = _lesson(seed, Path(folder))
            _, plates, sceneries = study(lesson)
        sets.append((lesson, Rehearsal(lesson.pieces, plates, sceneries, seed), outputs))
        outputs += len(lesson.pieces)
        print(f"studied set {seed}", flush=True)
    sources, rng = [_samples(*each, outputs) for each in sets], Random(0)
    mixed = iter(lambda: next(rng.choice(sources)), None)
    network = Network(fresh_weights(outputs, np.random.default_rng(0)))
    for done in train(network, mixed, (STEPS, STEPS), RATE):
        print(f"{done:.0%}", end="\r", flush=True)
    primer.save(network)
    print(f"wrote {primer.FILE}")


if __name__ == "__main__":
    main()
