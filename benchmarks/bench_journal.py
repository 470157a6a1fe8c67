"""Start-up and listing with 10,000 stored games against 100, and the cost of saving an action."""

import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from companion import referee
from companion.games import registry
from companion.journal import FILE_NAME, Journal, database, rows
from companion.referee import events
from firmware.demo import script

FEW, MANY = 100, 10_000

MAX_RATIO = 2.0

ACTIONS = 40
"""In each stored game: about as many as a real one has."""

ROUNDS = 60

_COPIES = "WITH RECURSIVE n(id) AS (SELECT 2 UNION ALL SELECT id + 1 FROM n WHERE id < ?)"


def play(folder: Path) -> list[float]:
    """Stores one game, and gives the seconds that each action took to reach the disk."""
    game, lots, seconds = registry.create(registry.DEFAULT), random.Random(0), []
    start = events.NewGame(position=game.save(script.start(game, 0)))
    state, _ = referee.step(referee.begin(game), start)
    with closing(Journal(folder)) as journal:
        journal.keep(state)
        for _ in range(ACTIONS):
            action = lots.choice(game.actions(state.position))
            state, rulings = referee.step(state, events.Play(action))
            began = time.perf_counter()
            journal.keep(state, rulings)
            seconds.append(time.perf_counter() - began)
    return seconds


def multiply(folder: Path, games: int) -> None:
    with closing(database.open_to_write(folder / FILE_NAME)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        for table, (_, *columns) in rows.COLUMNS.items():
            db.execute(f"CREATE TEMP TABLE one AS SELECT {', '.join(columns)} FROM {table}")
            db.execute(f"{_COPIES} INSERT INTO {table} SELECT * FROM n CROSS JOIN one", (games,))
            db.execute("DROP TABLE one")
        db.execute("PRAGMA journal_mode = WAL")


def start_up(folder: Path) -> None:
    """Up to and including the first write, as a box does."""
    with closing(Journal(folder)) as journal:
        assert journal.resumed
        journal.keep(journal.resumed, [referee.Ruling("notice", "The box has started.")])
        assert journal.saved


def quickest(few: Callable[[], object], many: Callable[[], object]) -> tuple[float, float]:
    """Taken in turns, so that a busy spell slows both alike."""
    seconds: tuple[list[float], list[float]] = [], []
    for _ in range(ROUNDS):
        for work, taken in zip((few, many), seconds, strict=True):
            began = time.perf_counter()
            work()
            taken.append(time.perf_counter() - began)
    return min(seconds[0]), min(seconds[1])


def main() -> int:
    with tempfile.TemporaryDirectory(prefix="shoalwatch-bench-") as scratch:
        few, many = Path(scratch, "few"), Path(scratch, "many")
        saving = play(few) + play(many)
        multiply(few, FEW)
        multiply(many, MANY)
        assert Journal(many).newest()[0].id == MANY
        timings = {
            "start-up": quickest(lambda: start_up(few), lambda: start_up(many)),
            "listing the newest 20": quickest(Journal(few).newest, Journal(many).newest),
        }
        size = (many / FILE_NAME).stat().st_size
    for what, (small, large) in timings.items():
        both = f"{small * 1000:.2f} ms with {FEW} games, {large * 1000:.2f} ms with {MANY:,}"
        print(f"{what}: {both}; ratio {large / small:.2f} (at most {MAX_RATIO})")
    print(f"saving an action: median {statistics.median(saving) * 1000:.1f} ms")
    print(f"a game of {ACTIONS} actions takes {size / MANY / 1000:.0f} kB")
    return int(any(large > MAX_RATIO * small for small, large in timings.values()))


if __name__ == "__main__":
    sys.exit(main())
