"""What the referee says, worked out from how its state has changed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from companion.referee.lines import Kind, Line, Step
from companion.referee.questions import question
from companion.referee.state import State, Trouble


@dataclass(frozen=True)
class Ruling:
    kind: str
    """`new`, `start`, `action`, `overrule`, `turn`, `undo`, `mismatch`, `ask`, `cleared`,
    `notice`, `request`, `result` or `refused`."""
    text: str
    """A sentence to show or to speak."""
    details: Mapping[str, object] = field(default_factory=dict)
    """Public facts, as JSON values."""


def describe(state: State, line: Line, index: int) -> str:
    """One step of a line, in a sentence."""
    step = line.steps[index]
    if step.kind is Kind.OVERRULE:
        return "The players accept the board as it stands."
    return state.game.describe(line.steps[index - 1].position, step.action)


def verdict(state: State) -> str:
    """The result in a sentence, or nothing while play goes on."""
    if state.abandoned or (result := state.result) is None:
        return "The game was abandoned." if state.abandoned else ""
    if state.outcome == "draw":
        return f"A draw: {result.reason}."
    names = [state.terms.name(seat) or state.game.seats[seat].name for seat in result.winners]
    teams = not state.terms.name(result.winners[0]) and names[0].endswith("s")
    plural = len(names) > 1 or teams
    return f"{' and '.join(names)} {'win' if plural else 'wins'}: {result.reason}."


def trouble(state: State) -> Trouble | None:
    """The one thing that the players should see to first."""
    return state.trouble or question(state)


def request(state: State) -> str:
    """What a computer player wants done next by hand, if anything."""
    if wish := state.wish:
        return wish.words
    if state.over or not (planned := state.planned(state.shown)):
        return ""
    return f"Play for the computer: {state.game.describe(state.position, planned[0])}"


def between(old: State, new: State) -> Iterator[Ruling]:
    fresh = new.number != old.number
    if fresh:
        yield Ruling("new", f"A new game of {new.game.title}.", {"game": new.game.name})
    if new.announced != old.announced and new.announced:
        yield Ruling("start", "The game has begun.", {"position": new.announced})
    yield from _steps(old, new, fresh or old.shown.steps[0] != new.shown.steps[0])
    was, now = trouble(old), trouble(new)
    if now and now != was:
        squares = [new.game.cell_name(cell) for cell in now.cells]
        details = {"squares": squares, "rule": now.text, "fix": now.fix}
        yield Ruling(now.kind, f"{now.text} {now.fix}".strip(), details)
    elif old.trouble and not now and not new.eyes.worry:
        yield Ruling("cleared", "The board matches the game again.")
    if new.notice and new.notice != old.notice:
        yield Ruling("notice", new.notice)
    acted = len(new.shown.steps) != len(old.shown.steps)
    if (wanted := request(new)) and (acted or wanted != request(old)):
        yield Ruling("request", wanted)
    if new.over and (fresh or new.outcome != old.outcome):
        yield Ruling("result", verdict(new), {"result": new.outcome})


def _steps(old: State, new: State, restarted: bool) -> Iterator[Ruling]:
    before, after, game = old.shown.steps[: 1 if restarted else None], new.shown.steps, new.game
    pairs = zip(before[1:], after[1:], strict=False)
    shared = 1 + sum(1 for _ in takewhile(lambda pair: pair[0].position == pair[1].position, pairs))
    # A turn that ended where it ends now is not reopened, though it is now explained another way.
    ended, ends = _turn_ends(before[shared:]), _turn_ends(after[shared:])
    kept = len(ended) if ends[: len(ended)] == ended else 0
    reopens = kept < len(ended) or (old.over and not new.over and not restarted)
    if reopens or (shared < len(before) and not _passes(new, shared, before[-1])):
        text = "The last turn is open again." if reopens else "That is taken back."
        yield Ruling("undo", text, {"reopens": reopens, "position": game.text(new.position)})
    for index in range(shared, len(after)):
        step, seat = after[index], game.seats[after[index].seat].name
        details = {"seat": seat.lower(), "position": game.text(step.position)}
        if kept:
            kept -= step.ends_turn
            continue
        kind = "overrule" if step.kind is Kind.OVERRULE else "action"
        yield Ruling(kind, describe(new, new.shown, index), {"action": step.action, **details})
        if step.ends_turn:
            turn = after[new.shown.back_to(index - 1).turn_start() + 1 : index + 1]
            actions = [step.action for step in turn if step.action]
            whose = f"{seat}'" if seat.endswith("s") else f"{seat}'s"
            yield Ruling("turn", f"{whose} turn is over.", {"actions": actions, **details})


def _turn_ends(steps: tuple[Step, ...]) -> list[object]:
    return [step.position for step in steps if step.ends_turn]


def _passes(state: State, shared: int, step: Step) -> bool:
    """The shown line goes on through the board of that step, so nothing was taken back."""
    looks = state.game.looks
    return any(
        looks(later.position) == looks(step.position) for later in state.shown.steps[shared:]
    )
