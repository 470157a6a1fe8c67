"""Referee a whole game from a video, and print each ruling with its frame.

Nobody can press a button here, so where the referee would ask, it prints `ask` and goes on.

Given a misread report, it puts the same events to the referee again, and prints every ruling.
"""

import argparse
import json
import sys
import traceback
from pathlib import Path

from companion.referee import Ruling
from companion.table import BadInput
from firmware.box import report
from firmware.box.tracking import track
from firmware.cli.progress import ProgressBar
from firmware.cli.stdin import add_option_flag
from firmware.data.tables import game_on
from vision.table import Table
from vision.video import Video, held

EXAMPLES = """\
  shoalwatch track --table try/table try/game.mp4
  shoalwatch track --table try/table --json --option push=single try/game.mp4
  shoalwatch track --afresh report-1.zip"""

EVENTS = ("start", "turn", "mismatch", "ask", "undo", "result")
"""The rulings that `--json` prints. The text form has every action too."""

REAL_RATE = 65
"""Frames a second. A faster video in which nothing stands still has probably been sped up."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", type=Path, metavar="VIDEO", help="or a misread report")
    parser.add_argument("--table", type=Path, help="the folder that `teach` wrote")
    parser.add_argument(
        "--afresh",
        action="store_true",
        help="read a report's frames again, with its own table or with --table",
    )
    add_option_flag(parser)


def run(args: argparse.Namespace) -> int:
    if report.is_report(args.video):
        return _replay(args)
    if args.table is None:
        raise BadInput(f"{args.video} is not a misread report, and a video needs --table")
    table = Table.load(args.table)
    game, video, kinds = game_on(table, dict(args.option)), Video(args.video), set()
    with ProgressBar() as show:
        for frame, at, rulings in track(game, table, held(video)):
            show(frame / (video.length or frame + 1), "watching")
            for ruling in rulings:
                show.clear()
                kinds.add(ruling.kind)
                if ruling.kind in EVENTS or not args.json:
                    _print(ruling, frame, at, args.json)
    if "turn" not in kinds and (not video.timed or video.rate > REAL_RATE):
        raise BadInput(
            f"no turn was seen in the video {args.video}, whose frames have no usable times: "
            "save it as an MP4 at the frame rate at which it was filmed"
        )
    if not kinds:
        advice = "No game was seen to begin. The video must start with the table set up for play."
        print(advice, file=sys.stderr if args.json else sys.stdout)
    return 0


def _replay(args: argparse.Namespace) -> int:
    if args.option:
        raise BadInput("a report is replayed with the options of its own game, so drop --option")
    loaded, table, same = report.load(args.video), None, True
    if args.afresh:
        table = Table.load(args.table) if args.table else loaded.table
        if table is None or not loaded.frames:
            raise BadInput(f"the report {args.video} has no frames to read afresh")
    for outcome in report.replay(loaded, table):
        same &= outcome.same
        if outcome.error:
            cause = traceback.format_exception_only(outcome.error)[-1].strip()
            print(f"At {outcome.at:.1f} s the referee failed: {cause}", file=sys.stderr)
        for ruling in outcome.rulings:
            _print(ruling, outcome.frame, outcome.at, args.json)
    verdict = f"These are {'' if same else 'not '}the rulings that the box made."
    if not (same and args.json):
        print(verdict, file=sys.stderr if args.json else sys.stdout)
    return 0


def _print(ruling: Ruling, frame: int, at: float, as_json: bool) -> None:
    if not as_json:
        start = f" {ruling.details['position']}" if ruling.kind == "start" else ""
        print(f"{at // 60:3.0f}:{at % 60:04.1f}  {ruling.text}{start}", flush=True)
    else:
        event = {"event": ruling.kind, "frame": frame, **ruling.details, "text": ruling.text}
        print(json.dumps(event), flush=True)
