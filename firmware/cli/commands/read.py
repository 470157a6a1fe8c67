"""Say what stands on each cell of each photo, with no help from rules or other photos.

A photo's status is the worst of its zones':
  ok       every cell is sure
  unsure   the cells are a best guess, and the doubtful ones are named
  lost     a zone cannot be found
  covered  a hand or something else is in the way

A photo that cannot be opened gets a line on standard error, and the rest are still read.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from companion.games import registry
from companion.table import Cell, Reading, Status, layout_to_json
from firmware.cli.photo_files import add_photo_arguments, answer_each
from vision.overlay import annotate
from vision.photos import Frame, encode_jpeg
from vision.reader import Reader
from vision.table import Table

EXAMPLES = """\
  shoalwatch read --table try/table try/photo-1.jpg
  shoalwatch read --table try/table --json --overlay try/seen try/photo-*.jpg"""

MOST_DOUBTS_SHOWN = 12
"""A hand puts dozens of cells in doubt, and a list of them all helps nobody."""


def configure(parser: argparse.ArgumentParser) -> None:
    add_photo_arguments(parser)
    parser.add_argument(
        "--overlay",
        type=Path,
        metavar="DIR",
        help="also write each photo there, with its grids, labels and doubts drawn on",
    )


def run(args: argparse.Namespace) -> int:
    table = Table.load(args.table)
    reader = Reader(table)
    taken = {Path(file).resolve() for file in args.photos}  # so that none is written over
    if args.overlay:
        args.overlay.mkdir(parents=True, exist_ok=True)

    def answer_for(file: str, frame: Frame) -> str:
        sight = reader.sight(frame)
        answer = {"file": file, **_answer(table, sight.reading)}
        if args.overlay:
            path = _unused(args.overlay, Path(file).stem, taken)
            path.write_bytes(
                encode_jpeg(annotate(frame, table.zones, sight.outlines, sight.reading))
            )
            answer["overlay"] = str(path)
        return json.dumps(answer) if args.json else "\n".join(_lines(answer))

    return answer_each(args.photos, answer_for)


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
        game = registry.for_table(table.game, table.options, table.zones, table.pieces)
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
