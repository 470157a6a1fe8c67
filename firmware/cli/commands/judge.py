"""Say what the formation is in each photo, how many fish each side has, and whether anyone has won.

The board is drawn the way the table was taught. Unless a photo's status is `ok`, the answer is
only a guess, and says so.
"""

import argparse
import json

from firmware.cli.photo_files import add_photo_arguments, answer_each
from firmware.cli.stdin import add_option_flag
from firmware.cli.verdicts import judge_reading
from firmware.data.tables import game_on
from vision.photos import Frame
from vision.reader import Reader
from vision.table import Table

EXAMPLES = """\
  shoalwatch judge --table try/table try/photo-1.jpg
  shoalwatch judge --table try/table --option formation_turns=true try/photo-1.jpg"""


def configure(parser: argparse.ArgumentParser) -> None:
    add_photo_arguments(parser)
    add_option_flag(parser)


def run(args: argparse.Namespace) -> int:
    table = Table.load(args.table)
    game, reader = game_on(table, dict(args.option)), Reader(table)

    def answer(file: str, frame: Frame) -> str:
        reading = reader.read(frame)
        text, figures = judge_reading(game, reading)
        if args.json:
            return json.dumps({"file": file, "status": reading.status, **figures})
        return f"{file}: {reading.status}\n{text}"

    return answer_each(args.photos, answer)
