"""The referee: a pure function from a state and an event to a new state and its rulings.

    state = referee.begin(game)
    state, rulings = referee.step(state, events.Seen(reading))

It has no clock, no device and no I/O. Time arrives as `Tick`, and chance comes from a seed.
"""

from companion.referee import events
from companion.referee.accounts import Account, Kind, Step
from companion.referee.lifecycle import begin
from companion.referee.rulings import Ruling
from companion.referee.state import CameraState, State, Terms
from companion.referee.stepping import step

__all__ = [
    "Account",
    "CameraState",
    "Kind",
    "Ruling",
    "State",
    "Step",
    "Terms",
    "begin",
    "events",
    "step",
]
