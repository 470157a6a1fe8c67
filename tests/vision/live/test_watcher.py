import itertools
import json

import cv2
import numpy as np
import pytest

from companion.games import registry
from companion.table import EMPTY, Cell, Status
from hardware.simulated import SimulatedTable
from hardware.simulated.room import Room
from tests.vision.sets import SIZE, fysh_layouts, fysh_table, stored_table
from vision.live.watcher import Watcher


class Camera:
    def __init__(self, rate=10):
        self.table, self.watcher = fysh_table(), Watcher(stored_table())
        self._times = (number / rate for number in itertools.count())

    def watch(self, frames=1):
        """The reading after so many more frames."""
        return [self.show(self.table.frame()) for _ in range(frames)][-1]

    def show(self, frame):
        return self.watcher.watch(frame, next(self._times))

    def sees_the_table(self, frames):
        reading = self.watch(frames)
        return reading.still and reading.status == "ok" and reading.layout == self.table.layout()

    def a_fish(self):
        rows = self.table.layout()["pool"]
        return next(Cell("pool", r, c) for r in range(6) for c in range(6) if rows[r][c] != EMPTY)


@pytest.fixture
def camera():
    camera = Camera()
    assert camera.sees_the_table(1)
    return camera


def test_a_still_table_gives_the_very_same_reading(camera):
    assert camera.watch() is camera.watch(12)


@pytest.mark.parametrize("rate", [2, 10, 30])
def test_a_move_is_read_soon_after_the_hand_leaves(rate):
    camera = Camera(rate)
    camera.watch()
    for col in range(3):
        camera.table.reach(Cell("pool", 2, 2 * col))
        reading = camera.watch()
        assert not reading.still or reading.status is Status.COVERED
    camera.table.lift(camera.a_fish())
    camera.table.withdraw()
    assert camera.sees_the_table(max(2, round(0.2 * rate)))


def test_a_resting_hand_is_covered(camera):
    camera.table.reach(Cell("pool", 2, 2))
    reading = camera.watch(3)
    assert (reading.still, reading.status) == (True, Status.COVERED)


def test_a_half_turn_is_noticed_though_no_hand_was_seen(camera):
    camera.table.pivot(camera.a_fish(), 2)
    assert camera.sees_the_table(2)


def test_a_blinking_strip_does_not_keep_the_table_from_settling(camera):
    camera.table.lift(camera.a_fish())
    for frame in range(16):
        camera.table.glow(
            [(255, 0, 0) if frame % 2 and n % 12 == 0 else (0, 0, 0) for n in range(48)]
        )
        assert camera.sees_the_table(1) or frame < 9


def test_movement_beside_the_zones_is_ignored(camera):
    first = camera.watch()
    for shade in (0, 255, 0):
        frame = camera.table.frame().copy()
        frame[:60, :60] = shade
        assert camera.show(frame) is first


def test_a_knocked_camera_is_followed(camera):
    camera.table.knock(0.04)
    assert camera.sees_the_table(2)
    x, y, w = camera.watcher.outlines["pool"] @ (-2.5, -2.5, 1)
    assert (x / w, y / w) == pytest.approx(camera.table.pixel(Cell("pool", 0, 0)), abs=6)


def test_a_shoal_is_found_again_wherever_it_is_put_down(camera):
    camera.table.put_away("shoal")
    assert camera.watch(2).zones["shoal"].status is Status.LOST
    across, _ = camera.table.scene.part("shoal").centre
    camera.table.shift("shoal", (across, 0.2 * camera.table.scene.size[1]))
    assert camera.sees_the_table(12)


def test_a_camera_that_goes_black_and_comes_back_smaller_is_read_again(camera):
    black = [camera.show(np.zeros((720, 960, 3), np.uint8)) for _ in range(3)]
    assert black[-1].status is Status.LOST
    camera.table = fysh_table((800, 600))
    assert camera.sees_the_table(2)


def test_taps_realign_a_camera_that_has_been_turned_too_far_to_follow(camera):
    camera.table.handheld(turn=70)
    camera.watcher.realign(camera.table.corners(slop=0.2))
    reading = camera.watch(2)
    assert (reading.zones["pool"].status, reading.layout) == (Status.OK, camera.table.layout())


def swayed(frame, number):
    motion = cv2.getRotationMatrix2D((480, 360), 0.4 * np.sin(0.9 * number), 1)
    motion[:, 2] += 4 * np.sin([1.3 * number, 0.7 * number + 1])
    return cv2.warpAffine(frame, motion, SIZE, borderMode=cv2.BORDER_REPLICATE)


def flickering(frame, number):
    rows = np.linspace(0, 3, len(frame))[:, None, None]
    return cv2.convertScaleAbs(frame * (0.88 + 0.12 * np.sin(2 * np.pi * (rows + 0.23 * number))))


@pytest.mark.parametrize("fault", [swayed, flickering])
def test_a_move_is_read_promptly_through_a_restless_camera(camera, fault):
    numbers = itertools.count()

    def watch(frames):
        return [camera.show(fault(camera.table.frame(), next(numbers))) for _ in range(frames)][-1]

    assert watch(6).still
    camera.table.reach(Cell("pool", 2, 2))
    assert watch(4).status is Status.COVERED
    camera.table.lift(camera.a_fish())
    camera.table.withdraw()
    assert watch(3).layout == camera.table.layout()


def test_a_camera_that_is_carried_to_the_far_side_is_found_again(camera):
    camera.table.roam(170, 25, 0, 1.1)
    assert camera.sees_the_table(3)


@pytest.fixture
def taught(shoalwatch_taught):
    return shoalwatch_taught(registry.create("fysh"))


@pytest.fixture
def baffled(taught):
    """A fresh camera on the far side of the plain set, with nothing beside it to go by."""
    game, camera = registry.create("fysh"), Camera()
    camera.table = SimulatedTable(
        game.equipment.scene, seed=9, room=Room(finish="plastic", cloth="felt")
    )
    camera.watcher = Watcher(taught)
    camera.table.lay(game.equipment.lesson()[-1])
    camera.table.put_away("shoal")
    camera.table.roam(150, 15, 0, 1.1)
    return camera


def board_of(layout):
    return {name: rows for name, rows in layout.items() if name != "shoal"}


def reads_the_board(camera, frames=2):
    reading = camera.watch(frames)
    plain = all(zone.status is Status.OK for zone in board_of(reading.zones).values())
    return plain and board_of(reading.layout) == camera.table.layout()


def test_a_board_that_could_lie_either_way_is_unsure_and_says_why(baffled):
    pool = baffled.watch().zones["pool"]
    assert (pool.status, baffled.watcher.needs_north) == (Status.UNSURE, True)
    assert "which way round" in pool.advice


def test_a_line_up_does_not_say_which_way_round_since_the_sides_may_have_swapped(baffled):
    baffled.watcher.expect(baffled.table.layout())
    assert baffled.watch(2).zones["pool"].status is Status.UNSURE


def test_the_games_position_says_which_way_round_the_board_lies(baffled):
    baffled.table.lay(board_of(fysh_layouts()[1]))
    baffled.watch()
    baffled.watcher.expect(baffled.table.layout())
    assert reads_the_board(baffled, 12)


def test_one_tap_says_which_way_round_and_a_later_watcher_is_told(baffled, taught):
    baffled.watch()
    assert baffled.watcher.alignment is None
    baffled.watcher.point_north(baffled.table.pixel(Cell("black_reef", 1, 4)))
    assert reads_the_board(baffled)
    baffled.watcher = Watcher(taught, json.loads(json.dumps(baffled.watcher.alignment)))
    assert reads_the_board(baffled)


def test_a_pool_that_is_turned_half_round_does_not_turn_the_board(camera):
    nothing = ((EMPTY,) * 6,) * 2
    camera.table.lay({"black_reef": nothing, "white_reef": nothing})
    camera.watcher.expect(board_of(camera.table.layout()))
    camera.table.turn("pool", 2)
    assert camera.sees_the_table(3)


@pytest.mark.parametrize(
    "junk",
    [
        [],
        {"size": [960, 720], "corners": {"pool": [[0, 0]] * 4}},
        {"size": [0, 720], "corners": {"pool": [[0, 0], [99, 0], [99, 99], [0, 99]]}},
        {"size": [960, 720], "corners": {"pool": [[0, float("nan")]] * 4}},
        {"size": "no", "corners": 3},
    ],
)
def test_an_alignment_that_makes_no_sense_is_ignored(junk):
    camera = Camera()
    camera.watcher = Watcher(stored_table(), junk)
    assert camera.sees_the_table(1)
