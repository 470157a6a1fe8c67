"""Real photos of other games, as they were taken and after a knock under a coloured lamp."""

import json
import runpy
from collections import Counter

import pytest

from companion.table import Status, layout_to_json
from vision.lesson import Lesson
from vision.photos import load_photo
from vision.reader import Reader
from vision.teaching import teach

LEAST_RIGHT = {"tictactoe": 33, "scrabble-daylight": 25, "chess-shadows": 22}
"""Under today's, since another processor's rounding trains another table. Chess varies by six."""


def outcome(reading, cells):
    if reading.status is Status.OK:
        return "right" if layout_to_json(reading.layout) == cells else "wrong"
    return "right" if cells is None and reading.status is Status.COVERED else "declined"


@pytest.mark.parametrize("name", LEAST_RIGHT)
def test_real_photos_are_mostly_right_and_never_wrong(shared, name):
    folder, knock = (
        shared / "real" / name,
        runpy.run_path(shared / "camera_faults.py")["FAULTS"]["knocked_and_tinted"],
    )
    reader, plain, knocked = Reader(teach(Lesson.load(folder))), Counter(), Counter()
    for number, line in enumerate((folder / "truth.jsonl").read_text().splitlines()):
        truth = json.loads(line)
        frame = load_photo(folder / truth["file"])
        plain[outcome(reader.read(frame), truth["cells"])] += 1
        knocked[outcome(reader.read(knock(frame, 7 * number)), truth["cells"])] += 1
    assert (plain["wrong"], knocked["wrong"]) == (0, 0)
    assert plain["right"] >= LEAST_RIGHT[name]
    assert knocked["right"] >= LEAST_RIGHT[name] - 2
