"""Makes a new journal from the newest whole form of each game in files that may be damaged."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from companion.journal import database, rows, wal
from companion.journal.database import FAILURES
from companion.journal.rows import Row, Stored

MIN_GAME_BYTES = 300
"""Less than any game's row. An id that the file has no room for is itself damage."""

MAX_MISSES = 50
"""Where the last id cannot be read, the search ends after this many games are not found."""


class Rescued(NamedTuple):
    whole: int
    lost: int
    """Games of which there is a trace, and no whole form."""
    behind: bool
    """Some game's last changes are known to be missing."""


def rebuild(path: Path, files: Sequence[Path]) -> Rescued:
    """`files` are left as they are. Those of another journal than the first are passed over."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="shoalwatch-")))
        opened = [
            (stack.enter_context(closing(db)), identity) for db, identity in _opened(files, scratch)
        ]
        identity = next((identity for _, identity in opened if identity), 0)
        sources = [db for db, own in opened if own in (0, identity)]
        room = sum(database.size(file) for file in scratch.iterdir()) // MIN_GAME_BYTES
        last = max((n for db in sources for n in _last_ids(db) if n <= room), default=0)
        with database.making(path, identity) as db:
            return _fill(db, sources, last)


def _opened(files: Sequence[Path], scratch: Path) -> Iterator[tuple[Connection, int]]:
    """Each file without its log, and with all of its log that can be made out."""
    for number, file in enumerate(files):
        log = database.log_of(file)
        for logged in (True, False) if database.size(log) else (False,):
            twin = scratch / f"{number}-{logged}"
            if not database.size(file):
                continue
            shutil.copyfile(file, twin)
            if logged:
                database.log_of(twin).write_bytes(wal.mended(log.read_bytes()))
            with suppress(*FAILURES):
                db = database.open_to_salvage(twin)
                yield db, database.pragma(db, "application_id")


def _last_ids(source: Connection) -> Iterator[int]:
    """The newest id is in each table, and any of them may be the one that is damaged."""
    for query in ("max(id) FROM games", "max(game) FROM steps", "max(game) FROM rulings"):
        with suppress(TypeError, ValueError, *FAILURES):
            yield int(source.execute(f"SELECT {query}").fetchone()[0])
            return


def _fill(db: Connection, sources: Sequence[Connection], last: int) -> Rescued:
    found: dict[int, Row] = {}
    game, behind = 0, False
    while (game := game + 1) <= last + MAX_MISSES:
        if forms := [form for source in sources if (form := _salvaged(source, game))]:
            best = max(forms, key=lambda form: (form.row.serial, len(form.steps)))
            rows.store(db, best)
            found[game], last = best.row, max(last, game)
            behind |= any(_serial(source, game) > best.row.serial for source in sources)
    lost = [game for game in range(1, last + 1) if game not in found]
    for game in lost:
        # The game before a lost one had been left by its players, so it is not the one to resume.
        rows.put_row(db, Row.of_lost(game, rows.last_serial(db) + 1 if game == last else 0))
    return Rescued(sum(row.listed for row in found.values()), len(lost), behind)


def _salvaged(source: Connection, game: int) -> Stored | None:
    with suppress(*FAILURES):
        whole = rows.stored(source, game)
        if all(None not in ruling for ruling in whole.rulings):
            return whole
    with suppress(TypeError, *FAILURES):  # the game itself may be whole, if not what is said of it
        values = source.execute("SELECT * FROM games WHERE id = ?", (game,)).fetchone()
        row = rows.summarised(source, Row._make(values[:-1]))
        return Stored(
            row._replace(serial=_serial(source, game) or game), rows.steps_of(source, row)
        )
    return None


def _serial(source: Connection, game: int) -> int:
    with suppress(*FAILURES):
        return rows.row_of(source, game).serial
    return 0
