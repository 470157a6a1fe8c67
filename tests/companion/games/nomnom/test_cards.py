import random
from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

from companion.game import IllegalAction
from companion.games.nomnom.game import NomNom
from companion.table import BadInput
from tests.companion.games.nomnom.positions import moves, play, random_game, standing

GAME = NomNom()
START = GAME.opening()
WITH_SHARKS = standing(GAME, sharks=(2, 0))


def steps(position, game=GAME):
    return list(game.rules.steps(position))


def test_the_deck_has_twelve_of_each_number_and_six_sharks():
    chances = GAME.chances(play(GAME, START, "flip"))
    assert chances == {**{f"card:{n}": 12 for n in range(1, 7)}, "card:shark": 6}


def test_the_mix_is_a_setting():
    game = NomNom({"deck": " 1, 2,3\t0 0 4 5"})
    chances = game.chances(play(game, game.opening(), "flip"))
    assert chances == {"card:1": 1, "card:2": 2, "card:3": 3, "card:6": 4, "card:shark": 5}


@pytest.mark.parametrize("mix", ["", "1 2 3", "1 1 0 0 0 0 9", "1 1 1 1 1 1 -1", "100 1 1 1 1 1 1"])
def test_a_mix_that_cannot_be_played_is_refused(mix):
    with pytest.raises(BadInput, match="the option deck"):
        NomNom({"deck": mix})


def test_the_players_choose_who_starts_by_an_option():
    game = NomNom({"first": "cod-fathers"})
    assert game.seats[game.seat(game.opening())].name == "Cod-Fathers"


def test_the_players_choose_who_starts_before_the_first_card_only():
    assert GAME.seat(after := play(GAME, START, "cede")) == 1
    assert "cede" not in GAME.actions(after)
    assert "cede" not in GAME.actions(play(GAME, START, "flip 3"))


def test_a_flipped_card_gives_that_many_steps_and_an_ace_one():
    assert steps(play(GAME, START, "flip 4")) == [4]
    assert moves(GAME, play(GAME, START, "flip 1")) == {"home-f5", "home-g5", "home-e6", "home-e7"}


@pytest.mark.parametrize("before", ["flip", "flip 3 higher", "flip 3 higher 4 lower"])
def test_a_shark_is_always_kept_and_the_player_flips_again(before):
    position = play(GAME, WITH_SHARKS, before)
    after = play(GAME, position, "shark")
    assert after.sharks == (position.sharks[0] + 1, 0)
    assert (after.turned, after.call) == (position.turned, position.call)
    assert GAME.chances(after)
    assert not GAME.actions(after)


@pytest.mark.parametrize(("gamble", "total"), [("higher 5", 8), ("lower 1", 4)])
def test_a_right_call_moves_the_sum_of_both(gamble, total):
    assert steps(play(GAME, START, f"flip 3 {gamble}")) == [total]


@pytest.mark.parametrize("gamble", ["higher 2", "lower 4"])
def test_a_wrong_call_moves_nothing(gamble):
    after = play(GAME, START, f"flip 3 {gamble}")
    assert (after.seat, after.pawns) == (1, START.pawns)


@pytest.mark.parametrize("call", ["higher", "lower"])
def test_an_equal_card_is_a_wrong_call(call):
    assert play(GAME, START, f"flip 3 {call} 3").seat == 1


def test_a_player_gambles_once_a_turn_without_a_shark():
    with pytest.raises(IllegalAction, match="third card costs a Shark"):
        play(GAME, START, "flip 3 higher 4 higher")


def test_a_player_who_does_not_gamble_must_move():
    with pytest.raises(IllegalAction, match="must move 3 steps"):
        play(GAME, START, "flip 3 pass")


@pytest.mark.parametrize(("second", "total"), [(4, 13), (2, 11)])
def test_a_shark_buys_a_third_card_after_a_right_or_wrong_call_and_moves_all_three(second, total):
    after = play(GAME, WITH_SHARKS, f"flip 3 higher {second} higher 6")
    assert (steps(after), after.sharks) == ([total], (1, 0))


def test_a_shark_need_not_be_spent():
    assert steps(play(GAME, WITH_SHARKS, "flip 3 higher 4")) == [7]
    lost = play(GAME, WITH_SHARKS, "flip 3 higher 2")
    assert set(GAME.actions(lost)) == {"higher", "lower", "pass"}
    assert (play(GAME, lost, "pass").seat, play(GAME, lost, "pass").sharks) == (1, (2, 0))


def test_a_shark_that_turns_up_in_the_gamble_may_be_spent_at_once():
    assert steps(play(GAME, START, "flip 3 higher shark 2 lower 1")) == [6]


def test_the_third_call_is_against_the_second_card():
    assert steps(play(GAME, WITH_SHARKS, "flip 1 higher 6 lower 3")) == [10]


def test_a_wrong_third_call_moves_nothing_even_after_a_right_second():
    after = play(GAME, WITH_SHARKS, "flip 1 higher 6 higher 3")
    assert (after.seat, after.pawns, after.sharks) == (1, START.pawns, (1, 0))


def test_only_one_shark_is_spent_in_a_turn():
    with pytest.raises(IllegalAction, match="Only one Shark"):
        play(GAME, WITH_SHARKS, "flip 1 higher 2 higher 3 higher")


def test_the_turns_cards_and_a_spent_shark_are_discarded_when_it_ends():
    third = play(GAME, WITH_SHARKS, "flip 1 higher 6 higher")
    assert not any(GAME.rules.discards(third))
    assert GAME.rules.discards(play(GAME, third, "3")) == (1, 1, 0, 1, 0, 0, 1)


def test_the_discards_are_shuffled_into_a_new_deck_without_held_sharks_or_the_turns_cards():
    game = NomNom({"deck": "1 1 1 0 0 0 1"})
    position = play(game, game.opening(), "flip shark 2 higher 1 pass flip 3 lower")
    assert game.chances(position) == {"card:1": 1, "card:2": 1}


def test_the_odds_are_off_by_default():
    assert "Higher" not in dict(GAME.controls.facts(play(GAME, START, "flip 2")))


def test_the_odds_are_shown_exactly_while_a_call_may_be_made():
    game = NomNom({"odds": True})
    facts = dict(game.controls.facts(play(game, START, "flip 2")))
    assert [facts[key] for key in ("Lower", "Equal", "Higher")] == [
        "17% (12/71)",
        "15% (11/71)",
        "68% (48/71)",
    ]
    assert "Higher" not in dict(game.controls.facts(play(game, START, "flip 2 higher 4")))


def counted_odds(last, deck, discards):
    """Over every order of the deck, and then of the discards if the deck gives no number."""
    pile = deck if any(deck) else discards
    firsts = [next(filter(None, order)) for order in permutations(pile)]
    signs = Counter((card > last) - (card < last) for card in firsts)
    return tuple(Fraction(signs[sign], len(firsts)) for sign in (-1, 0, 1))


def test_the_odds_equal_a_brute_force_count_across_reshuffles():
    game, checked, reshuffles, across = NomNom({"deck": "1 2 0 1 0 1 2"}), 0, 0, 0
    for seed in range(6):
        # The piles are kept here card by card, as players would, and 0 is a Shark.
        deck, discards, in_play = [1, 2, 2, 4, 6, 0, 0], [], []
        for position, action in random_game(game, random.Random(seed), limit=250):
            if position.may_gamble:
                assert game.rules.odds(position) == counted_odds(
                    position.turned[-1], deck, discards
                )
                checked, across = checked + 1, across + (not any(deck))
            if action in ("higher", "lower") and len(position.turned) == 2:
                in_play.append(0)
            if action.startswith("card:"):
                if not deck:
                    deck, discards, reshuffles = discards, [], reshuffles + 1
                deck.remove(card := int(action[5:].replace("shark", "0")))
                in_play += [card] * (card > 0)
            if game.play(position, action).seat != position.seat:
                discards, in_play = discards + in_play, []
    assert min(checked, reshuffles, across) > 20


def test_flipping_and_calling_are_binding_when_the_companion_deals_but_moving_is_not():
    first = play(GAME, START, "flip 1")
    assert GAME.binding(START, "flip")
    assert GAME.binding(first, "higher")
    assert not GAME.binding(first, "home-f5")


REAL = NomNom({"cards": "entered", "deck": "2 2 2 2 2 2 3"})


def test_a_real_card_is_an_ordinary_action_that_is_never_binding():
    assert not REAL.chances(REAL.opening())
    assert steps(play(REAL, REAL.opening(), "3 higher 5"), REAL) == [8]
    assert not REAL.binding(REAL.opening(), "card:3")


def test_a_fourth_shark_from_a_deck_of_three_is_questioned():
    position = play(REAL, REAL.opening(), "shark shark shark")
    with pytest.raises(IllegalAction, match=r"Another Shark\? The deck has 3"):
        play(REAL, position, "shark")
    offers = {o.action: o for subject in REAL.controls.subjects(position) for o in subject.offers}
    assert offers["card:shark"].refusal.startswith("Another Shark?")


def test_a_real_deck_that_was_shuffled_early_can_be_declared():
    position = play(REAL, REAL.opening(), "3 higher 3")
    with pytest.raises(IllegalAction, match="choose Shuffled"):
        play(REAL, position, "3")
    assert steps(play(REAL, position, "shuffle 3"), REAL) == [3]


def test_a_call_that_was_not_pressed_leaves_the_sum_or_no_move_open():
    position = play(REAL, REAL.opening(), "3 5")
    assert steps(position, REAL) == [8]
    assert "pass" in REAL.actions(position)


def test_an_equal_card_ends_the_turn_whatever_was_called():
    assert play(REAL, REAL.opening(), "3 3").seat == 1


def test_a_third_card_that_was_not_called_still_costs_a_shark():
    after = play(REAL, REAL.opening(), "shark 3 5 1")
    assert (after.sharks, steps(after, REAL)) == ((0, 0), [9])
    with pytest.raises(IllegalAction, match="costs a Shark"):
        play(REAL, REAL.opening(), "3 5 1")


def test_board_only_mode_ignores_the_cards():
    game = NomNom({"cards": "none"})
    start = game.opening()
    assert steps(start, game) == list(range(1, 19))
    assert set(game.actions(start)) - moves(game, start) == {"pass"}
    assert [value for _, value in game.controls.facts(start)] == ["0 of 3 flags"] * 2
