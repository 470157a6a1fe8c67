"""Small JSON files that the box writes for itself, each twice and with a checksum.

Harm to one copy loses nothing, and a changed byte is never taken for the truth.
"""

import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.storage.files import parse_json, read_text, write_atomically
from companion.storage.typed_json import check_version
from companion.table import BadInput

VERSION = 1


def write_note(path: Path, value: object) -> None:
    data = json.dumps({"version": VERSION, "crc": _crc(value), "value": value}).encode()
    for copy in _copies(path):
        write_atomically(copy, data)


def read_note(path: Path) -> Any:
    """None if there is no such note. Raises BadInput if no copy of it is whole."""
    copies = [copy for copy in _copies(path) if copy.exists()]
    for copy in copies:
        with suppress(BadInput):
            note = check_version(parse_json(read_text(copy, "note"), "it"), VERSION, "it")
            if "value" in note and note.get("crc") == _crc(note["value"]):
                return note["value"]
    if copies:
        raise BadInput(f"{path} is damaged")
    return None


def forget_note(path: Path) -> None:
    for copy in _copies(path):
        copy.unlink(missing_ok=True)


def _copies(path: Path) -> tuple[Path, Path]:
    return path, path.with_name(f"{path.name}.copy")


def _crc(value: object) -> int:
    return zlib.crc32(json.dumps(value).encode())
