"""One of the journal's files: making it, opening it without harm, and setting it aside."""

import errno
import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from sqlite3 import Connection

from companion.journal import rows
from companion.journal.rows import Damaged, Row
from companion.storage.files import asides, sync_folder
from companion.storage.versions import refuse_newer
from companion.table import BadInput

VERSION = 2

MAX_VERSION = 0xFFFF
"""No release will count this high, so a higher number is damage."""

BUSY_SECONDS = 0.2
"""Only an outside program can hold the lock, and the game's loop must not wait long for it."""

FAILURES = (sqlite3.Error, OSError, UnicodeError, BadInput, MemoryError, OverflowError)

_DAMAGE = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,  # our statements are sound, so a table or a column has gone
    sqlite3.SQLITE_CONSTRAINT,
)

_ENDINGS = ("-wal", "-shm", "")

_AS_VERSION_2 = """CREATE TEMP VIEW games AS SELECT *, id AS serial,
    seal(id, imported, listed, date, summary, '', crc, id) AS seal FROM main.games"""


def code_of(error: Exception) -> int | None:
    """SQLite's primary result code."""
    code = getattr(error, "sqlite_errorcode", None)
    return code and code & 0xFF


def is_damage(error: Exception) -> bool:
    """As against a disk that is full, read-only or failing, where the file may be sound."""
    return (
        isinstance(error, Damaged | UnicodeError | MemoryError | OverflowError)
        or code_of(error) in _DAMAGE
    )


def cause(error: Exception) -> str:
    code, number = code_of(error), getattr(error, "errno", None)
    if code == sqlite3.SQLITE_FULL or number == errno.ENOSPC:
        return "the disk is full"
    if code == sqlite3.SQLITE_READONLY or number in (errno.EROFS, errno.EACCES):
        return "the disk is read-only"
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        return "the disk is full, read-only or failing"
    if code == sqlite3.SQLITE_BUSY:
        return "another program has locked the journal"
    return "the journal is damaged" if is_damage(error) else str(error)


def log_of(path: Path) -> Path:
    return Path(f"{path}-wal")


def size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def exists(path: Path) -> bool:
    return path.exists() or size(log_of(path)) > 0


def pragma(db: Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    """One consistent look at the file, which changes nothing in it."""
    if not size(path):
        raise Damaged(f"{path.name} is {'empty' if path.exists() else 'missing'}")
    with closing(_open_to_read(path)) as db:
        if (version := pragma(db, "user_version")) <= MAX_VERSION:
            refuse_newer(version, VERSION, f"the journal {path}")
        if version not in (1, VERSION):
            raise Damaged(f"{path.name} is not a journal")
        if version == 1:
            _show_as_version_2(db)
        yield db


def open_to_salvage(path: Path) -> Connection:
    """Believes as little of the header as it can. This may change the file, so give it a copy."""
    db = _connect(path, "mode=rw")
    try:
        db.execute("PRAGMA writable_schema = ON")  # or a file that is cut short gives nothing
        if "seal" not in (column[1] for column in db.execute("PRAGMA table_info(games)")):
            _show_as_version_2(db)
    except BaseException:
        db.close()
        raise
    return db


def check_header(path: Path) -> None:
    """SQLite takes a bad write version for a read-only file. This drops our locks on the file."""
    with path.open("rb") as file:
        if file.read(19)[-1:] not in (b"\1", b"\2"):
            raise Damaged(f"{path.name} is not a journal")


@contextmanager
def making(path: Path, identity: int = 0) -> Iterator[Connection]:
    """The file appears whole or not at all. A journal and its copy share an `identity`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    _remove(draft)
    try:
        with closing(_connect(draft, "mode=rwc")) as db:
            db.execute("PRAGMA journal_mode = MEMORY")
            db.executescript(f"BEGIN; {rows.SCHEMA}")
            _stamp(db, identity)
            yield db
            db.commit()
            db.execute("PRAGMA journal_mode = WAL")
        _remove(path)
        draft.rename(path)
    finally:
        _remove(draft)
    sync_folder(path.parent)


def open_to_write(path: Path) -> Connection:
    """Each commit is on the disk when it returns. Look at the file with `reading` first."""
    db = _connect(path, "mode=rw")
    try:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")  # macOS only pretends otherwise
        if pragma(db, "user_version") == 1:
            _migrate(db)
    except BaseException:
        db.close()
        raise
    return db


def fold_log(db: Connection) -> bool:
    """Moves all that the log holds into the main file, unless a reader is in the way."""
    return not pragma(db, "wal_checkpoint(TRUNCATE)")


def set_aside(path: Path, db: Connection | None) -> Path:
    """Moves the file and its log to a name that is not taken, and closes `db`."""
    aside = next(name for name in asides(path) if not name.exists())
    # Closing folds the log into the file, unless that has moved. Windows moves no open file.
    if db and os.name != "posix":
        db.close()
    for ending in _ENDINGS:
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{aside}{ending}")
    if not aside.exists():  # there was only a log, whose name is to stay taken
        aside.touch()
    if db:
        db.close()
    sync_folder(path.parent)
    return aside


def last_aside(path: Path) -> Path | None:
    return next(reversed(list(takewhile(Path.exists, asides(path)))), None)


def _remove(path: Path) -> None:
    for ending in _ENDINGS:
        Path(f"{path}{ending}").unlink(missing_ok=True)


def _stamp(db: Connection, identity: int = 0) -> None:
    db.execute(f"PRAGMA user_version = {VERSION}")
    db.execute(f"PRAGMA application_id = {identity or 1 + secrets.randbits(30)}")


def _show_as_version_2(db: Connection) -> None:
    db.create_function("seal", len(Row._fields), lambda *values: Row._make(values).seal())
    db.execute(_AS_VERSION_2)


def _migrate(db: Connection) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("DROP INDEX IF EXISTS played")
        db.execute("ALTER TABLE games ADD COLUMN serial INTEGER")
        db.execute("ALTER TABLE games ADD COLUMN seal INTEGER")
        db.execute("CREATE INDEX changed ON games (serial)")
        for game in range(1, rows.last_id(db) + 1):
            found = db.execute("SELECT * FROM games WHERE id = ?", (game,)).fetchone()
            rows.put_row(db, Row._make((*found[:-2], game)) if found else Row.of_lost(game))
        _stamp(db)
    fold_log(db)


def _open_to_read(path: Path) -> Connection:
    db = _connect(path, "mode=ro")
    try:
        db.execute("BEGIN")
        db.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        db.close()
        if is_damage(error) or size(log_of(path)):
            raise
        # A full or read-only disk has no room for the log's index. With no log, none is needed.
        return _connect(path, "immutable=1")
    return db


def _connect(path: Path, mode: str) -> Connection:
    address = f"{path.absolute().as_uri()}?{mode}"
    db = sqlite3.connect(
        address, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    db.execute("PRAGMA temp_store = MEMORY")
    db.text_factory = lambda data: data.decode(errors="replace")
    return db
