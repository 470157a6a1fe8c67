"""The table that the box watches: which it is, how it was realigned, and what is wrong with it."""

import logging
from pathlib import Path

from companion.game import AnyGame
from companion.storage.sealed import read_note, write_note
from companion.table import BadInput
from firmware.box.camera_loop import Capture
from firmware.data import tables
from firmware.data.settings import Settings, table_folder

ALIGNMENT_FILE = "alignment.json"

LOST = "The camera's realignment was damaged. If the board is not read rightly, realign in Set-up."
NOT_SAVED = "The camera's realignment could not be saved, and will not outlast a restart."
WHICH_WAY = "The camera cannot tell which way round the board lies. One tap in Set-up shows it."

log = logging.getLogger(__name__)


class TableInUse:
    """`name`, `folder` and `table` are None if no sound table fits the game."""

    def __init__(self, settings: Settings, data: Path, game: AnyGame) -> None:
        self.name, self.table, self.damage = tables.choose(settings, data, game)
        self.folder = table_folder(data, self.name) if self.name else None
        self.alignment: object = None
        """Where the owner has said that the board lies."""
        self._alignment_fault, self._needs_north = "", False
        try:
            self.alignment = self.folder and read_note(self.folder / ALIGNMENT_FILE)
        except BadInput:
            self._alignment_fault = LOST

    def faults(self) -> dict[str, str]:
        north = WHICH_WAY if self._needs_north else ""
        return {"table": self.damage, "alignment": self._alignment_fault, "north": north}

    def note(self, capture: Capture) -> None:
        """On the camera's thread. Saves the alignment whenever it is new."""
        self._needs_north = capture.needs_north
        if self.folder and capture.alignment not in (None, self.alignment):
            self.alignment = capture.alignment
            try:
                write_note(self.folder / ALIGNMENT_FILE, self.alignment)
            except OSError as error:
                log.warning("the alignment cannot be written", exc_info=error)
                self._alignment_fault = NOT_SAVED
            else:
                self._alignment_fault = ""
