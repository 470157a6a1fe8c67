"""The sea, the rounds, the Fisher and the fish."""

import pytest

from companion.games.hide_and_reef.game import HideAndReef
from companion.games.hide_and_reef.position import Course
from companion.table import BadInput
from tests.companion.games.hide_and_reef.seas import Play, random_game


def partners(play, cell):
    pairs = (set(pair.split("-")) for pair in play.targets("swap"))
    return {other for pair in pairs if cell in pair for other in pair - {cell}}


def test_two_to_six_may_play():
    assert [len(HideAndReef({"players": n}).seats) for n in range(2, 7)] == [2, 3, 4, 5, 6]
    for players in (1, 7):
        with pytest.raises(BadInput, match="players"):
            HideAndReef({"players": players})


def test_the_sea_is_even_from_4_to_8_and_6_by_default():
    assert HideAndReef().equipment.scene.grid == (6, 6)
    assert [HideAndReef({"size": n}).equipment.scene.grid for n in (4, 8)] == [(4, 4), (8, 8)]
    for size in (2, 5, 10):
        with pytest.raises(BadInput, match="size"):
            HideAndReef({"size": size})


def test_the_companion_deals_one_random_tile_to_each_cell():
    game = HideAndReef()
    starts = [next(p for p, _ in random_game(game, seed) if game.ready(p)) for seed in (1, 2)]
    assert {len(stack) for start in starts for stack in start.sea} == {1}
    assert starts[0].sea != starts[1].sea


def test_a_tile_is_dealt_as_often_as_the_deck_holds_it():
    game = HideAndReef()
    chances = game.chances(game.play(game.opening(), "deal"))
    assert chances == {f"lay:a1-{k.letter}": k.count for k in game.rules.deck.kinds.values()}


def test_a_cell_has_three_neighbours_above_and_three_below():
    play = Play(seat=1)
    assert partners(play, "c3") == {"b2", "c2", "d2", "b3", "c4", "d3"}
    assert partners(play, "d3") == {"c3", "d2", "e3", "c4", "d4", "e4"}


def test_swaps_wrap_over_all_four_edges():
    assert partners(Play(seat=1), "a1") == {"f6", "a6", "b6", "f1", "a2", "b1"}
    assert "not neighbours" in Play(seat=1).refusal("swap:a1-c1")


def test_the_hook_wraps_left_and_right_only():
    assert Play(hook="a3").targets() == {"f3", "a4", "b3", "f2", "a2", "b2"}
    assert Play(hook="b6").targets() == {"a6", "b5", "c6"}
    assert Play(hook="c1", course="up").targets() == {"surface"}


def test_a_row_is_the_nth_cell_of_each_column_so_it_zigzags():
    assert Play(hook="b1", course="up").targets() == {"a1", "c1", "surface"}
    part = HideAndReef().equipment.scene.parts[0]
    assert part.place(0, 0)[1] == part.place(0, 2)[1] < part.place(0, 1)[1]


def test_only_the_top_of_a_stack_shows_and_no_stack_is_a_hole():
    play = Play("a1=KCH b1=.")
    assert play.game.layout(play.position)["sea"][0][:3] == ("K", ".", "W")


def test_turns_go_clockwise_from_the_fisher():
    play = Play(players=3)
    seats = [play.do(action).position.seat for action in ("hook:c1", "idle", "idle", "hook:c2")]
    assert seats == [1, 2, 0, 1]


def test_the_fisher_does_not_swap_and_a_fish_does_not_move_the_hook():
    assert "does not swap" in Play(hook="c2").refusal("swap:a5-a6")
    assert "Blue's turn" in Play(hook="c2", seat=1).refusal("hook:c3")


def test_after_a_round_holes_are_refilled_and_the_next_player_fishes():
    play = Play("c1=. e4=.", hook="c1", players=3).do("hook:surface", "lay:c1-C", "lay:e4-H")
    assert (play.stack("c1"), play.stack("e4")) == ("C", "H")
    assert (play.position.fisher, play.position.seat) == (1, 1)
    assert play.targets() == {"a1", "b1", "c1", "d1", "e1", "f1"}


def test_holes_stay_holes_when_the_deck_is_empty():
    play = Play("c1=. e4=.", hook="c1")
    play.position = play.position._replace(deck=("C",))
    play.do("hook:surface", "lay:c1-C")
    assert play.stack("e4") == ""
    assert play.targets()


def test_once_everyone_has_fished_the_highest_pile_wins():
    play = Play("a1=C").do("hook:c1", "idle", "hook:surface", "hook:a1", "swap:e5-e6")
    assert play.game.result(play.position) is None
    result = play.game.result(play.do("hook:surface").position)
    assert (result.winners, result.reason) == ((1,), "2 points against 0")
    assert play.refusal("hook:a1") == "The game is over."


def test_ties_are_shared():
    play = Play(players=3, piles=("C", "B", "C"))
    for _ in range(3):
        play.do("hook:c1", "idle", "idle", "hook:surface")
    assert play.game.result(play.position).winners == (0, 2)


def test_the_first_turn_puts_the_hook_on_the_top_row_heading_down():
    play = Play()
    assert "top row" in play.refusal("hook:c2")
    assert "top row" in play.refusal("hook:surface")
    assert play.do("hook:d1").red.course is Course.DOWN


def test_placing_the_hook_grabs_like_a_step():
    assert Play("c1=C").do("hook:c1").red.catch == "C"
    assert Play("c1=H").do("hook:c1").red.catch == ""


def test_each_turn_moves_the_hook_one_cell():
    assert Play(hook="c3", course="up").targets() == {"b2", "c2", "d2"}
    assert "one cell a turn" in Play(hook="c2").refusal("hook:c4")


def test_the_hook_grabs_only_the_top_tile():
    play = Play("c3=OC", hook="c2").do("hook:c3")
    assert (play.red.catch, play.stack("c3")) == ("O", "C")


@pytest.mark.parametrize(
    ("tile", "down", "up"), [("C", "C", ""), ("H", "", "H"), ("B", "B", "B"), ("K", "", "")]
)
def test_a_tile_bites_on_the_way_down_or_up_or_both_or_never(tile, down, up):
    assert Play(f"c3={tile}", hook="c2").do("hook:c3").red.catch == down
    assert Play(f"c3={tile}", hook="c4").do("hook:c3").red.catch == up


def test_going_up_may_be_declared_before_any_step_and_there_is_no_turning_back():
    play = Play(hook="c4").do("hook:c3", "idle")
    assert play.red.course is Course.UP
    assert "no turning back" in play.refusal("hook:c4")


def test_the_fisher_must_go_up_when_no_step_down_is_possible():
    assert Play("b3=N c4=N d3=N", hook="c3").targets() == {"b2", "c2", "d2"}


def test_stepping_up_out_of_the_top_row_banks_the_catch():
    play = Play(hook="d1", catch="CH")
    assert play.scores == [0, 0]
    assert play.do("hook:surface").scores == [5, 0]
    assert "out of the top row" in Play(hook="c2").refusal("hook:surface")


def trapped():
    play = Play("b2=N d2=N c1=N", hook="c3", course="up", seat=1, piles=["H"], catch="CO")
    return play.do("swap:c1-c2")


def test_a_hook_that_cannot_move_ends_the_round_with_no_score():
    play = trapped()
    assert (play.position.fisher, play.red.hook, play.red.catch) == (1, None, "")


def test_a_lost_catch_is_only_this_rounds_and_goes_under_the_deck():
    play = trapped()
    assert (play.red.pile, play.position.deck[-1]) == ("H", "CO")
    play = Play("e4=. e5=.", hook="c1")
    play.position = play.position._replace(deck=("H", "CO"))
    assert play.game.chances(play.do("hook:surface").position) == {"lay:e4-H": 1}
    assert play.game.chances(play.do("lay:e4-H").position) == {"lay:e5-C": 1, "lay:e5-O": 1}


def test_a_fisher_with_nowhere_to_put_the_hook_loses_the_round():
    play = Play("a1=N b1=N c1=N d1=. e1=N f1=N", hook="d1").do("hook:surface", "lay:d1-N")
    assert play.game.result(play.position) is not None


def test_the_hook_may_enter_a_hole_or_a_tile_that_it_cannot_catch():
    assert {"b3", "c4", "d3"} <= Play("b3=. c4=K d3=H", hook="c3").targets()


def test_a_fish_swaps_the_top_tiles_of_two_neighbours():
    play = Play("c3=CP c4=HR", seat=1).do("swap:c3-c4")
    assert (play.stack("c3"), play.stack("c4")) == ("HP", "CR")


def test_at_least_one_of_the_two_must_be_movable():
    play = Play("c3=K c4=O c5=.", seat=1)
    assert "must be movable" in play.refusal("swap:c3-c4")
    assert "must be movable" in play.refusal("swap:c4-c5")


def test_a_movable_tile_hides_directly_beneath_one_that_is_not_and_may_leave_a_hole():
    play = Play("c3=KH c4=C", seat=1).do("swap:c3-c4")
    assert (play.stack("c3"), play.stack("c4")) == ("KCH", "")


def test_swapped_with_a_hole_a_tile_is_taken_and_the_hole_is_filled_from_the_deck():
    play = Play("c3=. c4=CP", seat=1).do("swap:c3-c4", "lay:c3-H")
    assert (play.blue.pile, play.stack("c3"), play.stack("c4")) == ("C", "H", "P")
    assert (play.scores, play.position.seat) == ([0, 2], 0)


def test_the_taken_tiles_own_cell_may_become_a_hole():
    assert Play("c3=. c4=C", seat=1).do("swap:c3-c4", "lay:c3-H").stack("c4") == ""


@pytest.mark.parametrize(
    ("empty", "by_hole", "by_water"), [("hole", "C", ""), ("water", "", "C"), ("both", "C", "C")]
)
def test_empty_space_is_a_hole_or_water_or_both(empty, by_hole, by_water):
    assert Play("c3=. c4=C", seat=1, empty=empty).do("swap:c3-c4").blue.pile == by_hole
    assert Play("c4=C", seat=1, empty=empty).do("swap:c3-c4").blue.pile == by_water


def test_the_new_tile_replaces_the_empty_water_which_goes_under_the_deck():
    play = Play("c3=WP c4=C", seat=1, empty="water").do("swap:c3-c4", "lay:c3-H")
    assert (play.stack("c3"), play.position.deck[-1]) == ("HP", "W")


def test_where_a_hole_is_not_empty_space_a_tile_just_moves_into_it():
    play = Play("c3=. c4=C", seat=1, empty="water").do("swap:c3-c4")
    assert (play.stack("c3"), play.stack("c4")) == ("C", "")


def test_empty_space_is_not_itself_taken():
    assert Play("c3=.", seat=1, empty="both").do("swap:c3-c4").blue.pile == ""


def test_the_hooks_cell_cannot_be_part_of_a_swap():
    assert "Hook's cell" in Play(hook="c3", seat=1).refusal("swap:c3-c4")


def test_only_a_player_with_no_legal_swap_passes():
    play = Play(fill="K", hook="c3", seat=1)
    assert play.game.actions(play.position) == ["pass"]
    assert play.do("pass").position.seat == 0
    assert "no legal move" in Play(seat=1).refusal("pass")


def test_a_real_deck_is_reported_in_any_order_and_a_tile_too_many_is_questioned():
    play = Play("a3=S e3=S c5=. c6=.", hook="c1", real_deck=True).do("hook:surface")
    assert not play.game.chances(play.position)
    assert "one Shark too many" in play.do("lay:c6-S").refusal("lay:c5-S")


def test_a_real_tile_that_was_thought_hidden_is_believed_and_no_tile_is_lost():
    play = Play("a3=KSSS c5=.", hook="c1", real_deck=True).do("hook:surface", "lay:c5-S")
    assert play.stack("a3").count("S") == 2
    assert play.game.parse(play.game.save(play.position)) == play.position


def test_taking_a_tile_binds_only_when_the_companion_turns_up_the_next():
    def binding(action, play):
        return bool(play.game.binding(play.position, action))

    assert binding("swap:c3-c4", Play("c3=.", seat=1))
    assert not binding("swap:a1-a2", Play("c3=.", seat=1))
    assert not binding("swap:c3-c4", Play("c3=.", seat=1).without_deck())
    assert not binding("swap:c3-c4", Play("c3=.", seat=1, real_deck=True))


@pytest.mark.parametrize(
    "text", ["", "hook", "hook:z9", "swap:a1", "lay:a1-?", "pass:a1", "x" * 9999]
)
def test_an_unreadable_action_is_bad_input_in_one_short_line(text):
    with pytest.raises(BadInput, match=r"^.{10,150}$"):
        Play().do(text)


def test_an_action_may_be_typed_in_any_case_and_a_swap_either_way_round():
    assert Play("c3=C", seat=1).do(" SWAP:C4-c3 ").stack("c4") == "C"
