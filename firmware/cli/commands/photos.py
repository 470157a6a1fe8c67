"""The commands that look at photos of a taught table: `read` and `judge`."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import click

from companion.game import Options
from companion.table import BadInput, Cell, Reading, Status, layout_to_json
from firmware.cli import complain, flags
from firmware.cli.verdicts import judge_reading
from firmware.data.tables import game_on
from vision.overlay import annotate
from vision.photos import Frame, encode_jpeg, load_photo
from vision.reader import Reader
from vision.table import Table

MOST_DOUBTS_SHOWN = 12
"""A hand puts dozens of cells in doubt, and a list of them all helps nobody."""

_photos = click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")


@flags.command
@_photos
@flags.table(required=True)
@click.option(
    "--overlay", type=Path, metavar="DIR", help="for each photo with the reading drawn on"
)
def read_command(photos: Sequence[str], folder: Path, overlay: Path | None, as_json: bool) -> int:
    """Say what stands on each cell of each photo, with no help from rules or other photos.

    \b
    A photo is a JPEG, PNG, WebP or HEIC, and its status is the worst of its zones':
      ok       every cell is sure
      unsure   the cells are a best guess, and the doubtful ones are named
      lost     a zone cannot be found
      covered  a hand or something else is in the way

    A photo that cannot be opened gets a line on standard error, and the rest are still read.

    \b
    Examples:
      shoalwatch read --table try/table try/photo-1.jpg
      shoalwatch read --table try/table --json --overlay try/seen try/photo-*.jpg
    """
    reader = Reader(table := Table.load(folder))
    taken = {Path(file).resolve() for file in photos}  # so that none is written over
    if overlay:
        overlay.mkdir(parents=True, exist_ok=True)

    def answer_for(file: str, frame: Frame) -> str:
        sight = reader.sight(frame)
        answer = {"file": file, **_answer(table, sight.reading)}
        if overlay:
            drawn = annotate(frame, table.zones, sight.outlines, sight.reading)
            (path := _unused(overlay, Path(file).stem, taken)).write_bytes(encode_jpeg(drawn))
            answer["overlay"] = str(path)
        return json.dumps(answer) if as_json else "\n".join(_lines(answer))

    return _answer_each(photos, answer_for)


@flags.command
@_photos
@flags.table(required=True)
@flags.options
def judge_command(photos: Sequence[str], folder: Path, options: Options, as_json: bool) -> int:
    """Say what the formation is in each photo, how many fish each side has, and who has won.

    The board is drawn the way the table was taught. Unless a photo's status is `ok`, the answer is
    only a guess, and says so.

    \b
    Examples:
      shoalwatch judge --table try/table try/photo-1.jpg
      shoalwatch judge --table try/table --option formation_turns=true try/photo-1.jpg
    """
    table = Table.load(folder)
    game, reader = game_on(table, options), Reader(table)

    def answer(file: str, frame: Frame) -> str:
        reading = reader.read(frame)
        text, figures = judge_reading(game, reading)
        if as_json:
            return json.dumps({"file": file, "status": reading.status, **figures})
        return f"{file}: {reading.status}\n{text}"

    return _answer_each(photos, answer)


def _answer_each(files: Sequence[str], answer: Callable[[str, Frame], str]) -> int:
    """Goes on past a photo that will not open, and gives the exit status."""
    status = 0
    for file in files:
        try:
            text = answer(file, load_photo(Path(file)))
            # A name that is not UTF-8 cannot be printed as it is.
            print(text.encode(errors="backslashreplace").decode(), flush=True)
        except BadInput as error:
            status = complain(error)
    return status


def _answer(table: Table, reading: Reading) -> dict[str, Any]:
    """A zone that cannot be seen has no cells, since null would say that its lid is on."""
    seen = {n: z.rows for n, z in reading.zones.items() if z.odds or z.status is Status.OK}
    return {
        "status": reading.status,
        "cells": layout_to_json(seen),
        "zones": {name: zone.status for name, zone in reading.zones.items()},
        "doubts": _names(table, reading.doubts),
        "advice": reading.advice,
        "any_turn": reading.any_turn,
    }


def _names(table: Table, cells: list[Cell]) -> list[str]:
    """As the players would say them, where the table is that of a game."""
    names = {cell: f"{cell.zone} row {cell.row + 1} column {cell.col + 1}" for cell in cells}
    if cells and table.game is not None:
        game = game_on(table)
        known = {part.zone.name for part in game.equipment.scene.parts}
        names.update({cell: game.equipment.cell_name(cell) for cell in cells if cell.zone in known})
    return list(names.values())


def _unused(folder: Path, stem: str, taken: set[Path]) -> Path:
    """Photos from different folders may share a name."""
    paths = (folder / f"{stem}-overlay{f'-{n}' if n > 1 else ''}.jpg" for n in count(1))
    path = next(path for path in paths if path.resolve() not in taken)
    taken.add(path.resolve())
    return path


def _lines(answer: dict[str, Any]) -> Iterator[str]:
    yield f"{answer['file']}: {answer['status']}"
    for name, status in answer["zones"].items():
        rows = answer["cells"].get(name, ())
        note = "lid on" if rows is None else "" if status is Status.OK else status
        yield f"  {name}: {note}".rstrip()
        width = max((len(label) for row in rows or () for label in row), default=1)
        for row in rows or ():
            yield "    " + " ".join(label.ljust(width) for label in row).rstrip()
    if doubts := answer["doubts"]:
        more = len(doubts) - MOST_DOUBTS_SHOWN
        yield f"  in doubt: {'; '.join(doubts[:MOST_DOUBTS_SHOWN])}" + f"; {more} more" * (more > 0)
    yield from (f"  {advice}" for advice in answer["advice"])
    if answer["any_turn"]:
        yield "  This board shows no north, so it is read in the turn nearest to the lesson's."
    if "overlay" in answer:
        yield f"  drawn in {answer['overlay']}"
