"""Each seat's thinking time. It is charged as it passes, so no take-back moves it to another."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from companion.referee.accounts import Step
from companion.referee.state import Clocks, State


def charged(old: State, new: State) -> State:
    """After a change. The clocks start with the first action, and stop at a result."""
    used, seat = list(new.clocks.used or (0.0,) * len(new.game.seats)), old.game.seat(old.position)
    if new.number == old.number and len(old.shown.steps) > 1 and not old.over:
        used[seat] += new.now - old.clocks.since
    return replace(new, clocks=Clocks(tuple(used), new.now))


def clocks_of(steps: Sequence[Step], seats: int) -> Clocks:
    """For a game of which only the steps' times are known."""
    used = [0.0] * seats
    for before, step in pairwise(steps[1:]):
        used[step.seat] += step.at - before.at
    return Clocks(tuple(used), steps[-1].at)
