"""Sets up the service that starts Shoalwatch whenever a Raspberry Pi is plugged in.

It needs 64-bit Raspberry Pi OS, Bookworm or later, and root. Running it again updates the program
and keeps every game. In a fresh copy of the project, ./install.sh runs this same command.
"""

import argparse
import json
import os
import socket
import sys
from functools import partial

from companion.table import BadInput
from firmware.pi import boot_config, installer
from firmware.pi.machine import Machine

EXAMPLES = """  shoalwatch install --dry-run
  sudo shoalwatch install
  sudo shoalwatch install --undo"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="list the steps and change nothing")
    parser.add_argument("--undo", action="store_true", help="take it off again, keeping the games")


def run(args: argparse.Namespace) -> int:
    tell = partial(_tell, args.json)
    machine = Machine(tell=tell, dry_run=args.dry_run)
    if not args.dry_run:
        _check_fit(machine)
        os.umask(0o022)  # the service's user must be able to read what root installs
    if args.undo:
        installer.uninstall(machine)
        ending = f"Shoalwatch is removed. Its games and tables are still in {installer.DATA}."
    else:
        restart = installer.install(machine, installer.find_source())
        ending = f"Shoalwatch is running on {socket.gethostname().partition('.')[0]}.local."
        ending += " Run `sudo reboot` once, to switch the strip's SPI on." if restart else ""
    tell("done", "That was a dry run, so nothing was changed." if args.dry_run else ending)
    return 0


def _check_fit(machine: Machine) -> None:
    if machine.model is None:
        raise BadInput("this is not a Raspberry Pi. Use `shoalwatch run` here, or add --dry-run")
    if sys.maxsize < 2**32 or not machine.path(boot_config.PATH).exists():
        raise BadInput("the service needs 64-bit Raspberry Pi OS, Bookworm or later")
    if os.geteuid() != 0:
        raise BadInput("this needs root. Run it again with sudo")


def _tell(as_json: bool, verb: str, subject: str) -> None:
    text = subject if verb == "done" else f"{verb:<6} {subject}"
    print(json.dumps({"step": verb, "subject": subject}) if as_json else text, flush=True)
