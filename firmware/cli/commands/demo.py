"""Run the whole product on a simulated table, and serve its page.

It teaches itself the table from the simulated camera, and then scripted players play. The page's
simulator panel pauses them, so that you can move the pieces yourself. Ctrl+C stops it.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from firmware.cli.progress import ProgressBar
from firmware.cli.running import add_arguments, is_attended, run_box
from firmware.data.folder import holding_folder
from firmware.data.last_good import settings_to_run
from firmware.simulator.box import Simulator

EXAMPLES = """\
  shoalwatch demo
  shoalwatch demo --game hide-and-reef
  shoalwatch demo --untaught"""


def configure(parser: argparse.ArgumentParser) -> None:
    add_arguments(parser, data="default: a throwaway folder")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="play another game")
    parser.add_argument(
        "--untaught", action="store_true", help="start paused with no table, to try the set-up"
    )


def run(args: argparse.Namespace) -> int:
    with (
        tempfile.TemporaryDirectory(prefix="shoalwatch-", ignore_cleanup_errors=True) as scratch,
        holding_folder(data := args.data or Path(scratch)),
    ):
        settings, fault = settings_to_run(data, is_attended())
        simulator = Simulator(data, settings, time.monotonic, args.game, args.seed)
        simulator.paused, simulator.self_taught = args.untaught, not args.untaught
        if simulator.self_taught and simulator.box.table_name is None:
            print("Learning the simulated table from its photos...", file=sys.stderr, flush=True)
            with ProgressBar() as show:
                simulator.teach(show)
        return run_box(simulator.box, args, simulator, fault)
