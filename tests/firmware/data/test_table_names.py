import unicodedata

import pytest

from firmware.data.table_names import check_name, folder_named, move, shown_name

NAMES = [
    "रसोई",
    "ครัว",
    "Ku\u0308che",
    "山田\u3000太郎",
    "می\u200cز",
    "👩\u200d👧",
    "..",
    "a/b",
    "CON",
]


@pytest.fixture
def keep(tmp_path):
    def kept(name):
        (draft := tmp_path / "draft").mkdir()
        return move(draft, tmp_path / "tables", check_name(name))

    return kept


def test_any_line_of_text_names_a_table_in_a_folder_of_its_own(keep, tmp_path):
    folders = list(map(keep, NAMES))
    assert sorted(folders) == sorted((tmp_path / "tables").iterdir())
    assert list(map(shown_name, folders)) == [unicodedata.normalize("NFC", n) for n in NAMES]
    assert [folder_named(tmp_path / "tables", name) for name in NAMES] == folders


def test_a_plain_name_is_also_the_folders_as_in_the_first_release(keep, tmp_path):
    assert keep("Mum's table").name == "Mum's table"
    (old := tmp_path / "tables" / "Attic").mkdir()
    assert (shown_name(old), folder_named(old.parent, "Attic")) == ("Attic", old)


def test_a_changed_byte_does_not_change_a_name(keep):
    note = (folder := keep("Kitchen?")) / "name.json"
    assert note.read_text() == '{"version": 1, "crc": 3343622738, "value": "Kitchen?"}'
    note.write_text(note.read_text().replace("Kit", "Kat"))
    assert shown_name(folder) == "Kitchen?"
