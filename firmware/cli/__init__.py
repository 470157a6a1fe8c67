"""The `shoalwatch` command: picks a subcommand, and turns bad input into one line and status 2."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from companion.table import BadInput

COMMANDS = {
    "demo": "run the whole product on a simulated table",
    "run": "run the whole product on the devices that are present",
    "doctor": "check each device and say how to fix what is wrong",
    "install": "set up the service that starts Shoalwatch on a Raspberry Pi",
    "pair": "print a code that lets a phone control this box",
    "sample": "write a lesson, photos and a video of the simulated table",
    "teach": "learn a table from a lesson",
    "read": "say what stands on each cell of a photo",
    "judge": "say what the formation is in a photo, and whether anyone has won",
    "track": "referee a game from a video or a misread report",
    "report": "save the last half minute of a running game as a misread report",
    "rules": "list the legal actions of positions read from standard input",
    "perft": "count the action sequences from a position",
    "hint": "suggest the rest of the turn for positions read from standard input",
    "print": "write a print-and-play PDF of a game",
}

EXAMPLES = """examples:
  shoalwatch demo
  shoalwatch sample try && shoalwatch teach try/lesson.json --out try/table
  shoalwatch track --table try/table try/game.mp4

`shoalwatch COMMAND --help` explains one command."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message} (see `{self.prog} --help`)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow to import, and seldom needed

        print(f"shoalwatch {version('shoalwatch')}")
        parser.exit()


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    """Imports only the command that is asked for, so that `rules` never waits for OpenCV."""
    style = argparse.RawDescriptionHelpFormatter
    about = "A camera referee for the board game Fysh."
    parser = _Parser(prog="shoalwatch", description=about, epilog=EXAMPLES, formatter_class=style)
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, formatter_class=style)
        if name in argv[:1]:
            module = importlib.import_module(f"firmware.cli.commands.{name}")
            command.description, command.epilog = module.__doc__, f"examples:\n{module.EXAMPLES}"
            command.add_argument("--json", action="store_true", help="print one JSON object a line")
            command.set_defaults(run=module.run)
            module.configure(command)
    return parser


def complain(error: Exception) -> int:
    """Says what is wrong in one line, and gives the exit status for bad input."""
    print("shoalwatch:", " ".join(str(error).splitlines()), file=sys.stderr)
    return 2


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    # `vision` sets this too, but too late for the commands that import numpy before it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        args = _parser(argv).parse_args(argv)
        return int(args.run(args))
    except BrokenPipeError:  # as after `| head`; the flush at exit must not fail again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (BadInput, OSError) as error:
        return complain(error)
    except KeyboardInterrupt:
        return 130
