from itertools import islice

import pytest

from companion.games.fysh import Position
from companion.games.fysh.engine import winning_turn
from companion.games.fysh.engine.moves import played
from tests.companion.games.fysh.engine.positions import ROW, WHITE_WINS
from tests.support.sparring import holds_win, scattered


def test_a_win_is_found_exactly_when_brute_force_finds_one():
    wins = 0
    for position in islice(scattered(1), 200):
        line = winning_turn(position)
        if line:
            assert len(line) == position.left
            assert played(position, line).result() == position.side, position
        else:
            assert not holds_win(position), (str(position), position.rules)
        wins += bool(line)
    assert 25 < wins < 175


def pool(rows, shoal=ROW, left=3, swum="-", black="nnnnn.", white="SSSSS."):
    rows = [*rows.split("/"), *["......"] * 6][:6]
    return Position.parse(f"{black}/....../{'/'.join(rows)}/....../{white} {shoal} w {left} {swum}")


@pytest.mark.parametrize(
    ("position", "start"),
    [
        pytest.param(
            pool("EnEn../.N.N..", ".o.o/.o.o/..../....", left=1), ("a8F",), id="one push fills two"
        ),
        pytest.param(pool("EW.NNN", left=2), ("b8R", "a8F"), id="a friend turns aside"),
        pytest.param(pool("....En", left=1, black="nnnn.."), ("e8F",), id="a fifth fish is taken"),
        pytest.param(pool("....Ew", left=1, black="nnnn.."), None, id="its prey faces it"),
        pytest.param(pool("NNN.../...N..", left=2, swum="d7"), None, id="it has swum"),
        pytest.param(pool("N...../N...../N...../N.....", left=1), ("CW",), id="a rotate"),
        pytest.param(pool("nnnn../....../NNNN..", left=1, white="S....."), (), id="both have one"),
        pytest.param(pool("nnnn..", left=2, black="......"), ("CW",), id="it must break theirs"),
    ],
)
def test_the_odd_ways_to_win_are_not_overlooked(position, start):
    line = winning_turn(position)
    assert bool(line) == holds_win(position) == (start is not None)
    assert line[: len(start or ())] == (start or ())


def test_the_shortest_win_is_filled_up_with_pivots_of_other_fish():
    swim, *pivots = winning_turn(Position.parse(WHITE_WINS))
    assert swim == "d3F"
    assert len({pivot[:2] for pivot in pivots} - {"d4"}) == 2


def test_a_finished_game_holds_no_win():
    position = Position.parse(WHITE_WINS)
    assert winning_turn(played(position, winning_turn(position))) == ()
