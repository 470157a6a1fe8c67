"""Plays a game that needs no buttons on the simulated table, and films it."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2

from companion import referee
from companion.game import AnyGame
from companion.referee import State, events
from companion.table import BadInput, Mount, Reading
from firmware.simulator import script
from firmware.simulator.hands import Gestures, middle, mounted, reach_and_play
from hardware.simulated import SimulatedTable
from hardware.simulated.lessons import save_photo
from vision.photos import Frame

FRAME_RATE = 10

PAUSE_SECONDS = 0.6
"""With the table clear, after each action."""

MOST_TURNS = 150
"""A game that goes on for longer is given up, and another is begun."""

TRIES = 30
"""At one turn. The first few are the computer's, and the rest are by chance."""

MOST_GAMES = 300
"""With the options as given. About one game of Hide & Reef in thirty ends without a button."""

MOST_CHANGED_GAMES = 8
"""With each change of one option."""

PHOTOS = {
    "photo-1.jpg": "the end of the game",
    "photo-2.jpg": "the same, by a lamp",
    "photo-3.jpg": "the same, from a phone in the hand",
    "photo-4.jpg": "the same, with a hand in the way",
}


class Move(NamedTuple):
    seat: int
    action: str
    """Empty where the table only catches up with what the referee has dealt."""
    after: Hashable


class Play(NamedTuple):
    game: AnyGame
    start: Hashable
    turns: list[list[Move]]

    @property
    def moves(self) -> list[Move]:
        return [move for turn in self.turns for move in turn]


def plain_game(game: AnyGame, seed: int) -> Play:
    """A game to a win, of turns that anyone watching would see the end of.

    Nobody presses a button in a video, so each turn is tried out on the referee first. Where the
    game needs buttons, as to flip a card, one option is changed so that it does not.
    """
    if play := _plain_game(game, Random(seed), MOST_GAMES):
        return play
    plays = []
    for change in ({option.name: value} for option in game.declared for value, _ in option.answers):
        with suppress(BadInput):  # options that do not go together
            changed = type(game)({**game.options, **change})
            plays.append(_plain_game(changed, Random(seed), MOST_CHANGED_GAMES))
    if any(plays):
        return min(filter(None, plays), key=lambda play: len(play.moves))
    raise BadInput(f"no game of {game.title} could be played to a win without the buttons")


def _plain_game(game: AnyGame, lots: Random, games: int) -> Play | None:
    for _ in range(games):
        start = script.start(game, lots.getrandbits(32))
        state = _shown(referee.begin(game), start)
        turns: list[list[Move]] = []
        while state.ready and not state.over and len(turns) < MOST_TURNS:
            if (found := _plain_turn(state, lots)) is None:
                break
            state, moves = found
            turns.append(moves)
        if state.result and len(state.result.winners) == 1:
            return Play(game, start, turns)
    return None


def _shown(state: State, position: Hashable) -> State:
    state = referee.step(state, events.Tick(state.now + PAUSE_SECONDS))[0]
    state = referee.step(state, events.Seen(Reading.of(state.game.layout(position))))[0]
    return referee.step(state, events.Tick(state.now + PAUSE_SECONDS))[0]


def _plain_turn(state: State, lots: Random) -> tuple[State, list[Move]] | None:
    game, seat = state.game, state.game.seat(state.position)
    for attempt in range(TRIES):
        tried, position, moves = state, state.position, []
        for action in _actions(game, position, lots, wisely=attempt < 3):
            before, position = position, game.play(position, action)
            if game.tracker.looks(position) != game.tracker.looks(before):
                moves.append(Move(seat, action, position))
                tried = _shown(tried, position)
        if game.result(position):
            tried = referee.step(tried, events.FilmEnded())[0]
        if moves and position in tried.history and not tried.trouble and _is_settled(tried):
            if game.tracker.looks(tried.position) != game.tracker.looks(position):
                moves.append(Move(seat, "", tried.position))
                tried = _shown(tried, tried.position)
            return tried, moves
    return None


def _is_settled(state: State) -> bool:
    return state.over or state.game.result(state.position) is None


def _actions(game: AnyGame, position: Hashable, lots: Random, wisely: bool) -> Iterator[str]:
    if wisely:
        yield from script.choose_turn(game, position, lots.getrandbits(32))
        return
    seat = game.seat(position)
    while game.seat(position) == seat and (actions := game.actions(position)):
        yield (action := lots.choice(actions))
        position = game.play(position, action)


def set_out(table: SimulatedTable, play: Play) -> Gestures:
    for zone in mounted(table, Mount.LOOSE):
        table.shift(zone)
    table.lay(play.game.layout(play.start))
    table.tidy()
    yield 2 * PAUSE_SECONDS


def perform(table: SimulatedTable, play: Play) -> Gestures:
    yield from set_out(table, play)
    for move in play.moves:
        yield from reach_and_play(table, play.game, *move)
        yield PAUSE_SECONDS
    yield PAUSE_SECONDS


def film(table: SimulatedTable, gestures: Iterable[float]) -> Iterator[Frame]:
    for seconds in gestures:
        for _ in range(max(round(seconds * FRAME_RATE), 1)):
            yield table.frame()


def photograph(table: SimulatedTable, folder: Path) -> None:
    """The table as it stands, in each of the ways that PHOTOS names."""
    plain, by_lamp, handheld, covered = (folder / file for file in PHOTOS)
    save_photo(table, plain)
    table.light("lamp")
    save_photo(table, by_lamp)
    table.light("room")
    table.handheld()
    save_photo(table, handheld)
    table.remount()
    table.reach(middle(table))
    save_photo(table, covered)


def write_video(path: Path, frames: Iterable[Frame], size: tuple[int, int]) -> int:
    """Gives the number of frames. MPEG-4 is the one codec that every build of OpenCV can write."""
    codec, written = cv2.VideoWriter.fourcc(*"mp4v"), 0
    writer = cv2.VideoWriter(str(path.resolve()), cv2.CAP_FFMPEG, codec, FRAME_RATE, size)
    if not writer.isOpened():
        raise BadInput(f"cannot write the video {path}")
    try:
        for frame in frames:
            writer.write(frame)
            written += 1
    finally:
        writer.release()
    return written
