"""Whole games of Hide & Reef between computer players."""

import math
import random
from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

from companion.game import Effort
from companion.games.hide_and_reef.game import HideAndReef
from companion.games.hide_and_reef.turns import scores

LEVEL = 4
"""Strong enough to plan a dive and to block one, and several times quicker than the strongest."""


class Played(NamedTuple):
    shares: list[float]
    """Of the win, by seat."""
    scores: list[int]
    fished: int
    """Points banked by surfacing."""
    actions: int


def play_game(game: HideAndReef, levels: Sequence[int | None], seed: int) -> Played:
    """A seat whose level is None plays at random."""
    chance, position = random.Random(seed), game.opening()
    fished = actions = 0
    while (result := game.result(position)) is None:
        if draws := game.chances(position):
            position = game.play(position, chance.choices(list(draws), list(draws.values()))[0])
            continue
        if (level := levels[game.seat(position)]) is None:
            action = chance.choice(game.actions(position))
        else:
            effort = Effort(level, chance.getrandbits(32))
            action = game.opponent.advise(position, effort).actions[0]
        before, position = position, game.play(position, action)
        actions += 1
        if action == "hook:surface":
            fished += sum(scores(game.rules, position)) - sum(scores(game.rules, before))
    shares = [(seat in result.winners) / len(result.winners) for seat in range(len(levels))]
    return Played(shares, scores(game.rules, position), fished, actions)


def balance(game: HideAndReef, games: int) -> str:
    seats = range(len(game.seats))
    played = [play_game(game, [LEVEL for _ in seats], seed) for seed in range(games)]
    wins = " ".join(f"{mean(one.shares[seat] for one in played):.0%}" for seat in seats)
    points = " ".join(f"{mean(one.scores[seat] for one in played):.1f}" for seat in seats)
    margin = 1.96 * math.sqrt((len(seats) - 1) / games) / len(seats)
    fishing = sum(one.fished for one in played) / max(sum(sum(one.scores) for one in played), 1)
    return (
        f"{len(seats)} seats, {games} games: wins {wins} (chance alone: +-{margin:.0%}); "
        f"points {points}; {fishing:.0%} won while fishing; "
        f"{mean(one.actions for one in played):.0f} actions a game"
    )


def against_random(game: HideAndReef, games: int, level: int = 5) -> float:
    """The computer's share of wins with two seats, which it takes in turn."""
    seatings = ((level, None), (None, level))
    return mean(play_game(game, seatings[n % 2], n).shares[n % 2] for n in range(games))
