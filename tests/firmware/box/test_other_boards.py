"""The box, its strip and the simulated table on boards of other shapes."""

import json
from pathlib import Path
from random import Random

import pytest

from companion.games import plan_file, registry
from companion.referee import events
from companion.table import BadInput, Meaning
from firmware.simulator.panel import SimulatorHands
from tests.support.plans import DISC, random_options

STORED = Path(__file__).parents[2] / "companion/stored/plan-v1.json"
LONG_STRIP = "[strip]\npixels = 120"


@pytest.mark.parametrize("seed", range(4))
def test_the_scripted_players_finish_a_game_and_the_strip_shows_it(shoalwatch_table, seed):
    options = {**random_options(Random(seed)), "white_end": "white_reef"}
    table = shoalwatch_table(options=options, settings=LONG_STRIP, seed=seed)
    table.autoplay()
    won = table.game.result(table.box.state.position).cells
    assert table.lit() == {(table.game.equipment.cell_name(cell), Meaning.WON) for cell in won}
    assert not [ruling for ruling in table.rulings if ruling.kind in ("mismatch", "refused")]


def test_the_panel_lays_an_oblong_shoal_either_way_and_in_no_other_shape(shoalwatch_table):
    table = shoalwatch_table(options={"board": DISC, "shoal": "#../..."})
    hands = SimulatorHands(table.simulator)
    for rows in ("o#/.o/oo", "#oo/o.o"):
        hands.lay({"shoal": (laid := tuple(map(tuple, rows.split("/"))))})
        assert hands.status()["layout"]["shoal"] == laid
    with pytest.raises(BadInput, match="2 rows of 3 cells, with # where"):
        hands.lay({"shoal": (tuple("ooo"), tuple("o.."))})


def test_the_simulator_changes_to_a_plan(shoalwatch_table):
    (table := shoalwatch_table()).simulator.play_on(game := plan_file.read(STORED.read_text()))
    assert table.game == game
    assert table.physical.layout()["pool"][0] == tuple("#....#")


def test_a_sample_is_made_of_a_plan(shoalwatch, tmp_path):
    assert "is for fysh" in shoalwatch("demo", "--plan", STORED, "--game", "nomnom").refusal
    assert shoalwatch("sample", tmp_path / "try", "--plan", STORED).status == 0
    lesson = json.loads((tmp_path / "try/lesson.json").read_text())
    assert registry.create("fysh", lesson["options"]) == plan_file.read(STORED.read_text())
    assert lesson["photos"][0]["cells"]["pool"][0] == "#....#"


def test_the_simulated_table_changes_with_the_game_before_any_time_passes(shoalwatch_table):
    table = shoalwatch_table()
    table.box.send(events.NewGame(options={"board": DISC}))
    assert table.physical.layout()["pool"][0][0] == "#"
