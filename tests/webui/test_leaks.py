"""Who is let in, and when a game's secrets are given out."""

import json
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from companion.referee import events
from companion.table import BadInput, Button
from firmware.box.resuming import under_way
from firmware.data.folder import note_port
from firmware.data.pairings import BUTTON_SECONDS, NEWS_SECONDS
from hardware.strip.palette import CALLERS
from tests.webui.test_guard import is_paired
from webui.server import running


def hold_chord(page):
    page.table.mocks.buttons.hold_chord()
    page.table.advance(0.1)


@pytest.mark.parametrize(
    "header",
    ["Forwarded", "X-Forwarded-For", "X-Forwarded-Proto", "X-Real-IP", "Via", "CF-Connecting-IP"],
)
def test_a_visitor_through_a_proxy_on_the_box_is_not_paired(site, header):
    def paired(headers):
        asked = Request(f"http://127.0.0.1:{served.port}/api/pair", headers=headers)
        with build_opener(ProxyHandler({})).open(asked) as answer:
            return json.load(answer)["paired"]

    with running(site().app, "127.0.0.1", 0) as served:
        assert (paired({}), paired({header: "127.0.0.1"})) == (True, False)


def test_a_pairing_can_be_required_of_everyone_and_the_boxs_commands_still_work(site, shoalwatch):
    page = site(settings="server.pair_everyone = true")
    assert page.client.get("/api/camera.jpg").status_code == 403
    (code,) = shoalwatch("pair", "--data", page.table.data, "--json").lines
    assert page.client.post("/api/pair", json=code).json["paired"]
    with running(page.app, "127.0.0.1", 0) as served:
        note_port(page.table.data, served.port)
        assert "Pair this browser" in shoalwatch("report", "--data", page.table.data).refusal
    own = page.app.test_client()
    own.set_cookie("shoalwatch_pairing", page.app.config["OWN_TOKEN"])
    assert own.post("/api/report").status_code == 200


def test_an_overrule_reaches_the_game_and_pairs_no_stranger(site):
    (page := site(camera="fast")).begin()
    page.table.lay()
    page.table.play("c2F")
    stranger = page.remote()
    stranger.post("/api/pair")
    page.table.move("a2", "a6")
    page.table.advance(4.0)
    page.table.hold("end_turn")
    assert not is_paired(stranger)
    assert "overrule" in [ruling.kind for ruling in page.table.rulings]


@pytest.mark.parametrize("asking", [0, 1, 2])
def test_the_chord_never_reaches_the_game_and_pairs_only_one_who_asks_alone(site, asking):
    (page := site()).begin()
    page.command("play", action="c2F")
    phones = [page.remote(f"192.0.2.{number}") for number in range(1, asking + 1)]
    for phone in phones:
        phone.post("/api/pair")
    before = page.get("state")
    hold_chord(page)
    assert [is_paired(phone) for phone in phones] == [asking == 1] * asking
    assert page.get("state") == before


def test_a_chord_that_is_let_go_too_soon_does_nothing_at_all(site):
    (page := site()).begin()
    page.command("play", action="c2F")
    (phone := page.remote()).post("/api/pair")
    before, buttons = page.get("state"), page.table.mocks.buttons
    buttons.stick(Button.UNDO)
    buttons.press(Button.END_TURN, 0.5)
    page.table.advance(3.0)
    buttons.release(Button.UNDO)
    page.table.advance(0.1)
    assert (is_paired(phone), page.get("state")["position"]) == (False, before["position"])
    assert page.table.view.revision == before["revision"]


def test_a_late_chord_pairs_neither_the_first_to_ask_nor_the_second(site):
    page = site()
    phone, stranger = page.remote(), page.remote("192.0.2.8")
    phone.post("/api/pair")
    page.table.clock.advance(BUTTON_SECONDS - 5)
    stranger.post("/api/pair")
    page.table.clock.advance(10)
    hold_chord(page)
    assert (is_paired(phone), is_paired(stranger)) == (False, False)


def test_the_strip_and_the_pages_show_who_asks_and_who_has_been_paired(site):
    page = site(settings="strip.brightness = 1\nstrip.milliamps = 20000")
    page.remote().post("/api/pair", json={"name": "山田\u3000太郎"})
    (caller,) = page.get("pair")["asking"]
    assert (caller["name"], caller["this"]) == ("山田\u3000太郎", False)
    lit = set()
    for _ in range(20):
        page.table.advance(0.1)
        lit |= set(page.table.pixels)
    assert CALLERS[caller["colour"]].colour in lit
    hold_chord(page)
    assert page.get("pair") == {"paired": True, "asking": [], "new": [caller["name"]]}
    page.table.clock.advance(NEWS_SECONDS)
    assert page.get("pair")["new"] == []


@pytest.mark.parametrize("again", [{}, {"code": "0"}])
def test_a_paired_phone_that_tries_again_stays_paired(site, again):
    phone = (page := site()).remote()
    phone.post("/api/pair")
    hold_chord(page)
    assert phone.post("/api/pair", json=again).json["paired"]
    assert (is_paired(phone), page.get("pair")["asking"]) == (True, [])


def test_two_alike_phones_are_told_apart_and_dated(site):
    page = site()
    for phone in (page.remote(), page.remote("192.0.2.8")):
        phone.post("/api/pair", json={**page.post("pairings/code"), "name": "Safari on iPhone"})
    rows = page.get("pairings")["pairings"]
    assert [row["name"] for row in rows] == ["Safari on iPhone", "Safari on iPhone (2)"]
    assert 0 < rows[0]["date"] <= rows[1]["date"]


def secretive_game(site):
    page = site("hide-and-reef")
    while not under_way(page.table.box.state):
        page.command("play", action=page.table.game.actions(page.table.box.state.position)[0])
    return page


@pytest.mark.parametrize("path", ["1", "1.txt", "1.json"])
def test_once_its_secrets_are_shown_a_game_cannot_be_reopened(site, path):
    page = secretive_game(site)
    assert page.client.get(f"/api/records/{path}").status_code == 400
    page.command("abandon")
    assert page.client.get(f"/api/records/{path}").status_code == 200
    page.table.restart()
    with pytest.raises(BadInput):
        page.table.send(events.Undo())
    assert page.table.box.state.over
