"""A line is one account of the whole game so far. Several can fit what the camera has seen."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum

from companion.game import AnyGame

MAX_LINES = 12
"""Lines that end in the same position are merged, which leaves a handful."""


class Kind(StrEnum):
    START = "start"
    SEEN = "seen"
    PRESSED = "pressed"  # on a button or the page
    DEALT = "dealt"
    OVERRULE = "overrule"


class Doubt(IntEnum):
    """How far-fetched a line is. The first two are live, and the rest are only in reserve."""

    NONE = 0  # it passes through every board that was seen
    TAKEN_BACK = 1  # the table was seen to go back to an earlier board
    PADDED = 2  # it has actions that cannot be seen
    REDONE = 3  # something was taken back unseen


@dataclass(frozen=True)
class Step:
    kind: Kind
    action: str
    seat: int
    """Whose turn it was."""
    position: Hashable
    """Where it led."""
    at: float
    ends_turn: bool = False

    @property
    def is_action(self) -> bool:
        return self.kind in (Kind.SEEN, Kind.PRESSED)


@dataclass(frozen=True)
class Line:
    steps: tuple[Step, ...]
    """The first is the start."""
    doubt: Doubt = Doubt.NONE

    @classmethod
    def starting(cls, game: AnyGame, position: Hashable, at: float) -> "Line":
        return cls((Step(Kind.START, "", game.seat(position), position, at),))

    @property
    def head(self) -> Hashable:
        return self.steps[-1].position

    @property
    def live(self) -> bool:
        return self.doubt <= Doubt.TAKEN_BACK

    def then(self, game: AnyGame, actions: Iterable[str], kind: Kind, at: float) -> "Line":
        position, added = self.head, []
        for action in actions:
            seat, position = game.seat(position), game.play(position, action)
            ends_turn = game.seat(position) != seat or game.result(position) is not None
            added.append(Step(kind, action, seat, position, at, ends_turn))
        return replace(self, steps=(*self.steps, *added))

    def back_to(self, index: int) -> "Line":
        """The line whose last step is that one."""
        return replace(self, steps=self.steps[: index + 1])

    def doubted(self, doubt: Doubt) -> "Line":
        return self if doubt <= self.doubt else replace(self, doubt=doubt)

    def last_action(self) -> int:
        """The index of the last step that the companion did not deal."""
        return next(n for n in reversed(range(len(self.steps))) if self.steps[n].kind != Kind.DEALT)

    def turn_start(self) -> int:
        """The index of the step that the present turn follows."""
        for index in reversed(range(len(self.steps))):
            if self.steps[index].ends_turn:
                return index
        return 0

    def floor(self, game: AnyGame) -> int:
        """The index of the earliest step to which the table can be taken back by hand.

        That is the start of this turn, or of the last while this side has not visibly acted.
        """
        acted, turns = False, 0
        for index in reversed(range(1, len(self.steps))):
            step, before = self.steps[index], self.steps[index - 1].position
            turns += step.ends_turn
            if step.kind is Kind.OVERRULE or (step.ends_turn and (acted or turns > 1)):
                return index
            if step.kind is not Kind.DEALT:
                told = step.kind is Kind.PRESSED and game.looks(before) == game.looks(step.position)
                if told or game.needs_undo(step.action) or game.binding(before, step.action):
                    return index
                acted = acted or game.shows_mover(step.action)
        return 0


def ranked(lines: Iterable[Line]) -> tuple[Line, ...]:
    """The simplest first, one for each position. The least doubted are doubted no longer."""
    best: dict[Hashable, Line] = {}
    for line in sorted(lines, key=lambda line: (line.doubt, len(line.steps))):
        best.setdefault(line.head, line)
    kept = list(best.values())[:MAX_LINES]
    return tuple(Line(line.steps) if line.doubt == kept[0].doubt else line for line in kept)
