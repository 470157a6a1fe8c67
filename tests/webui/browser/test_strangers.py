"""What each open page shows of pairing."""

import pytest
from playwright.sync_api import expect

from tests.webui.browser.test_pairing_a_phone import from_the_network

pytestmark = pytest.mark.parametrize("screen", ["phone"])

DARKEN = """(dark) => {
  Object.defineProperty(document, "hidden", { value: dark, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def ask(table, name):
    return table.simulator.devices.pairing.ask_button(name)


def paired_phone(table, visit):
    visitor = visit(table, "/pair")
    visitor.page.get_by_label("A name for this browser").fill("Kitchen phone")
    visitor.tap("Pair by button")
    visitor.sees("The strip flashes")
    table.simulator.mocks.buttons.hold_chord()
    visitor.sees("“Kitchen phone” has just been paired")
    return visitor


def test_every_page_shows_who_asks_and_who_has_been_paired(rig, visit):
    visitor = visit(table := rig())
    ask(table, "<b>Next door</b>")
    for path in ("/", "/games", "/setup", "/pair", "/card"):
        visitor.page.goto(table.url + path)
        visitor.sees("“<b>Next door</b>” asks to be paired, and flashes")
    visitor.page.goto(table.url + "/pair")
    table.simulator.mocks.buttons.hold_chord()
    visitor.sees("“<b>Next door</b>” has just been paired")
    expect(visitor.page.locator("#pairings li")).to_contain_text(["<b>Next door</b>Paired "])
    visitor.audits()


def test_a_phone_that_sleeps_through_its_pairing_wakes_up_paired(rig, visit):
    visitor = visit(table := rig(wrap=from_the_network), "/pair")
    visitor.page.clock.install()
    visitor.tap("Pair by button")
    visitor.sees("Now hold Undo and End turn together")
    visitor.page.evaluate(DARKEN, True)
    table.simulator.mocks.buttons.hold_chord()
    visitor.page.clock.fast_forward("05:00")
    visitor.page.evaluate(DARKEN, False)
    expect(visitor.control("Undo")).to_be_visible()


def test_a_revoked_page_is_cleared_without_a_tap(rig, visit):
    visitor = paired_phone(table := rig(wrap=from_the_network), visit)
    expect(visitor.control("Undo")).to_be_visible()
    table.simulator.devices.pairing.revoke()
    expect(visitor.control("Pair this browser to play", "link")).to_be_visible()
    expect(visitor.control("Undo")).to_have_count(0)
    expect(visitor.page.locator("main img")).to_have_count(0)
    visitor.faults[:] = [fault for fault in visitor.faults if "403" not in fault]
