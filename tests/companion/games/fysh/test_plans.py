"""Boards of other shapes, and the other readings of the rulebook."""

import random

import pytest

from companion import records, referee
from companion.game import Budget, Effort, IllegalAction
from companion.games import registry
from companion.games.fysh import parse_action
from companion.referee import events
from companion.referee.saving import state_from_json, state_to_json
from companion.table import BadInput, Reading
from companion.view import view_of
from tests.companion.playing import after
from tests.support.plans import DISC, random_options, scattered
from tests.support.sparring import holds_win

PLAIN = "ssssss/ssssss/" + "pppppp/" * 6 + "NNNNNN/NNNNNN"


def plain(turn="w 3 -", shoal="oo../o.../o.../....", options=None, **fish):
    """Five fish a side stand out of the way."""
    game = registry.create("fysh", options)
    board = list("sssss." + "." * 48 + "NNNNN.")
    for square, letter in fish.items():
        board[(10 - int(square[1:])) * 6 + "abcdef".index(square[0])] = letter
    rows = "/".join("".join(board[at : at + 6]) for at in range(0, 60, 6))
    return game, game.parse(f"{rows} {shoal} {turn}")


def played(action, options=None, **fish):
    game, position = plain(options=options, **fish)
    return game.play(position, action).board


def test_swim_off_lets_a_fish_leave_over_any_edge_of_the_pool():
    for square, heading in (("a5", "W"), ("c8", "N")):
        with pytest.raises(IllegalAction, match="out of the Pool"):
            played(f"{square}F", **{square: heading})
        assert played(f"{square}F", {"swim_off": True}, **{square: heading}) == plain()[1].board


def test_reef_return_comes_before_swim_off():
    both = {"swim_off": True, "reef_return": True}
    assert played("c8F", both, c8="N") == plain(c9="N")[1].board
    assert played("a5F", both, a5="W") == plain()[1].board


def test_onto_reef_keeps_a_pushed_fish_only_on_an_empty_square():
    kept = {"onto_reef": True}
    assert played("c7F", c7="N", c8="e") == plain(c8="N")[1].board
    assert played("c7F", kept, c7="N", c8="e") == plain(c8="N", c9="e")[1].board
    assert played("c7F", kept, c7="N", c8="e", c9="w") == plain(c8="N", c9="w")[1].board


@pytest.mark.parametrize(
    ("squares", "wins"),
    [("b6 c6 c5 c4", True), ("b6 b5 b4 c4", True), ("c6 c5 c4 b4", False)],
    ids=["left for right", "top for bottom", "half turned"],
)
def test_formation_mirrors_counts_a_mirror_image_and_no_turn(squares, wins):
    fish = dict.fromkeys(squares.split(), "N")
    assert plain("b 3 -", **fish)[1].result() is None
    assert bool(plain("b 3 -", options={"formation_mirrors": True}, **fish)[1].result()) == wins


def test_formation_area_board_counts_fish_on_a_reef():
    fish = dict.fromkeys(("b4", "c4", "b3", "b2"), "N")
    assert plain("b 3 -", **fish)[1].result() is None
    assert plain("b 3 -", options={"formation_area": "board"}, **fish)[1].result() == "white"


def test_the_plain_sizes_are_shorthand_for_a_plan_however_it_is_typed():
    for text in (PLAIN, PLAIN.replace("/", "\r\n") + "\n", PLAIN.replace("/", " / ")):
        game = registry.create("fysh", {"board": text})
        assert game.equipment.scene == registry.create("fysh").equipment.scene


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        (DISC.replace("#pppp#", "ppppp#", 1), "quarter turn, which would carry a9 out"),
        (PLAIN.replace("pppppp/", "", 1), "quarter turn"),
        (DISC.replace("N", "r", 1), "White 11 fish"),
        (DISC.replace("pppppp", "ppppp", 1), "rank 8 has 5 places and rank 12 has 6"),
        (DISC.replace("p", "x", 1), "'x' on b9"),
        ("r" * 17, "at most 16"),
        ("r/" * 100_000, "1 to 16 rows"),
        ("s" * 12 + "/" + "N" * 12, "at least four squares"),
    ],
    ids=range(8),
)
def test_a_bad_plan_is_refused_with_the_square_and_the_reason(plan, cause):
    with pytest.raises(BadInput, match=cause):
        registry.create("fysh", {"board": plan})


def test_every_usual_plan_is_sound_and_every_open_rule_has_pictures_that_differ():
    game = registry.create("fysh")
    assert len({registry.create("fysh", o).grid for o in game.equipment.plans().values()}) == 5
    for option in game.declared:
        if not option.shapes_table and option.name != "white_end":
            assert len({game.equipment.picture(option.name, a) for a, _ in option.answers}) == 2


def test_hint_finds_every_win_within_the_turn_on_other_boards():
    lots, wins = random.Random(5), 0
    for _ in range(100):
        game = registry.create("fysh", random_options(lots))
        position = scattered(game, lots)._replace(left=lots.choice((1, 2, 2, 2, 2, 3)))
        advice = game.opponent.advise(position, Effort(1, 0, 10))
        assert advice.wins == holds_win(position)
        wins += advice.wins
    assert wins > 10


def test_a_position_that_does_not_fit_the_plan_says_so():
    game = registry.create("fysh", {"board": DISC})
    text = game.text(game.opening())
    with pytest.raises(BadInput, match="does not fit the plan, which has no square a12"):
        game.parse(text.replace("#", ".", 1))
    with pytest.raises(BadInput, match="12 rows of 6, not 10 of 6"):
        game.parse(str(plain()[1]))


def test_a_formation_that_fits_nowhere_gets_shake_again():
    game = registry.create("fysh", {"board": DISC, "shoal": "/".join(["......"] * 6)})
    wide = game.parse(f"{game.text(game.opening()).split()[0]} o....o/{'....../' * 4}o....o")
    state = after(referee.begin(game), events.Seen(Reading.of(game.layout(wide))))
    assert (view_of(state).stage, state.notice.endswith("Shake again.")) == ("set_up", True)
    with pytest.raises(IllegalAction, match="Shake again"):
        game.play(wide, "begin")


def test_an_oblong_shoal_is_entered_and_seen_either_way_round():
    game = registry.create("fysh", {"board": DISC, "shoal": "..../..../...#"})
    entered = after(referee.begin(game), "turn", "hole11", "hole12", "hole21", "hole43", "begin")
    assert view_of(entered).position.split()[1] == "oo./o../.../#.o"
    seen = after(referee.begin(game), events.Seen(Reading.of(game.layout(entered.position))))
    assert seen.position == entered.position == state_from_json(state_to_json(seen)).position


@pytest.mark.parametrize("seed", range(16))
def test_a_game_on_a_random_plan_is_followed_by_sight_and_recorded(seed):
    lots = random.Random(seed)
    game = registry.create("fysh", random_options(lots))
    truth = scattered(game, lots)
    state = after(referee.begin(game), events.NewGame(position=str(truth)))
    for _ in range(3):
        for action in game.opponent.advise(truth, Effort(1, seed, 100)).actions:
            truth = game.play(truth, action)
            seen = events.Seen(Reading.of(game.layout(truth)))
            state = after(state, seen, events.Tick(state.now + 4), seen)
            assert not state.trouble or state.trouble.kind == "ask"
        if state.position != truth or (truth.result() and not state.over):
            state = after(state, events.EndTurn())
        assert state.position == truth
    assert view_of(state).lights.rows <= 16
    assert records.read(records.as_text(state)).position == truth


@pytest.mark.parametrize("seed", range(16))
def test_the_searches_find_what_trying_everything_finds_on_a_random_plan(seed):
    lots = random.Random(seed)
    game = registry.create("fysh", random_options(lots))
    for _ in range(6):
        position = scattered(game, lots)._replace(left=2)
        ends = {end for first in position.successors() for end in first.successors()}
        assert game.count_sequences(position, 1) == len(position.legal_actions())
        assert bool(game.opponent.winning_turn(position)) == holds_win(position)
        for end in lots.sample(sorted(ends, key=str), 4):
            routes = game.tracker.explain(position, game.tracker.looks(end), 1, Budget(10**5))
            pairs = (map(parse_action, r.actions) for r in routes if len(r.actions) == 2)
            assert end in {position.play(first).play(second) for first, second in pairs}
