"""Small maps, and a short way to set up a position on them."""

from collections import Counter

from companion.games.nomnom.cards import CARD_ACTIONS
from companion.games.nomnom.game import NomNom
from companion.games.nomnom.position import Pawn, Stage

#       a  b  c  d  e  f  g
RING = """
        A  o  F  o  o  F  o
        o  .  .  .  o  .  o
        o  o  F  o  E  o  o
        .  .  .  .  F  .  C
"""
"""Two loops, and a dead end at e4."""


def game_on(map_=RING, **options):
    return NomNom({"map": map_, **options})


def standing(game, a="home home", c="home home", flags=None, steps=0, **fields):
    """Pawns as in "c1* home". Unless given, lying flags are the start's, less those taken."""
    named, start = game.rules.map.named, game.opening()
    pawns = tuple(
        tuple(sorted(Pawn(named[word.rstrip("*")], "*" in word) for word in side.split()))
        for side in (a, c)
    )
    taken = (a + c).count("*") + sum(fields.get("banked", ()))
    lying = start.flags[taken:]
    if flags is not None:
        letters = dict(start.flags)
        lying = tuple(sorted((named[n], letters.get(named[n], "F")) for n in flags.split()))
    sharks = sum(fields.get("sharks", ()))
    deck = (start.deck[0] - sharks, *start.deck[1:])
    position = start._replace(**{"pawns": pawns, "flags": lying, "deck": deck, **fields})
    if steps:
        turned = (steps,) if steps <= 6 else (steps - 6, 6)
        deck = tuple(n - turned.count(card) for card, n in enumerate(position.deck))
        position = position._replace(stage=Stage.MOVE, turned=turned, showing=turned, deck=deck)
    return game.parse(game.text(position))


def play(game, position, actions):
    """A bare number, or "shark", is that card."""
    for action in actions.split():
        is_card = action.isdigit() or action == "shark"
        position = game.play(position, f"card:{action}" if is_card else action)
    return position


def moves(game, position, start=""):
    return {action for action in game.rules.moves(position) if action.startswith(start)}


def pawns(game, position, seat):
    name = game.rules.map.name
    return " ".join(sorted(name(p.tile) + "*" * p.carrying for p in position.pawns[seat]))


def lying(game, position):
    return " ".join(sorted(game.rules.map.name(tile) for tile, _ in position.flags))


def random_game(game, lots, limit=3000):
    """Each position with the action or chance that is played from it."""
    position = game.opening()
    for _ in range(limit):
        if game.result(position):
            return
        weights = game.chances(position) or Counter(game.actions(position))
        action = lots.choices(list(weights), list(weights.values()))[0]
        yield position, action
        position = game.play(position, action)


def advised(game, position, effort, lots):
    """The computer's actions or, where a card is due, one that is drawn by lot."""
    left = {action: game.rules.draw_pile(position)[card] for action, card in CARD_ACTIONS.items()}
    kept = ["keep"] * position.shark_showing
    return (
        game.opponent.advise(position, effort).actions
        or kept
        or lots.choices([*left], [*left.values()])
    )


VARIANTS = [
    {},
    {"cards": "entered", "deck": "2 1 1 1 1 2 3"},
    {"cards": "spot", "flags": "opponent", "carried": "hidden"},
    {"cards": "none", "first": "cod-fathers"},
    {"cross_own_path": False, "odds": True, "deck": "1 0 1 0 1 0 4"},
    {"map": RING},
]
