"""Resume, on the list of games."""

import pytest
from playwright.sync_api import expect

from companion.referee import Terms, events
from firmware.box.resuming import under_way
from tests.webui.positions import START

pytestmark = pytest.mark.parametrize("screen", ["phone"])


def test_resume_asks_before_it_leaves_the_game_that_is_on(rig, visit):
    box = (table := rig()).box
    for names, action in ((("Zoë", "Bo"), "c2F"), (("Al", "Di"), "d2F")):
        box.send(events.NewGame(position=START, terms=Terms(names)))
        box.send(events.Play(action))
    visitor = visit(table, "/games")
    visitor.sees("On the table.")
    visitor.audits()
    visitor.tap("Resume")
    visitor.tap("Keep playing")
    assert box.view.players[0].name == "Al"
    visitor.tap("Resume")
    visitor.tap("Leave the game")
    expect(visitor.control("Undo")).to_be_enabled()
    assert box.view.players[0].name == "Zoë"


def test_the_replay_of_a_left_secretive_game_asks_before_it_ends_it(rig, visit):
    box = (table := rig(game="hide-and-reef")).box
    while not under_way(box.state):
        box.send(events.Play(box.state.game.actions(box.state.position)[0]))
    box.send(events.NewGame("fysh"))
    visitor = visit(table, "/games#1")
    visitor.tap("End it and show the replay")
    assert box.records.newest()[0].resumable
    visitor.audits()
    visitor.tap("Tap again to confirm")
    expect(visitor.control("Step on")).to_be_visible()
    assert not box.records.newest()[0].resumable
