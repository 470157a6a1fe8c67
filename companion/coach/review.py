"""Looks back over a game for each missed win and each losing turn. It knows no game."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from companion.coach.advice import after, defence, loses_at_once
from companion.game import AnyGame, Effort
from companion.referee import Kind, Step
from companion.table import layout_to_json

MISSED_WIN = "missed_win"
LOSING_TURN = "losing_turn"


@dataclass(frozen=True)
class Moment:
    kind: str
    """MISSED_WIN or LOSING_TURN."""
    turn: int
    """Counted from 1, over all seats."""
    step: int
    """The index of the step whose position both lines start from."""
    seat: int
    text: str
    position: Hashable
    played: tuple[str, ...]
    better: tuple[str, ...]

    def to_json(self, game: AnyGame) -> dict[str, object]:
        """`frames` has the table before the better line and after each of its actions."""
        position, frames = self.position, [_frame(game, self.position, "", self.text)]
        for action in self.better:
            words, position = game.controls.describe(position, action), game.play(position, action)
            frames.append(_frame(game, position, action, words))
        return {
            **{"kind": self.kind, "turn": self.turn, "step": self.step, "text": self.text},
            **{"seat": game.seats[self.seat].name.lower(), "position": game.text(self.position)},
            **{"played": list(self.played), "better": list(self.better), "frames": frames},
        }


def _frame(game: AnyGame, position: Hashable, action: str, text: str) -> dict[str, object]:
    layout = layout_to_json(game.layout(position))
    return {"action": action, "text": text, "position": game.text(position), "layout": layout}


class _Turn(NamedTuple):
    """What a player chose freely: the actions since the turn's start, or its last chance."""

    number: int
    step: int
    seat: int
    start: Hashable
    played: tuple[str, ...]
    end: Hashable
    first: int
    """The step that the whole turn follows, or the last overrule in it."""


class Review(list[Moment]):
    """The moments, in the order of play."""

    unreviewed = 0
    """The turns, from the first, that there was no time for."""


def review(game: AnyGame, steps: Sequence[Step], effort: Effort) -> Review:
    """Works back from the end, so a review that is stopped has the latest moments."""
    moments = Review()
    cornered: set[int] = set()  # seats whose next turn had no defence
    for turn in reversed(list(_turns(steps))):
        if effort.stop():
            moments.unreviewed = turn.number
            break
        forced = turn.seat in cornered
        cornered.discard(turn.seat)
        if moment := _missed_win(game, steps, turn):
            moments.append(moment)
        elif not steps[turn.step + len(turn.played)].is_action:
            pass  # chance ended it
        elif loses_at_once(game, turn.end, turn.seat):
            if better := defence(game, turn.start, effort):
                how = "lost the game" if game.result(turn.end) else "left the other side a win"
                moments.append(_losing_turn(game, turn, better, how))
            elif effort.stop():  # which cut the search for a defence short
                moments.unreviewed = turn.number
                break
            else:
                cornered.add(turn.seat)
        elif forced and (better := _escape(game, turn, effort)):
            moments.append(_losing_turn(game, turn, better, "allowed a threat with no defence"))
    moments.reverse()
    return moments


def _turns(steps: Sequence[Step]) -> Iterator[_Turn]:
    number, start, first = 1, 0, 0
    for index, step in enumerate(steps[1:], 1):
        if step.ends_turn and step.kind is not Kind.OVERRULE:
            played = tuple(each.action for each in steps[start + 1 : index + 1])
            before = steps[start].position
            yield _Turn(number, start, step.seat, before, played, step.position, first)
        if step.ends_turn or not step.is_action:
            number, start = number + step.ends_turn, index
        if step.ends_turn or step.kind is Kind.OVERRULE:
            first = index


def _missed_win(game: AnyGame, steps: Sequence[Step], turn: _Turn) -> Moment | None:
    """A win may come up at any point of a turn, as with a card, and be gambled away after it."""
    result, end = game.result(turn.end), turn.step + len(turn.played)
    if result and result.winners == (turn.seat,):
        return None
    for index in range(turn.first, end):
        if steps[index + 1].is_action and (
            win := game.opponent.winning_turn(steps[index].position)
        ):
            text = f"{game.seats[turn.seat].name} missed a win on turn {turn.number}."
            played = tuple(step.action for step in steps[index + 1 : end + 1])
            position = steps[index].position
            return Moment(MISSED_WIN, turn.number, index, turn.seat, text, position, played, win)
    return None


def _losing_turn(game: AnyGame, turn: _Turn, better: tuple[str, ...], how: str) -> Moment:
    text = f"{game.seats[turn.seat].name} {how} on turn {turn.number}."
    number, step, seat, start, played, *_ = turn
    return Moment(LOSING_TURN, number, step, seat, text, start, played, better)


def _escape(game: AnyGame, turn: _Turn, effort: Effort) -> tuple[str, ...]:
    """Another turn, after which the computer's own best answer can still be met."""
    better = game.opponent.advise(turn.start, effort).actions
    if (there := after(game, turn.start, better)) == turn.end:
        return ()
    answered = after(game, there, game.opponent.advise(there, effort).actions)
    if game.result(answered) or game.seat(answered) != turn.seat:
        return ()
    return better if defence(game, answered, effort) else ()
