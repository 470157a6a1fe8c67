import json
import zlib
from random import Random

import pytest

from companion.table import BadInput
from tests.vision.sets import STORED, fysh_table, stored_table
from vision.reader import Reader
from vision.table import FILE, Table


def with_head(change):
    """The stored file with its first line changed, and a checksum to match."""
    line, _, body = (STORED / FILE).read_bytes()[:-4].partition(b"\n")
    change(head := json.loads(line))
    data = json.dumps(head).encode() + b"\n" + body
    return data + zlib.crc32(data).to_bytes(4)


def test_the_stored_example_opens_and_saves_as_it_was(tmp_path):
    table = stored_table()
    assert (table.game, table.pieces["white"], len(table.zones)) == ("fysh", "NESW", 4)
    table.save(tmp_path / "new" / "table")
    assert (tmp_path / "new" / "table" / FILE).read_bytes() == (STORED / FILE).read_bytes()


def test_saving_leaves_the_folders_other_files(tmp_path):
    (tmp_path / "strip.json").write_text("kept")
    stored_table().save(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["strip.json", FILE]


def test_a_failed_save_leaves_the_old_table(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / FILE).write_bytes(b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(BadInput, match="No space left"):
        stored_table().save(tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_missing_table_says_how_to_make_one(tmp_path):
    with pytest.raises(BadInput, match="shoalwatch teach"):
        Table.load(tmp_path)


def test_a_newer_table_is_refused_untouched(tmp_path):
    (tmp_path / FILE).write_bytes(data := with_head(lambda head: head.update(version=3)))
    with pytest.raises(BadInput, match="newer Shoalwatch"):
        Table.load(tmp_path)
    assert (tmp_path / FILE).read_bytes() == data


def test_any_damage_to_the_bytes_is_noticed():
    chance, data = Random(0), (STORED / FILE).read_bytes()
    for _ in range(200):
        at = chance.randrange(chance.choice((2000, len(data))))
        flipped = data[:at] + bytes([data[at] ^ chance.randrange(1, 256)]) + data[at + 1 :]
        with pytest.raises(BadInput):
            Table.from_bytes(chance.choice((data[:at], flipped)))


def test_a_forged_table_is_refused_or_reads_without_a_traceback():
    chance, frame = Random(0), fysh_table((320, 240)).frame()
    odd = [None, True, -1, 0, 1e-9, 3, 10**30, 1e300, "", "x", "hex", "loose", [], [[1]], {}]

    def forge(node):
        key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and chance.random() < 0.85:
            forge(node[key])
        else:
            node[key] = chance.choice(odd)

    refused = 0
    for _ in range(150):
        try:
            table = Table.from_bytes(
                with_head(lambda head: forge(chance.choice((head, head["plates"]))))
            )
        except BadInput:
            refused += 1
        else:
            assert len(Reader(table).read(frame).zones) == 4
    assert refused > 75
