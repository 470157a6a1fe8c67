import json
from itertools import count

import pytest

from tests.companion.games.fysh.engine.positions import BLACK_THREATENS, QUIET, WHITE_WINS


def ask(position):
    return json.dumps({"position": position}) + "\n"


def test_a_win_is_found_however_little_time_is_given(shoalwatch):
    done = shoalwatch("hint", "--json", "--level", 1, "--seconds", 1e-6, stdin=ask(WHITE_WINS))
    [answer] = done.lines
    assert (answer["actions"][0], len(answer["actions"]), answer["wins"]) == ("d3F", 3, True)
    assert shoalwatch("hint", stdin=WHITE_WINS).out.endswith("(wins)\n")


def test_a_threat_is_met_and_no_win_is_claimed(shoalwatch):
    [answer] = shoalwatch("hint", "--json", "--nodes", 3000, stdin=ask(BLACK_THREATENS)).lines
    assert not answer["wins"]
    assert {"CW", "CCW"} & set(answer["actions"])


def test_a_finished_game_has_nothing_to_play(shoalwatch):
    finished = WHITE_WINS.replace("NNN.../...N..", "NNNN../......")
    done = shoalwatch("hint", "--json", stdin=ask(finished))
    assert done.lines == [{"actions": [], "wins": False}]


def test_each_line_has_its_own_time_and_keeps_to_it(shoalwatch, monkeypatch):
    tenths = count()
    monkeypatch.setattr("time.monotonic", lambda: next(tenths) / 10)
    assert len(shoalwatch("hint", "--json", "--seconds", 1, stdin=ask(QUIET) * 2).lines) == 2
    assert 10 < next(tenths) <= 20


@pytest.mark.parametrize(
    "flag", ["--level=6", "--seconds=0", "--seconds=nan", "--seconds=inf", "--nodes=0"]
)
def test_a_bad_flag_is_refused_by_name(shoalwatch, flag):
    assert flag.split("=")[0] in shoalwatch("hint", flag).refusal
