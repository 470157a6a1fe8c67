import numpy as np
import pytest

from companion.games.fysh import Position
from companion.games.fysh.engine.distance import ACTION, FURTHER_SWIM, PIVOT, ROTATE, distances
from tests.companion.games.fysh.engine.positions import ROW


@pytest.mark.parametrize(
    ("pool", "expected"),
    [
        ("NNNN..", 0),
        ("NNN.../...N..", ACTION),
        ("NNN.../...E..", PIVOT + ACTION),
        ("NNN.../....../...N..", ACTION + FURTHER_SWIM),
        ("N...../N...../N...../N.....", ROTATE),
        ("EE.WW.", 2 * ACTION),
    ],
)
def test_the_distance_counts_the_actions_of_four_different_fish(pool, expected):
    rows = ["......"] * 2 + pool.split("/") + ["......"] * 8
    position = Position.parse(f"{'/'.join(rows[:10])} {ROW} w 2 -")
    boards = np.frombuffer(position.board.encode(), np.uint8)[None]
    assert distances(boards, position.shoal, position.grid, position.rules).min() == expected
