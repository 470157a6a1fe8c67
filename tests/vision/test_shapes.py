"""Boards with missing cells, and trays that have another shape when they are turned."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from companion.table import Status, layout_to_json
from vision.lesson import Lesson
from vision.locating.corners import with_corners
from vision.photos import load_photo
from vision.reader import Reader
from vision.teaching import teach


def test_corners_that_have_no_square_are_found(shared):
    lesson = Lesson.load(shared / "shapes/disc")
    found = with_corners(replace(lesson, corners={}))
    for name, corners in lesson.corners.items():
        assert np.array(found.corners[name]) == pytest.approx(np.array(corners), abs=16)


def test_an_oblong_shoal_is_read_as_it_lies_from_either_end_of_the_table(shared):
    folder, right = shared / "shapes/disc", 0
    reader = Reader(teach(Lesson.load(folder)))
    truths = [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]
    for truth, quarters in product(truths, (0, 2)):
        reading = reader.read(np.rot90(load_photo(folder / truth["file"]), quarters).copy())
        if reading.status is Status.OK:
            assert layout_to_json(reading.layout) == truth["cells"]
            right += 1
    assert right >= 0.8 * 2 * len(truths)
