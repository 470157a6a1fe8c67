"""Overrules, Undo and fresh tables work in Nom Nom and Hide & Reef as they do in Fysh."""

import pytest

from companion.referee import events
from companion.table import Meaning
from firmware.simulator import script


@pytest.fixture(params=["nomnom", "hide-and-reef"])
def table(request, shoalwatch_table):
    """With one visible action played."""
    table = shoalwatch_table(
        request.param, options={"cards": "none"} if "nom" in request.param else {}
    )
    if table.view.stage == "set_up":
        table.record("deal")
        table.lay()
    actions = table.game.actions(table.box.state.position)
    table.play(next(action for action in actions if "+" not in action and action[-4:] != "home"))
    return table


def two_cells(table):
    """With different things on them, the first a single piece."""
    names = map(table.game.equipment.cell_name, table.game.tracker.cells)
    labels = list(zip(names, table.view.table, strict=True))[::-1]
    first = next(pair for pair in labels if pair[1] in "AR")
    return first, next(pair for pair in labels if pair[1] in ".O" and pair[0][1] != first[0][1])


def test_two_corrections_are_one_edit_that_undo_takes_back(table):
    (here, piece), (there, other) = two_cells(table)
    before, steps = table.view.position, len(table.box.state.history)
    for cell, label in ((there, piece), (here, other)):
        table.send(events.Correct(table.cell(cell), label))
        table.advance(1)
    assert (len(table.box.state.history), table.view.trouble) == (steps + 1, None)
    table.press("undo")
    table.advance(15)
    assert (table.view.position, table.view.trouble) == (before, None)


def test_undo_while_a_foul_stands_keeps_the_last_action(table):
    before = table.view.position
    (_, piece), (there, _) = two_cells(table)
    with table.hand():
        if table.game.name == "nomnom":
            table.put(there, "F")
        else:
            table.lift(there), table.put(there, piece)
    table.advance(4)
    assert table.view.trouble.kind == "mismatch"
    table.press("undo")
    assert (table.view.position, table.view.notice[:8]) == (before, "Put back")


def test_a_table_that_is_laid_afresh_is_a_new_game_in_one_press(table):
    for _ in range(3):
        table.play(*script.choose_turn(table.game, table.box.state.position, 1))
        table.lay()
    number = table.view.number
    table.lay(table.game.layout(script.start(table.game, 7)))
    table.advance(4)
    assert table.view.trouble.text == "The table is laid for a new game."
    table.press("end_turn")
    assert (table.view.number, table.view.stage, table.view.recent) == (number + 1, "playing", ())


def test_a_sea_that_is_dealt_by_hand_names_the_cell_that_lacks_a_tile(shoalwatch_table):
    table = shoalwatch_table("hide-and-reef")
    with table.hand():
        table.lay(table.game.layout(script.start(table.game, 7)))
        table.lift("c3")
    assert (table.view.guidance, table.lit()) == ("Fill c3.", {("c3", Meaning.MISMATCH)})


def test_a_hook_that_is_lifted_at_the_surface_deals_no_new_round(shoalwatch_table):
    table = shoalwatch_table("hide-and-reef")
    table.record("deal")
    game = table.game
    while "hook:surface" not in (actions := game.actions(table.box.state.position)) or not (
        game.chances(surfaced := game.play(table.box.state.position, "hook:surface"))
    ):
        table.send(events.Play(next(action for action in actions if action != "hook:surface")))
    table.lay()
    before = table.view.position
    table.lay(game.layout(surfaced))
    table.advance(2)
    assert table.view.position == before
    assert table.view.trouble.text == "That ends the round, if the move is made."
    table.press("end_turn")
    assert table.view.facts[0].value.startswith("2 of 2")
