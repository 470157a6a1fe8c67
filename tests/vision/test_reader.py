import cv2
import numpy as np
import pytest

from companion.table import STRANGE, Cell, Status
from tests.support.simulated_sets import CONDITIONS
from tests.vision.sets import fysh_table, photos, stored_table
from vision.reader import Reader


@pytest.fixture(scope="module")
def reader():
    return Reader(stored_table())


@pytest.fixture
def table():
    return fysh_table()


def statuses(reading):
    return {name: zone.status for name, zone in reading.zones.items()}


def assert_reads(reader, frame, layout):
    reading = reader.read(frame)
    assert (reading.status, reading.layout) == (Status.OK, layout)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_reads_every_cell_or_says_covered(reader, table, condition):
    for frame, layout in photos(table, condition, 2):
        if layout is None:
            assert reader.read(frame).status is Status.COVERED
        else:
            assert_reads(reader, frame, layout)


def test_likelihoods_add_up_to_one(reader, table):
    for zone in reader.read(table.frame()).zones.values():
        assert [sum(odds.values()) for row in zone.odds for odds in row] == pytest.approx(
            [1] * sum(map(len, zone.odds))
        )


@pytest.mark.parametrize("zoom", [0.67, 2.5])
def test_another_size_gives_the_same_cells(reader, table, zoom):
    assert_reads(reader, cv2.resize(table.frame(), None, fx=zoom, fy=zoom), table.layout())


def test_a_portrait_picture_gives_the_same_cells(reader, table):
    tall = cv2.copyMakeBorder(table.frame(), 280, 280, 0, 0, cv2.BORDER_REPLICATE)
    assert_reads(reader, tall, table.layout())


@pytest.mark.parametrize("neighbour", [(0, 1), (1, 0), (1, 1)])
def test_a_knock_of_exactly_one_cell_does_not_slip_the_grid(reader, table, neighbour):
    x, y = np.subtract(table.pixel(Cell("pool", *neighbour)), table.pixel(Cell("pool", 0, 0)))
    knocked = cv2.warpAffine(
        table.frame(), np.array([[1, 0, x], [0, 1, y]]), table.size, borderMode=cv2.BORDER_REPLICATE
    )
    assert_reads(reader, knocked, table.layout())


def test_outlines_lead_to_the_cells_the_way_the_table_lies(reader, table):
    table.turn("pool", 1)
    table.turn("shoal", 3)
    outlines = reader.sight(table.frame()).outlines
    for zone in stored_table().zones:
        x, y, w = outlines[zone.name] @ (*zone.place(0, 0), 1)
        assert (x / w, y / w) == pytest.approx(table.pixel(Cell(zone.name, 0, 0)), abs=8)


def test_a_shoal_that_is_put_away_is_lost_and_the_board_is_still_read(reader, table):
    table.put_away("shoal")
    sight = reader.sight(table.frame())
    assert statuses(sight.reading) == dict.fromkeys(sight.outlines, "ok") | {"shoal": "lost"}
    assert len(sight.outlines) == 3


def test_a_lid_is_read_as_no_cells(reader, table):
    table.lid("shoal")
    assert_reads(reader, table.frame(), {**table.layout(), "shoal": None})


@pytest.mark.parametrize("lidded", [False, True])
def test_a_hand_on_the_shoal_covers_it(reader, table, lidded):
    table.lid("shoal", lidded)
    table.reach(Cell("shoal", 1, 1))
    assert statuses(reader.read(table.frame()))["shoal"] is Status.COVERED


def test_players_are_asked_to_straighten_a_crooked_shoal(reader, table):
    table.shift("shoal", skew=36)
    shoal = reader.read(table.frame()).zones["shoal"]
    assert shoal.status is Status.UNSURE
    assert "Straighten the shoal" in shoal.advice


@pytest.mark.parametrize("colour", [(20, 20, 230), (230, 40, 200), (0, 220, 240)])
def test_an_untaught_thing_is_named_and_not_forced_into_a_label(reader, table, colour):
    cell = Cell("pool", 2, 2)
    if table.layout()["pool"][2][2] != ".":
        table.lift(cell)
    frame = cv2.circle(table.frame().copy(), np.int32(table.pixel(cell)), 14, colour, cv2.FILLED)
    reading = reader.read(frame)
    assert (reading.status, reading.doubts) == (Status.UNSURE, [cell])
    assert reading.layout["pool"][2][2] == STRANGE


@pytest.mark.parametrize("shape", [(720, 960), (64, 64), (64, 2000)])
@pytest.mark.parametrize("top", [1, 256])
def test_a_picture_of_nothing_is_lost(reader, shape, top):
    frame = np.random.default_rng(0).integers(0, top, (*shape, 3), np.uint8)
    assert set(statuses(reader.read(frame)).values()) == {Status.LOST}


def test_a_board_half_out_of_the_picture_is_not_ok(reader, table):
    x, _ = table.pixel(Cell("pool", 3, 3))
    frame = table.frame().copy()
    frame[:, round(x) :] = frame[0, 0]
    assert reader.read(frame).zones["pool"].status in (Status.LOST, Status.COVERED)
