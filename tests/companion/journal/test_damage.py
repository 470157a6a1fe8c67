"""A killed box's files, harmed as a worn card harms them."""

import shutil
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from companion.journal import COPY_NAME, FILE_NAME, Journal, doubt_newer
from companion.referee import events
from companion.table import BadInput
from tests.companion.journal.test_journal import NEXT_GAME, keep, three_games
from tests.companion.playing import fysh

LOG_NAME = f"{FILE_NAME}-wal"
FIRST_RELEASE = Path(__file__).parents[2] / "firmware" / "data" / "stored" / "data-v1.zip"


@pytest.fixture
def killed(tmp_path):
    """Four finished games, and three actions of a fifth."""
    with closing(Journal(tmp_path / "running")) as journal:
        keep(journal, fysh(), *["a2F", events.Resign(0), NEXT_GAME] * 4, "CW", "CW", "CW")
        return shutil.copytree(tmp_path / "running", tmp_path / "killed")


def flip(path, at):
    data = bytearray(path.read_bytes())
    data[at] ^= 0x55
    path.write_bytes(data)


def zero_first_page(path):
    path.write_bytes(bytes(4096) + path.read_bytes()[4096:])


def opened(folder):
    """Each game's count of actions, and the fault."""
    with closing(Journal(folder)) as journal:
        entries = journal.newest(100)
        assert all(journal.load(entry.id).shown.steps for entry in entries)
        return [entry.actions for entry in entries], journal.fault


def test_a_kill_alone_is_no_fault(killed):
    assert opened(killed) == ([3, 1, 1, 1, 1], "")


@pytest.mark.parametrize("at", [3, 20, 40, 100, -1])
def test_a_changed_byte_in_the_log_loses_nothing_and_is_named_and_kept(killed, at):
    flip(killed / LOG_NAME, at)
    damaged = (killed / LOG_NAME).read_bytes()
    actions, fault = opened(killed)
    assert actions == [3, 1, 1, 1, 1]
    assert "had lost its last changes" in fault
    assert (killed / "journal-damaged-1.sqlite-wal").read_bytes() == damaged
    assert opened(killed) == (actions, "")


def test_the_main_file_alone_holds_every_finished_game_and_names_what_it_may_lack(killed):
    (alone := killed / "alone").mkdir()
    shutil.copy(killed / FILE_NAME, alone)
    actions, fault = opened(alone)
    assert actions == [1, 1, 1, 1]
    assert "the last moves of an unfinished game may be missing" in fault


@pytest.mark.parametrize(
    ("harm", "word"),
    [
        (Path.unlink, "missing"),
        (lambda path: path.write_bytes(b""), "empty"),
        (zero_first_page, "damaged"),
        (lambda path: flip(path, 18), "damaged"),
        (lambda path: flip(path, 60), "damaged"),
    ],
)
def test_the_journal_is_restored_from_the_copy(killed, harm, word):
    opened(killed)
    harm(killed / FILE_NAME)
    actions, fault = opened(killed)
    assert actions == [3, 1, 1, 1, 1]
    assert fault.startswith(f"The journal was {word}")
    assert fault.endswith("5 games were restored from the box's own copy.")


@pytest.mark.parametrize("harm", [Path.unlink, zero_first_page])
def test_a_harmed_copy_is_made_again_in_time_for_the_next_harm(killed, harm):
    opened(killed)
    harm(killed / COPY_NAME)
    assert "copy" in opened(killed)[1]
    zero_first_page(killed / FILE_NAME)
    assert opened(killed)[0] == [3, 1, 1, 1, 1]


@pytest.mark.parametrize("name", [FILE_NAME, COPY_NAME])
def test_one_file_that_says_it_is_newer_is_damaged_and_two_are_believed(killed, name):
    opened(killed)
    flip(killed / name, 63)
    doubt_newer(killed)
    actions, fault = opened(killed)
    assert (actions, "copy" in fault) == ([3, 1, 1, 1, 1], True)
    for both in (FILE_NAME, COPY_NAME):
        flip(killed / both, 63)
    doubt_newer(killed)
    with pytest.raises(BadInput, match="newer Shoalwatch"):
        Journal(killed)


def test_a_copy_that_a_power_cut_left_behind_catches_up_without_a_word(killed):
    (killed / f"{COPY_NAME}-wal").unlink()
    assert opened(killed) == ([3, 1, 1, 1, 1], "")
    (killed / FILE_NAME).unlink()
    assert opened(killed)[0] == [3, 1, 1, 1, 1]


def test_another_boxs_journal_is_not_mixed_with_this_ones_copy(killed, tmp_path):
    opened(killed)
    with closing(Journal(tmp_path / "other")) as other:
        three_games(other)
    shutil.copy(other.path, killed)
    actions, fault = opened(killed)
    assert (actions, "copy was of another journal" in fault) == ([1, 1, 1], True)


def test_a_file_that_is_cut_short_gives_up_its_whole_games_with_the_true_count(tmp_path):
    with closing(Journal(tmp_path)) as journal:
        keep(journal, fysh(), *["a2F", events.Resign(0), NEXT_GAME] * 29, "a2F")
    (tmp_path / COPY_NAME).unlink()
    journal.path.write_bytes(journal.path.read_bytes()[:-4096])
    actions, fault = opened(tmp_path)
    assert len(actions) >= 25
    assert f"{len(actions)} games were rescued" in fault
    assert len(actions) == 30 or f"and {30 - len(actions)} game" in fault


def test_an_empty_file_with_no_copy_is_named(tmp_path):
    (tmp_path / FILE_NAME).touch()
    assert opened(tmp_path)[1].startswith("The journal was empty")


def test_a_changed_byte_in_the_first_releases_log_is_named_and_read_past(tmp_path):
    zipfile.ZipFile(FIRST_RELEASE).extractall(tmp_path)
    flip(tmp_path / LOG_NAME, 40_000)
    actions, fault = opened(tmp_path)
    assert actions == [5, 3, 2, 2, 3, 4]
    assert "had lost its last changes" in fault
