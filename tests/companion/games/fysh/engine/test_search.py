from itertools import count, islice, pairwise

import pytest

from companion.game import LEVELS, Effort
from companion.games.fysh import Position, Rules
from companion.games.fysh.engine import advise, shoal_turn
from companion.games.fysh.engine.moves import every_turn, played, shifts
from companion.games.fysh.shoal import turned
from tests.companion.games.fysh.engine import positions
from tests.support import sparring


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_plays_a_whole_turn_and_loses_by_it_only_if_it_must(level):
    for position in islice(sparring.scattered(level), 12):
        advice = advise(position, Effort(level, nodes=1500))
        result = played(position, advice.actions).result()
        assert len(advice.actions) == position.left
        assert advice.wins == (result == position.side)
        if result == position.side.other:
            assert all(after.result() == result for _, after in every_turn(position))


@pytest.mark.parametrize("level", LEVELS)
def test_no_level_hands_over_a_formation(level):
    position = Position.parse(positions.GIFT)
    turns = {advise(position, Effort(level, seed, 200)).actions for seed in range(30)}
    assert not turns & {("CW",), ("CCW",)}


def test_a_threat_is_met_wherever_it_can_be():
    for position in islice(sparring.threatened(2), 8):
        after = played(position, advise(position, Effort(3)).actions)
        assert after.result() != after.side
        assert not sparring.holds_win(after), str(position)


def test_a_lost_position_still_gets_a_whole_turn():
    assert len(advise(Position.parse(positions.HOPELESS), Effort()).actions) == 3


def test_a_side_with_no_legal_action_gets_no_advice():
    text = f"nnnnn./{'....../' * 8}...... {positions.ROW} w 2 -"
    assert advise(Position.parse(text, Rules(idle_rotate=False)), Effort()).actions == ()
    assert len(advise(Position.parse(text), Effort()).actions) == 2


def test_a_seed_and_a_budget_repeat_and_other_seeds_vary():
    position = sparring.opening(0)
    assert advise(position, Effort(5, 7, 6000)) == advise(position, Effort(5, 7, 6000))
    assert len({advise(position, Effort(2, seed, 100)).actions for seed in range(8)}) > 1


def test_the_search_ends_as_soon_as_it_is_told_to():
    asked = count()
    advice = advise(Position.parse(positions.QUIET), Effort(stop=lambda: next(asked) >= 3))
    assert len(advice.actions) == 3
    assert next(asked) == 4


def test_no_action_is_spent_where_a_camera_could_not_see_it():
    game = sparring.game(sparring.engine(3, 3000), sparring.engine(1, 3000), seed=3)
    for before, after in pairwise(game[:-1]):
        shorter = [before._replace(left=left) for left in range(1, before.left)]
        boards = {there.board for start in shorter for _, there in every_turn(start)}
        assert after.board not in {before.board, *boards}


def test_steps_that_bring_their_own_pivots_reach_every_arrangement():
    colours = str.maketrans("ESWesw", "NNNnnn")
    for position in islice(sparring.scattered(3), 20):
        reached = [position]
        for here in reached:
            reached += [there for _, there in shifts(here)] if here.side is position.side else []
        expected = {after.board.translate(colours) for _, after in every_turn(position)}
        assert {there.board.translate(colours) for there in reached} == expected


def test_the_strongest_level_beats_the_greedy_player_with_either_colour():
    strong = sparring.engine(5, 30_000)
    assert sparring.game(strong, sparring.greedy, 0)[-1].result() == "white"
    assert sparring.game(sparring.greedy, strong, 0)[-1].result() == "black"


def test_black_turns_the_shoal_to_its_own_advantage_and_then_leaves_it():
    # Three abreast behind one: the side whose edge the three are on needs the fewest Swims.
    start = sparring.opening(0)._replace(shoal=("....", "....", ".o..", "ooo."))
    assert shoal_turn(start) == 2
    for seed in range(5):
        start = sparring.opening(seed)
        assert shoal_turn(start._replace(shoal=turned(start.shoal, shoal_turn(start)))) == 0


def test_an_oblong_shoal_may_be_turned_any_way_round_and_is_then_left_alone():
    start = sparring.opening(0)._replace(shoal=("o...", "oo..", "o..."))
    assert (quarters := shoal_turn(start)) % 2
    assert shoal_turn(start._replace(shoal=turned(start.shoal, quarters))) == 0
