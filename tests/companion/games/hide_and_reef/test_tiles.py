"""Each kind of tile, and each power."""

import pytest

from companion.games.hide_and_reef.position import Course
from tests.companion.games.hide_and_reef.seas import COMPULSORY, Play


def test_empty_water_is_movable_worth_nothing_and_never_caught():
    assert Play("c3=K", seat=1).do("swap:c3-c4").stack("c3") == "KW"
    assert Play(piles=["WW"]).scores == [0, 0]
    assert Play(hook="c2").do("hook:c3").red.catch == ""


def test_a_plant_is_not_movable_never_caught_and_hides_others():
    assert Play("c3=K c4=C", seat=1).do("swap:c3-c4").stack("c3") == "KC"
    assert Play("c3=KC", hook="c2").do("hook:c3").red.catch == ""


def test_fixed_points_are_positive_or_negative():
    assert Play(piles=["CCH", "BB"]).scores == [7, -4]


@pytest.mark.parametrize(("pile", "score"), [("P", 0), ("PP", 5), ("PPP", 5), ("PPPP", 10)])
def test_a_combo_scores_by_the_pair(pile, score):
    assert Play(piles=[pile]).scores[0] == score


@pytest.mark.parametrize(("pile", "score"), [("RR", 2), ("RRR", 12), ("RRRRR", 14)])
def test_a_combo_scores_by_the_three(pile, score):
    assert Play(piles=[pile]).scores[0] == score


@pytest.mark.parametrize(
    ("pile", "score"), [("X", 1), ("Y", 0), ("XY", 8), ("XXY", 9), ("XXYY", 16)]
)
def test_a_combo_scores_together_with_another_kind(pile, score):
    assert Play(piles=[pile]).scores[0] == score


def test_a_slippery_obstacle_cannot_be_grabbed():
    assert Play("c3=J", hook="c2").do("hook:c3").stack("c3") == "J"


def test_the_hook_cannot_enter_a_solid_obstacle():
    assert "cannot enter the Net" in Play("c3=N", hook="c2").refusal("hook:c3")
    assert "cannot enter the Net" in Play("c1=N").refusal("hook:c1")


def test_the_hook_cannot_stop_next_to_a_scary_obstacle():
    assert "next to a Shark" in Play("c4=S", hook="c2").refusal("hook:c3")
    assert "c1" in Play("c6=S").targets()  # the Hook's sea does not wrap at the seabed


def test_a_hidden_obstacle_does_nothing():
    assert "c3" in Play("c3=KN c4=KS", hook="c2").targets()


def test_a_power_works_from_the_moment_its_tile_is_in_the_catch_or_the_pile():
    assert "c5" in Play("c3=F", hook="c2").do("hook:c3", "swap:a1-a2").targets()
    assert "c5" in Play(hook="c3", piles=["F"]).targets()
    assert Play("c3=. c4=Z", seat=1).do("swap:c3-c4", "lay:c3-H").position.seat == 1


def test_fast_hook_moves_two_cells_a_turn_and_is_optional():
    play = Play(hook="c5", course="up", piles=["F"])
    assert play.targets() == {"b4", "c4", "d4", "a4", "b3", "c3", "d3", "e4"}


def test_fast_hook_grabs_only_the_last_cell():
    play = Play("c3=O c4=C", hook="c2", piles=["F"]).do("hook:c4")
    assert (play.red.catch, play.stack("c3")) == ("C", "O")


def test_fast_hook_passes_a_scary_obstacle_but_not_through_a_solid_one():
    assert "c4" in Play("b2=S", hook="c2", piles=["F"]).targets()
    assert "open water" in Play("c3=N", hook="c2", piles=["F"]).refusal("hook:c4")


def test_fast_hook_may_surface_from_the_second_row():
    assert "surface" in Play(hook="c2", piles=["F"]).targets()


def test_second_dive_turns_back_down_once():
    play = Play("c4=C", hook="c3", course="up", piles=["D"]).do("hook:c4", "idle")
    assert (play.red.course, play.red.catch) == (Course.DOWN, "C")
    assert "no turning back" in play.do("hook:c3", "idle").refusal("hook:c4")


def test_tug_at_once_moves_the_hook_up_to_two_steps_against_its_direction():
    play = Play("c5=T", hook="c4").do("hook:c5")
    assert play.targets("tug") == {"b4", "c4", "d4", "a4", "b3", "c3", "d3", "e4"}
    assert "against its direction" in play.refusal("tug:c6")
    assert (play.do("tug:c3").red.course, play.position.seat) == (Course.DOWN, 1)


def test_tug_is_used_once_or_never():
    play = Play("c4=T", hook="c3").do("hook:c4", "pass", "idle")
    assert "just won" in play.refusal("tug:c3")


def test_a_fish_that_takes_a_tug_tugs_the_fishers_hook():
    play = Play("e5=. e6=T", hook="c2", course="up", seat=1).do("swap:e5-e6", "lay:e5-C", "tug:c4")
    assert (play.game.rules.grid.names[play.red.hook], play.position.seat) == ("c4", 0)


def test_tug_never_lifts_the_hook_out_of_the_sea():
    assert Play("c1=T").do("hook:c1").position.seat == 1


def test_teleport_moves_the_hook_once_along_its_row_and_costs_no_turn():
    play = Play(hook="c3", piles=["E"])
    assert play.targets("teleport") == {f"c3-{col}3" for col in "abdef"}
    assert "same row" in play.refusal("teleport:c3-c4")
    assert play.do("teleport:c3-f3").position.seat == 0
    assert "unspent" in play.refusal("teleport:f3-a3")


def test_teleport_is_used_whenever_the_owner_likes_but_only_as_fisher():
    play = Play(hook="c3", seat=1, piles=["E"]).do("teleport:c3-f3")
    assert (play.red.pile, play.position.seat) == ("e", 1)
    assert not Play(hook="c3", seat=1, piles=["", "E"]).targets("teleport")


def test_a_hook_that_can_still_teleport_is_not_stuck():
    play = Play("b2=N c2=N d2=N", hook="c3", course="up", seat=1, piles=["E"]).do("idle")
    assert (play.targets(), len(play.targets("teleport"))) == (set(), 5)


def test_tug_and_teleport_grab_nothing():
    assert Play("c3=O c5=T", hook="c4").do("hook:c5", "tug:c3").red.catch == "T"
    assert Play("f3=O", hook="c3", piles=["E"]).do("teleport:c3-f3").red.catch == ""


def test_whole_stack_swaps_whole_stacks():
    play = Play("c3=CP c4=HRR", seat=1, piles=["", "A"])
    assert "c3-c4" in play.targets("swap")
    assert (play.do("stacks:c3-c4").stack("c3"), play.stack("c4")) == ("HRR", "CP")
    assert "Whole stack tile" in Play(seat=1).refusal("stacks:c3-c4")


def test_a_whole_stack_hides_whole_and_is_never_taken_whole():
    assert Play("c3=CP c4=KR", seat=1, piles=["", "A"]).do("stacks:c3-c4").stack("c4") == "KCPR"
    assert "top tile" in Play("c3=CP c4=.", seat=1, piles=["", "A"]).refusal("stacks:c3-c4")


def test_double_swap_swaps_twice_in_a_row_once_a_round():
    play = Play(hook="c1", seat=1, piles=["", "Z"], players=3)
    assert [play.do(a).position.seat for a in ("idle", "pass", "idle", "hook:c2")] == [1, 2, 0, 1]
    assert [play.do(a).position.seat for a in ("idle", "idle", "idle", "hook:c1")] == [1, 2, 0, 1]
    assert play.do("idle").position.seat == 2
    assert not play.do("idle", "hook:surface").blue.doubled


def test_a_compulsory_fast_hook_moves_two_cells_where_it_can():
    assert "two cells" in Play(hook="c2", piles=["F"], deck=COMPULSORY).refusal("hook:b2")
    assert "b6" in Play(hook="c6", piles=["F"], deck=COMPULSORY).targets()


def test_a_compulsory_second_dive_comes_before_surfacing():
    play = Play(hook="c1", course="up", piles=["D"], deck=COMPULSORY)
    assert "compulsory" in play.refusal("hook:surface")
    assert "surface" in play.do("hook:b1", "idle").targets()


def test_a_compulsory_tug_cannot_be_passed_up():
    assert "must be used at once" in Play("c4=T", hook="c3", deck=COMPULSORY).do("hook:c4").refusal(
        "pass"
    )


def test_a_compulsory_teleport_comes_before_the_next_step():
    play = Play(hook="c3", piles=["E"], deck=COMPULSORY)
    assert "compulsory" in play.refusal("hook:c4")
    assert "e4" in play.do("teleport:c3-e3").targets()


def test_a_compulsory_whole_stack_forbids_swapping_tops():
    assert "compulsory" in Play(seat=1, piles=["", "A"], deck=COMPULSORY).refusal("swap:c3-c4")


def test_a_compulsory_double_swap_cannot_be_passed_up():
    assert "compulsory" in Play(seat=1, piles=["", "Z"], deck=COMPULSORY).do("idle").refusal("pass")
