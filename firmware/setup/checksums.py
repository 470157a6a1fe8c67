"""Notices harm to a lesson's files. A JPEG with a zeroed sector still opens, as a wrong picture."""

import zlib
from contextlib import suppress
from pathlib import Path

from companion.storage.sealed import read_note, write_note
from companion.table import BadInput
from vision.table import FILE

FILE_NAME = "checksums.json"


def checksum(path: Path) -> int | None:
    with suppress(OSError):
        return zlib.crc32(path.read_bytes())
    return None


def harmed_lesson_files(folder: Path) -> list[str]:
    """Those that have changed since this table was first seen. Call it only for a sound table."""
    table, noted = checksum(folder / FILE), None
    with suppress(BadInput):
        noted = read_note(folder / FILE_NAME)
    if noted and noted["table"] == table:
        return [name for name, was in noted["files"].items() if checksum(folder / name) != was]
    if files := {path.name: checksum(path) for path in sorted(folder.glob("lesson*"))}:
        with suppress(OSError):
            write_note(folder / FILE_NAME, {"table": table, "files": files})
    return []
