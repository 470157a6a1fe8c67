"""From what the camera sees to what was played, or to the rule that was broken."""

import pytest

from companion.game import Budget
from companion.games.hide_and_reef.position import Course
from companion.table import BadInput
from tests.companion.games.hide_and_reef.seas import Play


def test_a_swap_and_the_fishers_answer_are_explained_together():
    play = Play("c3=C c4=H", hook="c2", seat=1)
    assert play.routes("c2=W c3=1H c4=C", turns=1) == {}
    assert play.routes("c2=W c3=1H c4=C", turns=2) == {"swap:c3-c4 hook:c3": False}


def test_a_hidden_tile_could_be_under_any_plant_beside_it():
    routes = Play("c2=K c3=C c4=K", seat=1).routes("c3=.")
    assert routes == {"swap:c2-c3": False, "swap:c3-c4": True}


def test_where_a_tile_was_hidden_is_corrected_when_a_stack_is_uncovered():
    def hidden_under(cover):
        return Play("c2=O c3=C c4=O", hook="c1", seat=1).do(f"swap:c3-{cover}")

    assert set(hidden_under("c4").routes("c1=W c2=1C")) == {"recall:c4-c2-C hook:c2"}
    assert set(hidden_under("c2").routes("c1=W c2=1")) == {"recall:c2-c4-C hook:c2"}
    assert hidden_under("c4").routes("c1=W c2=1H") == {}


def test_a_tile_that_could_hide_in_only_one_place_must_be_found_there():
    play = Play("c2=O c3=C a1=O", hook="c1", seat=1).do("swap:c2-c3")
    assert play.routes("c1=W c2=1") == {}
    assert "for itself" in play.refusal("recall:c2-a1-C")


def test_all_swaps_of_like_tiles_are_one_explanation():
    assert list(Play(seat=1).routes().values()) == [True]
    assert Play(hook="c2").routes() == {}


def test_a_move_out_of_turn_is_not_explained_by_a_swap_that_nobody_saw():
    assert Play(hook="c2", seat=1).routes("c2=W c3=1W", turns=2) == {}


def test_players_who_have_no_legal_swap_need_not_say_so():
    play = Play(fill="K", hook="c2", seat=1, players=4)
    assert set(play.routes("c2=K c3=1K")) == {"pass pass pass hook:c3"}


def test_a_second_swap_stays_open_and_its_refusal_is_kept_in_reserve():
    routes = Play("c3=C", seat=1, piles=["", "Z"]).routes("c3=W c4=C")
    assert routes.pop("swap:c3-c4") is False
    assert "swap:c3-c4 pass" in routes
    assert all(routes.values())


def test_refills_from_a_real_deck_are_read_a_few_at_a_time():
    play = Play("e3=. e4=. e5=.", hook="c1", real_deck=True)
    assert set(play.routes("c1=W e3=C e5=H", turns=2)) == {"hook:surface lay:e3-C lay:e5-H"}


@pytest.mark.parametrize("drifted", ["", "e2=.", "e2=. e3=L", "e2=. e3=L a4=. a3=J"])
def test_a_swap_counts_however_much_of_the_drift_has_been_carried_out(drifted):
    play = Play("c3=C e2=L a4=J", seat=1, sink_and_float=True)
    assert set(play.routes(f"c3=W c4=C {drifted}")) == {"swap:c3-c4"}


def test_a_trap_counts_while_the_stuck_hook_is_still_in_the_sea():
    play = Play("b2=N d2=N c1=N", hook="c3", course="up", seat=1)
    assert set(play.routes("c1=W c2=N")) == set(play.routes("c1=W c2=N c3=W")) == {"swap:c1-c2"}


def test_two_turns_of_double_swaps_are_searched_within_a_small_budget():
    play = Play("a1=C c3=H e5=P c6=R", seat=1, players=3, piles=["", "ZA", "ZA"])
    board = play.board("a1=W a2=C c3=W c4=H e5=W e4=P c6=W b6=R")
    assert list(play.game.tracker.explain(play.position, board, 2, Budget(5000)))


def test_players_are_asked_only_when_it_matters():
    def must_ask(play, *actions):
        return play.game.tracker.must_ask(
            [play.game.play(play.position, action) for action in actions]
        )

    assert not must_ask(Play("c2=K c3=C c4=K", seat=1), "swap:c2-c3", "swap:c3-c4")
    assert must_ask(Play("c2=K c3=C c4=.", seat=1), "swap:c2-c3", "swap:c3-c4")
    assert must_ask(Play("c2=K c3=C c4=.", seat=1).without_deck(), "swap:c2-c3", "swap:c3-c4")
    assert not must_ask(Play("c2=. c3=C c4=.", seat=1, real_deck=True), "swap:c2-c3", "swap:c3-c4")


@pytest.mark.parametrize(
    ("sea", "seat", "changes", "rule", "put_right"),
    [
        ("", 0, "c2=W c4=1W", "one cell a turn", ""),
        ("c3=C", 0, "c2=W c3=1C", "The Cod bites", "c2=W c3=1"),
        ("c3=H", 0, "c2=W c3=1", "does not bite on the way down", "c2=W c3=1H"),
        ("c3=K", 0, "c2=W c3=1", "never caught", "c2=W c3=1K"),
        ("c3=N", 0, "c2=W c3=1N", "cannot enter", ""),
        ("", 0, "c2=W", "out of the top row", ""),
        ("e4=C", 0, "e4=W e5=C", "turn to move the Hook", ""),
        ("", 1, "c2=W c3=1W", "two like tiles, press End turn", ""),
        ("e4=C", 1, "e4=W a4=C", "not neighbours", ""),
        ("c3=C", 1, "c2=1C c3=W", "Hook's cell", ""),
        ("e4=C e5=K", 1, "e4=K e5=C", "hides beneath", "e4=."),
        ("e4=C e5=.", 1, "e4=. e5=C", "score pile", "e4=."),
        ("e4=O e5=K", 1, "e4=K e5=O", "must be movable", ""),
        ("e4=C", 1, "e4=.", "empty space next to it", ""),
        ("e4=.", 1, "e4=C", "from the deck only", ""),
        ("a4=S a5=S a6=S e4=.", 1, "e4=S", "one Shark too many", ""),
        ("", 1, "e4=1W", "Hook too many", ""),
    ],
)
def test_an_illegal_board_is_told_its_rule_and_the_nearest_legal_one(
    sea, seat, changes, rule, put_right
):
    play = Play(sea, hook="c2", seat=seat)
    assert play.routes(changes) == {}
    foul = play.game.tracker.diagnose(play.position, play.board(changes), Budget(1000))
    assert rule in foul.rule
    assert foul.put_right == play.board(put_right)


def accepted(play, changes, seat):
    board = play.board(changes)
    play.position = play.game.tracker.accept(play.position, board, seat, 1)
    assert play.board() == board
    return play


def test_an_accepted_board_keeps_what_is_hidden():
    play = accepted(Play("a1=KP e4=CR", hook="c2", seat=1), "e4=W a4=C", seat=0)
    assert [play.stack(cell) for cell in ("a1", "e4", "a4")] == ["KP", "WR", "C"]


def test_a_tile_that_has_left_an_accepted_board_goes_to_whoever_moved():
    assert accepted(Play("c4=H", hook="c2"), "c2=W c4=1", seat=1).red.catch == "H"
    assert accepted(Play("e4=C", hook="c2", seat=1), "e4=.", seat=0).blue.pile == "C"
    assert accepted(Play("e4=C", hook="c2", seat=1), "e4=.", seat=1).position.deck[-1] == "C"


def test_an_accepted_hook_heads_the_way_that_it_went_and_surfaces_if_it_has_gone():
    assert accepted(Play(hook="c5"), "c5=W c2=1W", seat=1).red.course is Course.UP
    play = accepted(Play(hook="c5", catch="C"), "c5=W", seat=1)
    assert (play.scores, play.position.fisher) == ([2, 0], 1)


def test_a_board_that_the_deck_cannot_make_is_not_accepted():
    with pytest.raises(BadInput, match="one Shark too many"):
        accepted(Play(piles=["SS"]), "a1=S a2=S", seat=0)


def start(play, history, changes="", stuck=False):
    board = play.board(changes)
    seen = {"sea": tuple(board[n : n + 6] for n in range(0, 36, 6))}
    opening = play.game.tracker.set_up(history, seen, stuck)
    return opening and opening.position


def test_a_full_sea_starts_a_game_with_the_players_own_deck():
    play = Play("a1=C", real_deck=True)
    history = [play.game.opening()]
    assert start(play, history) == play.position
    for flaw in ("b2=.", "b2=1W", "b1=S b2=S b3=S b4=S"):
        assert start(play, history, flaw) is None


def test_only_a_sea_that_the_players_dealt_may_be_changed_before_the_first_move():
    play = Play(real_deck=True)
    assert start(play, [play.position], "a1=C", stuck=True).sea[0] == "C"
    assert start(play, [play.position] * 2, "a1=C", stuck=True) is None
    assert start(play, [Play().position], "a1=C", stuck=True) is None


def test_a_sea_that_the_players_dealt_drifts_as_its_first_action():
    play = Play("c2=L", sink_and_float=True)
    play.position = start(play, [play.game.opening()])
    assert set(play.routes("c2=. c3=L a1=1W")) == {"drift hook:a1"}
