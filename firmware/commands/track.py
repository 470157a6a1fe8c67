"""Referee a whole game from a video, and print each ruling with its frame.

Nobody can press a button here, so where the referee would ask, it prints `ask` and goes on.
"""

import argparse
import json
from pathlib import Path

from companion.referee import Ruling
from firmware.lines import add_option_flag
from firmware.progress import ProgressBar
from firmware.tables import game_on
from firmware.tracking import track
from vision.table import Table
from vision.video import Video

EXAMPLES = """\
  shoalwatch track --table try/table try/game.mp4
  shoalwatch track --table try/table --json --option push=single try/game.mp4"""

EVENTS = ("start", "turn", "mismatch", "ask", "undo", "result")
"""The rulings that `--json` prints. The text form has every action too."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", type=Path, metavar="VIDEO")
    parser.add_argument("--table", type=Path, required=True, help="the folder that `teach` wrote")
    add_option_flag(parser)


def run(args: argparse.Namespace) -> int:
    table = Table.load(args.table)
    game, video, begun = game_on(table, dict(args.option)), Video(args.video), False
    with ProgressBar() as show:
        for frame, at, rulings in track(game, table, video):
            show(frame / (video.length or frame + 1), "watching")
            for ruling in rulings:
                show.clear()
                begun = True
                _print(ruling, frame, at, args.json)
    if not begun and not args.json:
        print("No game was seen to begin. The video must start with the table set up for play.")
    return 0


def _print(ruling: Ruling, frame: int, at: float, as_json: bool) -> None:
    if not as_json:
        start = f" {ruling.details['position']}" if ruling.kind == "start" else ""
        print(f"{at // 60:3.0f}:{at % 60:04.1f}  {ruling.text}{start}", flush=True)
    elif ruling.kind in EVENTS:
        event = {"event": ruling.kind, "frame": frame, **ruling.details, "text": ruling.text}
        print(json.dumps(event), flush=True)
