"""Keeps where the owner has said that the board lies, so that a restart does not forget it."""

import logging
from pathlib import Path

from companion.table import BadInput
from firmware.notes import read_note, write_note

FILE_NAME = "alignment.json"

LOST = "The camera's realignment was damaged. If the board is not read rightly, realign in Set-up."
NOT_SAVED = "The camera's realignment could not be saved, and will not outlast a restart."

log = logging.getLogger(__name__)


class KeptAlignment:
    """That of the table in this folder."""

    def __init__(self, folder: Path) -> None:
        self._path, self.fault = folder / FILE_NAME, ""
        try:
            self.value: object = read_note(self._path)
        except BadInput:
            self.value, self.fault = None, LOST

    def keep(self, alignment: object) -> None:
        if alignment is not None and alignment != self.value:
            self.value = alignment
            try:
                write_note(self._path, alignment)
            except OSError as error:
                log.warning("the alignment cannot be written", exc_info=error)
                self.fault = NOT_SAVED
            else:
                self.fault = ""
