"""A disk that SQLite itself finds full or read-only. File permissions do not bind root."""

import sqlite3
from contextlib import suppress


class Disk:
    def __init__(self, monkeypatch):
        self._pragmas, self._connections = [], []
        real = sqlite3.connect

        def connect(address, *args, **options):
            db = real(address, *args, **options)
            if str(address).endswith(".sqlite?mode=rw"):
                self._connections.append(db)
                self._apply(*self._pragmas)
            return db

        monkeypatch.setattr(sqlite3, "connect", connect)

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
                with suppress(sqlite3.ProgrammingError):  # it has been closed
                    db.execute(f"PRAGMA {pragma}")
