"""What a box with nobody at its terminal starts on, when its settings have been harmed."""

from dataclasses import replace

import pytest

from companion.journal import Journal
from companion.table import BadInput
from firmware.data.last_good import settings_to_run
from firmware.data.settings import load_settings, parse_settings, save_settings
from firmware.data.tables import house_rules

MAP = "A F F F\no F42 o C\n"

GOOD = """\
[rules.nomnom]
map = "cove.txt"

[strip]
pixels = 120

[server]
pair_everyone = true

[camera]
enabled = false
"""


@pytest.fixture
def data(tmp_path):
    (tmp_path / "settings.toml").write_text(GOOD)
    (tmp_path / "cove.txt").write_text(MAP)
    Journal(tmp_path).close()
    assert settings_to_run(tmp_path, attended=False) == (parse_settings(GOOD), "")
    return tmp_path


def run_on(data, text):
    (data / "settings.toml").write_text(text)
    return settings_to_run(data, attended=False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\0" * len(GOOD), "NUL bytes"),
        ("", "cut short"),
        (GOOD[: GOOD.index("120") + 2], "cut short"),
        (GOOD.replace("pixels", "pixles"), "Did you mean pixels?"),
        (f'game = "chess"\n{GOOD}', "no game 'chess'"),
        (f'{GOOD}[rules.fysh]\npush = "hard"', "the option push"),
    ],
)
def test_the_last_good_settings_stand_in_and_a_terminal_still_refuses(
    data, shoalwatch, text, cause
):
    settings, fault = run_on(data, text)
    assert settings == parse_settings(GOOD)
    assert cause in fault
    assert cause in shoalwatch("doctor", "--quick", "--data", data).refusal
    with pytest.raises(BadInput):
        settings_to_run(data, attended=True)
    assert (data / "settings.toml").read_text() == text


def test_a_missing_file_is_named(data):
    (data / "settings.toml").unlink()
    settings, fault = settings_to_run(data, attended=False)
    assert (settings, "settings.toml is missing" in fault) == (parse_settings(GOOD), True)


def test_no_cut_and_no_changed_letter_loosens_privacy_or_goes_unnamed(data):
    copy = (data / "settings-copy.json").read_bytes()
    cuts = [GOOD[:at] for at in range(len(GOOD))]
    changes = [GOOD[:at] + sign + GOOD[at + 1 :] for at in range(len(GOOD)) for sign in "#3"]
    for text in cuts + changes:
        (data / "settings-copy.json").write_bytes(copy)
        for start in range(2):
            settings, fault = run_on(data, text)
            assert (settings.server.pair_everyone, settings.camera.enabled) == (True, False), text
            assert fault or start or settings == parse_settings(GOOD), text


def test_what_a_faulty_edit_forbids_is_forbidden(tmp_path):
    Journal(tmp_path).close()
    run_on(tmp_path, '[server]\nhost = "0.0.0.0"\n')
    edit = '[server]\nhost = "127.0.0.1"\npair_everyone = ture\n[camera]\nenabled = false\n'
    settings, _ = run_on(tmp_path, edit)
    assert settings == parse_settings(edit.replace("ture", "true"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_what_a_file_forbids_is_forbidden_though_it_is_no_longer_text(tmp_path, encoding):
    Journal(tmp_path).close()
    run_on(tmp_path, "[strip]\npixels = 70\n")
    (tmp_path / "settings.toml").write_bytes(
        "[camera]\nenabled = false\n".encode(encoding) + b"\x81"
    )
    settings, fault = settings_to_run(tmp_path, attended=False)
    assert (settings.strip.pixels, settings.camera.enabled) == (70, False)
    assert "is damaged, or is not text" in fault


def test_with_no_copy_the_camera_stays_off(tmp_path):
    settings, fault = run_on(tmp_path, "\0" * 100)
    assert (settings.camera.enabled, "with no camera" in fault) == (False, True)


def test_a_slip_in_a_new_folder_is_refused(tmp_path):
    with pytest.raises(BadInput, match="unknown key"):
        run_on(tmp_path, "prot = 1")


def test_an_ordinary_edit_is_taken_without_a_word(data):
    edit = GOOD.replace("true", "false").replace("120", "64")
    assert run_on(data, edit) == (parse_settings(edit), "")


@pytest.mark.parametrize("left", [None, "", MAP[:11], "\0" * 20])
def test_a_map_that_is_gone_or_damaged_gives_way_to_its_last_good_text(data, left):
    (data / "cove.txt").unlink()
    if left is not None:
        (data / "cove.txt").write_text(left)
    for _ in range(2):
        settings, fault = settings_to_run(data, attended=False)
        assert fault.startswith("The last good map is in use, and not cove.txt")
        assert house_rules(settings, data, "nomnom") == {"map": MAP}


def test_a_change_on_the_page_replaces_a_damaged_file_and_keeps_it(data):
    settings, _ = run_on(data, "\0" * 9)
    save_settings(data, replace(settings, table="kitchen"))
    assert load_settings(data) == replace(parse_settings(GOOD), table="kitchen")
    assert (data / "settings-damaged-1.toml").read_text() == "\0" * 9
    assert settings_to_run(data, attended=False)[1] == ""
