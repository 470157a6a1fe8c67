import numpy as np
import pytest

from hardware.camera import MockCamera, WatchedCamera
from hardware.clock import ManualClock

STILL_TABLE = np.full((90, 160, 3), 120, np.uint8)


class Rig:
    def __init__(self):
        self.clock, self.opened = ManualClock(), 0
        self.mock = MockCamera(lambda: STILL_TABLE)
        self.camera = WatchedCamera(self.open, self.clock)

    def open(self):
        self.opened += 1
        return self.mock.open()

    def watch(self, seconds):
        """Each read's frame and fault, ten to the second."""
        seen = []
        for _ in range(round(seconds * 10)):
            self.clock.advance(0.1)
            seen.append((self.camera.read(), self.camera.fault))
        return seen


def test_a_still_table_is_not_a_frozen_camera():
    assert all(frame is not None and fault is None for frame, fault in Rig().watch(60))


@pytest.mark.parametrize(
    ("fault", "words"), [("unplug", "unplugged"), ("freeze", "frozen"), ("black_out", "black")]
)
def test_a_fault_is_told_for_as_long_as_it_lasts_and_then_clears_by_itself(fault, words):
    rig = Rig()
    rig.watch(1)
    getattr(rig.mock, fault)()
    rig.watch(5.5)
    assert all(frame is None and words in told for frame, told in rig.watch(60))
    assert 1 < rig.opened < 25
    rig.mock.mend()
    frame, told = rig.watch(4.2)[-1]
    assert frame.shape == STILL_TABLE.shape
    assert told is None


def test_a_moment_of_black_is_held_back_but_is_no_fault():
    rig = Rig()
    rig.mock.black_out()
    assert rig.watch(1) == [(None, None)] * 10


def test_a_camera_that_comes_back_at_another_size_is_told_and_used():
    rig = Rig()
    rig.watch(1)
    rig.mock.resize((64, 48))
    frame, told = rig.watch(1)[-1]
    assert frame.shape == (48, 64, 3)
    assert "from 160 by 90 to 64 by 48" in told
    assert rig.watch(10)[-1][1] is None


def test_switching_cameras_closes_the_old_one_and_forgets_its_fault():
    rig = Rig()
    rig.mock.unplug()
    rig.watch(20)
    rig.camera.switch(MockCamera(lambda: STILL_TABLE[:40]).open)
    assert rig.camera.read().shape == (40, 160, 3)
    assert rig.camera.fault is None
