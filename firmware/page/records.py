"""The box's journal, reviews and misread reports, as the page asks for them."""

import threading
from collections.abc import Sequence

from companion.coach.review import Review
from companion.journal import Entry
from companion.referee import State, events
from companion.table import BadInput
from firmware.box.loop import Box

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
        return self._on_the_table(game) or self._box.journal.load(game)

    def disclose(self, game: int) -> State:
        return self._on_the_table(game) or self._box.journal.disclose(game)

    def _on_the_table(self, game: int) -> State | None:
        """Once its secrets are about to be shown, Undo can no longer reopen it."""
        box = self._box

        def work() -> State | None:
            if game != box.journal.current:
                return None
            if box.state.over and box.state.game.secretive:
                box.send(events.Reveal())
            return box.state

        return box.call(work)

    def resume(self, game: int) -> None:
        self._box.resume(game)

    def add(self, state: State) -> int:
        return self._box.journal.add(state)

    def review(self, state: State) -> Review:
        if not self._reviews.acquire(blocking=False):
            raise BadInput("Other games are being reviewed. Try again in a moment.")
        try:
            return self._box.thinker.review(state.game, state.shown.steps).result()
        finally:
            self._reviews.release()

    def report(self) -> str:
        return str(self._box.report())
