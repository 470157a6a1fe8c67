import random

import pytest

from companion.game import IllegalAction
from companion.games.nomnom.game import NomNom
from companion.games.nomnom.map import HOME
from companion.table import BadInput, Meaning
from tests.companion.games.nomnom.positions import (
    RING,
    game_on,
    lying,
    moves,
    pawns,
    play,
    random_game,
    standing,
)

GAME = game_on()


def test_each_side_starts_with_two_pawns_in_its_base_and_the_map_says_where_flags_start():
    start = GAME.opening()
    assert pawns(GAME, start, 0) == pawns(GAME, start, 1) == "home home"
    assert lying(GAME, start) == "c1 c3 e4 f1"


def test_leaving_the_base_is_a_step():
    assert moves(GAME, standing(GAME, steps=1)) == {"home-b1", "home-a2"}


def test_one_pawn_makes_all_of_the_steps():
    after = play(GAME, standing(GAME, steps=2), "home-a3")
    assert (pawns(GAME, after, 0), after.seat) == ("a3 home", 1)
    with pytest.raises(IllegalAction, match="One pawn makes all 2 steps"):
        play(GAME, standing(GAME, steps=2), "home-a2")


def test_a_pawn_keeps_going_and_may_turn_left_or_right_but_never_turns_back():
    assert moves(GAME, standing(GAME, "e2* home", steps=2), "e2") == {
        f"e2*-{end}" for end in ("d1", "f1", "d3", "f3", "e4")
    }


def test_a_pawn_does_not_turn_straight_back_into_its_base():
    wide = game_on("A A o F F F C\nA o o . . . .")
    assert "home-home" not in moves(wide, standing(wide, steps=2))


def test_a_wall_parts_tiles_that_share_a_side():
    game = game_on("A o_ | F F\no o F C")
    assert moves(game, standing(game, "b1 home", steps=1), "b1") == {"b1-home"}


def test_entering_ones_own_base_ends_the_turn_at_once_and_banks_the_flag():
    after = play(GAME, standing(GAME, "b1* home", steps=6), "b1*-home")
    assert (pawns(GAME, after, 0), after.banked, after.seat) == ("home home", (1, 0), 1)


def test_a_flag_can_be_fetched_and_banked_in_one_move():
    assert play(GAME, standing(GAME, "d1 home", steps=3), "d1-home+c1").banked == (1, 0)


def test_no_pawn_enters_the_other_sides_base():
    assert moves(GAME, standing(GAME, "g3 home", steps=1), "g3") == {"g3-g2", "g3-f3"}


def test_an_empty_handed_pawn_picks_up_a_flag_that_it_stops_on_or_crosses():
    for steps, move, end in (2, "home-c1+c1", "c1*"), (3, "home-d1+c1", "d1*"):
        after = play(GAME, standing(GAME, steps=steps), move)
        assert (pawns(GAME, after, 0), lying(GAME, after)) == (f"{end} home", "c3 e4 f1")


def test_picking_up_is_not_optional():
    assert moves(GAME, standing(GAME, steps=3)) == {"home-d1+c1", "home-b3"}


def test_a_pawn_carries_one_flag_at_most():
    after = play(GAME, standing(GAME, steps=6), "home-g1+c1")
    assert lying(GAME, after) == "c3 e4 f1"


def test_a_pawn_does_not_pick_up_the_flag_that_it_starts_on():
    assert "c1-d1" in moves(GAME, standing(GAME, "c1 home", steps=1))


def test_an_opposing_pawn_can_be_crossed_and_counts_as_a_step():
    after = play(GAME, standing(GAME, c="a2 home", steps=2), "home-a3")
    assert pawns(GAME, after, 1) == "a2 home"


def test_an_empty_handed_pawn_steals_in_passing_and_stealing_is_not_optional():
    position = standing(GAME, c="a2* home", steps=2)
    assert moves(GAME, position) == {"home-a3xa2", "home-c1"}
    after = play(GAME, position, "home-a3xa2")
    assert (pawns(GAME, after, 0), pawns(GAME, after, 1)) == ("a3* home", "a2 home")


def test_a_pawn_that_carries_a_flag_steals_none():
    after = play(GAME, standing(GAME, "a2* home", "a3* home", steps=2), "a2*-b3")
    assert pawns(GAME, after, 1) == "a3* home"


def test_a_pawn_does_not_take_its_partners_flag():
    assert "home-a3" in moves(GAME, standing(GAME, "a2* home", steps=2))


def test_ending_on_an_opposing_pawn_sends_it_to_its_base():
    after = play(GAME, standing(GAME, c="a2 g1", steps=1), "home-a2")
    assert pawns(GAME, after, 1) == "g1 home"


def test_an_empty_handed_mover_takes_the_victims_flag():
    after = play(GAME, standing(GAME, c="a2* home", steps=1), "home-a2xa2")
    assert (pawns(GAME, after, 0), pawns(GAME, after, 1)) == ("a2* home", "home home")
    assert after.seat == 1


def test_a_mover_who_carries_a_flag_puts_the_victims_on_any_empty_flag_tile():
    placing = play(GAME, standing(GAME, "a2* home", "a3* home", steps=1), "a2*-a3")
    assert set(GAME.actions(placing)) == {"flag:c1", "flag:f1", "flag:e3"}
    after = play(GAME, placing, "flag:e3")
    assert (lying(GAME, after), placing.seat, after.seat) == ("c3 e3 e4", 0, 1)


def test_an_empty_flag_tile_is_one_with_no_flag_lying_on_it_even_if_a_pawn_is():
    placing = play(GAME, standing(GAME, "a2* e3", "a3* home", steps=1), "a2*-a3")
    assert pawns(GAME, play(GAME, placing, "flag:e3"), 0) == "a3* e3"
    with pytest.raises(IllegalAction, match="no flag lying on it"):
        play(GAME, placing, "flag:c3")


def test_a_players_two_pawns_may_share_a_tile():
    after = play(GAME, standing(GAME, "a2 home", steps=1), "home-a2")
    assert pawns(GAME, after, 0) == "a2 a2"


def test_ending_on_two_pawns_sends_both_home_and_the_mover_takes_one_flag_and_places_the_other():
    after = play(GAME, standing(GAME, c="a2* a2*", steps=1), "home-a2xa2")
    assert (pawns(GAME, after, 0), pawns(GAME, after, 1)) == ("a2* home", "home home")
    assert play(GAME, after, "flag:c1").seat == 1


def test_a_carrier_that_ends_on_two_carriers_places_both_flags():
    position = standing(GAME, "a2* home", "a3* a3*", steps=1)
    after = play(GAME, position, "a2*-a3 flag:c1 flag:e3")
    assert (lying(GAME, after), after.seat) == ("c1 e3 e4", 1)


def test_where_a_flag_lies_under_a_carrier_the_mover_steals_first():
    position = standing(GAME, c="c1* home", flags="c1 c3 e4", steps=3)
    after = play(GAME, position, "home-d1xc1")
    assert (lying(GAME, after), pawns(GAME, after, 1)) == ("c1 c3 e4", "c1 home")


def test_all_steps_must_be_used_so_a_short_dead_end_is_no_move():
    assert "e2-e4+e4" in moves(GAME, standing(GAME, "e2 home", steps=2))
    assert "e2-e4+e4" not in moves(GAME, standing(GAME, "e2 home", steps=3))


def test_where_no_path_is_long_enough_the_pawn_takes_a_longest_one():
    game = game_on("o A o F F F C")
    assert moves(game, standing(game, steps=6)) == {"home-f1+d1"}


def test_a_path_may_cross_itself():
    assert "e2*-e2" in moves(GAME, standing(GAME, "e2* home", steps=8))


def test_the_option_cross_own_path_forbids_it_but_lets_a_pawn_come_home_again():
    game = game_on(cross_own_path=False)
    assert "e2*-e2" not in moves(game, standing(game, "e2* home", steps=8))
    assert "home-home+c1" in moves(game, standing(game, steps=12))


def test_a_map_with_too_many_paths_is_refused_without_crossing():
    field = "A F F F o o o o\n" + "o o o o o o o o\n" * 6 + "o o o o o o o C"
    game = game_on(field, cards="none")
    assert len(moves(game, game.opening())) > 63
    with pytest.raises(BadInput, match="add walls or water"):
        game_on(field, cross_own_path=False)


def test_the_first_to_bring_three_flags_home_wins():
    after = play(GAME, standing(GAME, "b1* home", banked=(2, 0), steps=1), "b1*-home")
    assert GAME.result(after).winners == (0,)
    assert not GAME.actions(after)
    assert not GAME.controls.subjects(after)


def test_if_no_flag_is_left_the_side_with_more_wins():
    game = game_on(RING.replace("F", "E", 1))
    result = game.result(play(game, standing(game, "b1* home", banked=(0, 2), steps=1), "b1*-home"))
    assert (result.winners, result.reason) == ((1,), "no flag is left to win")


def test_if_no_flag_is_left_a_tie_is_a_draw():
    position = standing(GAME, "b1* home", banked=(1, 2), steps=1)
    assert GAME.result(position) is None
    assert GAME.outcome(GAME.result(play(GAME, position, "b1*-home"))) == "draw"


def test_by_default_any_pawn_may_take_any_flag():
    game = NomNom()
    assert "home-c7+c7" in moves(game, standing(game, steps=3))
    assert "home-c5+c5" in moves(game, standing(game, steps=4))


def test_with_the_option_flags_opponent_a_pawn_takes_only_the_other_sides_colour():
    game = NomNom({"flags": "opponent"})
    assert "home-c7" in moves(game, standing(game, steps=3))
    assert "home-c5+c5" in moves(game, standing(game, steps=4))


def test_with_flags_opponent_a_flag_of_ones_own_colour_is_not_stolen_but_is_put_back():
    game = NomNom({"flags": "opponent"})
    position = standing(game, c="e7* home", flags="e1 g1 e3 c5 a7", steps=1)
    after = play(game, position, "home-e7 flag:a5")
    assert pawns(game, after, 0) == "e7 home"
    assert dict(after.flags)[game.rules.map.named["a5"]] == "a"


def test_with_flags_opponent_a_flag_with_no_colour_stays_in_the_box():
    game = game_on("A FC FC FC F FA FA FA C", flags="opponent")
    assert lying(game, game.opening()) == "b1 c1 d1 f1 g1 h1"


def test_every_tile_where_the_move_may_end_is_lit():
    marks = GAME.controls.marks(standing(GAME, "a2 home", steps=2))
    lit = {GAME.equipment.cell_name(cell) for cell, meaning in marks if meaning is Meaning.TARGET}
    assert lit == {"a1", "b3", "a3", "c1"}


def every_path(ways, path, steps, cross):
    onward = [
        place
        for place in ways[path[-1]]
        if [place] != path[-2:-1] and (cross or place == HOME or place not in path)
    ]
    if len(path) > steps or not onward or (path[-1] == HOME and len(path) > 1):
        return [path]
    return [found for place in onward for found in every_path(ways, [*path, place], steps, cross)]


@pytest.mark.parametrize("options", [{}, {"cross_own_path": False}, {"map": RING}])
def test_the_moves_are_those_of_walking_every_path(options):
    game, checked = NomNom(options), 0
    for position, _ in random_game(game, random.Random(1), limit=400):
        if not (steps := max(game.rules.steps(position), default=0)):
            continue
        carriers = [pawn.tile for pawn in position.pawns[position.other] if pawn.carrying]
        expected = set()
        for pawn in position.pawns[position.seat]:
            ways = game.rules.map.ways[position.seat]
            paths = every_path(ways, [pawn.tile], steps, game.rules.cross_own_path)
            for path in paths:
                met = [t for t in path[1:] if t in carriers or t in dict(position.flags)]
                prize = (met[0], met[0] in carriers) if met and not pawn.carrying else None
                if path[-1] == HOME or len(path) == max(map(len, paths)):
                    expected.add((pawn, path[-1], prize))
        assert set(game.rules.moves(position).values()) == expected
        checked += 1
    assert checked > 20
