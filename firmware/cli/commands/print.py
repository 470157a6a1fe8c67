"""Write a game's print-and-play set as a PDF at true size: the board, the pieces and the cards.

The game's options under [rules] in settings.toml apply, so your own map or deck is printed.
"""

import argparse
import json
from pathlib import Path

from companion.games import registry
from companion.table import BadInput
from firmware.data.settings import data_folder, load_settings
from firmware.data.tables import house_rules
from firmware.printing import PAPERS, plan, to_pdf

EXAMPLES = """\
  shoalwatch print nomnom
  shoalwatch print hide-and-reef --paper letter --out reef.pdf"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="the game's name, as for --game")
    parser.add_argument(
        "--paper", type=str.lower, choices=PAPERS, default="a4", help="a4 unless given"
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="GAME.pdf unless given")
    parser.add_argument("--data", type=Path, metavar="DIR", help="the folder with settings.toml")


def run(args: argparse.Namespace) -> int:
    if args.data and not args.data.is_dir():
        raise BadInput(f"there is no folder {args.data}")
    data, name = args.data or data_folder(), registry.game_class(args.game).name
    game = registry.create(name, house_rules(load_settings(data), data, name))
    booklet = plan(game, PAPERS[args.paper])
    out = args.out or Path(f"{name}.pdf")
    try:
        out.write_bytes(to_pdf(booklet))
    except OSError as error:
        raise BadInput(f"cannot write {out}: {error.strerror}") from error
    pages = len(booklet.pages)
    if args.json:
        print(json.dumps({"file": str(out), "pages": pages, "paper": args.paper}))
    else:
        print(f"Wrote {pages} pages of {booklet.paper.name} to {out}. Page 1 says how to print it.")
    return 0
