"""What the referee tells the reader: the game's position, and which readings to learn from."""

from collections import deque
from collections.abc import Callable, Iterable

from companion.referee import Ruling, State, events
from companion.table import Layout, Reading
from vision.live.watcher import Watcher


def _watched_layout(state: State) -> Layout:
    layout = state.game.layout(state.position)
    return {zone: layout[zone] for zone in state.game.tracker.watched}


class Feedback:
    """`note` follows each step of the referee, and `give` comes before each frame is read.

    The two may be on different threads.
    """

    def __init__(self) -> None:
        self._errands: deque[Callable[[Watcher], None]] = deque(maxlen=32)
        self._state: State | None = None
        self._told: tuple[Watcher | None, object] = None, None
        self._candidate: tuple[Reading, Layout] | None = None
        self._steps = 0

    def note(self, event: events.Event, state: State, rulings: Iterable[Ruling]) -> None:
        self._state = state
        if doubted := any(ruling.kind in ("undo", "overrule") for ruling in rulings):
            self._candidate = None
        if doubted or isinstance(event, events.Correct):
            self.tell(Watcher.forget)
        if isinstance(event, events.Seen) and event.reading and event.reading.still:
            self._settle(state, event.reading)

    def tell(self, errand: Callable[[Watcher], None]) -> None:
        """Has the watcher do something, such as realign or learn, before its next frame."""
        self._errands.append(errand)

    def give(self, watcher: Watcher) -> None:
        while self._errands:
            self._errands.popleft()(watcher)
        if (state := self._state) and (told := (watcher, state.position)) != self._told:
            self._told = told  # the position may show which way round the board lies
            watcher.expect(_watched_layout(state))

    def _settle(self, state: State, reading: Reading) -> None:
        """A reading is learnt once it has matched the game and play has gone on legally from it."""
        eyes, steps, earlier = state.eyes, len(state.shown.steps), self._candidate
        if earlier and earlier[0] is reading:
            return
        matches = eyes.sight and eyes.sight.guess == state.game.tracker.looks(state.position)
        if matches and not (eyes.worry or eyes.corrections) and state.ready:
            if earlier and steps > self._steps:
                self.tell(lambda watcher: watcher.learn(*earlier))
            self._candidate, self._steps = (reading, _watched_layout(state)), steps
