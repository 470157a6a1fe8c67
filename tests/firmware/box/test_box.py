import subprocess
import sys
from pathlib import Path

import pytest

from companion.referee import events
from companion.table import BadInput, Button, Meaning, Reading, Signal
from firmware.data.settings import load_settings
from hardware.strip import OFF
from webui.needs import Conflict

SHOAL = "oo../o.../o.../...."


@pytest.fixture
def table(shoalwatch_table):
    table = shoalwatch_table()
    table.set("shoal", SHOAL)
    return table


def test_a_command_from_a_stale_view_is_applied_at_most_once(table):
    table.play("c2F", "d2F")
    revision = table.view.revision
    table.box.send(events.Undo(), revision)
    with pytest.raises(Conflict):
        table.box.send(events.Undo(), revision)
    assert table.view.actions_left == 1


def test_a_refused_command_is_the_senders_business_alone(table):
    before = table.view
    with pytest.raises(BadInput, match="is Black's"):
        table.send(events.Play("c9F"))
    assert table.view == before


def test_presses_go_before_a_waiting_reading(table):
    table.physical.move(table.cell("c2"), table.cell("c3"))
    table.box.see(events.Seen(Reading.of(table.physical.layout())))
    table.mocks.buttons.press(Button.NEXT)
    table.box.turn()
    assert (table.view.chosen, table.view.actions_left) == ("a1", 2)


def test_choosing_a_fish_does_not_wait_for_the_search(faulty):
    table, chosen_meanwhile = faulty(), []
    table.set("shoal", SHOAL)

    def slow_explain(position, board, turns, budget):
        if not chosen_meanwhile:
            table.mocks.buttons.press(Button.NEXT)
            budget.spend(100)
            chosen_meanwhile.append(table.view.chosen)
        return []

    table.game.explain_instead = slow_explain
    table.move("c2", "c5")
    assert chosen_meanwhile == ["a1"]
    assert table.view.chosen == "a1"


def test_nothing_stays_lit_after_an_undo_or_an_exit(table):
    before = table.lit()
    table.record("c2F")
    table.lay()
    assert table.lit() == {("c3", Meaning.BLOCKED)}
    table.press("undo")
    table.lay()
    assert table.lit() == before
    table.close()
    assert set(table.pixels) == {OFF}


def test_holding_undo_before_anyone_has_acted_steps_through_the_games(shoalwatch_table):
    table, games = shoalwatch_table(camera=None), []
    for _ in range(3):
        table.hold("undo")
        games.append(table.view.game.name)
    assert games == ["nomnom", "hide-and-reef", "fysh"]


def test_a_change_of_game_is_saved_in_the_settings_and_shown_in_one_view(shoalwatch_table):
    box = shoalwatch_table(camera=None).box
    before, _ = box.wait_for_view(0, 0)
    box.send(events.NewGame("nomnom"))
    number, view = box.wait_for_view(0, 0)
    assert (number, view.game.name) == (before + 1, "nomnom")
    assert load_settings(box.data).game == "nomnom"


def test_a_box_with_a_camera_and_no_table_asks_for_set_up(shoalwatch_table):
    table = shoalwatch_table()
    assert table.view.lights.signal is Signal.READY
    table.unplug("camera")
    assert table.view.lights.signal is Signal.NEEDS_SETUP


def test_the_documented_plugin_example_passes_outside_the_checkout(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "developing.md").read_text(encoding="utf-8")
    example = next(block for block in manual.split("```") if "pytest_plugins" in block)
    (tmp_path / "test_example.py").write_text(example.removeprefix("python"), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "1 passed" in done.stdout, done.stdout
