import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations, pairwise, product
from random import Random

import cv2
import numpy as np
import pytest

from companion.games import registry
from companion.table import Cell, Circle, Part, Piece, Polygon, Scene, Shape, Zone
from hardware.simulated import LIGHTS, Light, Room, SimulatedTable, restyle
from tests.support.plans import random_options, scattered

FYSH = registry.create("fysh")
BARE, SPREAD, START = FYSH.equipment.lesson()
SIZE = (480, 360)
QUIET = Light(noise=0)
CORNER = Cell("pool", 0, 0)


@pytest.fixture
def table():
    table = SimulatedTable(FYSH.equipment.scene, 1, SIZE)
    table.light(QUIET)
    table.lay(START)
    return table


def changed(before, after):
    return cv2.absdiff(before, after).max(axis=2) > 25


def colour_at(table, cell):
    x, y = map(round, table.pixel(cell))
    return table.frame()[y, x].astype(int)


@pytest.mark.parametrize("name", registry.names())
def test_the_table_holds_whatever_is_laid_on_it(name):
    game = registry.create(name)
    table = SimulatedTable(game.equipment.scene, size=SIZE)
    for layout in game.equipment.lesson():
        table.lay(layout)
        assert table.layout() == layout
    assert table.frame().shape == (360, 480, 3)


def test_laying_a_layout_leaves_the_other_pieces_exactly_where_they_were(table):
    before = table.frame()
    table.lay({**START, "pool": (tuple("E....."), *START["pool"][1:])})
    rows, cols = np.nonzero(changed(before, table.frame()))
    assert len(rows) > 50
    assert np.abs(np.column_stack([cols, rows]) - table.pixel(CORNER)).max() < 20


def test_a_captured_piece_lies_beside_the_board_and_a_lifted_one_does_not(table):
    bare = table.frame()
    table.put(CORNER, "N")
    assert table.lift(CORNER) == "N"
    assert not changed(bare, table.frame()).any()
    table.put(CORNER, "N")
    table.capture(CORNER)
    assert table.layout() == START
    assert np.nonzero(changed(bare, table.frame()))[1].max() < table.pixel(CORNER)[0]


def test_turning_a_zone_carries_its_pieces_round_and_changes_their_headings(table):
    table.put(CORNER, "N")
    table.turn("pool", 1)
    assert table.layout()["pool"][0] == tuple(".....E")
    table.pivot(Cell("pool", 0, 5), -1)
    table.turn("pool", -1)
    assert table.layout()["pool"][0] == tuple("W.....")


def test_a_lid_hides_the_balls_and_a_tray_that_is_put_away_is_gone(table):
    table.lid("shoal")
    assert table.layout()["shoal"] is None
    table.put_away("shoal")
    assert "shoal" not in table.layout().keys() | table.corners().keys()
    table.shift("shoal")
    table.lid("shoal", False)
    assert table.layout() == START


@pytest.mark.parametrize(
    "act",
    [
        lambda table: table.lift(CORNER),
        lambda table: table.put(CORNER, "x"),
        lambda table: table.move(Cell("white_reef", 0, 0), Cell("pool", 9, 9)),
        lambda table: table.turn("white_reef"),
        lambda table: table.shift("pool"),
    ],
)
def test_an_impossible_act_is_refused_and_changes_nothing(table, act):
    with pytest.raises(ValueError, match=r"no |not |fixed"):
        act(table)
    assert table.layout() == START


@pytest.mark.parametrize("side", [0, 100, 215])
def test_corners_are_where_the_picture_shows_the_corner_cells(side):
    table = SimulatedTable(FYSH.equipment.scene, 1, SIZE, Room(side=side, tilt=35, barrel=0.1))
    table.light(QUIET)
    table.knock()
    table.shift("shoal")
    before = table.frame()
    table.put(Cell("shoal", 0, 3), "o")
    rows, cols = np.nonzero(changed(before, table.frame()))
    assert (cols.mean(), rows.mean()) == pytest.approx(table.corners()["shoal"][1], abs=2.5)


def test_a_small_piece_stands_on_a_tile_and_pieces_in_an_area_lie_apart():
    mat = (Polygon.box((0, 0), (100, 100), "#808080"),)
    sea = Part(Zone("sea", 2, 2, shape=Shape.HEX, holds=2), (50, 50), (40, 40), mat)
    base = Part(Zone("base", 1, 1, shape=Shape.AREA, holds=4), (160, 50), (90, 90), mat)
    pawn = Piece("pawn", "a", (Circle((0, 0), 9, "#ff0000"),))
    tile = Piece("tile", "t", (Circle((0, 0), 19, "#0000ff"),))
    table = SimulatedTable(Scene((210, 100), (sea, base), (pawn, tile), ("sea",)), size=SIZE)
    table.lay({"sea": (("at", "t"), (".", ".")), "base": (("aaa",),)})
    assert colour_at(table, Cell("sea", 0, 0)).argmax() == 2
    assert colour_at(table, Cell("sea", 0, 1)).argmax() == 0
    red = cv2.inRange(table.frame(), (0, 0, 150), (50, 50, 255))
    assert (cv2.connectedComponentsWithStats(red)[2][1:, cv2.CC_STAT_AREA] > 100).sum() == 4


@pytest.mark.parametrize(
    ("bring", "take_away"),
    [
        (lambda table: table.reach(CORNER, 180), lambda table: table.withdraw()),
        (lambda table: table.mug(CORNER), lambda table: table.mug(None)),
        (lambda table: table.glow([(255, 0, 0)] * 40), lambda table: table.glow(())),
        (lambda table: table.knock(), lambda table: table.remount()),
        (lambda table: table.handheld(), lambda table: table.remount()),
    ],
)
def test_what_comes_into_the_picture_goes_without_a_trace(table, bring, take_away):
    before = table.frame()
    bring(table)
    assert changed(before, table.frame()).mean() > 0.02
    take_away(table)
    assert np.array_equal(before, table.frame())


def test_each_kind_of_light_changes_the_picture(table):
    before = table.frame()
    for name in LIGHTS[1:]:
        table.light(name)
        assert changed(before, table.frame()).mean() > 0.01, name


def test_every_frame_has_fresh_noise_of_the_lights_strength(table):
    table.light(replace(QUIET, noise=4))
    frames = [table.frame()[::9, ::9].astype(float) for _ in range(300)]
    differences = [(a - b).std() for a, b in pairwise(frames)]
    assert np.array(differences) / 2**0.5 == pytest.approx(4, rel=0.25)


def test_a_seed_gives_one_set_and_another_seed_another():
    def photo(seed):
        table = SimulatedTable(restyle(FYSH.equipment.scene, seed), seed, SIZE)
        table.lay(SPREAD)
        assert table.layout() == SPREAD
        return table.frame()

    assert np.array_equal(photo(3), photo(3))
    assert changed(photo(3), photo(4)).mean() > 0.5


def test_every_invented_set_is_wholly_in_view():
    for seed in range(60):
        table = SimulatedTable(restyle(FYSH.equipment.scene, seed), seed, SIZE)
        corners = np.vstack(list(table.corners().values()))
        assert ((corners > 10) & (corners < np.subtract(SIZE, 10))).all(), seed


def test_hands_and_the_camera_may_work_from_different_threads(table):
    def work(number):
        table.lay((SPREAD, START)[number % 2])
        table.frame()
        return table.layout()

    with ThreadPoolExecutor(4) as threads:
        assert all(layout in (SPREAD, START) for layout in threads.map(work, range(12)))


@pytest.mark.parametrize("seed", range(12))
def test_any_plan_is_laid_as_it_lies_and_restyled(seed):
    lots = Random(seed)
    game = registry.create("fysh", random_options(lots))
    for scene in (game.equipment.scene, restyle(game.equipment.scene, seed)):
        table = SimulatedTable(scene, seed, SIZE)
        for layout in (*game.equipment.lesson(), game.layout(scattered(game, lots))):
            table.lay(layout)
            assert table.layout() == layout
        places = [table.place(cell) for cell in game.tracker.cells]
        closest = min(math.dist(*pair) for pair in combinations(places, 2))
        assert closest > 0.7 * scene.part("pool").pitch[0]
        assert all(0 < x < table.scene.size[0] and 0 < y < table.scene.size[1] for x, y in places)


def test_an_oblong_tray_turns_with_its_balls():
    table = SimulatedTable(registry.create("fysh", {"shoal": "#../..."}).equipment.scene)
    table.lay({"shoal": (tuple("#oo"), tuple("o.o"))})
    table.turn("shoal")
    assert table.layout()["shoal"] == (tuple("o#"), tuple(".o"), tuple("oo"))


@pytest.mark.parametrize("plan", FYSH.equipment.plans())
def test_the_pool_has_room_to_turn(plan):
    game = registry.create("fysh", FYSH.equipment.plans()[plan])
    table = SimulatedTable(game.equipment.scene)
    pool = table.scene.part("pool")

    def reaches(cells):
        corners = list(product((-pool.pitch[0] / 2, pool.pitch[0] / 2), repeat=2))
        return [math.dist(np.add(table.place(c), by), pool.centre) for c in cells for by in corners]

    reefs = [cell for cell in game.tracker.cells if cell.zone != "pool"]
    assert max(reaches(pool.zone.cells)) < pool.art[0].radius < min(reaches(reefs))
