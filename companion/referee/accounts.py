"""An account is one telling of the whole game so far. Several can fit what the camera has seen."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from typing import Any

from companion.game import AnyGame, Passing

MAX_ARRIVED, MAX_PASSING = 12, 8
"""Accounts that end in the same position are merged, which leaves a handful of each."""

MAX_ACCOUNTS = MAX_ARRIVED + MAX_PASSING


class Kind(StrEnum):
    START = "start"
    SEEN = "seen"
    PRESSED = "pressed"  # on a button or the page
    ASSUMED = "assumed"  # stands in for an action that the turn needed and nobody saw
    DEALT = "dealt"
    OVERRULE = "overrule"


class Doubt(IntEnum):
    """How far-fetched an account is. The first two are live, and the rest are only in reserve."""

    NONE = 0
    TAKEN_BACK = 1  # the table was seen to go back to an earlier board
    PADDED = 2  # it takes a longer way to the board than another account does
    REDONE = 3  # something was taken back unseen
    ASSUMED = 4  # it needs actions that nobody saw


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
    quarter_turns: int = field(default=0, compare=False)
    """How far the turntable has turned so far. Running totals spare a walk through the game."""
    draws: int = field(default=0, compare=False)
    """How often the companion has dealt so far."""

    @property
    def is_action(self) -> bool:
        return self.kind in (Kind.SEEN, Kind.PRESSED, Kind.ASSUMED)

    def then(self, game: AnyGame, kind: Kind, action: str, position: Hashable, at: float) -> "Step":
        seat = game.seat(self.position)
        ends_turn = game.seat(position) != seat or game.result(position) is not None
        return self.followed_by(game, Step(kind, action, seat, position, at, ends_turn))

    def followed_by(self, game: AnyGame, step: "Step") -> "Step":
        """That step, with its running totals."""
        turned = self.quarter_turns + game.controls.quarter_turns(step.action)
        return replace(step, quarter_turns=turned, draws=self.draws + (step.kind is Kind.DEALT))


@dataclass(frozen=True)
class Account:
    steps: tuple[Step, ...]
    """The first is the start."""
    doubt: Doubt = Doubt.NONE
    passing: Passing | None = None
    """Why the table is not this account's board, if the account passes over it."""

    @classmethod
    def starting(cls, game: AnyGame, position: Hashable, at: float) -> "Account":
        return cls((Step(Kind.START, "", game.seat(position), position, at),))

    @property
    def head(self) -> Hashable:
        return self.steps[-1].position

    @property
    def live(self) -> bool:
        return self.doubt <= Doubt.TAKEN_BACK and self.passing is not Passing.KNOCKED

    def then(self, game: AnyGame, actions: Iterable[str], kind: Kind, at: float) -> "Account":
        added = [self.steps[-1]]
        for action in actions:
            position = game.play(added[-1].position, action)
            added.append(added[-1].then(game, kind, action, position, at))
        return Account(self.steps + tuple(added[1:]), self.doubt)

    def back_to(self, index: int) -> "Account":
        """The account whose last step is that one."""
        return Account(self.steps[: index + 1], self.doubt)

    def doubted(self, doubt: Doubt) -> "Account":
        return self if doubt <= self.doubt else replace(self, doubt=doubt)

    def leads_to(self, other: "Account") -> bool:
        return shared_steps(self.steps, other.steps) == len(self.steps)

    def last_action(self) -> int:
        """The index of the last step that the companion did not deal."""
        return next(n for n in reversed(range(len(self.steps))) if self.steps[n].kind != Kind.DEALT)

    def turn_start(self, index: int | None = None) -> int:
        """The index of the step that the present turn follows, or the turn of that step."""
        for earlier in reversed(range(len(self.steps) if index is None else index)):
            if self.steps[earlier].ends_turn:
                return earlier
        return 0

    def turn(self, end: int) -> tuple[Step, ...]:
        """The steps of a turn, as far as that one."""
        return self.steps[self.turn_start(end) + 1 : end + 1]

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
                told = step.kind is Kind.PRESSED and game.tracker.looks(
                    before
                ) == game.tracker.looks(step.position)
                if told or not game.tracker.goes_back(before, step.action):
                    return index
                acted = acted or game.tracker.shows_mover(step.action)
        return 0


class History(Sequence[Hashable]):
    """An account's positions, which are not copied out of it."""

    def __init__(self, account: Account) -> None:
        self._steps = account.steps

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, index: Any) -> Any:
        return self._steps[index].position


def shared_steps(one: Sequence[Step], other: Sequence[Step]) -> int:
    """How many steps both begin with. Accounts that hold the very same step share all before it."""
    most = min(len(one), len(other))
    count = next((n + 1 for n in reversed(range(most)) if one[n] is other[n]), 0)
    return next((n for n in range(count, most) if one[n] != other[n]), most)


def ranked(accounts: Iterable[Account]) -> tuple[Account, ...]:
    """The simplest first, one for each position. The least doubted are doubted no longer.

    A live account that passes over the board comes before any that is in reserve.
    """
    best: dict[Hashable, Account] = {}
    for account in sorted(
        accounts, key=lambda account: (account.doubt, 0 if account.passing else len(account.steps))
    ):
        best.setdefault(account.head, account)
    arrived = [account for account in best.values() if not account.passing][:MAX_ARRIVED]
    passing = [account for account in best.values() if account.passing][:MAX_PASSING]
    if arrived and (arrived[0].live or not any(account.live for account in passing)):
        arrived = [Account(a.steps) if a.doubt == arrived[0].doubt else a for a in arrived]
    return tuple(sorted(arrived + passing, key=lambda account: not account.live))
