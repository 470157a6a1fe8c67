import json

import pytest

from companion.games import registry
from companion.referee import events
from firmware.simulator import script
from tests.webui.positions import START
from webui.bodies import MAX_JSON_BYTES


def test_the_state_has_no_position_until_there_is_one(site):
    page = site()
    assert (page.get("state")["position"], page.get("state")["result"]) == (None, None)
    page.begin()
    assert page.get("state")["position"] == START
    assert page.command("resign", seat=0).json["result"] == "black"


def test_a_command_sent_twice_from_one_view_is_applied_once(site):
    (page := site()).begin()
    page.command("play", action="c2F")
    page.command("play", action="d2F")
    undo = {"command": "undo", "revision": page.table.view.revision}
    answers = [page.client.post("/api/command", json=undo).status_code for _ in range(2)]
    assert answers == [200, 409]
    assert page.get("state")["recent"] == ["White swims c2 to c3."]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "must be a JSON object"),
        ("[" * 1000, "nested"),
        ('{"command": "undo", "command": "undo"}', "twice"),
        ('{"command": "fly"}', "must be one of"),
        ('{"command": "undo"}', '"revision"'),
        ('{"command": "undo", "revision": true}', '"revision"'),
        ('{"command": "play", "revision": R}', "action"),
        ('{"command": "play", "revision": R, "action": 3}', "must be text"),
        ('{"command": "play", "revision": R, "action": "c2F", "x": 1}', "unknown key"),
        ('{"command": "play", "revision": R, "action": "c9F"}', "Black"),
        ('{"command": "play", "revision": R, "action": "\\ud800"}', "Unicode"),
        ('{"command": "correct", "revision": R, "cell": ["pool", 9], "label": "N"}', "list of 3"),
        ('{"command": "agree", "revision": R, "terms": {"names": ["a\\nb"]}}', "one line"),
        (" " * (MAX_JSON_BYTES + 1), "256,000 bytes"),
    ],
    ids=lambda text: text[:50].strip(),
)
def test_a_bad_command_is_refused_with_its_cause_and_changes_nothing(site, body, cause):
    (page := site()).begin()
    before = page.get("state")
    answer = page.client.post("/api/command", data=body.replace("R", str(before["revision"])))
    assert 400 <= answer.status_code < 500
    assert cause in answer.json["error"]
    assert page.get("state") == before


def test_choosing_needs_no_revision(site):
    (page := site()).begin()
    assert page.post("command", command="choose", subject="c2")["chosen"] == "c2"


def test_options_say_how_many_seats_a_game_will_have(site):
    page = site()
    assert [game["name"] for game in page.get("games")["games"]] == registry.names()
    assert len(page.post("games/hide-and-reef", players=5)["seats"]) == 5
    assert "players" in page.refusal("games/hide-and-reef", players=9)


def test_a_secretive_game_shows_neither_its_hidden_tiles_nor_its_record(site):
    page = site("hide-and-reef")
    box = page.table.box
    page.table.send(events.Play(box.view.subjects[0].offers[0].action))
    for turn in range(6):
        for action in script.choose_turn(box.state.game, box.state.position, turn):
            page.table.send(events.Play(action))
    game, position = box.state.game, box.state.position
    assert game.save(position) != game.text(position)

    (entry,) = page.get("records")["records"]
    for tail in ("", ".txt", ".json", "/review"):
        assert page.client.get(f"/api/records/{entry['id']}{tail}").status_code == 400
    told = json.dumps([page.get(path) for path in ("state", "game", "records", "simulator")])
    assert game.save(position) not in told
    assert "seed" not in told

    page.command("abandon")
    assert page.get(f"records/{entry['id']}")["steps"]


def test_past_games_come_a_page_at_a_time(site):
    (page := site()).begin()
    page.command("play", action="c2F")
    record = page.client.get("/api/records/1.txt").data
    for _ in range(24):
        assert page.client.post("/api/records", data=record).status_code == 201
    first = page.get("records")
    rest = page.get(f"records?before={first['records'][-1]['id']}")
    assert (first["more"], rest["more"]) == (True, False)
    assert [entry["id"] for entry in first["records"] + rest["records"]] == list(range(25, 0, -1))
    assert page.client.get("/api/records/99").status_code == 404


def test_a_misread_report_is_saved_on_the_box(site):
    page = site()
    assert page.post("report")["file"].startswith(str(page.table.data))
