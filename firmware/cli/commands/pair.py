"""The `pair` command."""

import json
import time
from pathlib import Path

import click

from firmware.cli import flags
from firmware.data.pairings import PairingFile
from firmware.data.settings import data_folder
from webui.needs import Paired


@flags.command
@flags.data(help="the box's data folder")
@click.option("--list", "listing", is_flag=True, help="name the paired browsers")
@click.option("--revoke-all", is_flag=True, help="unpair every browser")
def pair_command(data: Path | None, listing: bool, revoke_all: bool, as_json: bool) -> None:
    """Print a code that lets one phone control this box, or list or revoke the pairings.

    Open the page on the phone, tap Pair and type the code in. It works once, and until the next
    code is made. The box need not be running.

    \b
    Examples:
      shoalwatch pair
      shoalwatch pair --list
      shoalwatch pair --revoke-all
    """
    if listing and revoke_all:
        raise click.UsageError("--revoke-all is not allowed with --list")
    pairings = PairingFile(data or data_folder(), time.monotonic)
    answer: dict[str, object]
    if listing:
        paired = pairings.paired()
        answer = {"paired": [one.name for one in paired], "dates": [one.date for one in paired]}
        words = "\n".join(map(_line, paired)) or "No browser is paired."
    elif revoke_all:
        pairings.revoke()
        answer, words = {"paired": []}, "No browser is paired now."
    else:
        code = pairings.new_code()
        answer, words = {"code": code}, f"Open the page, tap Pair and type in {code}"
    print(json.dumps(answer) if as_json else words)


def _line(one: Paired) -> str:
    when = one.date and time.strftime(", paired %Y-%m-%d %H:%M", time.localtime(one.date))
    return f"{one.name}{when or ''}"
