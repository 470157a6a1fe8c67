import itertools

import numpy as np
import pytest

from companion.table import EMPTY, Cell, Status
from tests.vision.sets import fysh_table, stored_table
from vision.watcher import Watcher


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
