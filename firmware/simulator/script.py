"""How the scripted players choose: the computer plays every seat, the first one best."""

import random
from collections.abc import Hashable

from companion.game import AnyGame, Effort

LEVELS = (4, 1)
"""The first seat's, and everyone else's. An uneven game ends soon."""

NODES = 4_000
"""A blink of thought for each turn, so that the camera's thread is not starved."""


def choose_turn(game: AnyGame, position: Hashable, seed: int) -> tuple[str, ...]:
    level = LEVELS[min(game.seat(position), len(LEVELS) - 1)]
    advice = game.opponent.advise(position, Effort(level, seed, NODES))
    # Nobody chooses what comes off a real deck, so there is no advice on that.
    return advice.actions or (random.Random(seed).choice(game.actions(position)),)


def start(game: AnyGame, seed: int) -> Hashable:
    """A position that is ready to play, reached by chance from the opening."""
    position: Hashable = game.opening()
    lots = random.Random(seed)
    while not game.ready(position):
        chances = game.chances(position) or dict.fromkeys(game.actions(position), 1)
        position = game.play(position, lots.choices(list(chances), list(chances.values()))[0])
    return position
