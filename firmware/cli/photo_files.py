"""What `read` and `judge` share: their arguments, and going on past a photo that will not open."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

from companion.table import BadInput
from firmware.cli import complain
from vision.photos import Frame, load_photo


def add_photo_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", nargs="+", metavar="PHOTO", help="JPEG, PNG, WebP or HEIC")
    parser.add_argument("--table", type=Path, required=True, help="the folder that `teach` wrote")


def answer_each(files: Iterable[str], answer: Callable[[str, Frame], str]) -> int:
    """Prints each photo's answer, and gives the exit status."""
    status = 0
    for file in files:
        try:
            text = answer(file, load_photo(Path(file)))
            # A name that is not UTF-8 cannot be printed as it is.
            print(text.encode(errors="backslashreplace").decode(), flush=True)
        except BadInput as error:
            status = complain(error)
    return status
