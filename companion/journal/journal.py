"""Keeps the game on the disk, or in memory for as long as the disk will not have it."""

import errno
import logging
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from companion.journal import database, rows
from companion.journal.rows import Entry, NoSuchGame, Said, Written
from companion.journal.writer import Writer
from companion.referee import Ruling, State
from companion.referee.state import Eyes
from companion.table import BadInput
from companion.typed_json import MAX_NUMBER

FILE_NAME = "journal.sqlite"

RETRY_SECONDS = 2.0
"""Between tries at a disk that has refused, when nothing new has happened."""

CLOCK_SECONDS = 5.0
"""The most thinking time that a power cut gives back to a player who is on the clock."""

MAX_WAITING_GAMES = 200
"""Held in memory while the disk refuses: weeks of play. The oldest is dropped first."""

MAX_WAITING_RULINGS = 5000
"""Of each such game. Its steps are all kept, however many."""

MAX_LISTED = 200
"""Entries in one answer."""

_FAILURES = (sqlite3.Error, OSError, UnicodeError, BadInput)

_log = logging.getLogger(__name__)


@dataclass
class _Game:
    state: State
    said: deque[Said] = field(default_factory=lambda: deque(maxlen=MAX_WAITING_RULINGS))
    """The rulings that are not on the disk yet."""
    written: Written | None = None


class Journal:
    def __init__(self, folder: Path, date: Callable[[], float] = time.time) -> None:
        self.path, self._date = folder / FILE_NAME, date
        self.resumed: State | None = None
        """The game that was on, with the table yet to be checked against it."""
        self._lock = threading.Lock()
        self._writer = Writer(self.path, self._check)
        self._damage: Exception | None = None
        """What a reader has come across, for the game's thread to deal with."""
        self._game: _Game | None = None
        self._waiting: deque[_Game] = deque(maxlen=MAX_WAITING_GAMES)
        self._refusal = self._news = ""
        try:
            self._resume()
        except database.Newer:
            raise
        except Exception as error:  # a box that does not start helps nobody
            _log.warning("the last game could not be opened", exc_info=error)
            self._news = self._news or f"The last game could not be opened: {_cause(error)}."

    # For the game's thread.

    @property
    def saved(self) -> bool:
        return not self._refusal

    @property
    def fault(self) -> str:
        """What the players should know. News of damage lasts until another game begins."""
        return self._refusal or self._news

    def keep(self, state: State, rulings: Iterable[Ruling] = ()) -> None:
        """Call after every event. It returns at once unless there is something to write."""
        said = [(state.now, ruling) for ruling in rulings if ruling.kind != "refused"]
        game = self._game
        if game is None or game.state.number != state.number:
            game = self._begin(state)
        elif not (said or self._damage or self._is_due(game.state, state)):
            return
        with self._lock:
            game.said += said
            self._queue(game, state)
            self._flush()

    def close(self, state: State | None = None) -> None:
        """`state` is the last one that was given to `keep`, whose clock may have run on since."""
        with self._lock:
            if self._game and state and state.now > self._game.state.now:
                self._queue(self._game, state)
            self._flush()
            self._writer.close()
            self._game = None

    # For any thread.

    def newest(self, count: int = 20, before: int | None = None) -> list[Entry]:
        """Newest first. For the next page, give the last entry's id as `before`."""
        before = MAX_NUMBER - 1 if before is None else max(0, min(before, MAX_NUMBER - 1))
        with self._reading() as db:
            return rows.entries(db, max(0, min(count, MAX_LISTED)), before)

    def load(self, game: int) -> State:
        with self._reading(game) as db:
            state, _ = rows.read(db, game)
            left = not state.over and game != rows.current(db)
        # Nobody will go on with it, so its secrets need no more keeping.
        return replace(state, abandoned=True) if left and state.game.secretive else state

    def rulings(self, game: int) -> list[Said]:
        """All that the referee said in a game, undos and mismatches included."""
        with self._reading(game) as db:
            return rows.rulings_of(db, game)

    def add(self, state: State) -> int:
        """Stores a game that was played elsewhere. The game on the table is not touched."""
        with self._lock:
            try:
                with self._writer.transaction() as db:
                    return rows.write(db, state, (), None, self._date(), imported=True).id
            except _FAILURES as error:
                raise BadInput(f"the game cannot be stored: {_cause(error)}") from error

    # Writing.

    def _resume(self) -> None:
        try:
            found = self._last_game()
        except _FAILURES as error:
            if not database.is_damage(error):
                raise
            self._set_aside()
            found = None
        if not found:
            self._writer.finish_rescue()
            found = self._last_game()
        if found:
            state, written = found
            eyes = Eyes(since=state.now, stale=state.eyes.stale, corrections=state.eyes.corrections)
            self.resumed = replace(state, eyes=eyes, trouble=None, revision=state.revision + 1)
            self._game = _Game(self.resumed, written=written)

    def _last_game(self) -> tuple[State, Written] | None:
        """One that came before a lost game had been left by its players, so it is not resumed."""
        with database.reading(self.path) as db:
            game = rows.current(db)
            return rows.read(db, game) if game and game > self._writer.lost else None

    def _begin(self, state: State) -> _Game:
        """A game in which nothing was played gives up its row to the next."""
        last = self._game
        if last and len(last.state.shown.steps) == 1 and not last.state.over:
            return last
        if last:
            self._news = ""
        self._game = _Game(state)
        return self._game

    def _is_due(self, kept: State, state: State) -> bool:
        if state.revision != kept.revision or state.seed != kept.seed:
            return True
        if self._waiting:
            return state.now - kept.now >= RETRY_SECONDS
        if state.eyes.stale != kept.eyes.stale:
            return True
        ticking = state.terms.minutes and len(state.shown.steps) > 1
        return bool(ticking) and state.now - kept.now >= CLOCK_SECONDS and not state.over

    def _queue(self, game: _Game, state: State) -> None:
        game.state = state
        if not self._waiting or self._waiting[-1] is not game:
            self._waiting.append(game)

    def _flush(self) -> None:
        try:
            try:
                self._write_waiting()
            except _FAILURES as error:
                if not database.is_damage(error):
                    raise
                self._set_aside()
                if self._game:
                    self._queue(self._game, self._game.state)
                self._write_waiting()
        except Exception as error:  # whatever it is, play must go on
            if not self._refusal:
                _log.warning("the journal cannot be written", exc_info=error)
            self._writer.close()  # one that was opened on a read-only disk would stay read-only
            self._refusal = (
                f"Not saved: {_cause(error)}. Play goes on, and is saved as soon as it can be. "
                "Leave the power on until then."
            )
        else:
            self._refusal = ""

    def _write_waiting(self) -> None:
        if damage := self._damage:
            self._damage = None
            raise damage
        while self._waiting:
            game = self._waiting[0]
            with self._writer.transaction() as db:
                written = rows.write(db, game.state, game.said, game.written, self._date())
            game.written = written
            game.said.clear()
            self._waiting.popleft()

    def _check(self, db: sqlite3.Connection) -> None:
        """A game that is not in the file as we left it gets a new row."""
        for game in filter(None, (*self._waiting, self._game)):
            if game.written and not rows.holds(db, game.written):
                game.written = None

    def _set_aside(self) -> None:
        self._news = (
            f"The journal was damaged, and has been set aside as {self._writer.set_aside().name}. "
            "The games that could still be read are in the new one."
        )

    @contextmanager
    def _reading(self, game: int = 1) -> Iterator[sqlite3.Connection]:
        if not 0 < game < MAX_NUMBER:
            raise NoSuchGame("there is no such game in the journal")
        try:
            with database.reading(self.path) as db:
                yield db
        except _FAILURES as error:
            self._damage = error if database.is_damage(error) else self._damage
            if isinstance(error, BadInput):
                raise
            raise BadInput(f"the journal cannot be read: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    code, number = database.code_of(error), getattr(error, "errno", None)
    if code == sqlite3.SQLITE_FULL or number == errno.ENOSPC:
        return "the disk is full"
    if code == sqlite3.SQLITE_READONLY or number in (errno.EROFS, errno.EACCES):
        return "the disk is read-only"
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        return "the disk is full, read-only or failing"
    if code == sqlite3.SQLITE_BUSY:
        return "another program has locked the journal"
    return "the journal is damaged" if database.is_damage(error) else str(error)
