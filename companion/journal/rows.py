"""The journal's tables, and how a game goes into their rows and comes out again."""

import json
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from companion.game import AnyGame
from companion.referee import Kind, Ruling, State, Step, saving
from companion.referee.rulings import verdict
from companion.table import BadInput
from companion.table.files import parse_json
from companion.typed_json import typed

SCHEMA = """
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    imported INTEGER NOT NULL,
    listed INTEGER NOT NULL,
    date REAL NOT NULL,
    summary TEXT NOT NULL,
    checkpoint TEXT NOT NULL,
    crc INTEGER NOT NULL
);
CREATE INDEX played ON games (imported, id);
CREATE TABLE steps (
    game INTEGER NOT NULL, number INTEGER NOT NULL, step TEXT NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;
CREATE TABLE rulings (
    game INTEGER NOT NULL, number INTEGER NOT NULL,
    at REAL NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL, details TEXT NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;
"""

COLUMNS = {
    "games": ("id", "imported", "listed", "date", "summary", "checkpoint", "crc"),
    "steps": ("game", "number", "step"),
    "rulings": ("game", "number", "at", "kind", "text", "details"),
}
"""The first of each is the game's id."""

Rows = dict[str, list[tuple[object, ...]]]

Said = tuple[float, Ruling]
"""A ruling, and the referee's time when it was made."""


class NoSuchGame(BadInput):
    pass


class Damaged(BadInput):
    """The file, or a game in it, is not as it was written."""


@dataclass(frozen=True)
class Entry:
    """One game in a list. It holds no secrets."""

    id: int
    imported: bool
    date: float
    """Of its last change, in seconds since 1970. Only for show: a Pi may not know the date."""
    game: str
    title: str
    seats: tuple[str, ...]
    names: tuple[str, ...]
    """By seat, and empty where none was given."""
    result: str | None
    """As `State.outcome`, so None for a game that is on or was left unfinished."""
    verdict: str
    actions: int
    seconds: float


@dataclass(frozen=True)
class Written:
    """What the file holds of one game, so that the next write need only add what is new."""

    id: int
    game: AnyGame
    steps: tuple[Step, ...]
    texts: tuple[str, ...]


def write(
    db: Connection,
    state: State,
    said: Iterable[Said],
    before: Written | None,
    date: float,
    imported: bool = False,
) -> Written:
    """Stores a new game, or brings the one that was written `before` up to date."""
    steps, texts = state.shown.steps, list[str]()
    if before and before.game == state.game:
        texts += before.texts[: saving.shared_steps(before.steps, steps)]
    kept = len(texts)
    texts += (_dump(saving.step_to_json(state.game, step)) for step in steps[kept:])
    checkpoint = _dump(saving.checkpoint_to_json(state))
    listed = imported or len(steps) > 1 or state.over
    row = (imported, listed, date, _summary(state), checkpoint, _crc(checkpoint, texts))
    cursor = db.execute("REPLACE INTO games VALUES (?,?,?,?,?,?,?)", (before and before.id, *row))
    game = cursor.lastrowid or 0
    db.execute("DELETE FROM steps WHERE game = ? AND number >= ?", (game, kept))
    added = ((game, number, text) for number, text in enumerate(texts[kept:], kept))
    db.executemany("INSERT INTO steps VALUES (?,?,?)", added)
    (last,) = db.execute("SELECT max(number) FROM rulings WHERE game = ?", (game,)).fetchone()
    rulings = (
        (game, number, at, ruling.kind, ruling.text, _dump(dict(ruling.details)))
        for number, (at, ruling) in enumerate(said, (last or 0) + 1)
    )
    db.executemany("INSERT INTO rulings VALUES (?,?,?,?,?,?)", rulings)
    return Written(game, state.game, steps, tuple(texts))


def current(db: Connection) -> int | None:
    """The game that was played here last. Order rests on the row's number, never on the date."""
    found: int | None = db.execute("SELECT max(id) FROM games WHERE imported = 0").fetchone()[0]
    return found


def texts_of(db: Connection, game: int) -> tuple[str, list[str]]:
    """A game's checkpoint and steps. SQLite does not notice a changed letter, so a CRC does."""
    row = db.execute("SELECT checkpoint, crc FROM games WHERE id = ?", (game,)).fetchone()
    if row is None:
        raise NoSuchGame(f"there is no game {game} in the journal")
    steps = db.execute("SELECT step FROM steps WHERE game = ? ORDER BY number", (game,))
    texts = [str(text) for (text,) in steps]
    if _crc(str(row[0]), texts) != row[1]:
        raise Damaged(f"game {game} in the journal is damaged")
    return row[0], texts


def holds(db: Connection, written: Written) -> bool:
    try:
        return tuple(texts_of(db, written.id)[1]) == written.texts
    except NoSuchGame:
        return False


def read(db: Connection, game: int) -> tuple[State, Written]:
    checkpoint, texts = texts_of(db, game)
    steps = json.loads(f"[{','.join(texts)}]")
    state = saving.state_from_json({**json.loads(checkpoint), "steps": steps})
    return state, Written(game, state.game, state.shown.steps, tuple(texts))


def entries(db: Connection, count: int, before: int) -> list[Entry]:
    """A game whose summary is damaged is left out."""
    found = []
    query = "SELECT id, imported, date, summary FROM games WHERE id < ? AND listed"
    for game, imported, date, text in db.execute(
        f"{query} ORDER BY id DESC LIMIT ?", (before, count)
    ):
        try:
            summary = {"date": date, **parse_json(text, "a summary")}
            found.append(typed(Entry, summary, "summary", id=game, imported=bool(imported)))
        except (BadInput, TypeError):
            continue
    return found


def rulings_of(db: Connection, game: int) -> list[Said]:
    query = "SELECT at, kind, text, details FROM rulings WHERE game = ? ORDER BY number"
    return [
        (at, Ruling(kind, text, parse_json(details, "a ruling")))
        for at, kind, text, details in db.execute(query, (game,))
    ]


def rows_of(db: Connection, game: int) -> Rows:
    """Raises if the game is not whole."""
    texts_of(db, game)
    found = {}
    for table, columns in COLUMNS.items():
        query = f"SELECT {', '.join(columns)} FROM {table} WHERE {columns[0]} = ?"
        found[table] = db.execute(query, (game,)).fetchall()
    return found


def insert(db: Connection, found: Rows) -> None:
    for table, columns in COLUMNS.items():
        places = ",".join("?" * len(columns))
        db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({places})", found[table])


def _summary(state: State) -> str:
    game, steps = state.game, state.shown.steps
    summary = {
        "game": game.name,
        "title": game.title,
        "seats": [seat.name for seat in game.seats],
        "names": [state.terms.name(seat) for seat in range(len(game.seats))],
        "result": state.outcome,
        "verdict": verdict(state),
        "actions": sum(step.kind in (Kind.SEEN, Kind.PRESSED) for step in steps),
        "seconds": steps[-1].at - steps[0].at,
    }
    return _dump(summary)


def _dump(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _crc(checkpoint: str, steps: Sequence[str]) -> int:
    return zlib.crc32("\n".join([checkpoint, *steps]).encode())
