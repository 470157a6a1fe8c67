"""The one immutable picture of the game that the page, the strip and the voice all go by.

It holds public facts only.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from companion.game import AnyGame, Fact, Subject
from companion.referee import Camera, Kind, Ruling, State, Terms, choosing, games, rulings
from companion.referee.mismatches import changed_cells, how_to_fix, table_board
from companion.referee.state import Trouble, Worry
from companion.table import Layout, Lights, Mark, Meaning, Signal, Spot

RECENT_STEPS = 6
"""Two turns of Fysh."""


@dataclass(frozen=True)
class Health:
    """How the box itself is doing."""

    signal: Signal | None = None
    """STARTING or NEEDS_SETUP. Once a game is under way the strip shows the game instead."""
    saved: bool = True
    faults: Mapping[str, str] = field(default_factory=dict)
    """For each device or part that has failed, what happened and what to do."""


@dataclass(frozen=True)
class Player:
    seat: str
    colour: str
    name: str
    level: int
    """The computer's level, or 0 for a person."""
    wins: int
    seconds_left: float | None
    """As of the last action. The clock of the seat to move has been running since `turn_began`."""


@dataclass(frozen=True)
class View:
    revision: int
    number: int
    game: AnyGame
    terms: Terms
    stage: str
    """`set_up`, `playing` or `over`."""
    position: str | None
    result: str | None
    prompt: str
    layout: Layout
    quarter_turns: int
    """How far the turntable has turned clockwise in this game, so that a page can animate it."""
    players: tuple[Player, ...]
    seat: int
    seats: tuple[int, ...]
    """The seat to move, and any other whose turn it might be. After a result, the winners."""
    actions_left: int
    turn_began: float
    now: float
    facts: tuple[Fact, ...]
    subjects: tuple[Subject, ...]
    chosen: str | None
    previewed: str | None
    marks: tuple[Mark, ...]
    guidance: str
    """What to do by hand: the computer's next action, a hint, or how to put pieces back."""
    trouble: Trouble | None
    notice: str
    camera: Camera
    table: tuple[str, ...]
    """What the camera takes to stand on each of `game.cells`."""
    recent: tuple[str, ...]
    can_undo: bool
    said: tuple[tuple[int, Ruling], ...]
    """The latest rulings, each with a rising number, for a page to speak."""
    health: Health
    lights: Lights


def view_of(
    state: State, health: Health | None = None, said: Sequence[tuple[int, Ruling]] = ()
) -> View:
    game, position, line, health = state.game, state.position, state.shown, health or Health()
    subjects = tuple(choosing.subjects(state))
    subject = choosing.chosen(state, subjects)
    offer = choosing.previewed(state, subject)
    guidance, marks, spin = _pointers(state, subject)
    stage = "over" if state.over else "playing" if state.ready else "set_up"
    seats, left = _seats(state), game.actions_left(position) if stage == "playing" else 0
    first = max(1, len(line.steps) - RECENT_STEPS)
    return View(
        revision=state.revision,
        number=state.number,
        game=game,
        terms=state.terms,
        stage=stage,
        position=game.text(position) if state.ready else None,
        result=state.outcome,
        prompt=_prompt(state, seats),
        layout=game.layout(position),
        quarter_turns=sum(game.quarter_turns(step.action) for step in line.steps),
        players=tuple(_player(state, seat) for seat in range(len(game.seats))),
        seat=game.seat(position),
        seats=seats,
        actions_left=left,
        turn_began=line.steps[-1].at if len(line.steps) > 1 else state.now,
        now=state.now,
        facts=tuple(game.facts(position)),
        subjects=subjects,
        chosen=subject.name if subject else None,
        previewed=offer.action if offer else None,
        marks=marks,
        guidance=guidance,
        trouble=rulings.trouble(state),
        notice=state.notice,
        camera=state.eyes.camera,
        table=table_board(state),
        recent=tuple(rulings.describe(state, line, n) for n in range(first, len(line.steps))),
        can_undo=line.last_action() > 0 or state.over,
        said=tuple(said),
        health=health,
        lights=_lights(state, health, marks, seats, left, spin),
    )


def _seats(state: State) -> tuple[int, ...]:
    if state.over:
        return state.result.winners if state.result else ()
    game, lasts = state.game, [line.steps[-1] for line in state.live]
    played = (step for step in lasts if step.kind in (Kind.SEEN, Kind.PRESSED))
    movers = {step.seat for step in played if not game.shows_mover(step.action)}
    seats = [game.seat(step.position) for step in lasts]
    return tuple(dict.fromkeys([*seats, *(movers if len(movers) > 1 else ())]))


def _prompt(state: State, seats: tuple[int, ...]) -> str:
    if state.over:
        return rulings.verdict(state)
    game, prompt = state.game, state.game.prompt(state.position)
    if any(line.steps[-1].ends_turn for line in state.live) and not state.shown.steps[-1].ends_turn:
        return f"{prompt} If {game.seats[seats[0]].name} has finished, press End turn."
    return prompt


def _player(state: State, seat: int) -> Player:
    terms, steps = state.terms, state.shown.steps[1:]  # the clock starts with the first action
    used = sum(step.at - before.at for before, step in pairwise(steps) if step.seat == seat)
    left = terms.minutes * 60 - used if terms.minutes else None
    name, colour = state.game.seats[seat]
    return Player(name, colour, terms.name(seat), terms.level(seat), games.wins(state, seat), left)


def _pointers(state: State, subject: Subject | None) -> tuple[str, tuple[Mark, ...], int]:
    """The guidance, the marks and the turntable's spin. Only the most pressing thing is shown."""
    if state.over:
        return (
            "",
            tuple(Mark(cell, Meaning.WON) for cell in state.result.cells) if state.result else (),
            0,
        )
    if state.trouble and state.trouble.cells:
        meaning = Meaning.MISMATCH if state.trouble.kind == "mismatch" else Meaning.DOUBT
        return "", tuple(Mark(cell, meaning) for cell in state.trouble.cells), 0
    lagging = state.eyes.stale and (state.eyes.worry is Worry.BEHIND or not state.eyes.weighed)
    changes = changed_cells(state, table_board(state)) if lagging and state.ready else {}
    if changes and not state.focus.subject:
        return how_to_fix(state, changes), tuple(Mark(cell, Meaning.TARGET) for cell in changes), 0
    guidance, marks, spin = _advice(state) or _choice(state, subject)
    doubts = state.eyes.sight.doubts if state.eyes.sight and state.ready else ()
    return guidance, (*marks, *(Mark(cell, Meaning.DOUBT) for cell in doubts)), spin


def _choice(state: State, subject: Subject | None) -> tuple[str, Sequence[Mark], int]:
    game, position = state.game, state.position
    if subject is None:
        return rulings.request(state), game.marks(position), 0
    offer = choosing.previewed(state, subject)
    if offer is None:
        return "", subject.marks, subject.spin
    words = offer.refusal or f"{subject.label}: {offer.label}."
    return words, offer.marks if state.focus.action else subject.marks, offer.spin


def _advice(state: State) -> tuple[str, Sequence[Mark], int] | None:
    """The computer's next action, or as much of the coach's advice as has been asked for."""
    game, position, counsel, stage = state.game, state.position, state.counsel, state.focus.hints
    if state.ready and (state.wish or state.automatic(position)):
        return _request(state)
    if counsel is None or counsel.position != game.save(position):
        return ("The coach is thinking.", (), 0) if stage else None
    if not stage or state.focus.subject:
        return None
    if stage == 1 or not counsel.actions:
        return counsel.outlook, (), 0
    if stage == 2:
        subject = _owner(state, counsel.actions[0])
        marks = [Mark(cell, Meaning.CHOSEN) for cell in subject.cells[:1] if not subject.spin]
        return f"{counsel.outlook} Look at: {subject.label}.", marks, subject.spin
    return _action(state, counsel.actions)


def _request(state: State) -> tuple[str, Sequence[Mark], int]:
    if not (words := rulings.request(state)):
        return "The computer is thinking.", (), 0
    game, seen = state.game, state.eyes.camera not in (Camera.OFF, Camera.LOST)
    marks: Sequence[Mark] = ()
    spin = 0
    if not state.wish:
        action = state.planned(state.shown)[0]
        _, marks, spin = _action(state, [action])
        seen &= game.looks(game.play(state.position, action)) != game.looks(state.position)
    return words if seen else f"{words} Then press End turn.", marks, spin


def _owner(state: State, action: str) -> Subject:
    subjects = state.game.subjects(state.position)
    return next(s for s in subjects if any(offer.action == action for offer in s.offers))


def _action(state: State, actions: Sequence[str]) -> tuple[str, Sequence[Mark], int]:
    """All of the actions in words, and the first in lights."""
    line = state.shown.then(state.game, actions, Kind.PRESSED, state.now)
    told = (
        rulings.describe(state, line, n) for n in range(len(state.shown.steps), len(line.steps))
    )
    offer = next(o for o in _owner(state, actions[0]).offers if o.action == actions[0])
    return " ".join(told), offer.marks, offer.spin


def _lights(
    state: State, health: Health, marks: Sequence[Mark], seats: Sequence[int], left: int, spin: int
) -> Lights:
    scene = state.game.scene
    signal = Signal.OVER if state.over else Signal.PLAYING if state.ready else Signal.READY
    idle = signal is Signal.READY and not marks
    places = ((scene.on_grid(cell), meaning) for cell, meaning in marks)
    return Lights(
        (health.signal if idle else None) or signal,
        *scene.grid,
        spots=tuple(Spot(*place, meaning) for place, meaning in places if place),
        seats=tuple(state.game.seats[seat].colour for seat in seats),
        actions_left=left,
        spin=spin,
        unsaved=not health.saved,
        fault=bool(health.faults) or state.eyes.camera is Camera.LOST,
    )
