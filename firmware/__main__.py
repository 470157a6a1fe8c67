"""Lets `python -m firmware` stand for `shoalwatch`."""

import sys

from firmware.cli import main

if __name__ == "__main__":
    sys.exit(main())
