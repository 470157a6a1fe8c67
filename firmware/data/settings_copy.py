"""The box's own copy of the last good settings, and of the maps and decks that they name."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from companion.storage.sealed import read_sealed, write_sealed

FILE_NAME = "settings-copy.json"


class Copy(NamedTuple):
    text: str
    files: Mapping[str, str]
    """Each one's text, by its path in the settings."""


def read(data: Path) -> Copy | None:
    """None if it is missing or damaged."""
    kept = read_sealed(data / FILE_NAME)
    return Copy(kept["text"], kept["files"]) if "files" in kept else None


def write(data: Path, copy: Copy) -> None:
    """A disk that will not have it is named by the journal."""
    if copy != read(data):
        with suppress(OSError):
            write_sealed(data / FILE_NAME, **copy._asdict())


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
