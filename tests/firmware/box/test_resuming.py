from contextlib import closing
from functools import partial

import pytest

from companion.games import registry
from companion.journal import Journal
from companion.referee import Terms, events
from companion.table import Button
from firmware.box import Box
from firmware.box.devices import real_devices
from firmware.box.resuming import MISFIT
from firmware.data import tables
from firmware.data.settings import load_settings, parse_settings, table_folder
from firmware.simulator import script
from hardware.clock import ManualClock
from tests.companion.playing import START, fysh
from tests.firmware.box.test_faults import after, begun

NO_DEVICES = "\n".join(
    f"{part}.enabled = false" for part in ("camera", "buttons", "strip", "buzzer")
)


def started(data, game=None, settings=""):
    """A box as `run` makes it."""
    chosen, clock = parse_settings(f"{settings}\n{NO_DEVICES}"), ManualClock()
    return closing(Box(data, chosen, clock, partial(real_devices, chosen, clock), game))


def stored(data, state):
    with closing(Journal(data)) as journal:
        journal.keep(state)
    return data


def test_a_game_goes_on_in_mid_turn_with_its_options_names_and_clock(shoalwatch_table):
    table = shoalwatch_table()
    table.send(events.NewGame(None, {"push": "single"}, Terms(("Zoë", "Bo"), minutes=5), START))
    table.lay()
    table.play("c2F", "d2F")
    table.advance(20.0)
    table.play("b9F")
    before = table.view
    table.clock.advance(3600.0)  # switched off
    table.restart()
    view = table.view
    assert (view.position, view.players, view.game) == (
        before.position,
        before.players,
        before.game,
    )
    assert view.now - view.turn_began < 2.0
    table.play("e9F", "a9F")
    assert table.view.seat == 0


def test_every_live_explanation_survives(shoalwatch_table):
    table = begun(shoalwatch_table())
    table.play("c2F", "d2F")
    table.play("b9F", "e9F")
    table.play("a9R")
    table.play("CW")
    lines = table.box.state.accounts
    table.restart()
    assert len(lines) > 1
    assert table.box.state.accounts == lines


def test_moves_made_while_the_box_was_off_are_caught_up_and_a_wrong_table_is_named(
    shoalwatch_table,
):
    table = begun(shoalwatch_table())
    table.play("c2F")
    table.physical.move(table.cell("d2"), table.cell("d3"))
    table.restart()
    assert table.view.position == after("c2F", "d2F")
    table.physical.move(table.cell("a9"), table.cell("f5"))
    table.restart()
    table.advance(3.5)
    assert table.view.trouble.kind == "mismatch"


def test_a_press_that_the_table_has_yet_to_show_is_not_taken_back(shoalwatch_table):
    table = begun(shoalwatch_table())
    table.play("c2F", "d2F")
    table.record("b9F")
    table.restart()
    assert table.view.position == after("c2F", "d2F", "b9F")
    table.lay()
    assert (table.view.position, table.view.trouble) == (after("c2F", "d2F", "b9F"), None)


def test_a_result_stays_up_and_can_still_be_undone(tmp_path):
    with started(stored(tmp_path, fysh("c2F", events.Resign(0)))) as box:
        assert box.view.result == "black"
        box.send(events.Undo())
        assert (box.view.result, box.view.position) == (None, after("c2F"))


@pytest.mark.parametrize("name", registry.names())
def test_run_goes_on_with_what_the_simulator_began(name, shoalwatch_table):
    table = shoalwatch_table(name, seed=2)
    table.autoplay(6)
    table.close()
    assert table.box.state.shown.last_action()
    with started(table.data) as box:
        assert (box.state.accounts, box.state.seed) == (
            table.box.state.accounts,
            table.box.state.seed,
        )


def test_naming_another_game_starts_it_and_keeps_the_old_one_in_the_records(tmp_path):
    with started(stored(tmp_path, fysh("c2F")), "nomnom") as box:
        assert box.view.game.name == "nomnom"
        assert [entry.game for entry in box.records.newest()] == ["fysh"]


@pytest.mark.parametrize(("played", "push"), [((), "single"), (("c2F",), "line")])
def test_changed_rules_apply_at_a_start_unless_a_game_is_under_way(tmp_path, played, push):
    with started(stored(tmp_path, fysh(*played)), settings='rules.fysh.push = "single"') as box:
        assert box.view.game.options["push"] == push


def test_a_game_that_was_chosen_is_the_one_that_starts_next_time(tmp_path):
    with started(tmp_path) as box:
        box.send(events.NewGame("nomnom"))
    assert load_settings(tmp_path).game == "nomnom"


@pytest.mark.parametrize("other", [("fysh", {"pool": 7}), ("nomnom", {})])
def test_a_game_of_another_table_goes_on_and_one_hold_leaves_it(other, tmp_path, shoalwatch_taught):
    with started(tmp_path) as box:
        game = registry.create(*other)
        box.send(events.NewGame(*other, position=game.save(start := script.start(game, 0))))
        box.send(events.Play(game.actions(start)[0]))
    lines, taught = box.state.accounts, shoalwatch_taught(registry.create("fysh"))
    taught.save(table_folder(tmp_path, "kitchen"))
    with started(tmp_path) as box:
        assert (box.state.accounts, box.table_name) == (lines, None)
        assert box.view.health.faults["table"] == MISFIT
        box.send(events.Pressed(Button.UNDO, held=True))
        assert tables.suits(taught, box.view.game)
        assert (box.table_name, box.view.health.faults) == ("kitchen", {})
        assert len(box.records.newest()) == 1
