"""What a press means to the box. One that is meant for the game goes on to the referee."""

from dataclasses import replace

from companion.games import registry
from companion.referee import State, events
from companion.table import Button
from firmware.box.device_lease import DeviceLease
from firmware.box.presenter import Presenter
from firmware.box.resuming import under_way
from firmware.box.system import shut_down_pi
from hardware.buttons import Press
from hardware.clock import Clock

ASKING_SECONDS = 15.0
"""For a second hold of Undo: time to read the question, and to hold for two seconds."""

LEAVE = "Leave this game? Hold Undo again to start a new one. This one can be resumed from Games."


def only_chooses(event: events.Event) -> bool:
    steps = events.Pressed(Button.PREVIOUS), events.Pressed(Button.NEXT)
    return isinstance(event, events.Choose) or event in steps


class Presses:
    def __init__(self, presenter: Presenter, lease: DeviceLease, clock: Clock) -> None:
        self._presenter, self._lease, self._clock = presenter, lease, clock
        self._asking_until = 0.0

    def interpret(self, press: Press, state: State, told_to_leave: bool) -> events.Event | State:
        """The event for the referee or, if the box deals with the press itself, the new state.

        Where the page has told the players to leave a game by holding Undo, one hold is enough.
        """
        if holder := self._lease.holder:
            holder.press(press)
            return state
        if press == Press(Button.HINT, held=True):
            return replace(state, notice=shut_down_pi())
        if press == Press(Button.UNDO, held=True) and not state.over:
            if not under_way(state):  # so asking for a new game can only mean another kind
                names = registry.names()
                after = (names.index(state.game.name) + 1) % len(names)
                self._presenter.count_out(after + 1)
                return events.NewGame(names[after])
            if not (told_to_leave or self.question(state)):
                self._asking_until = self._clock() + ASKING_SECONDS
                self._presenter.warn()
                return state
        self.drop_question()
        return events.Pressed(*press)

    def question(self, state: State) -> str:
        """What the players are being asked, if anything."""
        return LEAVE if under_way(state) and self._clock() < self._asking_until else ""

    def drop_question(self) -> None:
        self._asking_until = 0.0
