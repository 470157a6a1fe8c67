import json
from pathlib import Path

import pytest

from companion.games import registry
from tests.companion.games.fysh.engine.positions import QUIET

COUNTS = Path(__file__).with_name("fysh-perft.jsonl").read_text().splitlines()


@pytest.mark.parametrize("line", COUNTS, ids=range(len(COUNTS)))
def test_perft_agrees_with_the_other_implementation(shoalwatch, line):
    case = json.loads(line)
    done = shoalwatch("perft", "--json", case["position"], case["depth"])
    assert done.lines == [{"count": case["count"]}]


def test_an_option_changes_the_count(shoalwatch):
    assert shoalwatch("perft", QUIET, 1).out == "38\n"
    assert shoalwatch("perft", "--option", "idle_rotate=false", QUIET, 1).out == "36\n"


def test_any_game_can_be_counted(shoalwatch):
    game = registry.create("nomnom", {"cards": "none"})
    start = game.opening()
    done = shoalwatch("perft", "--game", "nomnom", "--option", "cards=none", game.save(start), 1)
    assert int(done.out) == len(game.actions(start)) > 0


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ((QUIET, -1), "depth must be 0 to 6"),
        ((QUIET, 7), "depth must be 0 to 6"),
        ((QUIET, "deep"), "DEPTH"),
        (("nonsense", 1), "five fields"),
        ((QUIET, 1, "--option", "push"), "KEY=VALUE"),
        ((QUIET, 1, "--option", "push=hard"), "push must be"),
        ((QUIET, 1, "--option", "pool=8"), "not the size"),
        ((QUIET, 1, "--game", "chess"), "no game"),
    ],
)
def test_bad_arguments_get_one_line_that_names_the_cause(shoalwatch, args, cause):
    assert cause in shoalwatch("perft", *args).refusal
