"""What holds at every position of seeded random games, under every mix of variants."""

import random
from functools import cache

import pytest

from companion.game import Budget, Effort, IllegalAction
from companion.games.hide_and_reef.game import HideAndReef
from companion.table import BadInput
from tests.companion.games.hide_and_reef.seas import (
    COMPULSORY,
    DECK,
    VARIANTS,
    random_game,
    with_other_secrets,
)

POWERFUL = [
    deck.replace("count 60", "count 6").replace("count 40", "count 6").replace("count 2", "count 7")
    for deck in (DECK, COMPULSORY)
]

each_variant = pytest.mark.parametrize("number", range(len(VARIANTS)))


@cache
def played(number):
    """With our own deck, and with two that are full of powers."""
    games = (HideAndReef(VARIANTS[number] | {"deck": deck}) for deck in ("", *POWERFUL))
    return [
        (game, position, action)
        for game in games
        for position, action in random_game(game, number, most=len(game.tracker.cells) + 90)
        if game.ready(position)
    ]


@each_variant
def test_no_tile_is_lost_and_each_position_survives_saving(number):
    for game, position, action in played(number):
        assert game.parse(game.save(position)) == position  # which counts the tiles
        assert game.text(game.play(position, action)) != game.text(position)


@each_variant
def test_each_action_is_on_offer_and_any_other_is_refused_with_a_rule(number):
    chance, steps = random.Random(number), played(number)
    for game, position, _ in steps[::3]:
        legal = game.actions(position)
        subjects = game.controls.subjects(position)
        assert {offer.action for subject in subjects for offer in subject.offers} == set(legal)
        assert len({subject.name for subject in subjects}) == len(subjects)
        for other, _, action in chance.sample(steps, 12):
            if other is game and action not in [*legal, *game.chances(position)]:
                with pytest.raises(IllegalAction, match=r"^\w.+\.$"):
                    game.play(position, action)


def public(game, position, action, other_action):
    try:
        refusal = game.play(position, other_action) and ""
    except BadInput as error:
        refusal = str(error)
    return (
        *(
            game.text(position),
            game.controls.prompt(position),
            game.controls.facts(position),
            game.controls.marks(position),
        ),
        *(
            game.controls.subjects(position),
            game.layout(position),
            game.controls.describe(position, action),
        ),
        *(
            game.binding(position, action),
            game.opponent.advise(position, Effort(3, nodes=8)),
            refusal,
        ),
    )


@each_variant
def test_nothing_public_depends_on_hidden_tiles_or_on_the_deck(number):
    chance, steps = random.Random(number), played(number)
    differing = 0
    for game, position, action in steps[::5]:
        if not game.chances(position):
            twin, other = with_other_secrets(position, chance), chance.choice(steps)[2]
            differing += twin.sea != position.sea
            assert public(game, twin, action, other) == public(game, position, action, other)
    assert differing


@each_variant
def test_whatever_is_played_is_explained_from_the_board_that_it_leaves(number):
    for game, position, action in played(number)[::2]:
        if not game.chances(position):
            after, reached = game.play(position, action), []
            for route in game.tracker.explain(position, game.tracker.looks(after), 1, Budget(5000)):
                reached.append(position)
                for step in route.actions:
                    reached[-1] = game.play(reached[-1], step)
            unseen = game.tracker.looks(after) == game.tracker.looks(position)
            assert after in reached or unseen, (game.save(position), action)


@each_variant
def test_any_board_gets_a_rule_and_can_be_accepted_or_is_refused(number):
    chance = random.Random(number)
    for game, position, _ in played(number)[::2]:
        board = list(game.tracker.looks(position))
        for _ in range(chance.randint(1, 2)):
            a, b = chance.sample(range(len(board)), 2)
            board[a], board[b] = board[b], chance.choice([board[a], ".", "S", "1", "2S", "SS"])
        if (board := tuple(board)) == game.tracker.looks(position):
            continue
        foul = game.tracker.diagnose(position, board, Budget(5000))
        assert foul.rule.endswith(".")
        assert len(foul.put_right) == len(board)
        try:
            accepted = game.tracker.accept(position, board, chance.randrange(len(game.seats)), 1)
        except BadInput:
            continue
        assert game.parse(game.save(accepted)) == accepted


def test_a_damaged_position_is_refused_without_quoting_it():
    chance, refused = random.Random(0), 0
    for game, position, _ in played(0):
        text = list(game.save(position))
        text[chance.randrange(len(text))] = chance.choice(" ,/:.-09SsKz\u017f")
        try:
            game.actions(game.parse("".join(text)))
        except BadInput as error:
            refused += len(str(error)) < 100
    assert refused > len(played(0)) * 0.8


STORED = (
    "1 K,.,CH,W/W,W,W,W/W,W,W,W/W,W,W,W deck:KW/O d:C:up:b1:- H::ready:-:2 move 1 2 fill: tug:"
    " maybe:H,c1,a1,c1 real"
)
STORED_DECK = """W Water: count 14, water\nK Kelp: count 2\nO Oyster: count 1
C Cod: count 2\nH Herring: count 2\nD Diver: count 1, power second dive"""


def test_a_stored_position_opens_and_a_newer_one_is_refused():
    game = HideAndReef({"size": 4, "deck": STORED_DECK})
    assert game.save(game.parse(STORED)) == STORED
    assert game.tracker.looks(game.parse(STORED))[:4] == ("K", "1", "C", "W")
    with pytest.raises(BadInput, match="newer"):
        game.parse("2" + STORED[1:])
    with pytest.raises(BadInput, match="these options"):
        HideAndReef().parse(STORED)
