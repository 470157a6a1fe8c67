"""Lessons that were taken through a mirrored camera or a wide lens."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from companion.table import BadInput, Status, layout_to_json
from tests.vision import go
from tests.vision.sets import fysh_lesson
from vision.geometry import Picture, project
from vision.learning.alignment import align
from vision.lesson import Lesson
from vision.live.watcher import Watcher
from vision.locating.corners import with_corners
from vision.locating.finder import Finder
from vision.reader import Reader
from vision.table import FILE, Table

STORED = Path(__file__).parents[1] / "examples" / "table-v2"
"""Taught from `wide_lesson`. Later versions of the format must still open it."""

MIDDLE = np.array(go.SIZE) / 2


def behind_the_lens(points):
    steps = points - MIDDLE
    return MIDDLE + steps * (0.8 + 0.5 * (steps**2).sum(-1, keepdims=True) / (MIDDLE @ MIDDLE))


def wide(frame):
    source = behind_the_lens(np.indices(go.SIZE).T).astype(np.float32)
    return cv2.remap(frame, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def wide_taps():
    taps = go.corners().astype(float)
    for _ in range(40):
        taps += (go.corners() - behind_the_lens(taps)) / 2
    return taps


def wide_lesson(folder):
    return go.lesson(folder, wide, wide_taps())


def test_a_wide_lens_is_measured_and_a_true_one_is_left_alone(tmp_path):
    assert align(wide_lesson(tmp_path)).bulge == pytest.approx(0.5 / 0.8, abs=0.05)
    assert align(go.lesson(tmp_path)).bulge == 0


@pytest.mark.parametrize("lens", [wide, np.copy])
def test_a_table_taught_through_a_wide_lens_is_read_through_either(lens):
    rows = go.stones(5, 40)
    reading = Reader(Table.load(STORED)).read(lens(go.photo(rows)))
    assert (reading.status, layout_to_json(reading.layout)) == (Status.OK, {"board": rows})


def test_a_stone_in_the_corner_of_a_wide_lens_is_noticed_and_outlined():
    watcher, rows = Watcher(Table.load(STORED)), go.stones(0, 0)
    watcher.watch(wide(go.photo(rows)), 0)
    rows[0] = "b" + rows[0][1:]
    reading = [watcher.watch(wide(go.photo(rows)), at) for at in (0.1, 0.2)][-1]
    assert layout_to_json(reading.layout) == {"board": rows}
    assert project(watcher.outlines["board"], (-6, -6))[0] == pytest.approx(wide_taps()[0], abs=8)


def test_the_stored_example_saves_as_it_was():
    assert Table.load(STORED).to_bytes() == (STORED / FILE).read_bytes()


def test_a_mirrored_camera_is_taught_like_any_other(tmp_path):
    taps = go.corners() * (-1, 1) + (go.SIZE[0] - 1, 0)
    aligned = align(go.lesson(tmp_path, lambda frame: cv2.flip(frame, 1), taps))
    frame = cv2.flip(go.photo(go.stones(3, 20)), 1)
    pose = Finder(aligned.plates, aligned.size).find(Picture(frame)).fixes["board"].pose
    assert project(pose, (-6, -6))[0] == pytest.approx(taps[0], abs=2)
    assert not aligned.warnings


@pytest.mark.parametrize("order", [(0, 3, 2, 1), (1, 0, 3, 2), (3, 2, 1, 0)])
def test_corners_in_the_wrong_order_are_not_taken_for_a_mirror(tmp_path, order):
    with pytest.raises(BadInput, match=r"anticlockwise.*give them clockwise"):
        align(go.lesson(tmp_path, taps=go.corners()[list(order)]))


def test_a_mirrored_cameras_zones_are_found_with_no_taps(tmp_path):
    lesson = fysh_lesson(tmp_path)
    for photo in lesson.photos:
        cv2.imwrite(str(photo.path), cv2.flip(frame := cv2.imread(str(photo.path)), 1))
    found = with_corners(replace(lesson, corners={}))
    true = np.array(lesson.corners["pool"]) * (-1, 1) + (frame.shape[1] - 1, 0)
    assert np.array(found.corners["pool"]) == pytest.approx(true, abs=20)
    assert Lesson.from_json(json.loads(json.dumps(found.to_json())), tmp_path).corners
