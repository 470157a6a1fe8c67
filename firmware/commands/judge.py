"""Say what the formation is in each photo, how many fish each side has, and whether anyone has won.

The board is drawn the way the table was taught. Unless a photo's status is `ok`, the answer is
only a guess, and says so.
"""

import argparse
import json
import sys
from pathlib import Path

from companion.table import BadInput
from firmware.judging import judge_reading
from firmware.lines import add_option_flag
from firmware.tables import game_on
from vision.photos import load_photo
from vision.reader import Reader
from vision.table import Table

EXAMPLES = """\
  shoalwatch judge --table try/table try/photo-1.jpg
  shoalwatch judge --table try/table --option formation_turns=true try/photo-1.jpg"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", nargs="+", metavar="PHOTO", help="JPEG, PNG, WebP or HEIC")
    parser.add_argument("--table", type=Path, required=True, help="the folder that `teach` wrote")
    add_option_flag(parser)


def run(args: argparse.Namespace) -> int:
    table = Table.load(args.table)
    game, reader, status = game_on(table, dict(args.option)), Reader(table), 0
    for file in args.photos:
        try:
            frame = load_photo(Path(file))
        except BadInput as error:
            print("shoalwatch:", " ".join(str(error).splitlines()), file=sys.stderr)
            status = 2
            continue
        reading = reader.read(frame)
        text, figures = judge_reading(game, reading)
        answer = json.dumps({"file": file, "status": reading.status, **figures})
        print(answer if args.json else f"{file}: {reading.status}\n{text}", flush=True)
    return status
