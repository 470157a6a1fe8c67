"""A disk that SQLite itself finds full or read-only. File permissions do not bind root."""

from contextlib import suppress
from sqlite3 import ProgrammingError

from companion.journal import database


class Disk:
    def __init__(self, monkeypatch):
        self._pragmas, self._connections = [], []
        real = database.open_to_write

        def open_to_write(path):
            self._connections.append(real(path))
            self._apply(*self._pragmas)
            return self._connections[-1]

        monkeypatch.setattr(database, "open_to_write", open_to_write)

    def fill(self):
        """The file keeps the pages that it has, and gets no more."""
        self._apply("max_page_count = 1")

    def protect(self):
        self._apply("query_only = ON")

    def mend(self):
        self._apply("query_only = OFF", "max_page_count = 1000000")

    def _apply(self, *pragmas):
        self._pragmas = pragmas
        for db in self._connections[-2:]:  # the file and its copy
            for pragma in pragmas:
                with suppress(ProgrammingError):  # it has been closed
                    db.execute(f"PRAGMA {pragma}")
