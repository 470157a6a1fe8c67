"""The one connection that writes, and how a damaged file gives way to a new one."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from companion.journal import database

log = logging.getLogger(__name__)


class Writer:
    """`check` looks at the file whenever it may not be as we left it, and raises if it is bad."""

    def __init__(self, path: Path, check: Callable[[Connection], None]) -> None:
        self.lost = 0
        """The id of the last game that could not be rescued."""
        self._path, self._check = path, check
        self._db: Connection | None = None
        self._stamp: object = None
        self._to_rescue: Path | None = None

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with self.connect() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
        self._stamp = self._file_stamp()

    def connect(self) -> Connection:
        # SQLite would go on writing to a file that has been deleted or written over.
        if self._db and self._stamp == self._file_stamp():
            return self._db
        if self._to_rescue:
            self.lost = database.rescue(self._to_rescue, self._path)
            self._to_rescue = None
        with database.reading(self._path) as db:
            self._check(db)
        self.close()
        self._db, self._stamp = database.open_to_write(self._path), None
        return self._db

    def set_aside(self) -> Path:
        """Its games are rescued as soon as the disk will take a new file."""
        db, self._db = self._db, None
        self._to_rescue = database.set_aside(self._path, db)
        log.warning("the journal was damaged, and is now %s", self._to_rescue)
        return self._to_rescue

    def finish_rescue(self) -> None:
        """For a journal with no game in it, which may be one whose rescue was cut short."""
        if aside := database.last_aside(self._path):
            self._to_rescue = aside
            self.connect()

    def close(self) -> None:
        db, self._db = self._db, None
        if db:
            db.close()

    def _file_stamp(self) -> object:
        with suppress(OSError):
            found = self._path.stat()
            return found.st_ino, found.st_size, found.st_mtime_ns
        return False
