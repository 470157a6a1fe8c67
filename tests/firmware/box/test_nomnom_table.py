"""Nom Nom on the whole box: the camera, the pins, the strip and the journal."""

import random

import pytest

from companion.game import Effort
from companion.table import Meaning
from tests.companion.games.nomnom.positions import advised


def play_on(table, by_hand, actions=300):
    """Moves what can be seen if `by_hand`, and presses the rest. Fails at any false alarm."""
    game, lots = table.game, random.Random(0)
    for _ in range(actions):
        position = table.box.state.position
        if table.view.result:
            return
        effort = Effort(level=(3, 1)[position.seat])
        action = advised(game, position, effort, lots)[0]
        after = game.play(position, action)
        if by_hand and game.tracker.looks(after) != game.tracker.looks(position):
            table.play(action)
        else:
            table.record(action)
        if table.view.trouble and table.view.trouble.choices:
            table.press(*["next"] * [x.head for x in table.box.state.live].index(after), "end_turn")
        line = table.box.state.shown
        assert (line.steps[line.last_action()].position, table.view.trouble) == (after, None)


def test_a_game_is_played_to_the_end_through_the_camera_and_the_real_reader(shoalwatch_table):
    table = shoalwatch_table("nomnom", camera="pictures")
    table.lay()
    play_on(table, by_hand=True)
    assert max(table.box.state.position.banked) == 3
    assert table.view.result in ("al carp-ones", "cod-fathers")


@pytest.mark.parametrize("cards", ["dealt", "entered"])
def test_a_game_is_played_to_the_end_by_the_pins_alone(shoalwatch_table, cards):
    table = shoalwatch_table("nomnom", camera=None, options={"cards": cards})
    play_on(table, by_hand=False)
    assert table.view.result in ("al carp-ones", "cod-fathers")


@pytest.mark.parametrize("cards", ["dealt", "spot"])
def test_a_restart_in_mid_game_resumes_it_and_deals_the_same_cards(shoalwatch_table, cards):
    tables = [shoalwatch_table("nomnom", options={"cards": cards}, seed=3) for _ in range(2)]
    for table in tables:
        table.lay()
        play_on(table, by_hand=True, actions=11)
    before = tables[0].view.position
    tables[0].restart()
    assert tables[0].view.position == before != tables[0].game.text(tables[0].game.opening())
    for table in tables:
        play_on(table, by_hand=True)
    assert tables[0].view.result
    assert tables[0].view.position == tables[1].view.position


def test_the_strip_lights_every_tile_where_the_move_may_end(shoalwatch_table):
    table = shoalwatch_table("nomnom", camera=None, options={"cards": "entered"})
    table.record("card:1")
    targets = {cell for cell, meaning in table.lit() if meaning is Meaning.TARGET}
    assert targets == {"f5", "g5", "e6", "e7"}
