"""A step that survives a fault in the referee or in a game, for loops that must not stop."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from companion.referee import events
from companion.referee.camera.sight import camera_of, sight_of
from companion.referee.rulings import Ruling
from companion.referee.state import State, Worry
from companion.referee.stepping import refuse, step
from companion.table import Button

SORRY = "Shoalwatch failed at that, and the game is as it was. A misread report would help."


def step_safely(
    state: State, event: events.Event, meanwhile: Callable[[], None] | None = None
) -> tuple[State, list[Ruling], Exception | None]:
    """As `step`, and what it raised. A board that cannot be worked out is offered as it stands."""
    try:
        return *step(state, event, meanwhile), None
    except Exception as error:
        with suppress(Exception):
            return *_without_searching(state, event), error
        return state, [], error


def _without_searching(state: State, event: events.Event) -> tuple[State, list[Ruling]]:
    game, eyes = state.game, state.eyes
    match event:
        case events.Tick(at):
            eyes = replace(eyes, worry=Worry.TOO_FAR)
            return replace(state, now=max(at, state.now), eyes=eyes), []
        case events.Seen(reading):
            assert reading is not None
            sight = sight_of(game, reading, eyes.corrections, game.tracker.looks(state.position))
            eyes = replace(eyes, camera=camera_of(game, reading), sight=sight, weighed=True)
            return replace(state, eyes=replace(eyes, worry=Worry.TOO_FAR, since=state.now)), []
        case events.Accept(None, None) | events.Pressed(Button.END_TURN, True):
            with suppress(Exception):  # with the turn given, nothing is searched for
                return step(state, events.Accept(game.seat(state.position)))
    return refuse(state, event, SORRY)
