"""Keeps what hands do to the table during set-up out of the game."""

from companion.referee import State, events
from companion.referee.camera.mismatches import changed_cells, how_to_fix, table_board
from companion.referee.recovery import step_safely
from companion.table import Reading
from hardware.clock import Clock

PAUSE_SECONDS = 90.0
"""After the last word from set-up's page. A phone's screen may go dark meanwhile."""

IN_SET_UP = "A table is being set up, so moves are not recorded. Finish that on the set-up page."

_HANDS = events.Seen(Reading({}, still=False))


class SetUpPause:
    """During it the referee sees only hands. After it, no move counts until all is put back.

    `extend` and `end` are for any thread, and the rest for the game's.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock, self._until = clock, 0.0
        self._disturbed = False
        """The table has not been seen to match the game since set-up had it."""
        self._held: events.Seen | None = None
        """The newest reading, if it was kept from the referee."""
        self._verdict: tuple[object, str] = (None, "")

    def extend(self) -> None:
        self._until, self._disturbed = self._clock() + PAUSE_SECONDS, True

    def end(self) -> None:
        self._until = 0.0

    @property
    def notice(self) -> str:
        return IN_SET_UP if self._on else self._verdict[1] if self._disturbed else ""

    def sift(self, state: State, seen: events.Seen) -> events.Seen:
        """What the referee is to be shown of this."""
        self._held = None
        if not (self._disturbed and seen.reading and seen.reading.still):
            return seen
        if self._on:
            self._held = seen
        else:
            if self._verdict[0] != (key := (seen, state.revision)):
                self._verdict = key, self._objection(state, seen)
            self._held = seen if self._verdict[1] else None
        return _HANDS if self._held else seen

    def due(self) -> events.Seen | None:
        """The last reading of a pause that has ended, to be sifted before a hand comes."""
        return None if self._on or self._verdict[1] else self._held

    def overruled(self, command: events.Event) -> events.Seen | None:
        """The reading that was held back, if this says to play on from the table as it stands."""
        if not (self._held and isinstance(command, events.Accept | events.EndTurn)):
            return None
        held, self._held, self._disturbed, self._until = self._held, None, False, 0.0
        self._verdict = None, ""
        return held

    @property
    def _on(self) -> bool:
        return self._clock() < self._until

    def _objection(self, state: State, seen: events.Seen) -> str:
        after = step_safely(state, seen)[0]
        was, now = ({one.last_action() for one in each.accounts} for each in (state, after))
        if after.number == state.number and now - was:
            fix = how_to_fix(state, changed_cells(state, table_board(after)))
            return f"Moves made in set-up do not count. {fix} Or press End turn to count them."
        sight = after.eyes.sight
        if after.ready and sight and sight.guess and not changed_cells(after, table_board(after)):
            self._disturbed = False
        return ""
