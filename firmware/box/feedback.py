"""What the referee tells the reader: the game's position, and which readings to learn from."""

from collections.abc import Iterable

from companion.referee import Ruling, State
from companion.table import Layout, Reading


def watched_layout(state: State) -> Layout:
    """What the camera should see of the game's position."""
    layout = state.game.layout(state.position)
    return {zone: layout[zone] for zone in state.game.tracker.watched}


class Feedback:
    """A reading counts once it has matched the game and play has gone on legally from it."""

    def __init__(self) -> None:
        self._candidate: tuple[Reading, Layout] | None = None
        self._steps = 0

    def settled(self, state: State, reading: Reading) -> tuple[Reading, Layout] | None:
        """Call it after the referee has seen `reading`. Gives an earlier one with its truth."""
        game, eyes, steps = state.game, state.eyes, len(state.shown.steps)
        if not reading.still or (self._candidate and self._candidate[0] is reading):
            return None
        matches = eyes.sight and eyes.sight.guess == game.tracker.looks(state.position)
        if not matches or eyes.worry or eyes.corrections or not state.ready:
            return None
        earlier = self._candidate if steps > self._steps else None
        self._candidate = reading, watched_layout(state)
        self._steps = steps
        return earlier

    def doubts(self, rulings: Iterable[Ruling]) -> bool:
        """Whether these rulings cast doubt on what was learnt last."""
        doubted = any(ruling.kind in ("undo", "overrule") for ruling in rulings)
        if doubted:
            self._candidate = None
        return doubted
