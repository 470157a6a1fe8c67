"""Small simulated sets for the reader's tests."""

import functools
from pathlib import Path
from random import Random

from companion.games import registry
from hardware.simulated import SimulatedTable, restyle, write_lesson
from tests.support.simulated_sets import stage
from vision.lesson import Lesson
from vision.table import Table

STORED = Path(__file__).parent / "examples" / "table-v1"
"""Taught from `fysh_lesson`. Later versions of the format must still open it."""

SEED, SIZE = 8, (960, 720)


def fysh_table(size=SIZE):
    """A Fysh set with its pieces scattered and its Shoal open."""
    table = SimulatedTable(restyle(registry.create("fysh", {}).equipment.scene, SEED), SEED, size)
    table.lay(fysh_layouts()[1])
    return table


def fysh_layouts():
    return registry.create("fysh", {}).equipment.lesson()


def lesson_of(table, layouts, folder, game=None, slop=0.25):
    return Lesson.load(write_lesson(table, layouts, folder, game, slop))


def fysh_lesson(folder):
    return lesson_of(fysh_table(), fysh_layouts(), folder, "fysh")


@functools.cache
def stored_table():
    return Table.load(STORED)


def photos(table, condition, count):
    """Frames of random positions under a condition, each with its cells or None if covered."""
    chance = Random(condition)
    for _ in range(count):
        layout = stage(table, condition, chance)
        yield table.frame(), layout
