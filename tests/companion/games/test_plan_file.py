import json
from pathlib import Path
from random import Random

import pytest

from companion.games import plan_file, registry
from companion.table import BadInput
from tests.support.plans import DISC, random_options

STORED = (Path(__file__).parents[1] / "stored/plan-v1.json").read_text()
OPTIONS = {"board": DISC, "shoal": "..../..../....", "push": "single", "onto_reef": True}


def test_the_stored_example_opens_and_is_written_the_same():
    game = plan_file.read(STORED)
    assert game == registry.create("fysh", OPTIONS)
    assert plan_file.write(game) == STORED


@pytest.mark.parametrize("seed", range(20))
def test_all_but_where_white_sits_comes_back(seed):
    options = random_options(Random(seed))
    shared = plan_file.read(plan_file.write(registry.create("fysh", options)))
    assert shared == registry.create("fysh", {**options, "white_end": "white_reef"})


def test_it_may_be_typed_carelessly():
    typed = {"Game": " Fysh", "note": "mine", "Options": {"Onto reef": "TRUE", "pool": "7"}}
    expected = registry.create("fysh", {"onto_reef": True, "pool": 7})
    assert plan_file.read(json.dumps(typed)) == expected


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "needs a newer Shoalwatch"),
        ('"options"', '"option"', "option"),
        ('"push"', '"shove"', "no option 'shove'"),
        ('"push": "single"', '"Onto Reef": false', "onto_reef twice"),
        ("#pppp#/p", "ppppp#/p", "quarter turn, which would carry a9"),
        ("}\n}", "", "not valid JSON"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(old, new, cause):
    with pytest.raises(BadInput, match=cause):
        plan_file.read(STORED.replace(old, new))
