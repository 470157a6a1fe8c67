"""Answers questions about positions that arrive on standard input, one a line."""

import argparse
import codecs
import io
import json
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, cast

from companion.game import AnyGame
from companion.games import registry
from companion.storage.files import parse_json
from companion.table import BadInput

MAX_LINE = 100_000
"""Characters. A position has 200, and one with all that `rules` says of it about 10,000."""

Answer = dict[str, Any]


def add_game_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", default=registry.DEFAULT, help="default: %(default)s")
    add_option_flag(parser)


def add_option_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--option",
        action="append",
        type=_option,
        default=[],
        metavar="KEY=VALUE",
        help="a rule option, such as push=single or reef_return=true; may be repeated",
    )


def _option(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write {text[:40]!r} as KEY=VALUE")
    try:
        return key, parse_json(value.lower(), "the value")
    except BadInput:
        return key, value


def game_at(
    args: argparse.Namespace, text: str, options: Mapping[str, object] | None = None
) -> tuple[AnyGame, Hashable]:
    """The game that a position belongs to. Its sizes come from the position itself."""
    kind = registry.game_class(args.game)
    game = kind({**kind.options_in(text), **dict(args.option), **(options or {})})
    return game, game.parse(text)


def serve(
    args: argparse.Namespace,
    answer: Callable[[AnyGame, Hashable], Answer],
    in_words: Callable[[Answer], Iterable[str]],
) -> int:
    """A bad line gets an error in its place. The first is also raised, once all are answered."""
    registry.game_class(args.game)  # a wrong name is refused before anything is read
    first_error, errors = "", 0
    for number, line in enumerate(_lines(), 1):
        if line.isspace() and len(line) <= MAX_LINE:
            continue
        try:
            reply = answer(*game_at(args, *_question(line)))
            words = in_words(reply)
        except BadInput as error:
            reply, words = {"error": str(error)}, [f"error: {error}"]
            first_error, errors = first_error or f"line {number}: {error}", errors + 1
        print(json.dumps(reply) if args.json else "\n".join(words), flush=True)
    if errors:
        raise BadInput(first_error + f" (and {errors - 1} more)" * (errors > 1))
    return 0


def _question(line: str) -> tuple[str, Mapping[str, object]]:
    """A position and its options, from a JSON object or from the bare text of a position."""
    if len(line) > MAX_LINE:
        raise BadInput(f"the line is longer than the limit of {MAX_LINE:,} characters")
    line = line.replace("\N{NO-BREAK SPACE}", " ").lstrip("\N{BYTE ORDER MARK}").strip()
    if not line.startswith(("{", "[", '"')):
        return line, {}
    asked = parse_json(line, "the line")
    fields = {k.strip().lower(): v for k, v in asked.items()} if isinstance(asked, dict) else {}
    text, options = fields.get("position"), fields.get("options")
    if not isinstance(text, str):
        raise BadInput('a line must be an object whose "position" is text')
    if not isinstance(options, dict | None):
        raise BadInput('"options" must be an object, such as {"push": "single"}')
    return text, options or {}


def _lines() -> Iterator[str]:
    """Each line as soon as it arrives. Of one that is too long, only the start is kept."""
    if sys.stdin is None:
        raise BadInput("there is no standard input to read")
    source = cast("io.BufferedReader", sys.stdin.buffer)
    wide = source.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = io.TextIOWrapper(source, "utf-16" if wide else "utf-8", errors="replace")
    try:
        while line := text.readline(MAX_LINE + 1):
            yield line
            while line and not line.endswith("\n"):
                line = text.readline(MAX_LINE)
    finally:
        text.detach()
