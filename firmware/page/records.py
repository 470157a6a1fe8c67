"""The box's journal, reviews and misread reports, as the page asks for them."""

import threading
from collections.abc import Sequence

from companion.journal import Entry
from companion.referee import State
from companion.review import Moment
from companion.table import BadInput
from firmware.box import Box

REVIEWS_AT_ONCE = 3
"""Each holds one of the server's spare threads while it waits."""


class BoxRecords:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._reviews = threading.BoundedSemaphore(REVIEWS_AT_ONCE)

    @property
    def current(self) -> int | None:
        return self._box.journal.current

    def newest(self, count: int, before: int | None) -> Sequence[Entry]:
        return self._box.journal.newest(count, before)

    def load(self, game: int) -> State:
        return self._box.journal.load(game)

    def disclose(self, game: int) -> State:
        return self._box.journal.disclose(game)

    def add(self, state: State) -> int:
        return self._box.journal.add(state)

    def review(self, state: State) -> Sequence[Moment]:
        if not self._reviews.acquire(blocking=False):
            raise BadInput("Other games are being reviewed. Try again in a moment.")
        try:
            return self._box.thinker.review(state.game, state.shown.steps).result()
        finally:
            self._reviews.release()

    def report(self) -> str:
        return str(self._box.report())
