"""Run the whole product on the devices that are present, and serve its page.

A device that is missing is named, and play goes on by whatever is left. Ctrl+C stops it.
"""

import argparse
import os
import time
from functools import partial

from companion.journal import doubt_newer
from firmware.box import Box
from firmware.box.devices import real_devices
from firmware.cli.running import add_arguments, is_attended, run_box
from firmware.data.folder import holding_folder
from firmware.data.last_good import settings_to_run
from firmware.data.settings import data_folder

EXAMPLES = """\
  shoalwatch run
  shoalwatch run --host 0.0.0.0 --game nomnom"""


def configure(parser: argparse.ArgumentParser) -> None:
    add_arguments(parser, data="default: this user's data folder")


def run(args: argparse.Namespace) -> int:
    data = args.data or data_folder()
    with holding_folder(data):
        if "NOTIFY_SOCKET" in os.environ:  # the service would only be started again, for ever
            doubt_newer(data)
        settings, fault = settings_to_run(data, is_attended())
        devices = partial(real_devices, settings, time.monotonic)
        return run_box(Box(data, settings, time.monotonic, devices, args.game), args, fault=fault)
