"""Many fishers, Weight, and Sink and float."""

import pytest

from companion.games.hide_and_reef.position import Course
from companion.table import BadInput
from tests.companion.games.hide_and_reef.seas import Play


def test_many_fishers_each_have_a_hook_and_choose_between_it_and_a_swap():
    play = Play(many_fishers=True)
    assert play.targets()
    assert play.targets("swap")
    assert play.do("hook:a1", "hook:d1").board()[:4] == ("1W", "W", "W", "2W")


def test_hooks_never_share_a_cell():
    assert "never share" in Play(many_fishers=True).do("hook:a1").refusal("hook:a1")


def test_many_fishers_go_on_swapping_until_all_have_surfaced_or_stuck_once():
    play = Play("a1=C", many_fishers=True).do("hook:a1", "hook:d1", "hook:surface", "idle")
    assert "finished fishing" in play.refusal("hook:b1")
    assert play.game.result(play.do("idle", "hook:surface").position).winners == (0,)


def test_one_of_many_fishers_who_is_stuck_loses_the_catch_and_swaps_on():
    play = Play("b2=N c2=N d2=N", hook="c3", course="up", catch="C", seat=1, many_fishers=True)
    play.do("hook:f1")
    assert (play.red.course, play.red.catch, play.position.seat) == (Course.DONE, "", 0)
    assert play.targets("swap")


def test_a_hook_that_finds_the_top_row_full_of_hooks_waits():
    play = Play(many_fishers=True, size=4, players=5).do("hook:a1", "hook:b1", "hook:c1", "hook:d1")
    assert (play.targets(), play.position.mover.course) == (set(), Course.READY)


def test_with_many_fishers_a_tug_moves_its_owners_hook():
    play = Play("f1=T", hook="c3", seat=1, many_fishers=True).do("hook:f1")
    assert play.targets("tug") == {"a1", "e1"}


def test_without_weight_a_catch_may_weigh_anything():
    assert Play("c3=C", hook="c2", catch="CC").do("hook:c3").red.catch == "CCC"


def test_a_catch_may_weigh_10_and_no_more():
    assert Play("c3=H", hook="c4", catch="CCH", weight=True).do("hook:c3").red.catch == "CCHH"
    assert Play("c3=H", hook="c4", catch="CCHH", weight=True).do("hook:c3").stack("c3") == "H"


def test_the_weight_limit_is_a_setting():
    assert Play("c3=C", hook="c2", weight=True, max_weight=3).do("hook:c3").red.catch == ""
    with pytest.raises(BadInput, match="max_weight"):
        Play(max_weight=0)


def test_a_tile_that_is_too_heavy_is_not_grabbed_and_the_fisher_must_go_up():
    play = Play("c3=C c2=H", hook="c2", catch="CC", piles=["D"], weight=True).do("hook:c3", "idle")
    assert play.targets() == {"b2", "c2", "d2"}
    assert "must go up" in play.refusal("hook:c4")
    assert play.do("hook:c2").red.catch == "CCH"


def test_with_overweight_stuck_the_hook_cannot_move_any_more():
    play = Play("b1=C", hook="a1", catch="CC", piles=["E"], weight=True, overweight="stuck")
    assert "cannot move" in play.do("hook:b1").refusal("teleport:b1-e1")
    assert (play.do("idle").position.fisher, play.red.tiles) == (1, "E")


def drifted(sea, **options):
    return Play(sea, seat=1, sink_and_float=True, **options).do("idle")


def test_before_each_of_the_fishers_turns_tiles_sink_or_float_one_cell():
    play = drifted("c2=LC e4=J")
    assert [play.stack(cell) for cell in ("c2", "c3", "e4", "e3")] == ["C", "LW", "", "JW"]
    assert play.do("hook:a1").stack("c3") == "LW"
    assert play.do("idle").stack("c4") == "LW"


def test_without_sink_and_float_nothing_drifts():
    assert Play("c2=L", seat=1).do("idle").stack("c2") == "L"


def test_a_drifting_tile_stops_at_the_seabed_or_the_surface():
    play = drifted("c6=L e1=J")
    assert (play.stack("c6"), play.stack("e1")) == ("L", "J")


def test_a_drifting_tile_stops_before_a_hook_and_under_one():
    assert drifted("c2=L", hook="c3").stack("c2") == "L"
    assert drifted("c3=L", hook="c3").stack("c3") == "L"


def test_a_hidden_tile_does_not_drift():
    assert drifted("c2=KL").stack("c2") == "KL"


def test_tiles_drift_together_and_what_floats_lands_on_what_sinks():
    assert drifted("c2=L c4=J").stack("c3") == "JLW"
    play = drifted("c2=L c3=L")
    assert [play.stack(cell) for cell in ("c2", "c3", "c4")] == ["", "L", "LW"]


def test_the_variants_combine():
    play = Play(
        "e2=L c3=C", hook="c2", catch="CC", many_fishers=True, weight=True, sink_and_float=True
    )
    assert (play.do("hook:c3").red.course, play.stack("e2")) == (Course.HEAVY, "L")
    assert play.do("hook:a1").stack("e3") == "LW"
