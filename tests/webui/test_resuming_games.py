"""Taking up a game that was left, from the list of games."""

from companion.referee import Terms, events
from tests.webui.positions import START
from tests.webui.test_leaks import secretive_game


def resumable(page):
    return {one["id"]: one["resumable"] for one in page.get("records")["records"]}


def test_a_left_game_goes_on_with_its_players_and_clock_once_the_table_shows_it(site):
    table = (page := site(camera="fast")).table
    table.send(events.NewGame(position=START, terms=Terms(("Zoë", "Bo"), minutes=5)))
    table.lay()
    table.play("c2F", "d2F")
    table.play("b9F")
    left = table.view
    table.send(events.NewGame(position=START, terms=Terms(("Al", "Di"))))
    table.lay()
    table.play("c2F", "d2F")
    table.play("b9F", "e9F")  # which would be a legal move in the first game too
    table.clock.advance(3600)

    page.post("records/1/resume")
    table.advance(5.0)
    assert table.view.position == left.position
    assert [player.name for player in table.view.players] == ["Zoë", "Bo"]
    assert table.view.now - left.now < 10
    table.lay()
    table.play("a9F")
    position = table.view.position
    table.restart()
    assert table.view.position == position != left.position
    assert [entry.actions for entry in table.box.records.newest()] == [4, 4]


def test_an_abandoned_game_an_imported_one_and_one_of_another_kind_can_be_resumed(site):
    (page := site()).begin()
    page.command("play", action="c2F")
    position, record = page.table.view.position, page.client.get("/api/records/1.txt").data
    page.command("abandon")
    page.command("new_game", game="nomnom")
    imported = page.client.post("/api/records", data=record).json["id"]
    for game in (1, imported):
        page.post(f"records/{game}/resume")
        assert (page.table.view.position, page.get("records")["current"]) == (position, game)
        assert page.command("play", action="d2F").status_code == 200
    page.command("resign", seat=0)
    assert "finished" in page.refusal(f"records/{imported}/resume")


def test_a_left_secretive_game_can_be_resumed_until_its_record_is_given_out(site):
    page = secretive_game(site)
    position = page.table.box.state.position
    page.command("new_game", game="fysh")
    assert page.get("records/1") == {"secret": True, "steps": []}
    page.post("records/1/resume")
    assert page.table.box.state.position == position
    assert page.client.get("/api/records/1.txt").status_code == 400

    page.command("new_game", game="fysh")
    assert resumable(page) == {1: True}
    assert page.client.get("/api/records/1.txt").status_code == 200
    assert resumable(page) == {1: False}
    assert "secrets have been given out" in page.refusal("records/1/resume")
    assert page.get("records/1")["steps"]
