"""Looks back over a game for each missed win and each losing turn. It knows no game."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from companion.coach import after, defence, loses_at_once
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
            words, position = game.describe(position, action), game.play(position, action)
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


def review(game: AnyGame, steps: Sequence[Step], effort: Effort) -> list[Moment]:
    """In the order of play. If the effort is stopped, the latest moments are those it has."""
    moments = []
    cornered: set[int] = set()  # seats whose next turn had no defence
    for turn in reversed(list(_turns(steps))):
        if effort.stop():
            break
        forced = turn.seat in cornered
        cornered.discard(turn.seat)
        if moment := _missed_win(game, turn):
            moments.append(moment)
        elif loses_at_once(game, turn.end, turn.seat):
            if better := defence(game, turn.start, effort):
                how = "lost the game" if game.result(turn.end) else "left the other side a win"
                moments.append(_losing_turn(game, turn, better, how))
            else:
                cornered.add(turn.seat)
        elif forced and (better := _escape(game, turn, effort)):
            moments.append(_losing_turn(game, turn, better, "allowed a threat with no defence"))
    return moments[::-1]


def _turns(steps: Sequence[Step]) -> Iterator[_Turn]:
    number, start = 1, 0
    for index, step in enumerate(steps[1:], 1):
        chosen = step.kind in (Kind.SEEN, Kind.PRESSED)
        if step.ends_turn and chosen:
            played = tuple(each.action for each in steps[start + 1 : index + 1])
            yield _Turn(number, start, step.seat, steps[start].position, played, step.position)
        if step.ends_turn or not chosen:
            number, start = number + step.ends_turn, index


def _missed_win(game: AnyGame, turn: _Turn) -> Moment | None:
    result = game.result(turn.end)
    if (result and result.winners == (turn.seat,)) or not (win := game.winning_turn(turn.start)):
        return None
    text = f"{game.seats[turn.seat].name} missed a win on turn {turn.number}."
    return Moment(MISSED_WIN, turn.number, turn.step, turn.seat, text, turn.start, turn.played, win)


def _losing_turn(game: AnyGame, turn: _Turn, better: tuple[str, ...], how: str) -> Moment:
    text = f"{game.seats[turn.seat].name} {how} on turn {turn.number}."
    number, step, seat, start, played, _ = turn
    return Moment(LOSING_TURN, number, step, seat, text, start, played, better)


def _escape(game: AnyGame, turn: _Turn, effort: Effort) -> tuple[str, ...]:
    """Another turn, after which the computer's own best answer can still be met."""
    better = game.advise(turn.start, effort).actions
    if (there := after(game, turn.start, better)) == turn.end:
        return ()
    answered = after(game, there, game.advise(there, effort).actions)
    if game.result(answered) or game.seat(answered) != turn.seat:
        return ()
    return better if defence(game, answered, effort) else ()
