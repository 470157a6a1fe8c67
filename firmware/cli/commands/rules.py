"""List every legal action of each position on standard input, and where it leads.

A line is {"position": TEXT, "options": {...}}, where the options may be left out, or just the
position's text. Each is answered at once. A bad line gets an error, and the rest are still served.
"""

import argparse
from collections.abc import Hashable

from companion.game import AnyGame
from firmware.cli import stdin

EXAMPLES = """\
  echo 'ssss/ssss/ssss/..../..../..../..../NNNN/NNNN/NNNN o.o/.../o.o w 2 -' | shoalwatch rules
  shoalwatch rules --json --option push=single < positions.jsonl"""


def configure(parser: argparse.ArgumentParser) -> None:
    stdin.add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return stdin.serve(args, _answer, _in_words)


def _answer(game: AnyGame, position: Hashable) -> stdin.Answer:
    actions = {}
    for action in sorted(game.actions(position)):
        after = game.play(position, action)
        result = game.result(after)
        actions[action] = {"position": game.text(after), "result": result and game.outcome(result)}
    return {"actions": actions}


def _in_words(answer: stdin.Answer) -> list[str]:
    rows = [
        f"  {action:5} {led['position']}" + (f"  result: {led['result']}" if led["result"] else "")
        for action, led in answer["actions"].items()
    ]
    return [f"Legal actions: {len(rows)}", *rows]
