#!/bin/sh
# Installs Shoalwatch as a service on a Raspberry Pi: sudo ./install.sh [--dry-run] [--undo]
set -eu
cd "$(dirname "$0")"

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "shoalwatch: Python 3.11 or later is needed, as in Raspberry Pi OS Bookworm" >&2
    exit 2
fi
# -B keeps root's byte code out of the owner's folder.
exec python3 -B -m firmware.pi "$@"
