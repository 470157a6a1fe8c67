"""Count the sequences of DEPTH actions that can be played from a position.

A finished game has no actions. Each step of depth takes some thirty times as long as the last.
"""

import argparse
import json

from companion.table import BadInput
from firmware.cli import stdin

EXAMPLES = """\
  shoalwatch perft 'ssss/ssss/ssss/..../..../..../..../NNNN/NNNN/NNNN o.o/.../o.o w 2 -' 3
  shoalwatch perft --option push=single --json "$POSITION" 4"""

MAX_DEPTH = 6
"""Two turns of Fysh, which is some three billion sequences and takes a good part of an hour."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("position", metavar="POSITION", help="its text, in quotes")
    parser.add_argument("depth", metavar="DEPTH", type=int, help=f"0 to {MAX_DEPTH}")
    stdin.add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if not 0 <= args.depth <= MAX_DEPTH:
        raise BadInput(f"the depth must be 0 to {MAX_DEPTH}, not {args.depth}")
    game, position = stdin.game_at(args, args.position)
    count = game.count_sequences(position, args.depth)
    print(json.dumps({"count": count}) if args.json else count)
    return 0
