"""A report's file: a ZIP that is read in memory, by fixed names, and never unpacked."""

import io
import json
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from companion.referee import Ruling, events, saving
from companion.storage.checking import checked, plain
from companion.storage.files import parse_json, read_bytes, write_atomically
from companion.storage.versions import without_version
from companion.table import BadInput
from firmware.box.report.recorder import (
    MAX_EVENTS,
    MAX_FRAME_BYTES,
    MAX_FRAMES,
    Crop,
    Entry,
    Report,
    Still,
)
from vision import table as tables
from vision.live.video import MAX_FRAME_PIXELS
from vision.table import Table

VERSION = 1

FOLDER = "reports"
"""In the data folder."""

MAX_KEPT = 10
"""Reports in that folder. A new one replaces the oldest."""

MAX_JSON_BYTES = 16_000_000
"""Half a minute of busy play comes to one or two million."""

MAX_BYTES = MAX_JSON_BYTES + tables.MAX_BYTES + MAX_FRAME_BYTES

_INDEX = "report.json"
_MEMBER_MARK = b"PK\x01\x02"
_NAME = re.compile(r"report-(\d{1,9})\.zip")


@dataclass(frozen=True)
class _Entry:
    event: int
    """An index into `events`, since most readings come again and again."""
    rulings: Annotated[tuple[Ruling, ...], Field(fail_fast=True)] = ()
    state: object = None
    frame: int | None = None


@dataclass(frozen=True)
class _Index:
    events: Annotated[tuple[object, ...], Field(max_length=MAX_EVENTS)]
    entries: Annotated[tuple[_Entry, ...], Field(max_length=MAX_EVENTS, fail_fast=True)]
    frames: Annotated[tuple[Crop, ...], Field(max_length=MAX_FRAMES, fail_fast=True)]
    table: bool


def save(report: Report, data: Path) -> Path:
    """Numbered and not dated, since a Pi may not know the date."""
    folder = data / FOLDER
    try:
        folder.mkdir(parents=True, exist_ok=True)
        found = (_NAME.fullmatch(path.name) for path in folder.iterdir())
        kept = sorted((int(name[1]), name[0]) for name in found if name)
        path = folder / f"report-{kept[-1][0] + 1 if kept else 1}.zip"
        write_atomically(path, to_bytes(report))
        for _, name in kept[: 1 - MAX_KEPT]:
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"cannot save the report in {folder}: {error.strerror}") from error
    return path


def to_bytes(report: Report) -> bytes:
    index = {
        "version": VERSION,
        "table": report.table is not None,
        "frames": [plain(still.crop) for still in report.frames],
        **_entries_to_json(report.entries),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_INDEX, json.dumps(index, separators=(",", ":")))
        if report.table:
            archive.writestr(tables.FILE, report.table.to_bytes())
        for number, still in enumerate(report.frames):
            archive.writestr(_frame_name(number), still.jpeg, zipfile.ZIP_STORED)
    return file.getvalue()


def is_report(path: Path) -> bool:
    """Whether it begins like one, as against a video."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        return file.read(2) == b"PK"
    return False


def load(path: Path) -> Report:
    return from_bytes(read_bytes(path, "report", MAX_BYTES), f"the report {path}")


def from_bytes(data: bytes, what: str = "the report") -> Report:
    if data.count(_MEMBER_MARK) > 2 * MAX_FRAMES:  # listing millions would take seconds
        raise BadInput(f"{what} holds more than {MAX_FRAMES} frames")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive, what)
    except BadInput:
        raise
    except Exception as error:  # on damaged data, zipfile raises errors of a dozen kinds
        raise BadInput(f"{what} is damaged, cut short or not a misread report") from error


def _frame_name(number: int) -> str:
    return f"frames/{number:03}.jpg"


def _entries_to_json(entries: Sequence[Entry]) -> dict[str, list[Any]]:
    stored: list[events.Event] = []
    written, seen = [], None
    for event, rulings, state, frame in entries:
        if seen is not None and stored[seen] == event:
            number = seen
        else:
            number = len(stored)
            stored.append(event)
            seen = number if isinstance(event, events.Seen) else seen
        entry = {
            "event": number,
            "rulings": plain(rulings) or None,
            "state": state and saving.state_to_json(state),
            "frame": frame,
        }
        written.append({key: value for key, value in entry.items() if value is not None})
    return {"events": list(map(saving.event_to_json, stored)), "entries": written}


def _read(archive: zipfile.ZipFile, what: str) -> Report:
    data = parse_json(_member(archive, _INDEX, MAX_JSON_BYTES, what).decode(), what)
    index = checked(_Index, without_version(data, VERSION, what), "report")
    frames, room = [], MAX_FRAME_BYTES
    for number, crop in enumerate(index.frames):
        inside = 0 <= crop.left < crop.width and 0 <= crop.top < crop.height
        if not inside or crop.width * crop.height > MAX_FRAME_PIXELS:
            raise BadInput(f"frame {number} of {what} has an impossible size")
        frames.append(Still(crop, _member(archive, _frame_name(number), room, what)))
        room -= len(frames[-1].jpeg)
    table = None
    if index.table:
        packed = _member(archive, tables.FILE, tables.MAX_BYTES, what)
        table = Table.from_bytes(packed, f"the table in {what}")
    return Report(_entries(index, what), frames, table)


def _entries(index: _Index, what: str) -> list[Entry]:
    stored, entries = list(map(saving.event_from_json, index.events)), []
    for entry in index.entries:
        framed = entry.frame is None or entry.frame in range(len(index.frames))
        if entry.event not in range(len(stored)) or not framed:
            raise BadInput(f"{what} refers to an event or a frame that it does not hold")
        state = None if entry.state is None else saving.state_from_json(entry.state)
        entries.append(Entry(stored[entry.event], entry.rulings, state, entry.frame))
    if not entries or entries[0].state is None:
        raise BadInput(f"{what} holds no game")
    return entries


def _member(archive: zipfile.ZipFile, name: str, limit: int, what: str) -> bytes:
    """Other methods than these two cannot be unpacked a bounded amount at a time."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInput(f"{name} in {what} is packed in a way that Shoalwatch never uses")
    if member.file_size > limit:
        raise BadInput(f"{name} in {what} is larger than the limit of {limit:,} bytes")
    with archive.open(member) as file:
        return file.read(limit)
