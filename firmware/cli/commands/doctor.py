"""Checks each device, and says how to fix what is wrong. The exit status is 1 if anything is.

On a terminal it then walks you through each button, each pixel and the buzzer.
"""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue

from firmware.box.devices import real_devices
from firmware.data.last_good import check_rules
from firmware.data.settings import data_folder, load_settings
from firmware.pi import checks
from firmware.pi.checks import Finding
from firmware.pi.machine import Machine
from firmware.pi.walkthrough import Walkthrough
from hardware.buttons import Press

EXAMPLES = """  shoalwatch doctor
  shoalwatch doctor --quick --data ~/fysh"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, metavar="DIR", help="the folder with settings.toml")
    parser.add_argument("--quick", action="store_true", help="ask no questions")


def run(args: argparse.Namespace) -> int:
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    faults = 0
    for finding in _examine(
        args.data or data_folder(), at_terminal and not (args.quick or args.json)
    ):
        faults += not finding.ok
        line = f"{'ok' if finding.ok else 'FAULT':<6}{finding.check:<10}{finding.text}"
        print(json.dumps(finding._asdict()) if args.json else line, flush=True)
    if not args.json:
        print(f"\nFaults: {faults}. {_ADVICE}" if faults else "\nNo faults.")
    return 1 if faults else 0


_ADVICE = "Play goes on by whatever works. For a device you lack, set enabled = false."


def _examine(data: Path, interactive: bool) -> Iterator[Finding]:
    machine, settings = Machine(), load_settings(data)
    check_rules(settings, data)
    yield from checks.check_data(data, settings)
    yield from checks.check_pi(machine, settings, checks.user_groups())
    yield from checks.check_cameras(machine)
    if checks.service_is_running(machine):
        fix = "Run `sudo systemctl stop shoalwatch`, then this, and then start it again."
        yield Finding("devices", False, f"Not checked, since the service holds them. {fix}")
        return
    presses: SimpleQueue[Press] = SimpleQueue()
    with closing(real_devices(settings, time.monotonic, presses.put)) as devices:
        yield from checks.check_devices(devices, settings)
        if interactive:
            yield from Walkthrough(devices, settings, presses, print, _ask, time.sleep).run()


def _ask(question: str) -> str:
    print(question, end="", flush=True)
    return sys.stdin.readline()  # unlike input(), this takes the end of input as no answer
