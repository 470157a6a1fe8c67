"""Learns a table from a lesson."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from companion.table import BadInput, Mount, Zone
from vision.alignment import align
from vision.cutouts import dissect
from vision.labels import Alphabet
from vision.lesson import Lesson
from vision.network import Network
from vision.plates import Example
from vision.rehearsal import Rehearsal
from vision.table import Table
from vision.training import fresh_weights, train

STEPS = 500
RATE = 0.06

Progress = Callable[[float, str], None]
"""Told how much is done, from 0 to 1, and what is being done now."""


def _family(zone: Zone) -> tuple[bool, ...]:
    return zone.mount is Mount.LOOSE, zone.holds > 1, len(zone.cells) == 1 and zone.holds == 1


def _letters_for(zone: Zone, lesson: Lesson, examples: Sequence[Example]) -> str:
    """A piece may stand in any zone of the sort that the lesson shows it in."""
    kin = [example for example in examples if _family(example.zone) == _family(zone)]
    shown = {letter for example in kin for label in example.labels for letter in label}
    kinds = [letters for letters in lesson.pieces.values() if shown.intersection(letters)]
    return "".join(kinds or lesson.pieces.values())


def teach(lesson: Lesson, progress: Progress | None = None) -> Table:
    """The same lesson always gives the same table. Raises BadInput for one that cannot teach."""
    tell = progress or (lambda done, doing: None)
    for zone in lesson.zones:
        if zone.name not in lesson.corners:
            raise BadInput(f"the zone {zone.name} has no corners: tap its four corner squares")
    tell(0, "lining up the photos")
    aligned = align(lesson)
    plates = tuple(
        replace(plate, letters=_letters_for(plate.zone, lesson, aligned.examples))
        for plate in aligned.plates
    )
    bare = {plate.zone: plate.bare for plate in plates}
    sceneries = [dissect(example, bare[example.zone]) for example in aligned.examples]
    symbols = Alphabet("".join(lesson.pieces.values())).symbols
    network = Network(fresh_weights(len(symbols), np.random.default_rng(0)))
    source = iter(Rehearsal(lesson.pieces, plates, sceneries))
    train(network, source, STEPS, RATE, lambda done: tell(0.1 + 0.9 * done, "learning the pieces"))
    tell(1, "done")
    warnings = tuple(aligned.warnings)
    return Table(
        lesson.game, lesson.options, lesson.pieces, aligned.size, plates, network, warnings
    )
