"""Print a code that lets one phone control this box, or list or revoke the pairings.

Open the page on the phone, tap Pair and type the code in. It works once, and until the next code
is made. The box need not be running.
"""

import argparse
import json
import time
from pathlib import Path

from firmware.data.pairings import PairingFile
from firmware.data.settings import data_folder
from webui.needs import Paired

EXAMPLES = """\
  shoalwatch pair
  shoalwatch pair --list
  shoalwatch pair --revoke-all"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, metavar="DIR", help="the box's data folder")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--list", action="store_true", help="name the paired browsers")
    instead.add_argument("--revoke-all", action="store_true", help="unpair every browser")


def _line(one: Paired) -> str:
    when = one.date and time.strftime(", paired %Y-%m-%d %H:%M", time.localtime(one.date))
    return f"{one.name}{when or ''}"


def run(args: argparse.Namespace) -> int:
    pairings = PairingFile(args.data or data_folder(), time.monotonic)
    answer: dict[str, object]
    if args.list:
        paired = pairings.paired()
        answer = {"paired": [one.name for one in paired], "dates": [one.date for one in paired]}
        words = "\n".join(map(_line, paired)) or "No browser is paired."
    elif args.revoke_all:
        pairings.revoke()
        answer, words = {"paired": []}, "No browser is paired now."
    else:
        code = pairings.new_code()
        answer, words = {"code": code}, f"Open the page, tap Pair and type in {code}"
    print(json.dumps(answer) if args.json else words)
    return 0
