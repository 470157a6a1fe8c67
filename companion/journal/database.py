"""The journal's file: opening it without harm, and setting it aside when it is damaged."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path
from sqlite3 import Connection

from companion.journal import rows
from companion.journal.rows import Damaged
from companion.table import BadInput
from companion.table.files import sync_folder

VERSION = 1

BUSY_SECONDS = 0.2
"""Only an outside program can hold the lock, and the game's loop must not wait long for it."""

MAX_RESCUED = 1000
"""The newest games that are copied out of a damaged file. It takes a few seconds."""

_DAMAGE = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,  # our statements are sound, so a table or a column has gone
    sqlite3.SQLITE_CONSTRAINT,
)

_UNREADABLE = (sqlite3.Error, BadInput, UnicodeError, MemoryError)


class Newer(BadInput):
    pass


def code_of(error: Exception) -> int | None:
    """SQLite's primary result code."""
    code = getattr(error, "sqlite_errorcode", None)
    return code and code & 0xFF


def is_damage(error: Exception) -> bool:
    """As against a disk that is full, read-only or failing, where the file may be sound."""
    return isinstance(error, Damaged | UnicodeError) or code_of(error) in _DAMAGE


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    """One consistent look at the file, which changes nothing in it."""
    if not _size(path):
        if path.exists() and _size(Path(f"{path}-wal")):
            raise Damaged(f"{path} has been emptied")
        with closing(_blank()) as db:
            yield db
        return
    with closing(_open_to_read(path)) as db:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise Newer(f"the journal {path} was written by a newer Shoalwatch: update this one")
        if version == VERSION:
            yield db
        elif db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise Damaged(f"{path} is not a journal")
        else:  # the power went while it was being made
            with closing(_blank()) as blank:
                yield blank


def open_to_write(path: Path) -> Connection:
    """Each commit is on the disk when it returns. Look at the file with `reading` first."""
    path.parent.mkdir(parents=True, exist_ok=True)
    db = _connect(path, "mode=rwc")
    try:
        if not (made := db.execute("PRAGMA user_version").fetchone()[0]):
            # A rollback file that a power cut left behind would keep readers out.
            db.execute("PRAGMA journal_mode = MEMORY")
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")  # macOS only pretends otherwise
        if not made:
            db.executescript(f"BEGIN; {rows.SCHEMA} PRAGMA user_version = {VERSION}; COMMIT;")
            sync_folder(path.parent)
    except BaseException:
        db.close()
        raise
    return db


def set_aside(path: Path, db: Connection | None) -> Path:
    """Moves the file and its log to a name that is not taken, and closes `db`."""
    aside = next(name for name in _asides(path) if not name.exists())
    # Closing folds the log into the file, unless that has moved. Windows moves no open file.
    if db and os.name != "posix":
        db.close()
    for ending in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{aside}{ending}")
    if db:
        db.close()
    sync_folder(path.parent)
    return aside


def last_aside(path: Path) -> Path | None:
    return next(reversed(list(takewhile(Path.exists, _asides(path)))), None)


def _asides(path: Path) -> Iterator[Path]:
    return (path.with_name(f"{path.stem}-damaged-{n}{path.suffix}") for n in count(1))


def rescue(aside: Path, path: Path) -> int:
    """Copies the whole games under the same ids, and gives the id of the last other, or 0."""
    lost = 0
    with ExitStack() as stack:
        try:
            source = stack.enter_context(reading(aside))
        except _UNREADABLE:
            return lost
        with closing(open_to_write(path)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            for game in _ids(source):
                try:
                    found = rows.rows_of(source, game)
                except _UNREADABLE:
                    lost = game
                else:
                    rows.insert(db, found)
    return lost


def _ids(source: Connection) -> range:
    """The newest id is in each table, and any of them may be the one that is damaged."""
    last = 0
    for query in ("max(id) FROM games", "max(game) FROM steps", "max(game) FROM rulings"):
        with suppress(TypeError, *_UNREADABLE):
            last = last or max(0, source.execute(f"SELECT {query}").fetchone()[0])
    return range(max(1, last - MAX_RESCUED + 1), int(last) + 1)


def _open_to_read(path: Path) -> Connection:
    db = _connect(path, "mode=ro")
    try:
        db.execute("BEGIN")
        db.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        db.close()
        if is_damage(error) or _size(Path(f"{path}-wal")):
            raise
        # A full or read-only disk has no room for the log's index. With no log, none is needed.
        return _connect(path, "immutable=1")
    return db


def _connect(path: Path, mode: str) -> Connection:
    address = f"{path.absolute().as_uri()}?{mode}"
    db = sqlite3.connect(
        address, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    db.text_factory = lambda data: data.decode(errors="replace")
    return db


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _blank() -> Connection:
    db = sqlite3.connect(":memory:")
    db.executescript(rows.SCHEMA)
    return db
