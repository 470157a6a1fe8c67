"""Each fault: what the players are told, that play goes on, and that the box recovers."""

import pytest

from companion.journal import COPY_NAME, FILE_NAME, Journal
from companion.referee import CameraState, events
from companion.referee.recovery import SORRY
from companion.table import Button
from hardware.strip.palette import UNSAVED
from tests.companion.playing import START, fysh
from tests.support.disk import Disk


def begun(table):
    table.send(events.NewGame(position=START))
    table.lay()
    return table


@pytest.fixture
def table(shoalwatch_table):
    return begun(shoalwatch_table())


def told(table, part):
    return table.view.health.faults.get(part, "")


def after(*actions):
    return str(fysh(*actions).position)


@pytest.mark.parametrize(
    ("fault", "words"),
    [("unplug", "is unplugged"), ("freeze", "has frozen"), ("black_out", "is black")],
)
def test_without_the_camera_buttons_go_on_and_what_it_missed_is_caught_up(table, fault, words):
    getattr(table.mocks.camera, fault)()
    table.advance(7.0)
    assert words in told(table, "camera")
    assert table.view.lights.fault
    table.record("c2F")
    assert table.view.position == after("c2F")
    table.play("d2F", "b9F")
    table.plug_in("camera")
    assert (told(table, "camera"), table.view.camera) == ("", CameraState.WATCHING)
    assert (table.view.position, table.view.trouble) == (after("c2F", "d2F", "b9F"), None)


def test_a_camera_that_comes_back_at_another_size_is_read_all_the_same(shoalwatch_table):
    table = begun(shoalwatch_table(camera="pictures"))
    height, width = table.box.capture.frame.shape[:2]
    table.mocks.camera.resize((width * 3 // 4, height * 3 // 4))
    table.play("c2F")
    assert f"changed from {width} by {height}" in told(table, "camera")
    assert table.view.position == after("c2F")
    table.clock.advance(10.0)
    table.advance(0.1)
    assert told(table, "camera") == ""


def test_a_strip_that_throws_holds_nothing_up_and_lights_again(table):
    table.unplug("strip")
    table.play("c2F")
    assert "The light strip does not answer" in told(table, "strip")
    assert table.view.position == after("c2F")
    dead = table.pixels
    table.plug_in("strip")
    assert told(table, "strip") == ""
    assert table.pixels != dead


def test_a_stuck_button_is_named_does_nothing_and_works_once_it_is_free(table):
    table.play("c2F")
    table.mocks.buttons.stick(Button.UNDO)
    table.advance(16.0)
    assert "stuck down: Undo" in told(table, "buttons")
    table.record("d2F")
    table.mocks.buttons.release(Button.UNDO)
    table.advance(0.1)
    assert (told(table, "buttons"), table.view.position) == ("", after("c2F", "d2F"))
    table.press("undo")
    assert table.view.position == after("c2F")


def shows_unsaved(table):
    """The warning's hue comes up on the strip, at whatever brightness."""
    hue = [round(part / max(UNSAVED.colour), 1) for part in UNSAVED.colour]
    for _ in range(16):
        table.advance(0.1)
        if hue in (
            [round(part / (max(pixel) or 1), 1) for part in pixel] for pixel in table.pixels
        ):
            return True
    return False


@pytest.mark.parametrize(("fault", "cause"), [("fill", "full"), ("protect", "read-only")])
def test_play_is_marked_not_saved_until_the_disk_is_back(
    shoalwatch_table, monkeypatch, fault, cause
):
    disk, table = Disk(monkeypatch), shoalwatch_table(camera=None)
    table.send(events.NewGame(position=START))
    getattr(disk, fault)()
    for _ in range(30):
        table.send(events.Play("CW"))
    assert table.view.position == after(*["CW"] * 30)
    assert told(table, "journal").startswith(f"Not saved: the disk is {cause}.")
    assert not table.view.health.saved
    assert shows_unsaved(table)
    disk.mend()
    table.advance(2.1)
    assert (told(table, "journal"), table.view.health.saved) == ("", True)
    assert not shows_unsaved(table)
    assert Journal(table.data).resumed.accounts == table.box.state.accounts


def test_after_a_damaged_journal_with_no_copy_one_tap_goes_on_from_the_table(table):
    table.play("c2F", "d2F")
    table.play("b9F")
    table.close()
    (table.data / COPY_NAME).unlink()
    (table.data / FILE_NAME).write_bytes(junk := b"junk" * 3000)
    table.restart()
    assert "damaged, and has been set aside as journal-damaged-1.sqlite" in told(table, "journal")
    table.send(events.Accept(1, 2))
    table.play("e9F", "a9F")
    table.restart()
    assert (table.view.position, told(table, "journal")) == (
        after("c2F", "d2F", "b9F", "e9F", "a9F"),
        "",
    )
    assert (table.data / "journal-damaged-1.sqlite").read_bytes() == junk


def test_nothing_is_shown_or_heard_before_it_is_on_the_disk(table, monkeypatch):
    on_disk = []

    def look(*_):
        on_disk.append(str(Journal(table.data).resumed.position))
        assert table.view.position in (on_disk[-1], START)

    monkeypatch.setattr(table.mocks.buzzer, "play", look)
    table.play("c2F")
    assert on_disk == [after("c2F")]


def test_an_error_in_a_game_is_logged_and_play_goes_on(faulty, caplog):
    table = begun(faulty())
    table.game.explain_instead = lambda *_: 1 / 0
    table.play("c2F")
    table.advance(3.5)
    assert "say so" in table.view.trouble.fix
    table.game.explain_instead = None
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError]
    table.play("c2F", "d2F")
    assert (table.view.position, table.view.trouble) == (after("c2F", "d2F"), None)


def test_a_position_that_cannot_be_shown_is_not_kept(faulty):
    table = faulty(camera=None)
    table.send(events.NewGame(position=START))
    table.record("c2F")
    table.game.cannot_show = lambda position: position.left == 3
    table.send(events.Play("d2F"))
    assert (table.view.position, table.view.notice) == (after("c2F"), SORRY)
    table.restart()
    assert table.view.position == after("c2F")
