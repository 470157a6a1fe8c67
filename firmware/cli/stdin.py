"""Answers questions about positions that arrive on standard input, one a line."""

import codecs
import io
import json
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, cast

from companion.game import AnyGame, Options
from companion.games import registry
from companion.storage.files import parse_json
from companion.table import BadInput

MAX_LINE = 100_000
"""Characters. A position has 200, and one with all that `rules` says of it about 10,000."""

Answer = dict[str, Any]


def game_at(name: str, text: str, options: Options) -> tuple[AnyGame, Hashable]:
    """The game that a position belongs to. Its sizes come from the position itself."""
    kind = registry.game_class(name)
    game = kind({**kind.options_in(text), **options})
    return game, game.parse(text)


def serve(
    answer: Callable[[AnyGame, Hashable], Answer],
    in_words: Callable[[Answer], Iterable[str]],
    game: str,
    options: Options,
    as_json: bool,
) -> None:
    """A bad line gets an error in its place. The first is also raised, once all are answered."""
    first_error, errors = "", 0
    for number, line in enumerate(_lines(), 1):
        if line.isspace() and len(line) <= MAX_LINE:
            continue
        try:
            text, own_options = _question(line)
            reply = answer(*game_at(game, text, {**options, **own_options}))
            words = in_words(reply)
        except BadInput as error:
            reply, words = {"error": str(error)}, [f"error: {error}"]
            first_error, errors = first_error or f"line {number}: {error}", errors + 1
        print(json.dumps(reply) if as_json else "\n".join(words), flush=True)
    if errors:
        raise BadInput(first_error + f" (and {errors - 1} more)" * (errors > 1))


def _question(line: str) -> tuple[str, Options]:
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
