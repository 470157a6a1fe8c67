"""Kills a box in the middle of play, over and over, and checks the journal against what it showed.

The box runs in a forked child, which tells its parent of each view that it has published.
"""

import json
import os
import random
import signal
import sqlite3
import time
import traceback
import zlib
from collections import Counter
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, NoReturn

from benchmarks.rough_table import Failure, RoughTable
from companion.games import registry
from companion.journal import FILE_NAME, Journal
from companion.referee import State
from firmware.box import Box

MAX_VIEWS, PLAY_SECONDS = 20, 0.03
"""A child shows up to this many views, however busy the machine, and plays up to this long more."""

START_SHARE = 0.15
"""This share of the kills waits for no view, and may come while the journal is being opened."""

KILLS_A_FOLDER = 25
"""Then a new one is used, so that some kills come while a journal is being made."""


class Shown(NamedTuple):
    revision: int
    digest: int

    @classmethod
    def of(cls, state: State) -> "Shown":
        lines = [[state.game.save(step.position) for step in line.steps] for line in state.accounts]
        times = [step.at for step in state.shown.steps]
        standing = (state.number, state.game.options, lines, times, state.outcome, state.terms)
        return cls(state.revision, zlib.crc32(repr(standing).encode()))


def cut_power(folder: Path, kills: int, seed: int) -> Counter[str]:
    tally, lots = Counter[str](), random.Random(seed)
    last: Shown | None = None
    for name in registry.names():  # imported once here, and not in each child
        registry.create(name)
    for kill in range(kills):
        data = folder / f"cuts-{kill // KILLS_A_FOLDER}"
        shown = _play_and_kill(data, lots)
        last = shown[-1] if shown else last if kill % KILLS_A_FOLDER else None
        tally["kills"] += 1
        tally["views shown"] += len(shown)
        tally[_verdict(data, last)] += 1
    return tally


def _play_and_kill(data: Path, lots: random.Random) -> list[Shown]:
    ours, theirs = os.pipe()
    seed = lots.getrandbits(32)
    if (child := os.fork()) == 0:
        os.close(ours)
        _play(data, seed, theirs)
    os.close(theirs)
    views = 0 if lots.random() < START_SHARE else lots.randint(1, MAX_VIEWS)
    with os.fdopen(ours) as pipe:
        try:
            lines = list(islice(pipe, views))
            time.sleep(lots.uniform(0, PLAY_SECONDS))
        finally:
            os.kill(child, signal.SIGKILL)
            _, status = os.waitpid(child, 0)
        shown = [Shown(*json.loads(line)) for line in (*lines, *pipe)]
    if not os.WIFSIGNALED(status):
        raise RuntimeError(f"the box on {data} stopped before it was killed")
    return shown


def _play(data: Path, seed: int, pipe: int) -> NoReturn:
    told = None

    def acknowledge(box: Box) -> None:
        nonlocal told
        if box.view.revision != told and box.view.health.saved:
            told = box.view.revision
            os.write(pipe, f"{json.dumps(Shown.of(box.state))}\n".encode())

    try:
        table, lots = RoughTable(data, acknowledge), random.Random(seed)
        while True:
            with suppress(Failure):  # the other half of the soak counts these
                if table.box.state.over or not table.box.state.ready:
                    game = registry.create(lots.choice(registry.names()))
                    table.begin(game, lots.getrandbits(32))
                table.play(lots.getrandbits(32))
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _verdict(data: Path, last: Shown | None) -> str:
    journal = Journal(data)
    if journal.fault or not _is_sound(data / FILE_NAME):
        return "journals that did not open"
    if last is None:
        return "killed before any view"
    if journal.resumed is None:
        return "acknowledged actions lost"
    found = Shown.of(journal.resumed)
    if found.digest == last.digest:
        return "resumed at the last view"
    # Resuming adds one. Any more, and the kill came between a commit and its view.
    ahead = found.revision - 1 > last.revision
    return "resumed just past it" if ahead else "acknowledged actions lost"


def _is_sound(path: Path) -> bool:
    if not path.exists():
        return True
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
        return bool(db.execute("PRAGMA integrity_check").fetchall() == [("ok",)])
