"""A table's shown name, which is any line of text, and the name of its folder, which is not."""

import re
import unicodedata
from contextlib import suppress
from itertools import count
from pathlib import Path

from companion.storage.files import sync_folder
from companion.storage.sealed import read_note, write_note
from companion.table import BadInput
from companion.table.names import is_one_line

NAME_FILE = "name.json"

MAX_NAME = 40
"""Characters."""

_PLAIN = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[^\W_][\w '\u2019()&,+-]*", re.IGNORECASE)
"""What any system takes as the name of a folder."""

_INVISIBLE = {"Cf", "Zs", "Mn"}


def check_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name).strip()
    kinds = set(map(unicodedata.category, name))
    if len(name) > MAX_NAME or not is_one_line(name) or kinds <= _INVISIBLE:
        raise BadInput(f"A table's name is one line of 1 to {MAX_NAME} characters.")
    return name


def shown_name(folder: Path) -> str:
    """A table that was given no name goes by its folder's."""
    with suppress(BadInput):
        if isinstance(name := read_note(folder / NAME_FILE), str):
            return name
    return folder.name


def folders_in(parent: Path) -> list[Path]:
    return sorted(parent.glob("*/"))


def folder_named(parent: Path, name: str) -> Path | None:
    """By the folder's own name, or else by the shown one."""
    folders, composed = folders_in(parent), unicodedata.normalize("NFC", name)
    own = (folder for folder in folders if folder.name == name)
    return next(own, None) or next((f for f in folders if shown_name(f) == composed), None)


def move(folder: Path, parent: Path, name: str) -> Path:
    """Moves a table into `parent` in one step. A name that is taken there gets a number."""
    parent.mkdir(exist_ok=True)
    names = (name if n == 1 else f"{name} ({n})" for n in count(1))
    name = next(free for free in names if not folder_named(parent, free))
    plain = [name] if _PLAIN.fullmatch(name) and len(name) <= MAX_NAME else []
    spare = (f"table-{n}" for n in range(1, 2 * len(folders_in(parent)) + 2))
    place = next(
        parent / own
        for own in (*plain, *spare)
        if not ((parent / own).exists() or folder_named(parent, own))
    )
    write_note(folder / NAME_FILE, name)
    folder.rename(place)
    sync_folder(parent)
    return place
