import os
import shutil
from pathlib import Path

import pytest

from companion.table import BadInput
from firmware.data.pairings import FILE_NAME, PairingFile
from hardware.clock import ManualClock


@pytest.fixture
def pairings(tmp_path):
    return PairingFile(tmp_path, ManualClock())


def test_the_stored_example_opens(pairings, tmp_path):
    shutil.copy(Path(__file__).parent / "stored" / "pairings-1.json", tmp_path / FILE_NAME)
    assert pairings.paired() == [(pairings.holder("an example token"), "Safari on iPhone", None)]
    assert pairings.holder(pairings.by_code(" 1234-5678 ", "Another"))


def test_the_file_is_private_and_holds_neither_a_token_nor_the_code(pairings, tmp_path):
    token, code = pairings.by_code(pairings.new_code(), "A phone"), pairings.new_code()
    text = (tmp_path / FILE_NAME).read_text()
    assert token not in text
    assert f'"{code.replace(" ", "")}"' not in text
    assert os.name != "posix" or (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0


def test_with_no_code_made_no_code_is_right(pairings):
    with pytest.raises(BadInput, match="wrong"):
        pairings.by_code("", "A phone")


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "secret": 3}'])
def test_a_damaged_file_pairs_nobody_and_is_set_aside(pairings, tmp_path, text):
    (tmp_path / FILE_NAME).write_text(text)
    assert pairings.holder("") is None
    assert pairings.holder(pairings.by_code(pairings.new_code(), "A phone"))
    assert [path.read_text() for path in tmp_path.glob("*-damaged-*")] == [text]


@pytest.mark.parametrize("harm", ["damaged", "missing"])
def test_lost_pairings_are_named_until_a_browser_is_paired_again(pairings, tmp_path, harm):
    token, path = pairings.by_code(pairings.new_code(), "A phone"), tmp_path / FILE_NAME
    path.write_text(path.read_text().replace('"secret": "', '"secret": "0'))
    if harm == "missing":
        path.unlink()
    restarted = PairingFile(tmp_path, ManualClock(), (faults := []).append)
    assert faults[-1].startswith(f"pairings.json is {harm}, so no browser is paired.")
    assert restarted.holder(token) is None
    assert restarted.holder(restarted.by_code(restarted.new_code(), "A phone"))
    assert faults[-1] == ""


def test_a_newer_file_is_refused_and_left_untouched(pairings, tmp_path):
    (tmp_path / FILE_NAME).write_text('{"version": 2}')
    with pytest.raises(BadInput, match="newer"):
        pairings.new_code()
    assert (tmp_path / FILE_NAME).read_text() == '{"version": 2}'
