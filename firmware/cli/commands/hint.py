"""Suggest the rest of the turn for each position on standard input, and say whether it wins.

A line is {"position": TEXT, "options": {...}}, where the options may be left out, or just the
position's text. Each is answered at once. A bad line gets an error, and the rest are still served.
A win within the turn is found at every level, however little time is given.
"""

import argparse
import time
from collections.abc import Hashable

from companion.game import LEVELS, AnyGame, Effort
from companion.table import BadInput
from firmware.cli import stdin

EXAMPLES = """\
  echo 'ssss/ssss/ssss/..../..../..../..../NNNN/NNNN/NNNN o.o/.../o.o w 2 -' | shoalwatch hint
  shoalwatch hint --json --seconds 0.5 < positions.jsonl
  shoalwatch hint --level 3 --seed 7 --nodes 20000 < positions.jsonl"""

DEFAULT_SECONDS = 1.0
MAX_SECONDS = 3600

THINKING_SHARE = 0.6
"""Of the time allowed. The rest is for starting up, and for stopping on a busy machine."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--level", type=int, choices=LEVELS, default=max(LEVELS), help="default: the strongest"
    )
    parser.add_argument(
        "--seconds",
        type=float,
        metavar="S",
        help=f"the most time for each line (default: {DEFAULT_SECONDS:g}, or none with --nodes)",
    )
    parser.add_argument(
        "--nodes", type=int, metavar="N", help="positions to search; makes the answer repeatable"
    )
    parser.add_argument("--seed", type=int, default=0, help="varies the choice among good turns")
    stdin.add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    seconds = args.seconds
    if seconds is None:
        seconds = DEFAULT_SECONDS if args.nodes is None else MAX_SECONDS
    if not 0 < seconds <= MAX_SECONDS:
        raise BadInput(f"--seconds must be more than 0 and at most {MAX_SECONDS}")
    if args.nodes is not None and args.nodes < 1:
        raise BadInput("--nodes must be 1 or more")

    def answer(game: AnyGame, position: Hashable) -> stdin.Answer:
        deadline = time.monotonic() + seconds * THINKING_SHARE
        effort = Effort(args.level, args.seed, args.nodes, lambda: time.monotonic() > deadline)
        return game.opponent.advise(position, effort)._asdict()

    return stdin.serve(args, answer, _in_words)


def _in_words(answer: stdin.Answer) -> list[str]:
    actions = " ".join(answer["actions"]) or "There is nothing to play."
    return [f"{actions}  (wins)" if answer["wins"] else actions]
