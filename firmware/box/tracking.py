"""Runs the reader and the referee over recorded frames."""

from collections.abc import Iterable, Iterator

from companion import referee
from companion.game import AnyGame
from companion.referee import Ruling, events
from firmware.box.feedback import Feedback
from vision.live.video import Shot
from vision.live.watcher import Watcher
from vision.table import Table


def track(
    game: AnyGame, table: Table, shots: Iterable[Shot]
) -> Iterator[tuple[int, float, list[Ruling]]]:
    """Each frame's number and time, with the rulings that were made on seeing it."""
    state, watcher, feedback = referee.begin(game), Watcher(table), Feedback()
    last, end = None, None

    def step(event: events.Event) -> list[Ruling]:
        nonlocal state
        state, rulings = referee.step(state, event)
        feedback.note(event, state, rulings)
        return rulings

    for number, at, frame in shots:
        rulings = step(events.Tick(at))
        feedback.give(watcher)
        reading = watcher.watch(frame, at)
        if reading is not last or not state.eyes.weighed:
            rulings += step(events.Seen(last := reading))
        end = number, at
        yield number, at, rulings
    if end and (rulings := step(events.FilmEnded())):
        yield *end, rulings
