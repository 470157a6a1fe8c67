"""Start-up and listing with 10,000 stored games against 100, and what one action costs."""

import random
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from companion import referee
from companion.games import registry
from companion.journal import COPY_NAME, FILE_NAME, Journal, database, rows
from companion.referee import events
from firmware.simulator import script
from firmware.testing import ScriptedTable

FEW, MANY = 100, 10_000

MAX_RATIO = 2.0

ACTIONS = 40
"""In each stored game: about as many as a real one has."""

ROUNDS = 20

SHORT, LONG, TIMED = 200, 3000, 100
"""Actions: two lengths of a game, and how many are measured at each."""

MAX_GROWTH = 1.25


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
    with closing(database.open_to_write(folder / FILE_NAME)) as db, db:
        one = rows.stored(db, 1)
        db.execute("BEGIN")
        for game in range(2, games + 1):
            row = one.row._replace(id=game, serial=one.row.serial + game)
            rows.store(db, one._replace(row=row))
    shutil.copy(folder / FILE_NAME, folder / COPY_NAME)


def action_costs(folder: Path) -> dict[str, tuple[float, float]]:
    """Of one action in a short game and in a long one. The two are played in turns."""
    tables = [ScriptedTable(folder / str(n), "fysh", {}, "", 0, False, None) for n in (SHORT, LONG)]
    journals = [Journal(folder / f"alone-{n}") for n in (SHORT, LONG)]
    rotate, costs = events.Play("CW"), defaultdict[str, tuple[list[float], ...]](lambda: ([], []))
    for table, journal, length in zip(tables, journals, (SHORT, LONG), strict=True):
        table.send(events.NewGame(position=table.game.save(script.start(table.game, 0))))
        for _ in range(length):
            table.box.send(rotate)
        journal.keep(table.box.state)
    for _ in range(TIMED):
        for side, (table, journal) in enumerate(zip(tables, journals, strict=True)):
            began = time.process_time()
            rulings = table.box.send(rotate)
            sent, written = time.process_time(), _bytes_written()
            journal.keep(table.box.state, rulings)
            costs["ms of CPU in the journal"][side].append((time.process_time() - sent) * 1000)
            costs["ms of CPU in the whole box"][side].append((sent - began) * 1000)
            costs["kB written"][side].append((_bytes_written() - written) / 1000)
    for table, journal in zip(tables, journals, strict=True):
        table.close()
        journal.close()
    return {
        what: (statistics.median(short), statistics.median(long))
        for what, (short, long) in costs.items()
    }


def _bytes_written() -> int:
    """By this process so far. Only Linux says."""
    return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])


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
        costs = action_costs(Path(scratch))
    for what, (small, large) in timings.items():
        both = f"{small * 1000:.2f} ms with {FEW} games, {large * 1000:.2f} ms with {MANY:,}"
        print(f"{what}: {both}; ratio {large / small:.2f} (at most {MAX_RATIO})")
    print(f"saving an action: median {statistics.median(saving) * 1000:.1f} ms")
    print(f"a game of {ACTIONS} actions takes {size / MANY / 1000:.0f} kB")
    for what, (short, long) in costs.items():
        print(f"an action, in {what}: {short:.2f} after {SHORT} actions, {long:.2f} after {LONG:,}")
    slow = any(large > MAX_RATIO * small for small, large in timings.values())
    return int(slow or any(long > MAX_GROWTH * short for short, long in costs.values()))


if __name__ == "__main__":
    sys.exit(main())
