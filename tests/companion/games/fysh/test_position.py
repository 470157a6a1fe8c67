import pickle
import random

import pytest

from companion.game import IllegalAction
from companion.games import registry
from companion.games.fysh import Position, Rules, Side, parse_action
from companion.table import BadInput

SHOAL = "oo./o../o.."
SPARE = "ssss/s.../....", "..../N.../NNNN"
"""Enough fish on the Reefs that nobody is down to four."""


def small(pool, turn="w 3 -", black=SPARE[0], white=SPARE[1], shoal=SHOAL, **rules):
    """A 4 by 4 Pool, whose ranks are 7 down to 4."""
    return Position.parse(f"{black}/{pool}/{white} {shoal} {turn}", Rules(**rules))


def after(position, *actions):
    for action in actions:
        position = position.play(parse_action(action))
    return position


def pool_of(position):
    return "/".join(str(position).split("/")[3:7])


def random_positions(seed, count=60):
    lots = random.Random(seed)
    pool, reef = lots.choice([(4, 3), (5, 3), (6, 2), (6, 3), (7, 2), (8, 2), (8, 3)])
    flags = {name: lots.random() < 0.5 for name in ("reef_blocks", "reef_return", "idle_rotate")}
    game = registry.create("fysh", {"pool": pool, "reef_rows": reef, **flags})
    position = game.parse(f"{game.text(game.opening()).split()[0]} oo../o.../o.../.... w 2 -")
    while count and (actions := position.legal_actions()):
        yield position
        swims = [action for action in actions if str(action).endswith("F")]
        position = position.play(lots.choice(swims if swims and lots.random() < 0.6 else actions))
        count -= 1


def test_a_line_is_displaced_together_and_keeps_its_headings():
    assert pool_of(after(small("..../..../..../Ens."), "a4F")) == "..../..../..../.Ens"


def test_a_fish_displaced_over_the_edge_by_a_reef_is_lost_and_the_reef_is_untouched():
    position = after(small("e.../N.../..../....", black="ssss/..../s..."), "a6F")
    assert str(position).startswith("ssss/..../s.../N.../..../")


@pytest.mark.parametrize(("reef_fish", "blocked"), [("s", True), ("e", False)])
def test_with_reef_blocks_a_reef_fish_that_faces_the_swimmer_blocks(reef_fish, blocked):
    position = small("e.../N.../..../....", black=f"ssss/s.../{reef_fish}...", reef_blocks=True)
    assert (parse_action("a6F") not in position.legal_actions()) == blocked


def test_with_reef_blocks_a_line_that_stays_in_the_pool_is_not_blocked():
    position = small("..../e.../N.../....", black="ssss/s.../s...", reef_blocks=True)
    assert pool_of(after(position, "a5F")) == "e.../N.../..../...."


@pytest.mark.parametrize(
    ("pool", "legal"), [("..../..../..../....", False), ("..../.s../..../....", True)]
)
def test_without_idle_rotate_only_a_pool_with_fish_may_turn(pool, legal):
    position = small(pool, idle_rotate=False)
    assert (parse_action("CW") in position.legal_actions()) == legal


@pytest.mark.parametrize(
    ("pool", "plain", "any_way_round"),
    [
        ("..../.NN./.N../.N..", "white", "white"),
        ("NNN./..N./..../....", None, "white"),
        ("...N/...N/..NN/....", None, "white"),
        ("..../.NN./..N./..N.", None, None),
    ],
)
def test_formation_turns_accepts_any_quarter_but_no_mirror(pool, plain, any_way_round):
    assert small(pool, "b 3 -").result() == plain
    assert small(pool, "b 3 -", formation_turns=True).result() == any_way_round


def test_a_shoal_need_not_be_square():
    assert small("..../N..N/..../N..N", "b 3 -", shoal="o..o/..../o..o").result() == "white"
    turned = "N.N./..../..../N.N."
    assert small(turned, "b 3 -", shoal="o..o/..../o..o").result() is None
    assert small(turned, "b 3 -", shoal="o..o/..../o..o", formation_turns=True).result() == "white"


def test_an_exact_formation_that_may_turn_still_may_not_shift():
    rules = {"shoal": "oo../o.../o.../....", "formation": "exact", "formation_turns": True}
    assert small(".NNN/...N/..../....", "b 3 -", **rules).result() == "white"
    assert small("NNN./..N./..../....", "b 3 -", **rules).result() is None


@pytest.mark.parametrize(
    ("turn", "result"), [("b 3 -", "white"), ("w 3 -", "black"), ("w 1 -", None)]
)
def test_with_two_formations_the_mover_wins_but_only_when_the_turn_ends(turn, result):
    assert small("NNss/N.s./N.s./....", turn).result() == result


def test_both_sides_down_to_four_is_a_draw():
    empty = "..../..../..../...."
    assert small(empty, black="ssss/..../....").result() == "white"
    assert small(empty, black="ssss/..../....", white="..../..../NNN.").result() == "draw"


@pytest.mark.parametrize(
    ("position", "action", "rule"),
    [
        (small("..../..../..../Enw."), "a4F", "faces the swimmer blocks"),
        (small("..../..../..../Enn.", push="single"), "a4F", "only one fish"),
        (small("..../..../..../W..."), "a4F", "out of the Pool"),
        (small("..../..../..../S..."), "a4F", "out of the Pool"),
        (small("..../..../..../....", white="..../N.../NNNE"), "d1F", "off the board"),
        (small("..../..../..../....", white="..../N.../NNEN"), "c1F", "pushed off the board"),
        (small("..../..../..../N...", "w 2 a4"), "a4F", "swims twice"),
        (small("..../..../..../s..."), "a4L", "is Black's"),
        (small("..../..../..../...."), "b5L", "no fish on b5"),
        (small("..../..../..../...."), "h12F", "no fish on h12"),
        (small("..../..../..../....", idle_rotate=False), "CW", "empty Pool"),
        (small("..../.NN./.N../.N.."), "CW", "game is over"),
    ],
)
def test_an_illegal_action_says_which_rule_it_breaks(position, action, rule):
    with pytest.raises(IllegalAction, match=rule):
        after(position, action)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (" w 3 -", "", "five fields"),
        ("ssss/", "sssss/", "same length"),
        ("ssss/", "sxss/", "'x' is not a fish"),
        ("ssss/", "", "square Pool"),
        ("..../..../..../....", "NNNN/NNNN/..../....", "13 fish"),
        (SHOAL, "oo./o../...", "four balls"),
        (SHOAL, "oo......./o......../o........", "2 to 8 holes"),
        (" w ", " x ", "w or b"),
        (" 3 ", " 4 ", "1, 2 or 3"),
        ("3 -", "2 b5", "holds no white fish"),
        ("3 -", "3 a1", "more fish are listed"),
    ],
)
def test_a_broken_position_is_refused_with_the_cause(old, new, cause):
    with pytest.raises(BadInput, match=cause):
        Position.parse(str(small("..../..../..../....")).replace(old, new, 1))


def test_stray_spaces_and_case_outside_the_board_do_not_matter():
    position = small("..../..../..../N...", "w 2 a4")
    board = str(position).split()[0]
    assert Position.parse(f"  {board}\t{SHOAL.upper()}  W 2 A4\r\n") == position
    assert parse_action(" C2f ") == parse_action("c2F")


@pytest.mark.parametrize("seed", range(12))
def test_random_play_keeps_the_rules_consistent(seed):
    for position in random_positions(seed):
        assert Position.parse(str(position), position.rules) == position
        assert pickle.loads(pickle.dumps(position)) == position
        actions = position.legal_actions()
        assert [parse_action(str(action)) for action in actions] == actions
        assert [position.play(action) for action in actions] == list(position.successors())
        for successor in position.successors():
            lost = [s.fish_in(position.board) - s.fish_in(successor.board) for s in Side]
            assert sorted(lost) in ([0, 0], [0, 1])
