"""Harm to what set-up keeps, other than the table in use."""

import pytest

from firmware.page import page_for
from hardware.simulated import SimulatedTable
from tests.firmware.setup.test_session import begin
from tests.vision.sets import stored_table
from vision.photos import encode_jpeg


def zero_a_sector(path):
    data = path.read_bytes()
    path.write_bytes(data[:4096] + bytes(512) + data[4608:])


@pytest.mark.parametrize("harm", [zero_a_sector, lambda path: path.unlink()])
def test_harm_to_a_tables_kept_photo_is_named(site, harm):
    folder = (page := site()).table.data / "tables/kitchen"
    stored_table().save(folder)
    (folder / "lesson-1.jpg").write_bytes(b"photo" * 2000)
    assert page.get("tables")["tables"][0]["warning"] == ""
    harm(folder / "lesson-1.jpg")
    assert "lesson-1.jpg" in page.get("tables")["tables"][0]["warning"]


def test_harm_to_a_deleted_table_is_named(site):
    stored_table().save(folder := (page := site()).table.data / "deleted/old")
    zero_a_sector(folder / "table.bin")
    assert "damaged" in page.get("tables")["deleted"][0]["warning"]


def test_a_set_up_does_not_go_on_from_a_harmed_photo(site):
    begin(page := site(), "photos")
    photo = encode_jpeg(SimulatedTable(page.table.game.equipment.scene).frame())
    page.client.post("/api/setup/photo", data=photo)
    zero_a_sector(page.table.data / "setup/lesson-1.jpg")
    with page_for(page.table.box):
        page.table.advance(0.1)
        assert "damaged" in page.table.view.health.faults["set-up"]
