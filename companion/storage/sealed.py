"""Small JSON files that the box writes for itself, with a `crc` that shows a changed byte.

A note is one value that is kept twice, so that harm to one of its files loses nothing.
"""

import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.storage.files import parse_json, read_text, write_atomically
from companion.storage.versions import without_version
from companion.table import BadInput

VERSION = 1


def write_sealed(path: Path, **values: object) -> None:
    values = {"version": VERSION, **values}
    write_atomically(path, json.dumps({**values, "crc": _crc(values)}, indent=1).encode())


def read_sealed(path: Path) -> dict[str, Any]:
    """Empty if the file is missing or damaged."""
    with suppress(BadInput):
        data = parse_json(read_text(path, "file"), "it")
        if (values := without_version(data, VERSION, "it")) and is_intact(data):
            return values
    return {}


def is_intact(data: dict[str, Any]) -> bool:
    return data.get("crc") == _crc(data)


def write_note(path: Path, value: object) -> None:
    note = {"version": VERSION, "crc": _crc({"value": value}), "value": value}
    for copy in _copies(path):
        write_atomically(copy, json.dumps(note).encode())


def read_note(path: Path) -> Any:
    """None if there is no such note. Raises BadInput if no copy of it is whole."""
    for copy in _copies(path):
        if "value" in (note := read_sealed(copy)):
            return note["value"]
    if any(copy.exists() for copy in _copies(path)):
        raise BadInput(f"{path} is damaged")
    return None


def forget_note(path: Path) -> None:
    for copy in _copies(path):
        copy.unlink(missing_ok=True)


def _copies(path: Path) -> tuple[Path, Path]:
    return path, path.with_name(f"{path.name}.copy")


def _crc(data: dict[str, Any]) -> int:
    """Of a note's value, or else of all the other keys."""
    covered = data.get("value", {key: data[key] for key in data if key != "crc"})
    return zlib.crc32(json.dumps(covered).encode())
