import threading
from contextlib import closing
from queue import Queue

import pytest

from companion.referee import CameraState, events
from firmware.box.supervisor import CAMERA, GAME, HUNG_SECONDS, RESTART_SECONDS, Supervisor
from firmware.data.pairings import PairingFile
from tests.support.disk import Disk


class Dog:
    meals = 0

    def feed(self):
        self.meals += 1


class Errands:
    """A thread's work, handed over one round at a time."""

    def __init__(self):
        self._todo, self._waiting = Queue(), Queue()

    def __call__(self):
        self._waiting.put(threading.current_thread())
        self._todo.get()()

    def wait(self):
        return self._waiting.get(timeout=30)

    def give(self, errand=lambda: None):
        self._todo.put(errand)


@pytest.fixture
def disk(monkeypatch):
    return Disk(monkeypatch)


@pytest.fixture
def table(disk, shoalwatch_table):
    return shoalwatch_table()


@pytest.fixture
def dog():
    return Dog()


@pytest.fixture
def supervisor(table, dog):
    with closing(Supervisor(table.box, dog)) as supervisor:
        yield supervisor


@pytest.fixture
def camera(supervisor):
    supervisor.start(CAMERA, errands := Errands(), every=0)
    errands.thread = errands.wait()
    yield errands
    supervisor.stop.set()
    errands.give()


def faults_after(table, supervisor, seconds=0.0):
    table.clock.advance(seconds)
    supervisor.turn()
    supervisor.check()
    supervisor.turn()
    return table.view.health.faults


def test_a_thread_whose_work_raises_is_named_and_goes_on(table, supervisor, camera):
    camera.give(lambda: 1 / 0)
    camera.wait()
    assert "is failing (ZeroDivisionError)" in faults_after(table, supervisor)[CAMERA]
    camera.give()
    camera.wait()
    assert faults_after(table, supervisor) == {}


def test_a_hung_camera_is_named_and_the_referee_stops_relying_on_it(table, supervisor, camera):
    assert faults_after(table, supervisor, HUNG_SECONDS - 1) == {}
    assert "camera thread has stopped" in faults_after(table, supervisor, 1)[CAMERA]
    assert table.view.camera is CameraState.OFF
    camera.give()
    camera.wait()
    assert faults_after(table, supervisor) == {}


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_dead_thread_is_started_again(table, supervisor, camera):
    def die():
        raise SystemExit

    camera.give(die)
    camera.thread.join()
    assert faults_after(table, supervisor) == {}
    assert camera.wait() is not camera.thread


def test_the_death_of_a_thread_that_is_only_minded_is_told(table, supervisor):
    (thread := threading.Thread(name="page")).start()
    thread.join()
    supervisor.mind(thread)
    assert "page thread has stopped" in faults_after(table, supervisor)["page thread"]


def test_a_hung_game_loop_is_shown_on_the_page_and_feeds_no_watchdog(table, supervisor, dog):
    table.clock.advance(HUNG_SECONDS)
    supervisor.check()
    assert "game loop has stopped" in table.view.health.faults[GAME]
    assert dog.meals == 0
    assert (faults_after(table, supervisor), dog.meals) == ({}, 2)


def test_a_game_loop_that_only_raises_feeds_no_watchdog(table, supervisor, dog):
    with table.box.serving(PairingFile(table.data, table.clock), lambda: 1 / 0):
        assert "is failing" in faults_after(table, supervisor)[GAME]
    assert dog.meals == 0


def test_a_long_hang_asks_for_a_restart_but_not_while_the_game_is_unsaved(
    table, supervisor, camera, dog, disk
):
    faults_after(table, supervisor, RESTART_SECONDS)
    meals = dog.meals
    supervisor.turn()
    assert dog.meals == meals
    disk.protect()
    table.send(events.Rematch())
    supervisor.turn()
    assert dog.meals == meals + 1


def test_the_terminal_hears_once_of_a_missing_device_and_once_of_its_return(table, capsys):
    supervisor = Supervisor(table.box, Dog())
    for change in (table.unplug, table.unplug, table.plug_in):
        change("camera")
        supervisor.check()
    assert capsys.readouterr().err.splitlines() == [
        "camera: The camera is unplugged. Plug it in again.",
        "camera: Working again.",
    ]
