import cv2
import numpy as np
import pytest

from companion.games.registry import create
from companion.table import BadInput, Button
from firmware.setup.strip_mapping import Flasher, Walker
from hardware.simulated import SimulatedTable
from hardware.strip import Corner, Kind, even_layout, within_budget
from vision.geometry import project, through
from vision.locating.glow import find_glow


def walk_to(walker, pixel):
    """Finds the light by looking at the strip, as an owner would."""
    while (light := walker.frame().index((255, 255, 255))) != pixel:
        far = abs(pixel - light) >= 5
        forward, back = (Button.RIGHT, Button.LEFT) if far else (Button.NEXT, Button.PREVIOUS)
        walker = walker.press(forward if pixel > light else back)
    return walker.press(Button.SWIM)


def test_a_ring_is_mapped_by_marking_each_row_and_then_each_column():
    walker, pixels = Walker(Kind.RING, 30, rows=3, cols=2), [12, 14, 17, 3, 5]
    for pixel, place in zip(
        pixels, ["row 1", "row 2", "row 3", "column 1", "column 2"], strict=True
    ):
        assert place in walker.prompt
        with pytest.raises(BadInput):
            walker.layout()
        walker = walk_to(walker, pixel)
    assert walker.done
    assert walker.layout().pointing_at(2, 0) == (17, 3)


def test_a_grid_that_snakes_needs_only_swim():
    walker = Walker(Kind.GRID, 64, 10, 6)
    for _ in range(60):
        walker = walker.press(Button.SWIM)
    assert walker.layout() == even_layout(Kind.GRID, 64, 10, 6)


def test_undo_takes_a_mark_back_and_no_pixel_is_marked_twice():
    start = Walker(Kind.RING, 30, 3, 2)
    assert start.press(Button.UNDO) == start.press(Button.SWIM).press(Button.UNDO) == start
    again = start.press(Button.SWIM).press(Button.PREVIOUS)
    assert again.press(Button.SWIM) == again


def test_a_strip_that_is_too_short_is_refused_before_any_walking():
    with pytest.raises(BadInput, match="at least 16 pixels"):
        Walker(Kind.RING, 15, 10, 6)


def flash(flasher, photograph):
    while not flasher.done:
        flasher.see(photograph(within_budget(flasher.frame(), 0.4, 500)))
    return flasher.layout()


TO_PICTURE = np.array([[2.0, 14, 50], [-13, 1, 130], [0.004, 0.008, 1]])
"""From the side, at a slant."""

SQUARES = {at: project(TO_PICTURE, [at])[0] for at in np.ndindex(4, 6)}


def painted_camera(places):
    """Each pixel glows at its (column, row), under an exposure that will not keep still."""
    chance = np.random.default_rng(1)
    scene = cv2.resize(chance.uniform(40, 160, (18, 24)), (240, 180))

    def photograph(pixels):
        glow = np.zeros_like(scene)
        for place, colour in zip(places, pixels, strict=True):
            if place and any(colour):
                x, y, w = TO_PICTURE @ (*place, 1)
                cv2.circle(glow, (round(x / w), round(y / w)), 4, colour[0], -1)
        grey = (scene + glow) * chance.uniform(0.8, 1.1) + chance.normal(0, 4, scene.shape)
        return cv2.cvtColor(grey.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)

    return photograph


def test_the_camera_finds_a_grid_however_it_is_laid():
    truth = even_layout(Kind.GRID, 26, 6, 4, Corner.BOTTOM_RIGHT)
    places = [None] * 26
    for square, (pixel,) in enumerate(truth.lamps):
        places[pixel] = square % 4, square // 4
    assert flash(Flasher(Kind.GRID, 26, 6, 4, SQUARES), painted_camera(places)).lamps == truth.lamps


def test_the_camera_finds_two_sides_of_an_anticlockwise_ring_and_names_a_gap():
    places = [None, *((-1, row) for row in range(6)), (-1, 6), *((col, 6) for col in range(4))]
    layout = flash(Flasher(Kind.RING, 12, 6, 4, SQUARES), painted_camera(places))
    assert (layout.pointing_at(5, 0), layout.spare, layout.clockwise) == ((6, 8), (0, 7), False)
    places[3] = None
    with pytest.raises(BadInput, match="no pixel for row 3"):
        flash(Flasher(Kind.RING, 12, 6, 4, SQUARES), painted_camera(places))


def test_the_camera_maps_the_simulated_tables_ring():
    scene = create("fysh").equipment.scene
    table = SimulatedTable(scene, seed=2, size=(480, 360))
    cells = [cell for name in scene.board for cell in scene.part(name).zone.cells]
    squares = {scene.on_grid(cell)[::-1]: table.pixel(cell) for cell in cells}
    places = np.array([table.place(cell) for cell in cells])
    to_table, dark = through(np.array(list(squares.values())), places), table.frame()

    def photograph(pixels):
        table.glow(pixels)
        return table.frame()

    found = flash(Flasher(Kind.RING, 60, *scene.grid, squares), photograph)
    assert found.clockwise
    for cell in cells[::5]:  # some in each row, and in each column
        for pixel in (lamps := found.pointing_at(*scene.on_grid(cell))):
            lit = photograph([(255, 255, 255) if n == pixel else (0, 0, 0) for n in range(60)])
            off_line = np.abs(project(to_table, [find_glow(lit, dark)])[0] - table.place(cell))
            assert off_line.min() < scene.part(cell.zone).pitch[0] / 2
        assert len(lamps) == 4
