"""Legal games, of which the referee is shown only what a camera might see."""

import random

import pytest

from companion.games.fysh import Rotate, Swim
from companion.games.fysh.board import grid_of
from tests.companion.referee.sitting import Sitting

SIZES = ((6, 2), (4, 3), (5, 3), (8, 2))
MAX_ACTIONS = 90


def choose_action(position, lots):
    """Mostly Swims, or the fish would never meet. A win is always taken."""
    actions = position.legal_actions()
    wins = [a for a in actions if position.left == 1 and position.play(a).result() == position.side]
    swims = [action for action in actions if isinstance(action, Swim)]
    if position.grid.pool_is_empty(position.board):  # until then, a Pivot may be mere tidying
        return lots.choice(swims)
    return lots.choice(wins or (swims if swims and lots.random() < 0.5 else actions))


def play_a_game(seed):
    lots = random.Random(seed)
    grid = grid_of(*lots.choice(SIZES))
    shoal = lots.choice(("oo./oo./...", "ooo/o../...", "o.o/.../o.o"))
    options = {"reef_return": lots.random() < 0.2, "push": lots.choice(("line", "line", "single"))}
    table = Sitting(f"{'/'.join(grid.rows(grid.start))} {shoal} w 2 -", **options)
    unseen_ends, spun_by = 0, None
    for _ in range(MAX_ACTIONS):
        before = table.truth
        action = choose_action(before, lots)
        if isinstance(action, Rotate) and spun_by == before.side.other:
            table.look()  # one side's Rotate is seen before the other side's can cancel it
        table.play(str(action), seen=False)
        spun_by = before.side if isinstance(action, Rotate) else spun_by
        ended = table.truth.side != before.side
        unseen_ends += ended
        # The next player may start early, but their hand leaves at least once in their turn.
        due = unseen_ends and table.truth.left == 1
        if due or table.truth.result() or lots.random() < (0.8 if ended else 0.5):
            unseen_ends, spun_by = 0, None
            table.look()
            table.wait(4)
            assert table.view.trouble is None or table.view.trouble.kind == "ask"
            assert table.view.result in (None, table.truth.result())
            if not ended and not table.view.result and lots.random() < 0.05:
                table.back_to(before)
        if table.truth.result():
            break
    return table


@pytest.mark.parametrize("seed", range(24))
def test_a_legal_game_is_never_a_mismatch_and_never_gets_the_wrong_result(seed):
    table = play_a_game(seed)
    if table.truth.result() and not table.view.result:
        table.press("end_turn")
    assert "mismatch" not in table.kinds()
    assert table.view.result == table.truth.result()
