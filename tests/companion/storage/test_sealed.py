from companion.storage.sealed import read_note, read_sealed, write_sealed


def test_no_changed_byte_is_taken_for_the_truth(tmp_path):
    write_sealed(path := tmp_path / "copy.json", text="pixels = 60")
    whole = path.read_bytes()
    assert read_sealed(path)["text"] == "pixels = 60"
    for at in range(len(whole)):
        for byte in (b"7", b"\x81"):
            path.write_bytes(whole[:at] + byte + whole[at + 1 :])
            assert read_sealed(path).get("text") in (None, "pixels = 60")


def test_a_stored_note_opens_from_its_copy_alone(tmp_path):
    (tmp_path / "name.json.copy").write_text(
        '{"version": 1, "crc": 3343622738, "value": "Kitchen?"}'
    )
    assert read_note(tmp_path / "name.json") == "Kitchen?"
