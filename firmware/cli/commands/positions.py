"""The commands that need only a game's rules: `rules`, `perft` and `hint`."""

import json
import time
from collections.abc import Hashable
from typing import Any

import click

from companion.game import LEVELS, AnyGame, Effort, Options
from companion.table import BadInput
from firmware.cli import flags, stdin

MAX_DEPTH = 6
"""Two turns of Fysh, which is some three billion sequences and takes a good part of an hour."""

DEFAULT_SECONDS = 1.0
MAX_SECONDS = 3600

THINKING_SHARE = 0.6
"""Of the time allowed. The rest is for starting up, and for stopping on a busy machine."""


@flags.command
@flags.game()
@flags.options
def rules_command(game: str, options: Options, as_json: bool) -> None:
    """List every legal action of each position on standard input, and where it leads.

    A line is {"position": TEXT, "options": {...}}, where the options may be left out, or just the
    position's text. Each is answered at once. A bad line gets an error, and the rest are served.

    \b
    Examples:
      echo 'ssss/ssss/ssss/..../..../..../..../NNNN/NNNN/NNNN o.o/.../o.o w 2 -' | shoalwatch rules
      shoalwatch rules --json --option push=single < positions.jsonl
    """
    stdin.serve(_actions, _actions_in_words, game, options, as_json)


def _actions(game: AnyGame, position: Hashable) -> stdin.Answer:
    actions = {}
    for action in sorted(game.actions(position)):
        after = game.play(position, action)
        result = game.result(after)
        actions[action] = {"position": game.text(after), "result": result and game.outcome(result)}
    return {"actions": actions}


def _actions_in_words(answer: stdin.Answer) -> list[str]:
    rows = [
        f"  {action:5} {led['position']}" + (f"  result: {led['result']}" if led["result"] else "")
        for action, led in answer["actions"].items()
    ]
    return [f"Legal actions: {len(rows)}", *rows]


@flags.command
@click.argument("position")
@click.argument("depth", type=int)
@flags.game()
@flags.options
def perft_command(position: str, depth: int, game: str, options: Options, as_json: bool) -> None:
    """Count the sequences of DEPTH actions, from 0 to 6, that can be played from a position.

    A finished game has no actions. Each step of depth takes some thirty times as long as the last.

    \b
    Examples:
      shoalwatch perft 'ssss/ssss/ssss/..../..../..../..../NNNN/NNNN/NNNN o.o/.../o.o w 2 -' 3
      shoalwatch perft --option push=single --json "$POSITION" 4
    """
    if not 0 <= depth <= MAX_DEPTH:
        raise BadInput(f"the depth must be 0 to {MAX_DEPTH}, not {depth}")
    rules, start = stdin.game_at(game, position, options)
    count = rules.count_sequences(start, depth)
    print(json.dumps({"count": count}) if as_json else count)


perft_command.context_settings["ignore_unknown_options"] = True  # so that -1 is read as a depth


@flags.command
@click.option(
    "--level",
    type=click.IntRange(min(LEVELS), max(LEVELS)),
    default=max(LEVELS),
    help="default: the strongest",
)
@click.option(
    "--seconds", type=float, help="the most for each line (default: 1, or none with --nodes)"
)
@click.option(
    "--nodes", type=click.IntRange(1), help="positions to search, for a repeatable answer"
)
@flags.seed(help="varies the choice among good turns")
@flags.game()
@flags.options
def hint_command(
    level: int, seconds: float | None, nodes: int | None, seed: int, **how: Any
) -> None:
    """Suggest the rest of the turn for each position on standard input, and say whether it wins.

    The lines are as for `shoalwatch rules`. A win within the turn is found at every level, however
    little time is given.

    \b
    Examples:
      echo 'ssss/ssss/ssss/..../..../..../..../NNNN/NNNN/NNNN o.o/.../o.o w 2 -' | shoalwatch hint
      shoalwatch hint --json --seconds 0.5 < positions.jsonl
      shoalwatch hint --level 3 --seed 7 --nodes 20000 < positions.jsonl
    """
    if seconds is None:
        seconds = DEFAULT_SECONDS if nodes is None else MAX_SECONDS
    if not 0 < seconds <= MAX_SECONDS:
        raise BadInput(f"--seconds must be more than 0 and at most {MAX_SECONDS}")

    def advice(game: AnyGame, position: Hashable) -> stdin.Answer:
        deadline = time.monotonic() + seconds * THINKING_SHARE
        effort = Effort(level, seed, nodes, lambda: time.monotonic() > deadline)
        return game.opponent.advise(position, effort)._asdict()

    stdin.serve(advice, _advice_in_words, **how)


def _advice_in_words(answer: stdin.Answer) -> list[str]:
    actions = " ".join(answer["actions"]) or "There is nothing to play."
    return [f"{actions}  (wins)" if answer["wins"] else actions]
