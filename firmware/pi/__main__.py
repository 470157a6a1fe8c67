"""`shoalwatch install` for install.sh, which runs before click or any other library is there."""

import argparse

from companion.table import BadInput
from firmware.pi.installer import carry_out
from firmware.pi.machine import Machine

parser = argparse.ArgumentParser("install.sh", description="Sets Shoalwatch up as a service.")
parser.add_argument("--dry-run", action="store_true", help="list the steps and change nothing")
parser.add_argument("--undo", action="store_true", help="take it off again, keeping the games")
parser.add_argument("--json", action="store_true", help="print one JSON object a line")
args, unknown = parser.parse_known_args()
try:
    if unknown:
        raise BadInput(f"there is no option {unknown[0]!r} (see `./install.sh --help`)")
    carry_out(Machine(), args.dry_run, args.undo, args.json)
except (BadInput, OSError) as error:
    parser.exit(2, f"shoalwatch: {error}\n")
except KeyboardInterrupt:
    parser.exit(130)
