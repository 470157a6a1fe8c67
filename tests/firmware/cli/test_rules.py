import json

import pytest

from tests.companion.games.fysh.engine.positions import QUIET


@pytest.mark.parametrize("name", ["fysh-moves.jsonl", "fysh-shapes.jsonl"])
def test_rules_agrees_with_every_line_of_the_other_implementation(shoalwatch, shared, name):
    data = (shared / "games" / name).read_bytes()
    done = shoalwatch("rules", "--json", stdin=data)
    assert done.status == 0
    assert done.lines == [{"actions": json.loads(line)["actions"]} for line in data.splitlines()]


def test_a_line_s_options_override_those_of_the_command(shoalwatch):
    lines = [{"position": QUIET}, {"position": QUIET, "options": {"idle_rotate": True}}]
    stdin = "\n".join(map(json.dumps, lines))
    done = shoalwatch("rules", "--json", "--option", "idle_rotate=False", stdin=stdin)
    assert ["CW" in line["actions"] for line in done.lines] == [False, True]


def test_people_can_type_a_bare_position_and_read_the_answer(shoalwatch):
    heading, first, *_ = shoalwatch("rules", stdin=QUIET).out.splitlines()
    assert heading == "Legal actions: 38"
    assert first.split() == ["CCW", *QUIET.replace(" 3 ", " 2 ").split()]
