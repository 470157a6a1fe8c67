"""The `print` command."""

import json
from pathlib import Path

import click

from companion.games import registry
from companion.table import BadInput
from firmware.cli import flags
from firmware.data.settings import data_folder, load_settings
from firmware.data.tables import house_rules
from firmware.printing import PAPERS, plan, to_pdf


@flags.command
@click.argument("name", metavar="GAME")
@click.option("--paper", type=click.Choice(list(PAPERS), False), default="a4", show_default=True)
@click.option("--out", type=Path, metavar="FILE", help="GAME.pdf unless given")
@flags.data(help="the folder with settings.toml")
def print_command(
    name: str, paper: str, out: Path | None, data: Path | None, as_json: bool
) -> None:
    """Write a game's print-and-play set as a PDF at true size: the board, pieces and cards.

    The game's options under [rules] in settings.toml apply, so your own map or deck is printed.

    \b
    Examples:
      shoalwatch print nomnom
      shoalwatch print hide-and-reef --paper letter --out reef.pdf
    """
    if data and not data.is_dir():
        raise BadInput(f"there is no folder {data}")
    data, name = data or data_folder(), registry.game_class(name).name
    game = registry.create(name, house_rules(load_settings(data), data, name))
    booklet = plan(game, PAPERS[paper])
    out = out or Path(f"{name}.pdf")
    try:
        out.write_bytes(to_pdf(booklet))
    except OSError as error:
        raise BadInput(f"cannot write {out}: {error.strerror}") from error
    pages = len(booklet.pages)
    if as_json:
        print(json.dumps({"file": str(out), "pages": pages, "paper": paper}))
    else:
        print(f"Wrote {pages} pages of {booklet.paper.name} to {out}. Page 1 says how to print it.")
