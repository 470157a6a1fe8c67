"""Sets up small situations from a deck of the tests' own, so that tuning ours breaks no test."""

import itertools
import random

import pytest

from companion.game import Budget, IllegalAction
from companion.games.hide_and_reef import turns
from companion.games.hide_and_reef.deck import handful
from companion.games.hide_and_reef.game import HideAndReef
from companion.games.hide_and_reef.position import Course, Phase, Player

DECK = """
W Water: count 60, water
K Kelp: count 40
C Cod: count 9, points 2, weight 4, movable, bites down
H Herring: count 9, points 3, weight 1, movable, bites up
B Boot: count 4, points -2, movable, bites both
O Oyster: count 4, points 5, bites both
P Prawn: count 6, movable, bites both, pair 5
R Ray: count 6, points 1, movable, bites both, three 9
Y Key: count 3, movable, bites both
X Chest: count 3, points 1, movable, bites both, with Key 7
J Jelly: count 3, movable, obstacle slippery, floats
N Net: count 9, movable, obstacle solid
S Shark: count 3, movable, obstacle scary
L Lead: count 3, movable, sinks
F Fin: count 2, movable, bites both, power fast hook
D Diver: count 2, movable, bites both, power second dive
T Tugger: count 2, movable, bites both, power tug
E Eddy: count 2, movable, bites both, power teleport
A Arms: count 2, movable, bites both, power whole stack
Z Zipper: count 2, movable, bites both, power double swap
"""

COMPULSORY = DECK.replace("power", "compulsory, power")

VARIANTS = [
    {"many_fishers": many, "weight": weight, "sink_and_float": drift}
    | {"players": 2 + n % 5, "size": (4, 6, 4, 8)[n % 4], "empty": ("hole", "water", "both")[n % 3]}
    | {"overweight": ("up", "stuck")[n // 4]}
    for n, (many, weight, drift) in enumerate(itertools.product((False, True), repeat=3))
]
"""Every mix of the three variants, with the other options spread among them."""


class Play:
    """A game in progress. `sea` gives stacks, as in "c3=CK d4=.", and the rest is `fill`.

    Red is the Fisher, and Blue is a fish.
    """

    def __init__(self, sea="", hook=None, course="down", seat=0, piles=(), catch="", **options):
        fill, real = options.pop("fill", "W"), options.pop("real_deck", False)
        self.game = HideAndReef({"deck": DECK, **options})
        self.rules = self.game.rules
        stacks = dict(word.split("=") for word in sea.split())
        cells = tuple(stacks.get(name, fill).strip(".") for name in self.rules.grid.names)
        players = [Player(handful(pile)) for pile in piles]
        players += [Player()] * (len(self.game.seats) - len(players))
        if hook:
            cell = self.rules.grid.number(hook)
            players[0] = players[0]._replace(hook=cell, course=Course(course), catch=catch)
        position = self.game.opening()
        for tile in "".join([*cells, *piles, catch]):
            position = position.drawing(tile)
        self.position = position._replace(
            sea=cells, players=tuple(players), phase=Phase.TO_MOVE, seat=seat, real_deck=real
        )

    def do(self, *actions):
        """The word "idle" is a swap that changes nothing."""
        for action in actions:
            action = "swap:a5-a6" if action == "idle" else action
            self.position = self.game.play(self.position, action)
        return self

    def refusal(self, action):
        assert action not in self.game.actions(self.position)
        with pytest.raises(IllegalAction) as refused:
            self.game.play(self.position, action)
        return str(refused.value)

    def without_deck(self):
        self.position = self.position._replace(deck=())
        return self

    def targets(self, verb="hook"):
        actions = (action.partition(":") for action in self.game.actions(self.position))
        return {target for word, _, target in actions if word == verb}

    def stack(self, name):
        return self.position.sea[self.rules.grid.number(name)]

    def board(self, changes=""):
        """How the table looks, with changes such as "c3=. d4=1C"."""
        labels = dict(
            zip(self.rules.grid.names, self.game.tracker.looks(self.position), strict=True)
        )
        return tuple((labels | dict(word.split("=") for word in changes.split())).values())

    def routes(self, changes="", turns=1):
        found = self.game.tracker.explain(self.position, self.board(changes), turns, Budget(60_000))
        return {" ".join(route.actions): route.padded for route in found}

    @property
    def layout(self):
        return self.game.layout(self.position)

    @property
    def red(self):
        return self.position.players[0]

    @property
    def blue(self):
        return self.position.players[1]

    @property
    def scores(self):
        return turns.scores(self.rules, self.position)


def random_game(game, seed, most=400):
    """Each position and what is played there. Hooks are kept busy, so that powers come up."""
    chance, position = random.Random(seed), game.opening()
    for _ in range(most):
        if game.result(position):
            return
        actions = list(game.chances(position) or game.actions(position))
        verb = chance.choice(sorted({action.partition(":")[0] for action in actions}))
        actions = [action for action in actions if action.startswith(verb)]
        action = chance.choice(actions[:3] if verb == "hook" else actions)
        yield position, action
        position = game.play(position, action)


def with_other_secrets(position, chance):
    """The same to the eye, with the hidden tiles and the deck shuffled together."""
    secret = list("".join([*position.deck, *(stack[1:] for stack in position.sea)]))
    chance.shuffle(secret)
    tiles = iter(secret)
    sea = tuple(s[:1] + "".join(itertools.islice(tiles, len(s[1:]))) for s in position.sea)
    deck = tuple(handful(itertools.islice(tiles, len(lot))) for lot in position.deck)
    return position._replace(sea=sea, deck=deck, stowaways=())
