"""Finding the table from anywhere, and never reading it the wrong way round."""

from random import Random

import cv2
import numpy as np
import pytest

from companion.table import Cell, Status
from tests.vision import go
from tests.vision.sets import fysh_table, stored_table
from vision.cells.sheets import cells_apart
from vision.geometry import Picture
from vision.learning.alignment import align
from vision.locating.finder import Finder
from vision.locating.orientation import North
from vision.reader import Reader


@pytest.fixture(scope="module")
def reader():
    return Reader(stored_table())


@pytest.fixture
def table():
    return fysh_table()


def assert_reads(reader, frame, layout):
    reading = reader.read(frame)
    assert (reading.status, reading.layout) == (Status.OK, layout)


@pytest.mark.parametrize(
    ("turn", "tilt", "roll", "distance"),
    [(180, 10, 0, 1), (90, 45, 0, 1), (225, 30, 140, 1.2), (300, 20, 270, 1.8), (0, 0, 180, 1)],
)
def test_a_photo_from_any_side_is_read_the_way_the_table_lies(
    reader, table, turn, tilt, roll, distance
):
    table.turn("pool", 1)
    table.roam(turn, tilt, roll, distance)
    assert_reads(reader, table.frame(), table.layout())


def test_no_viewpoint_or_tabletop_gives_a_wrong_reading(reader, table):
    chance, read = Random(0), 0
    for _ in range(8):
        table.spread(chance.choice(("wood", "felt")), f"#{chance.getrandbits(24):06x}")
        table.turn("pool", chance.randrange(4))
        table.roam()
        if (reading := reader.read(table.frame())).status is Status.OK:
            assert reading.layout == table.layout()
            read += 1
    assert read >= 6


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_picture_gives_the_same_cells(reader, table, quarters):
    assert_reads(reader, np.rot90(table.frame(), quarters).copy(), table.layout())


@pytest.mark.parametrize("axis", [0, 1])
def test_a_camera_that_has_begun_to_mirror_gives_the_same_cells(reader, table, axis):
    assert_reads(reader, cv2.flip(table.frame(), axis), table.layout())


def test_a_shoal_on_the_other_side_does_not_turn_the_board(reader, table):
    across, down = table.scene.part("shoal").centre
    middle = table.scene.part("pool").centre
    table.shift("shoal", (2 * middle[0] - across, 2 * middle[1] - down))
    table.roam(0, 10, 0, 1.6)
    reading = reader.read(table.frame())
    assert reading.status is not Status.OK or reading.layout == table.layout()


def test_a_table_that_is_not_there_is_lost_with_advice(reader, table):
    for name in table.layout():
        table.put_away(name)
    table.reach(table.scene.part("pool").centre)
    reading = reader.read(table.frame())
    assert reading.status is Status.LOST
    assert ["Realign" in advice for advice in reading.advice] == [True]


@pytest.mark.parametrize("skew", [30, 45, -35])
def test_a_pool_between_quarters_is_named(reader, table, skew):
    table.turn("pool", 0, skew)
    pool = reader.read(table.frame()).zones["pool"]
    assert pool.status is Status.UNSURE
    assert "between quarters" in pool.advice


def test_a_reef_full_of_the_other_sides_fish_is_found(reader, table):
    table.lay({"black_reef": (tuple("NESWNE"), tuple("WWSENN"))})
    table.glow([(255, 255, 255)] * 48)
    outline = reader.sight(table.frame()).outlines["black_reef"]
    x, y, w = outline @ (-2.5, -0.5, 1)
    assert (x / w, y / w) == pytest.approx(table.pixel(Cell("black_reef", 0, 0)), abs=6)


@pytest.fixture(scope="module")
def go_finder(tmp_path_factory):
    aligned = align(go.lesson(tmp_path_factory.mktemp("go")))
    return Finder(aligned.plates, aligned.size)


def test_a_knock_neither_stretches_nor_turns_a_go_grid_however_crowded(go_finder):
    plate = go_finder.marks["board"].plate
    for seed in range(0, 120, 6):
        frame = go.warped(go.photo(go.stones(seed, seed)), knock := go.knock(seed))
        pose = go_finder.find(Picture(frame)).fixes["board"].pose
        assert cells_apart(plate.zone, pose, knock @ plate.pose) < 0.25


@pytest.mark.parametrize("lines", [-1, 1])
def test_a_grid_that_is_a_line_too_long_or_short_is_not_the_boards(go_finder, lines):
    mark, picture = go_finder.marks["board"], Picture(go.photo(go.stones(0, 40)))
    stretch = np.array([[1 + lines / (go.LINES - 1), 0, lines / 2], [0, 1, 0], [0, 0, 1]])
    assert mark.ends_at(picture, mark.plate.pose)
    assert not mark.ends_at(picture, mark.plate.pose @ stretch)


def test_a_board_with_no_north_is_taken_in_the_nearest_turn_and_flagged(go_finder):
    def turned(degrees):
        return np.vstack([cv2.getRotationMatrix2D((333, 234), degrees, 0.8), (0, 0, 1)])

    plate = go_finder.marks["board"].plate
    survey = go_finder.find(Picture(go.warped(go.photo(go.stones(0, 20)), turned(110))))
    assert survey.north is North.ANY
    assert cells_apart(plate.zone, survey.fixes["board"].pose, turned(20) @ plate.pose) < 0.25
