"""The box's own copy of the last good settings, and of the maps and decks that they name."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from companion.storage.files import is_intact, parse_json, read_text, sealed, write_atomically
from companion.table import BadInput

VERSION = 1
FILE_NAME = "settings-copy.json"


class Copy(NamedTuple):
    text: str
    files: Mapping[str, str]
    """Each one's text, by its path in the settings."""


def read(data: Path) -> Copy | None:
    """None if it is missing or damaged."""
    with suppress(BadInput):
        match parse_json(read_text(data / FILE_NAME, "copy"), "it"):
            case {"version": 1, "text": str(text), "files": dict(files)} as kept if is_intact(kept):
                return Copy(text, files)
    return None


def write(data: Path, copy: Copy) -> None:
    """A disk that will not have it is named by the journal."""
    if copy != read(data):
        with suppress(OSError):
            write_atomically(data / FILE_NAME, sealed({"version": VERSION, **copy._asdict()}))


def is_cut_in_a_line(before: str, now: str) -> bool:
    """As a card leaves a file, and no editor does."""
    if not before.startswith(now) or not before[len(now) :].strip():
        return False
    return not now or not (now.endswith("\n") or before[len(now)] == "\n")


def may_be_damage(before: str, now: str) -> bool:
    """Lost last lines, or one changed letter. Either may be the owner's doing too."""
    if len(now) == len(before):
        return sum(old != new for old, new in zip(before, now, strict=True)) == 1
    return before.startswith(now) and bool(before[len(now) :].strip())
