"""Boards with missing cells, and trays that have another shape when they are turned."""

from dataclasses import replace

import numpy as np
import pytest

from vision.corners import with_corners
from vision.lesson import Lesson


def test_corners_that_have_no_square_are_found(shared):
    lesson = Lesson.load(shared / "shapes/disc")
    found = with_corners(replace(lesson, corners={}))
    for name, corners in lesson.corners.items():
        assert np.array(found.corners[name]) == pytest.approx(np.array(corners), abs=16)
