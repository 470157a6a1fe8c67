import shutil

import pytest

from vision.geometry import project

FIRST = "simulated fysh"


def test_several_tables_are_kept_and_a_damaged_one_is_named(site):
    page = site(camera="pictures")
    tables = page.table.data / "tables"
    shutil.copytree(tables / FIRST, tables / "Attic")
    (tables / "Broken").mkdir()
    assert [bool(table["fault"]) for table in page.get("tables")["tables"]] == [False, True, False]

    assert page.post("tables/use", name="Attic")["in_use"] == "Attic"
    assert page.post("tables/delete", name="Attic")["in_use"] == FIRST
    assert page.post("tables/delete", name=FIRST)["in_use"] is None
    assert "no table" in page.refusal("tables/delete", name="..")


def test_realigning_in_mid_game_keeps_the_game(site):
    (page := site(camera="pictures")).begin()
    table = page.table
    table.lay()
    table.move("c2", "c3")
    table.physical.handheld(turn=30)
    table.advance(0.3)
    assert page.post("tables/freeze")["still"]["size"] == list(table.physical.size)

    corners = table.physical.corners(slop=0.1)
    a, b, c, d = corners["pool"]
    assert "in order" in page.refusal("tables/realign", corners={"pool": [a, c, b, d]})
    assert page.post("tables/realign", corners=corners)["still"] is None
    table.move("d2", "d3")
    assert table.view.recent == ("White swims c2 to c3.", "White swims d2 to d3.")


def test_a_realignment_outlasts_a_restart_and_its_loss_is_named(site):
    table = (page := site(camera="pictures")).table
    table.lay(table.game.equipment.lesson()[0])
    page.post("tables/freeze")
    page.post("tables/north", point=table.physical.corners()["pool"][2])
    table.advance(1)
    told = table.box.capture.outlines["pool"]
    table.restart()
    first_square = project(table.box.capture.outlines["pool"], [(0, 0)])
    assert first_square == pytest.approx(project(told, [(0, 0)]), abs=5)
    assert first_square[0] != pytest.approx(table.physical.corners()["pool"][0], abs=50)

    for copy in (table.data / "tables" / FIRST).glob("alignment.json*"):
        assert table.view.health.faults == {}
        copy.write_bytes(bytes(100))
        table.box.find_table()
    assert "realign" in table.view.health.faults["alignment"]


@pytest.mark.parametrize("harm", ["cut", "no file", "no folder"])
def test_no_other_table_stands_in_for_the_one_in_use(site, harm):
    page = site(camera="pictures")
    folder, box = page.table.data / "tables" / FIRST, page.table.box
    shutil.copytree(folder, folder.with_name("Attic"))
    (folder / "table.bin").write_bytes((folder / "table.bin").read_bytes()[:-1])
    if harm != "cut":
        (folder / "table.bin").unlink()
    if harm == "no folder":
        folder.rmdir()
    box.find_table()
    assert box.table_name is None
    assert FIRST in box.view.health.faults["table"]

    assert page.post("tables/delete", name=FIRST)["in_use"] == "Attic"
    assert box.view.health.faults == {}


def test_a_table_that_comes_back_leaves_its_namesake_alone(site):
    page = site(camera="pictures")
    for _ in range(2):
        table = page.table.box.table
        page.post("tables/delete", name=FIRST)
        table.save(page.table.data / "tables" / FIRST)
        page.post("tables/use", name=FIRST)
    for deleted in page.get("tables")["deleted"]:
        status = page.post("tables/undelete", name=deleted["folder"])
    assert len({table["name"] for table in status["tables"] if not table["fault"]}) == 3
