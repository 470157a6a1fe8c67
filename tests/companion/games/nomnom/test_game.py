import random
from collections import Counter
from itertools import islice, pairwise

import pytest

from companion.game import Budget, Effort, IllegalAction
from companion.games import registry
from companion.games.nomnom.game import NomNom
from companion.table import BadInput
from tests.companion.games.nomnom.positions import (
    VARIANTS,
    advised,
    game_on,
    lying,
    pawns,
    play,
    random_game,
    standing,
)

GAME = game_on()


@pytest.fixture(params=range(len(VARIANTS)))
def game(request):
    return registry.create("nomnom", VARIANTS[request.param])


def test_random_play_keeps_every_card_and_flag_and_survives_saving(game):
    for position, action in random_game(game, random.Random(0), limit=200):
        after = game.play(position, action)
        assert game.parse(game.save(after)) == after  # which counts the cards and flags
        assert game.text(after) != game.text(position)
        assert game.controls.describe(position, action).endswith(".")


def test_every_legal_action_is_offered_once(game):
    for position, _ in random_game(game, random.Random(1), limit=50):
        offers = [o for subject in game.controls.subjects(position) for o in subject.offers]
        assert sorted(o.action for o in offers if not o.refusal) == sorted(game.actions(position))
        assert game.tracker.looks(position) == game.tracker.board(game.layout(position))


def test_an_action_that_is_not_listed_is_refused_with_a_rule(game):
    played = list(random_game(game, random.Random(2), limit=30))
    for position, _ in played:
        legal = {*game.actions(position), *game.chances(position)}
        for action in {action for _, action in played} - legal:
            with pytest.raises(IllegalAction):
                game.play(position, action)


def test_every_action_that_can_be_seen_is_explained(game):
    for position, action in random_game(game, random.Random(3), limit=100):
        after = game.play(position, action)
        if game.tracker.looks(after) != game.tracker.looks(position) and not game.chances(position):
            routes = game.tracker.explain(position, game.tracker.looks(after), 1, Budget(5000))
            assert after in [play(game, position, " ".join(route.actions)) for route in routes]


def test_the_board_after_any_turn_may_be_accepted(game):
    played = [position for position, _ in random_game(game, random.Random(4), limit=100)]
    for position, later in pairwise(played):
        if later.seat != position.seat and later.banked == position.banked:
            found = game.tracker.accept(position, game.tracker.looks(later), later.seat, 1)
            assert (game.tracker.looks(found), found.seat) == (
                game.tracker.looks(later),
                later.seat,
            )


def test_any_board_is_diagnosed_with_a_sentence_and_a_board(game):
    played = [position for position, _ in random_game(game, random.Random(4), limit=60)]
    for position, other in zip(played, reversed(played), strict=True):
        foul = game.tracker.diagnose(position, game.tracker.looks(other), Budget(5000))
        assert foul.rule.endswith(".")
        assert len(foul.put_right) == len(game.tracker.cells)


def test_the_lesson_takes_three_photos_shows_every_piece_and_needs_no_more_than_a_set(game):
    owned = Counter({item.piece.letters: item.copies for item in game.equipment.stock()})
    photos = [
        Counter(letter for rows in photo.values() for row in rows for letter in "".join(row))
        for photo in game.equipment.lesson()
    ]
    assert len(photos) == 3
    assert all(set(used - owned) == {"."} for used in photos)
    assert set().union(*photos) == {".", *(piece.letters for piece in game.equipment.scene.pieces)}


def test_a_printed_set_holds_four_pawns_six_flags_and_78_cards_with_backs():
    stock = NomNom().equipment.stock()
    assert [item.copies for item in stock if not item.back] == [2, 2, 6]
    assert sum(item.copies for item in stock if item.back) == 78


def test_a_stored_position_is_read():
    text = (
        "C draw A=home,c5* C=e1,e1* flags=F@g1,F@e3,F@a7 loose=0 banked=1,0 "
        "deck=4,12,11,12,10,12,12 sharks=1,0 turned=24 call=lower showing=24"
    )
    game = NomNom()
    assert game.text(position := game.parse(text)) == text
    assert (position.shark_spent, pawns(game, position, 1)) == (True, "e1 e1*")


def test_any_damaged_position_is_refused_or_can_be_played_on():
    lots, kept = random.Random(0), 0
    for position, _ in random_game(GAME, lots, limit=200):
        for _ in range(10):
            text = list(GAME.text(position))
            text[lots.randrange(len(text))] = lots.choice([*"0123456789ACace*, ", ""])
            try:
                damaged = GAME.parse("".join(text))
            except BadInput:
                continue
            kept += 1
            for action in GAME.chances(damaged) or GAME.actions(damaged):
                assert GAME.parse(GAME.text(after := GAME.play(damaged, action))) == after
    assert kept > 20


def test_an_unreadable_action_is_not_called_illegal():
    with pytest.raises(BadInput, match="is not an action") as caught:
        GAME.play(GAME.opening(), "swim")
    assert not isinstance(caught.value, IllegalAction)


@pytest.mark.parametrize(
    ("before", "seen", "rule"),
    [
        ({}, {"a": "a2 home"}, "flip a card"),
        ({"steps": 2}, {"a": "a2 home"}, "all 2 steps"),
        ({"steps": 1}, {"c": "g3 home"}, "Al Carp-Ones' turn"),
        ({"steps": 2}, {"a": "a2 b1"}, "One pawn makes all of"),
        ({"steps": 3}, {"a": "d1 home"}, "must pick up the flag at c1"),
        ({"steps": 2}, {"a": "a3* home"}, "only a flag that is on its path"),
        ({"steps": 2}, {"flags": "c1 c3 e3 e4"}, "A flag moves only with a pawn"),
        ({}, {"flags": "c1 c3 e3 e4"}, "The game starts with a flag"),
        ({"steps": 2, "c": "a2* home"}, {"a": "a3 home", "c": "a2* home"}, "steal the flag at a2"),
        ({"steps": 2, "c": "a2 home"}, {"a": "a3 home"}, "stays where it is"),
    ],
)
def test_an_illegal_board_is_told_the_rule_that_it_breaks(before, seen, rule):
    position, board = standing(GAME, **before), GAME.tracker.looks(standing(GAME, **seen))
    assert not list(GAME.tracker.explain(position, board, 2, Budget(1000)))
    assert rule in GAME.tracker.diagnose(position, board, Budget(1000)).rule


def test_a_victim_that_was_left_standing_is_to_be_sent_home():
    position = standing(GAME, c="a2 home", steps=1)
    right = GAME.tracker.looks(play(GAME, position, "home-a2"))
    foul = GAME.tracker.diagnose(position, tuple(x.replace("A", "AC") for x in right), Budget(100))
    assert foul[:2] == ("Ending on an opposing pawn sends it to its base.", right)


def accepted(position, seat=1, **seen):
    return GAME.tracker.accept(position, GAME.tracker.looks(standing(GAME, **seen)), seat, 1)


def test_accepting_a_board_discards_the_turns_cards_and_keeps_the_sharks():
    after = accepted(standing(GAME, steps=2, sharks=(1, 2)), a="g1* home")
    assert (pawns(GAME, after, 0), lying(GAME, after)) == ("g1* home", "c3 e4 f1")
    assert (after.seat, after.turned, after.sharks) == (1, (), (1, 2))


def test_accepting_a_carrier_gone_home_banks_its_flag_and_bringing_it_back_unbanks_it():
    after = accepted(standing(GAME, "g1* home", steps=1), banked=(1, 0))
    assert after.banked == (1, 0)
    assert accepted(after, seat=0, a="g1* home").banked == (0, 0)


def test_a_board_that_has_lost_a_flag_cannot_be_accepted():
    with pytest.raises(BadInput, match="a flag is missing"):
        accepted(GAME.opening(), banked=(1, 0))


def match(game, levels, seed):
    """The winners and the number of actions. Level 0 plays at random."""
    lots, position, count = random.Random(seed), game.opening(), 0
    while not (result := game.result(position)):
        if chances := game.chances(position):
            actions = lots.choices(list(chances), list(chances.values()))
        elif level := levels[position.seat]:
            actions = advised(game, position, Effort(level, seed, nodes=300), lots)
        else:
            actions = [lots.choice(game.actions(position))]
        position, count = play(game, position, " ".join(actions)), count + len(actions)
    return result.winners, count


def test_the_computer_wins_at_least_four_games_in_five_against_a_random_player():
    game = NomNom()
    wins = [match(game, [(3, 0), (0, 3)][n % 2], n)[0] == (n % 2,) for n in range(10)]
    assert sum(wins) >= 8


def test_the_computer_plays_every_variant_to_a_result_soon(game):
    assert match(game, (3, 1), seed=0)[1] < 180


@pytest.mark.parametrize("level", [3, 4, 5])
def test_the_computer_takes_a_win_and_says_so(level):
    position = standing(GAME, "d1 home", banked=(2, 0), flags="c1 e4", steps=3)
    assert GAME.opponent.advise(position, Effort(level)) == (("d1-home+c1",), True)


def test_the_computer_gambles_by_the_cards_that_are_left():
    far = {"a": "e2* home", "banked": (2, 0), "steps": 2}
    assert GAME.opponent.advise(
        standing(GAME, **far, deck=(0, 0, 1, 9, 9, 9, 9)), Effort(3)
    ).actions == ("higher",)
    sure_loss = standing(GAME, **far, deck=(0, 0, 9, 0, 0, 0, 0))
    assert GAME.opponent.advise(sure_loss, Effort(3)).actions[0].startswith(("e2*-", "home-"))


def test_the_computer_leaves_a_real_card_to_the_players():
    game = game_on(cards="entered")
    assert game.opponent.advise(game.opening(), Effort()).actions == ()


def test_advice_is_repeatable_and_still_legal_when_time_is_up():
    for position, _ in islice(random_game(GAME, random.Random(5)), 30):
        if not GAME.chances(position):
            assert GAME.opponent.advise(position, Effort(1, 7)) == GAME.opponent.advise(
                position, Effort(1, 7)
            )
            hurried = GAME.opponent.advise(position, Effort(5, stop=lambda: True))
            assert hurried.actions[0] in GAME.actions(position)
