"""The flags that several commands share."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click

from companion.game import AnyGame
from companion.games import registry
from companion.storage.files import parse_json, read_text
from companion.table import BadInput


def command(function: Callable[..., int | None]) -> click.Command:
    """Makes a command with --json. It returns its exit status, or None for 0."""
    flag = click.option("--json", "as_json", is_flag=True, help="print one JSON object a line")
    return click.command()(flag(function))


def _game(context: object, flag: object, name: str | None) -> str | None:
    return None if name is None else registry.game_class(name).name


def _plan(context: object, flag: object, path: Path | None) -> AnyGame | None:
    if path is None:
        return None
    from companion.games import plan_file  # which brings pydantic, and `rules` must start quickly

    return plan_file.read(read_text(path, "plan file", plan_file.MAX_BYTES))


def game_named(game: str | None, plan: AnyGame | None) -> str | None:
    """From --game and --plan, which must agree."""
    if plan and game not in (None, plan.name):
        raise BadInput(f"the plan file is for {plan.name}, and not for {game}")
    return plan.name if plan else game


def _options(context: object, flag: object, texts: Sequence[str]) -> dict[str, object]:
    options = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not equals:
            raise click.BadParameter(f"write {text[:40]!r} as KEY=VALUE")
        try:
            options[key] = parse_json(value.lower(), "the value")
        except BadInput:
            options[key] = value
    return options


data = partial(click.option, "--data", type=Path, metavar="DIR")
table = partial(
    click.option,
    "--table",
    "folder",
    type=Path,
    metavar="TABLE",
    help="the folder that `teach` wrote",
)
seed = partial(click.option, "--seed", default=0, metavar="N")
game = partial(
    click.option,
    "--game",
    default=registry.DEFAULT,
    show_default=True,
    callback=_game,
    metavar="NAME",
    help="fysh, nomnom, hide-and-reef, or one that you have installed",
)
options = click.option(
    "--option",
    "options",
    multiple=True,
    callback=_options,
    metavar="KEY=VALUE",
    help="a rule option, such as push=single or reef_return=true; may be repeated",
)
plan = click.option(
    "--plan", type=Path, callback=_plan, metavar="FILE", help="a board that set-up has exported"
)
host = click.option("--host", help="0.0.0.0 opens the page to the network (default: 127.0.0.1)")
port = click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="of the page (default: 8000)"
)
