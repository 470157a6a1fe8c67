"""The page beside a camera: the simulator's panel moves the pieces, and the real reader sees it."""

import pytest
from playwright.sync_api import expect

from companion.games import registry
from companion.referee import CameraState, events
from tests.webui.positions import FACE_TO_FACE


@pytest.fixture
def watched(rig, shoalwatch_taught):
    table = rig(camera=True, table=shoalwatch_taught(registry.create("fysh")))
    table.box.send(events.NewGame(position=FACE_TO_FACE))
    table.simulator.table.lay(table.box.view.layout)
    table.wait(lambda view: view.camera is CameraState.WATCHING and not view.guidance)
    return table


def drag(visitor, source, target):
    visitor.square(source, "#simulator").drag_to(visitor.square(target, "#simulator"), steps=3)


def test_an_illegal_push_is_explained_and_clears_and_an_undo_shows_the_way_back(watched, visit):
    visitor = visit(watched)
    drag(visitor, "c4", "c5")
    trouble = watched.wait(lambda view: view.trouble).trouble
    assert "fac" in trouble.text
    visitor.sees(trouble.text)
    visitor.sees(trouble.fix)
    expect(visitor.page.locator('#table .mark.mismatch[data-at="c5"]')).to_be_visible()
    expect(visitor.page.locator("#camera img")).to_be_visible()
    expect(visitor.control("The board is right")).to_be_visible()
    visitor.audits()

    visitor.tap("Match the game")
    visitor.sees("White to move, with three actions left.")
    expect(visitor.page.locator("#table .mark.mismatch")).to_have_count(0)

    drag(visitor, "a2", "a3")
    visitor.sees("White swims a2 to a3.")
    visitor.tap("Undo")
    expect(visitor.page.locator(".guidance")).to_contain_text("a2")
    drag(visitor, "a3", "a2")
    expect(visitor.page.locator(".guidance")).to_have_count(0)

    visitor.tap("Menu")
    visitor.tap("Realign the camera", "link")
    visitor.sees("Leave the pieces where they are")
    visitor.tap("It fits: play on")
    visitor.page.get_by_label("Camera", exact=True).uncheck()
    visitor.sees("The camera is unplugged")
    visitor.audits()
    visitor.tap("Hide")
    expect(visitor.page.locator("#faults")).to_be_empty()
    visitor.page.get_by_label("Camera", exact=True).check()
    visitor.page.get_by_label("Camera", exact=True).uncheck()
    visitor.sees("The camera is unplugged")
    assert watched.box.view.position == FACE_TO_FACE


@pytest.mark.parametrize("screen", ["phone"])
def test_a_hidden_fault_stays_hidden_until_it_returns_while_the_page_is_away(watched, visit):
    table, camera = watched, watched.simulator.mocks.camera

    def unplug():
        camera.unplug()
        table.wait(lambda view: "camera" in view.health.faults)

    unplug()
    visitor = visit(table)
    visitor.tap("Hide")
    visitor.page.reload()
    visitor.catches_up()
    expect(visitor.page.locator("#faults")).to_be_empty()

    visitor.tap("Games", "link")
    camera.mend()
    table.wait(lambda view: not view.health.faults)
    unplug()
    visitor.tap("Play", "link")
    visitor.sees("The camera is unplugged")
