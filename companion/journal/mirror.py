"""The journal's file and its copy: each change goes to both, and either mends the other.

The file is written first, and only it waits for the disk. So the copy is never ahead, unless the
file has lost something. After a power cut the copy may be behind, and then it catches up.
"""

import logging
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from companion.journal import database, rescue, rows, wal
from companion.journal.database import FAILURES
from companion.journal.rows import Damaged
from companion.storage.versions import Newer

FILE_NAME, COPY_NAME = "journal.sqlite", "journal-copy.sqlite"

AUDITED = 100
"""Games checked in each file at a start: the newest, and others by lot. It takes a moment."""

log = logging.getLogger(__name__)


class _Look(NamedTuple):
    identity: int
    serial: int
    games: int


class Mirror:
    """`reopened` is shown the file whenever it may not be as we left it. Not thread-safe."""

    def __init__(self, folder: Path, reopened: Callable[[Connection], None]) -> None:
        self.path, self._copy_path = folder / FILE_NAME, folder / COPY_NAME
        self.news = ""
        """What was found damaged, and what came of it."""
        self.copy_fault = ""
        self._reopened = reopened
        self._db: Connection | None = None
        self._copy: Connection | None = None
        self._stamps: object = None
        self._harm = ""
        """What is wrong with the file, until it has been made anew."""
        self._kept_as: Path | None = None
        self._fold_due = False

    @property
    def readable(self) -> Path | None:
        """The file that readers should use, if there is one yet."""
        if self._harm:
            return self._copy_path
        return self.path if self._db or database.exists(self.path) else None

    def commit(self, change: Callable[[Connection], None], fold: bool = False) -> None:
        """With `fold`, the main file then holds everything without its log."""
        self._fold_due |= fold
        try:
            _transact(self.connect(), change)
        except FAILURES as error:
            if not database.is_damage(error):
                raise
            self.distrust()
            _transact(self.connect(), change)
        if self._copy:
            with self._minding_the_copy():
                _transact(self._copy, change)
        if self._fold_due:
            self._fold()
        self._stamps = self._file_stamps()

    def distrust(self) -> None:
        """The file has been found damaged. The next `connect` makes it anew."""
        self._harm = self._harm or "was damaged"

    def connect(self) -> Connection:
        # SQLite would go on writing to a file that has been deleted or written over.
        if self._db and not self._harm and self._stamps == self._file_stamps():
            return self._db
        try:
            return self._open()
        except FAILURES as error:
            if not database.is_damage(error):
                raise
            self.distrust()
            return self._open()

    def close(self) -> None:
        for db in filter(None, (self._db, self._copy)):
            db.close()
        self._db = self._copy = None

    def _open(self) -> Connection:
        own = self._look(self.path, self._db)
        try:
            copy = self._look(self._copy_path, self._copy)
        except Newer:
            if own is None:
                raise
            copy = None  # a newer release would have migrated the file first
        self._harm = self._harm or self._harm_to(own, copy)
        if self._harm:
            self._rebuild()
        elif own is None:
            with database.making(self.path):
                pass
        elif not copy or copy.identity not in (0, own.identity):
            self._let_go_of_the_copy(own, copy)
        self.close()
        self._db = db = database.open_to_write(self.path)
        self._reopened(db)
        self._open_copy(db)
        self._stamps = self._file_stamps()
        return db

    def _look(self, path: Path, db: Connection | None) -> _Look | None:
        """None if the file is missing or damaged."""
        try:
            with database.reading(path) as reader:
                look = _audited(reader)
            if db is None:
                database.check_header(path)
        except FAILURES as error:
            if database.is_damage(error):
                return None
            if path == self.path or isinstance(error, Newer):
                raise
            return _Look(0, 0, 0)  # opening it to write will name the cause
        return look

    def _harm_to(self, own: _Look | None, copy: _Look | None) -> str:
        if own is None:
            if self.path.exists():
                return "was damaged" if database.size(self.path) else "was empty"
            others = database.exists(self.path) or self._copy_path.exists()
            return "was missing" if self._db or others or database.last_aside(self.path) else ""
        if copy and own.identity and copy.identity == own.identity:
            lost = copy.serial > own.serial or copy.games > own.games
        else:
            log_file = database.log_of(self.path)
            lost = log_file.exists() and wal.is_broken(log_file.read_bytes())
        return "had lost its last changes" if lost else ""

    def _rebuild(self) -> None:
        if database.exists(self.path):
            self._kept_as, self._db = database.set_aside(self.path, self._db), None
        asides = map(database.last_aside, (self.path, self._copy_path))
        found = rescue.rebuild(self.path, [self._copy_path, *filter(None, asides)])
        copied = self._look(self._copy_path, self._copy)
        if copied is None or copied != self._look(self.path, None):
            self._set_copy_aside()
        kept = f", and has been set aside as {self._kept_as.name}" if self._kept_as else ""
        self._tell(f"The journal {self._harm}{kept}. {_outcome(found, bool(copied))}")
        self._harm, self._kept_as = "", None

    def _let_go_of_the_copy(self, own: _Look, copy: _Look | None) -> None:
        if aside := self._set_copy_aside():
            was = "was of another journal" if copy else "was damaged"
            self._tell(f"The journal's copy {was}, and is kept as {aside.name}. A new one is made.")
        elif own.identity and own.games and not self.news:
            self._tell(
                f"{COPY_NAME} was missing, and is made again. If {FILE_NAME} was copied here "
                "alone, the last moves of an unfinished game may be missing too."
            )

    def _set_copy_aside(self) -> Path | None:
        if not database.exists(self._copy_path):
            return None
        aside, self._copy = database.set_aside(self._copy_path, self._copy), None
        return aside

    def _open_copy(self, db: Connection) -> None:
        with self._minding_the_copy():
            if not self._copy_path.exists():
                with database.making(self._copy_path, database.pragma(db, "application_id")):
                    pass
            self._copy = copy = database.open_to_write(self._copy_path)
            copy.execute("PRAGMA synchronous = NORMAL")
            since = rows.last_serial(copy) or -1
            _transact(copy, lambda copy: _catch_up(db, copy, since))
            self.copy_fault = ""

    @contextmanager
    def _minding_the_copy(self) -> Iterator[None]:
        """Play does not wait for a copy that fails. It is tried again when a game ends."""
        try:
            yield
        except _FileDamaged:
            raise
        except FAILURES as error:
            self.copy_fault = f"The journal's copy is not up to date: {database.cause(error)}."
            if database.is_damage(error):
                with suppress(OSError):
                    self._set_copy_aside()
            if self._copy:
                self._copy.close()
            self._copy = None

    def _fold(self) -> None:
        with suppress(*FAILURES):  # the change is committed, and this is tried again after the next
            if self._db and not self._copy:
                self._open_copy(self._db)
            self._fold_due = not all(map(database.fold_log, filter(None, (self._db, self._copy))))

    def _tell(self, news: str) -> None:
        log.warning("%s", news)
        self.news = news

    def _file_stamps(self) -> object:
        return _stamp(self.path), _stamp(self._copy_path)


def doubt_newer(folder: Path) -> None:
    """Sets aside a journal that says it is newer while its copy does not: one byte can do that."""
    try:
        with database.reading(folder / FILE_NAME):
            return
    except Newer:
        with suppress(*FAILURES), database.reading(folder / COPY_NAME):
            database.set_aside(folder / FILE_NAME, None)
    except FAILURES:
        return


class _FileDamaged(Damaged):
    """Found while the copy was being written, and no fault of the copy's."""


def _transact(db: Connection, change: Callable[[Connection], None]) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        change(db)


def _catch_up(db: Connection, copy: Connection, since: int) -> None:
    def changed() -> Iterator[rows.Stored]:
        try:
            yield from (rows.stored(db, game) for game in rows.changed_since(db, since))
        except FAILURES as error:
            raise _FileDamaged(str(error)) if database.is_damage(error) else error from None

    for game in changed():
        rows.store(copy, game)


def _audited(db: Connection) -> _Look:
    """Raises if it comes across damage."""
    look = _Look(database.pragma(db, "application_id"), rows.last_serial(db), rows.last_id(db))
    older = range(1, max(1, look.games - AUDITED // 2))
    games = [
        *random.sample(older, min(len(older), AUDITED // 2)),
        *range(older.stop, look.games + 1),
    ]
    if database.pragma(db, "user_version") == 1:  # it has no seals, may have gaps, and is seen once
        if db.execute("PRAGMA main.integrity_check(1)").fetchone()[0] != "ok":
            raise Damaged("the journal is damaged")
        games = rows.changed_since(db, 0)
    for game in games:
        rows.stored(db, game)
    if current := rows.current(db):
        rows.steps_of(db, current)
    return look


def _outcome(found: rescue.Rescued, copied: bool) -> str:
    def games(count: int) -> str:
        return f"{count} game was" if count == 1 else f"{count or 'No'} games were"

    if copied and not any(found):
        return "No game had been played yet."
    words = f"{games(found.whole)} " + ("restored from the box's own copy" if copied else "rescued")
    if found.lost:
        words += f", and {games(found.lost)} lost"
    sure = copied and not found.behind
    return f"{words}." if sure else f"{words}. Whatever was played last may be missing."


def _stamp(path: Path) -> object:
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns
    return None
