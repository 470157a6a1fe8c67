from dataclasses import replace

import numpy as np
import pytest

from companion.games import registry
from companion.table import BadInput
from hardware.simulated import SimulatedTable, restyle, write_lesson
from hardware.simulated.lessons import save_photo
from vision.geometry import invert, project
from vision.lesson import Lesson, corner_places, outline
from vision.locating.corners import proposed, with_corners

TAP = 0.25
"""Cells. A found corner must be as good as a tap."""


def photographed(folder, name="fysh", seed=1):
    game = registry.create(name)
    table = SimulatedTable(restyle(game.equipment.scene, seed), seed)
    return table, Lesson.load(write_lesson(table, game.equipment.lesson(), folder))


def worst_miss(zones, found, true):
    backs = ((z, project(invert(outline(z, true[z.name])), found[z.name])) for z in zones)
    return max(np.abs(back - corner_places(zone)).max() for zone, back in backs)


@pytest.mark.parametrize("name", ["nomnom", "hide-and-reef"])
def test_shared_cells_and_a_sea_of_tiles_are_found_with_no_taps(tmp_path, name):
    _, lesson = photographed(tmp_path, name, seed=2)
    found = with_corners(replace(lesson, corners={}))
    assert worst_miss(lesson.zones, found.corners, lesson.corners) < TAP
    assert Lesson.from_json(found.to_json(), tmp_path).corners.keys() == lesson.corners.keys()


def test_a_photo_in_which_the_camera_and_the_tray_moved_gets_its_own_corners(tmp_path):
    table, lesson = photographed(tmp_path)
    table.knock(0.05)
    table.shift("shoal", skew=14)
    save_photo(table, lesson.photos[-1].path)
    found = with_corners(replace(lesson, corners={}))
    assert worst_miss(lesson.zones, found.view(found.photos[-1]).corners, table.corners()) < TAP


def test_taps_that_were_given_are_kept(tmp_path):
    _, lesson = photographed(tmp_path)
    tapped = {name: points for name, points in lesson.corners.items() if name != "white_reef"}
    found = with_corners(replace(lesson, corners=tapped))
    assert found.corners.items() > tapped.items()


def test_labels_that_the_photos_do_not_bear_out_get_no_grid(tmp_path):
    _, lesson = photographed(tmp_path)
    bare, spread, start = lesson.photos
    mirrored = replace(spread, cells={**spread.cells, "pool": spread.cells["pool"][::-1]})
    pool_only = tuple(zone for zone in lesson.zones if zone.name == "pool")
    wrong = replace(lesson, zones=pool_only, corners={}, photos=(bare, mirrored, start))
    assert proposed(wrong).corners == {}


def test_one_photo_asks_for_taps(tmp_path):
    _, lesson = photographed(tmp_path)
    with pytest.raises(BadInput, match=r"cannot find black_reef, pool, white_reef, shoal .* tap"):
        with_corners(replace(lesson, corners={}, photos=lesson.photos[1:2]))


@pytest.mark.parametrize("name", ["tables/lagoon", "real/chess-shadows"])
def test_zones_are_found_in_the_shared_pictures(shared, name):
    lesson = Lesson.load(shared / name)
    found = with_corners(replace(lesson, corners={}))
    assert worst_miss(lesson.zones, found.corners, lesson.corners) < TAP
