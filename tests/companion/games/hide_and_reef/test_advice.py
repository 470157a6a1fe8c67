import pytest

from companion.game import Advice, Effort
from companion.games.hide_and_reef.game import HideAndReef
from tests.companion.games.hide_and_reef.seas import VARIANTS, Play
from tests.support.self_play import against_random, balance, play_game


def advice(play, **effort):
    return play.game.opponent.advise(play.position, Effort(**effort))


def test_the_fisher_passes_up_a_small_fish_for_a_richer_path():
    assert advice(Play("b2=C d2=W e3=O e4=O", hook="c2")).actions == ("hook:d2",)


def test_the_fisher_keeps_out_of_a_dead_end():
    play = Play("c4=O b3=N c3=N d3=N", hook="c5", course="up", catch="OO")
    assert advice(play).actions != ("hook:c4",)


def test_a_fish_takes_the_tile_that_completes_a_combo():
    assert advice(Play("c3=. c2=C c4=P", seat=1, piles=["", "P"])).actions == ("swap:c3-c4",)


def test_a_fish_traps_a_laden_hook():
    play = Play("b2=N d2=N c1=N", hook="c3", course="up", seat=1, catch="OO")
    assert advice(play).actions == ("swap:c1-c2",)


def test_a_win_is_claimed_only_when_it_is_certain():
    def last_round(piles):
        return Play(piles=piles).do("hook:c1", "idle", "hook:surface", "hook:c1", "idle")

    assert advice(last_round(["", "C"])) == Advice(("hook:surface",), wins=True)
    assert not advice(last_round(["C", "C"])).wins


def test_the_computer_never_spends_another_players_teleport():
    play = Play("c4=O", hook="c3", seat=1, piles=["E"])
    assert advice(play).actions[0].startswith("swap")


def test_what_a_real_deck_turns_up_is_left_to_the_players():
    assert advice(Play("c3=.", seat=1, real_deck=True).do("swap:c3-c4")).actions == ()


def test_advice_is_repeatable_and_legal_even_when_it_is_cut_short():
    play = Play(seat=1)
    assert advice(play, level=1, seed=3) == advice(play, level=1, seed=3)
    assert advice(play, stop=lambda: True).actions[0] in play.game.actions(play.position)


def test_with_two_seats_the_computer_wins_at_least_80_percent_against_random_play():
    assert against_random(HideAndReef(), 20) >= 0.8


@pytest.mark.parametrize("options", VARIANTS)
def test_computer_players_finish_a_game_under_every_mix_of_variants(options):
    game = HideAndReef(options | {"players": 2, "size": 4})
    assert play_game(game, [3, 1], seed=0).actions < 150


def test_the_balance_of_a_deck_is_reported_by_seat():
    assert "2 seats, 2 games: wins" in balance(HideAndReef({"size": 4}), 2)
