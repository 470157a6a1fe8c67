"""Learn a table from a lesson: a few labelled photos of it, listed in a JSON file.

Zones that have no corners are found from the differences between the photos.
If teaching fails, a table that is already in the folder stays as it was.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from companion.games import registry
from companion.table import BadInput
from firmware.cli.progress import ProgressBar
from vision.corners import with_corners
from vision.lesson import Lesson
from vision.quality import lesson_warnings
from vision.teaching import teach

EXAMPLES = """\
  shoalwatch sample try
  shoalwatch teach try/lesson.json --out try/table"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", type=Path, metavar="LESSON", help="lesson.json, or its folder")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="TABLE", help="the folder to write the table to"
    )


def run(args: argparse.Namespace) -> int:
    lesson = Lesson.load(args.lesson)
    if lesson.game is not None:
        registry.for_table(lesson.game, lesson.options, lesson.zones, lesson.pieces)
    if args.out.exists() and not args.out.is_dir():
        raise BadInput(
            f"cannot save the table in {args.out}: it is a file, and a table is a folder"
        )
    with ProgressBar() as show:
        show(0, "finding the zones")
        lesson = with_corners(lesson)
        warnings = lesson_warnings(lesson)
        table = teach(lesson, show)
    table = replace(table, warnings=tuple(dict.fromkeys((*warnings, *table.warnings))))
    table.save(args.out)
    if args.json:
        corners = {name: zone["corners"] for name, zone in lesson.to_json()["zones"].items()}
        print(json.dumps({"table": str(args.out), "warnings": table.warnings, "corners": corners}))
        return 0
    for warning in table.warnings:
        print(f"Warning: {warning}")
    photos = f"{len(lesson.photos)} photo{'s' * (len(lesson.photos) > 1)}"
    print(f"Learnt {', '.join(zone.name for zone in lesson.zones)} from {photos}.")
    print(f"The table is in {args.out}. Try it: shoalwatch read --table {args.out} PHOTO")
    return 0
