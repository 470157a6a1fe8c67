"""Runs the reader and the referee over recorded frames."""

from collections.abc import Iterable, Iterator

from companion import referee
from companion.game import AnyGame
from companion.referee import Ruling, events
from firmware.box.feedback import Feedback, watched_layout
from vision.table import Table
from vision.video import Shot
from vision.watcher import Watcher


def track(
    game: AnyGame, table: Table, shots: Iterable[Shot]
) -> Iterator[tuple[int, float, list[Ruling]]]:
    """Each frame's number and time, with the rulings that were made on seeing it."""
    state, watcher, feedback, last = referee.begin(game), Watcher(table), Feedback(), None
    position, end = None, None
    for number, at, frame in shots:
        state, rulings = referee.step(state, events.Tick(at))
        if state.position is not position:
            position = state.position
            watcher.expect(watched_layout(state))
        reading = watcher.watch(frame, at)
        if reading is not last or not state.eyes.weighed:
            state, seen = referee.step(state, events.Seen(last := reading))
            rulings += seen
            if feedback.doubts(seen):
                watcher.forget()
            if settled := feedback.settled(state, reading):
                watcher.learn(*settled)
        end = number, at
        yield number, at, rulings
    if end and (rulings := referee.step(state, events.FilmEnded())[1]):
        yield *end, rulings
