"""People for the simulated table. They move the pieces by hand, and go by what the box shows."""

import random
from collections.abc import Callable
from contextlib import suppress

from companion.game import AnyGame
from companion.referee import CameraState, State, events
from companion.referee.questions import must_pick, question
from companion.referee.state import Worry
from companion.table import EMPTY, BadInput, Button, Cell, Mount
from firmware.box import Box
from firmware.simulator import script
from firmware.simulator.hands import Gestures, mounted, reach_and_play
from firmware.simulator.keys import keys_for
from hardware.buttons import MockButtons
from hardware.simulated import SimulatedTable

GLANCE_SECONDS = 0.1
"""Between looks at the lights, while waiting for the box."""

THINK_SECONDS = 0.35
"""Between one action showing and the hand coming back, so that a viewer can follow."""

PATIENCE_SECONDS = 8.0
"""How long players wait for the camera before they put the table right by the page."""

ADMIRE_SECONDS = 30.0
"""How long a result stays up before they lay out the next game."""


class Players:
    """`next(players.gestures)` does one gesture, and gives the seconds to wait before the next."""

    def __init__(
        self, box: Box, table: Callable[[], SimulatedTable], buttons: MockButtons, seed: int
    ) -> None:
        self._box, self._table, self._buttons = box, table, buttons
        self._lots = random.Random(seed)
        self.gestures = self._play()

    def start_afresh(self) -> None:
        """Forgets the turn in hand, as after a viewer has moved things."""
        self._table().withdraw()
        self.gestures = self._play()

    def _play(self) -> Gestures:
        while True:
            state = self._box.state
            if state.over:
                yield ADMIRE_SECONDS
                if self._box.state.over and self._box.state.number == state.number:
                    yield from self._next_game()
            elif not state.ready:
                yield from self._set_up(state)
            elif question(state):
                self._buttons.press(Button.END_TURN)
                yield THINK_SECONDS
            elif self._must_tidy(state):
                yield from self._by_hand(state, "", state.position)
                yield from self._until(lambda now: not now.eyes.worry and not now.eyes.stale)
            else:
                yield from self._take_turn(state)

    def _must_tidy(self, state: State) -> bool:
        """The table lags behind a deal or an undo, or a viewer has left it amiss."""
        layout, table = state.game.layout(state.position), self._table().layout()
        return any(table.get(zone) != layout[zone] for zone in state.game.tracker.watched)

    def _correct(self, state: State, cells: tuple[Cell, ...]) -> None:
        """Says on the page what really stands on each cell that the camera asks about."""
        tracker = state.game.tracker
        table = dict(zip(tracker.cells, tracker.board(self._table().layout()), strict=True))
        for cell in cells:
            with suppress(BadInput):
                self._box.send(events.Correct(cell, table[cell]))

    def _next_game(self) -> Gestures:
        number = self._box.state.number
        yield from self._lay_start(self._box.state)
        yield from self._until(lambda now: now.number != number)
        for _ in range(2):  # in mid-game, the box asks first
            if self._box.state.number == number:
                self._buttons.hold(Button.UNDO)
                yield THINK_SECONDS

    def _set_up(self, state: State) -> Gestures:
        game, position = state.game, state.position
        if self._sees(state):
            yield from self._lay_start(state)
            yield from self._until(lambda now: now.ready)
        if self._box.state.position == position:  # the camera is no help, so they use the buttons
            yield from self._by_buttons(self._lots.choice(game.actions(position)))

    def _lay_start(self, state: State) -> Gestures:
        game, table = state.game, self._table()
        for zone in mounted(table, Mount.LOOSE):
            table.lid(zone)
            table.shift(zone)
            yield 2 * THINK_SECONDS
        yield from self._by_hand(state, "", script.start(game, self._lots.getrandbits(32)))

    def _take_turn(self, state: State) -> Gestures:
        game, position, seat = state.game, state.position, state.game.seat(state.position)
        computer = state.automatic(position)
        seed = self._lots.getrandbits(32)
        yield THINK_SECONDS
        for action in (
            state.planned(state.shown) if computer else script.choose_turn(game, position, seed)
        ):
            before, position = position, game.play(position, action)
            if self._sees(self._box.state) and _plain_to_see(game, before, position):
                yield from self._by_hand(state, action, position)
            else:
                yield from self._by_buttons(action)
            yield from self._until(lambda now: self._has(now, position))  # noqa: B023
            yield from self._answer(position)
            if not self._has(self._box.state, position):
                return
            yield THINK_SECONDS
        now = self._box.state
        if game.seat(position) != seat and game.seat(now.position) == seat and not now.over:
            self._buttons.press(Button.END_TURN)  # their last action looked like no more than one
            yield THINK_SECONDS

    def _answer(self, position: object) -> Gestures:
        """Says which move was played, if the box asks."""
        for _ in self._box.state.accounts:
            if not must_pick(state := self._box.state):
                return
            self._buttons.press(Button.END_TURN if state.position == position else Button.NEXT)
            yield THINK_SECONDS

    def _by_hand(self, state: State, action: str, after: object) -> Gestures:
        seat = state.game.seat(state.position)
        yield from reach_and_play(self._table(), state.game, seat, action, after)

    def _by_buttons(self, action: str) -> Gestures:
        for button in keys_for(self._box.state, action):
            self._buttons.press(button)
            yield GLANCE_SECONDS

    def _until(self, shown: Callable[[State], bool]) -> Gestures:
        for _ in range(round(PATIENCE_SECONDS / GLANCE_SECONDS)):
            yield GLANCE_SECONDS
            state = self._box.state
            if state.trouble and state.eyes.worry is Worry.UNCLEAR:
                self._correct(state, state.trouble.cells)
            elif state.trouble and state.eyes.worry is Worry.FINAL:
                self._buttons.press(Button.END_TURN)
            elif shown(state):
                return

    @staticmethod
    def _sees(state: State) -> bool:
        return state.eyes.camera is not CameraState.OFF and state.eyes.worry is not Worry.UNSEEN

    @staticmethod
    def _has(state: State, position: object) -> bool:
        """The box has got to that position, or has gone on from it by dealing."""
        return any(one.steps[one.last_action()].position == position for one in state.accounts)


def _plain_to_see(game: AnyGame, before: object, after: object) -> bool:
    """False for an action that shows nothing, or only looks like a piece in the hand."""
    pairs = zip(game.tracker.looks(before), game.tracker.looks(after), strict=True)
    changes = [new for old, new in pairs if old != new]
    return bool(changes) and not (changes == [EMPTY] and game.tracker.may_be_lifted(before))
