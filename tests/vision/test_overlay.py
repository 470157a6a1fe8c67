import numpy as np

from companion.table import Cell, Reading, Status, Zone, ZoneReading
from vision import overlay
from vision.geometry import move

ZONES = [Zone("board", 2, 2), Zone("tray", 2, 2)]
OUTLINES = {"board": move(300, 200, scale=50)}
FRAME = np.full((400, 600, 3), 120, np.uint8)
FRAME.flags.writeable = False


def box_of(painted):
    rows, cols = np.nonzero(painted)
    return np.array([cols.min(), rows.min(), cols.max(), rows.max()])


def test_a_crop_keeps_the_zones_and_a_margin():
    assert overlay.crop(FRAME, ZONES, OUTLINES).shape == (160, 160, 3)


def test_with_no_zone_in_view_a_crop_shows_nothing_of_the_room():
    assert overlay.crop(FRAME, ZONES, {}) is None
    assert overlay.crop(FRAME, ZONES, {"board": move(-900, 0, scale=50)}) is None


def test_a_mark_frames_its_cell_and_skips_a_zone_that_is_lost():
    marked = overlay.mark(FRAME, ZONES, OUTLINES, [Cell("board", 0, 1), Cell("tray", 0, 0)])
    assert np.abs(box_of((marked != FRAME).any(axis=2)) - (300, 150, 350, 200)).max() <= 4


def test_only_the_doubtful_cell_is_framed_in_amber():
    odds = (({"N": 1.0}, {".": 1.0}), ({"N": 0.6, "S": 0.4}, {".": 1.0}))
    reading = Reading({"board": ZoneReading(Status.OK, odds), "tray": ZoneReading(Status.LOST)})
    amber = (overlay.annotate(FRAME, ZONES, OUTLINES, reading) == overlay.AMBER).all(axis=2)
    assert np.abs(box_of(amber) - (250, 200, 300, 250)).max() <= 4
