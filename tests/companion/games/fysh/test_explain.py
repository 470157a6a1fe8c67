import random

import pytest

from companion.game import Budget
from companion.games import registry
from companion.games.fysh import parse_action
from companion.games.fysh.explain import explain
from tests.companion.games.fysh.test_position import random_positions


def ends(position, board, turns):
    found = set()
    for route in explain(position, board, turns, Budget(100_000)):
        end = position
        for action in route.actions:
            end = end.play(parse_action(action))
        assert end.board == board
        found.add(end)
    return found


@pytest.mark.parametrize("seed", range(6))
def test_the_directed_search_finds_what_trying_everything_finds(seed):
    lots = random.Random(seed)
    for position in lots.sample(list(random_positions(seed)), 3):
        level, everything = {position}, set()
        for _ in range(position.left):
            level = {after for before in level for after in before.successors()}
            everything |= level
        boards = sorted({end.board for end in everything})
        for board in lots.sample(boards, min(25, len(boards))):
            wanted = {end for end in everything if end.board == board}
            assert wanted <= ends(position, board, 1)


def test_only_routes_with_actions_that_cannot_be_seen_are_padded():
    game = registry.create("fysh")
    start = game.parse(
        f"ssssss/sssss./s...../{'....../' * 5}NNNNNN/NNNNNN oo../o.../o.../.... w 3 -"
    )
    routes = explain(start, start.play(parse_action("a1F")).board, 1, Budget(10_000))
    plain = {route.actions for route in routes if not route.padded}
    assert plain == {("a1F",), ("a2F", "a1F")}
    assert any(route.padded and len(route.actions) == 3 for route in routes)
