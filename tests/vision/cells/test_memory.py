import numpy as np
import pytest

from companion.table import SURE, Reading, Status, ZoneReading
from vision.cells.memory import MAX_CELLS, MAX_POSITIONS, Memory

LOOK, OTHER_LOOK = np.array([1.0, 2.0, 0.0]), np.array([0.0, 1.0, 3.0])
DOUBT = {"a": 0.8, "b": 0.2}


def taught(memory, odds, labels, status=Status.UNSURE):
    reading = Reading({"zone": ZoneReading(status, (tuple(odds),))})
    memory.learn(reading, {"zone": np.array([LOOK] * len(odds))}, {"zone": (tuple(labels),)})
    return memory


def test_a_settled_cell_makes_its_like_sure():
    assert taught(Memory(), [DOUBT], "a").weigh("zone", LOOK * 1.1, DOUBT)["a"] >= SURE


def test_it_says_nothing_of_a_cell_that_looks_different():
    assert taught(Memory(), [DOUBT], "a").weigh("zone", OTHER_LOOK, DOUBT) == DOUBT


def test_a_wrong_example_cannot_make_the_less_likely_label_sure():
    memory = Memory()
    for _ in range(10):
        taught(memory, [DOUBT], "b")
    assert memory.weigh("zone", LOOK, {"a": 0.5, "b": 0.5})["b"] < SURE


def test_examples_that_disagree_say_nothing():
    assert taught(Memory(), [DOUBT, DOUBT], "ab").weigh("zone", LOOK, DOUBT) == DOUBT


@pytest.mark.parametrize(("second", "status"), [("b", Status.UNSURE), ("a", Status.COVERED)])
def test_nothing_is_kept_of_a_reading_that_is_contradicted_or_covered(second, status):
    assert len(taught(Memory(), [DOUBT, {"a": 1.0}], "a" + second, status)) == 0


def test_examples_are_capped_and_can_all_be_forgotten():
    memory = Memory()
    for _ in range(2 * MAX_POSITIONS):
        taught(memory, [DOUBT] * 50, "a" * 50)
    assert len(memory) == MAX_POSITIONS * MAX_CELLS
    memory.forget(MAX_POSITIONS)
    assert memory.weigh("zone", LOOK, DOUBT) == DOUBT
