"""Where the grids are put, on invented sets: in teaching, and then in a photo."""

import cv2
import pytest

from tests.support.simulated_sets import taught_set
from vision.cells.sheets import cells_apart
from vision.geometry import Picture, move
from vision.learning.alignment import align
from vision.lesson import Lesson, outline
from vision.locating.finder import Finder
from vision.photos import load_photo


def aligned_set(seed, folder):
    _, table, lesson = taught_set(seed, folder)
    return table, align(Lesson.load(lesson))


def worst_miss(table, poses):
    """In cells, over the board's zones."""
    zones, true = [table.scene.part(name).zone for name in table.scene.board], table.corners()
    return max(cells_apart(z, poses[z.name], outline(z, true[z.name])) for z in zones)


@pytest.mark.parametrize(
    ("seed", "within"),
    [
        pytest.param(321, 0.1, id="taps that taper a long Reef"),
        pytest.param(35, 0.25, id="artwork and no lines"),
    ],
)
def test_careless_taps_still_give_the_true_grid(tmp_path, seed, within):
    table, aligned = aligned_set(seed, tmp_path)
    assert worst_miss(table, {plate.zone.name: plate.pose for plate in aligned.plates}) < within


def test_a_board_that_was_taught_aslant_is_found_from_a_phone_that_sees_it_upright(tmp_path):
    table, aligned = aligned_set(66, tmp_path)
    table.handheld(turn=33)
    fixes = Finder(aligned.plates, aligned.size).find(Picture(table.frame())).fixes
    assert worst_miss(table, {name: fix.pose for name, fix in fixes.items()}) < 0.3


def test_a_pool_whose_artwork_drowns_its_lines_is_found_turned(shared):
    aligned = align(Lesson.load(shared / "tables/tokens"))
    picture = Picture(load_photo(shared / "tables/tokens/handheld-4.jpg"))
    assert "pool" in Finder(aligned.plates, aligned.size).find(picture).fixes


def test_a_pool_that_nearly_touches_its_reefs_is_found_in_one_place_at_any_size(shared):
    aligned = align(Lesson.load(shared / "tables/tokens"))
    finder = Finder(aligned.plates, aligned.size)
    for name in ("room-3", "lamp-4", "dim-6", "glow-1"):
        photo = load_photo(shared / f"tables/tokens/{name}.jpg")
        larger = cv2.resize(photo, None, fx=1.25, fy=1.25, interpolation=cv2.INTER_CUBIC)
        plain, enlarged = (finder.find(Picture(p)).fixes["pool"].pose for p in (photo, larger))
        assert cells_apart(finder.marks["pool"].zone, move(scale=1.25) @ plain, enlarged) < 0.15
