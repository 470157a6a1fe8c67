from firmware.box.device_lease import LEASE_SECONDS
from firmware.box.strip_display import LAYOUT_FILE
from firmware.setup.strip_mapping import FLASH_SECONDS

RING = {"enabled": True, "layout": "ring", "corner": "top-left", "clockwise": True}


def test_presses_during_the_test_are_counted_and_kept_from_the_game(site):
    (page := site()).begin()
    page.post("wiring/start", task="test")
    page.table.press("next", "swim", "next")
    assert page.get("wiring")["pressed"] == {"next": 2, "swim": 1}
    assert page.table.view.recent == ()

    page.post("wiring/stop")
    page.table.press("next", "swim")
    assert len(page.table.view.recent) == 1


def test_a_strip_mapped_by_hand_is_used_until_its_layout_is_changed(site):
    page = site(camera="pictures")
    page.post("wiring/start", task="map_by_buttons")
    page.table.press(*["swim"] * 15)
    assert page.post("wiring/press", button="swim")["mapped"]
    page.table.advance(0.1)
    assert page.table.simulator.devices.strip.layout.lamps == tuple((n,) for n in range(16))

    assert page.post("wiring/strip", **RING, pixels=60, brightness=0.8)["mapped"]
    assert "pixels" in page.refusal("wiring/strip", **RING, pixels=2, brightness=0.8)
    assert not page.post("wiring/strip", **RING, pixels=50, brightness=0.8)["mapped"]


def test_a_mapping_is_finished_and_saved_while_the_phone_sleeps(site):
    page = site(camera="pictures")
    page.post("wiring/start", task="map_by_buttons")
    for _ in range(16):
        page.table.clock.advance(LEASE_SECONDS / 4)
        page.table.press("swim")
    assert (page.table.data / "tables" / "simulated fysh" / LAYOUT_FILE).exists()


def test_the_camera_maps_a_strip_whose_settings_are_wrong(site):
    page = site(camera="pictures", settings='[strip]\npixels = 40\ncorner = "bottom-right"')
    status = page.post("wiring/start", task="map_by_camera")
    while status["task"]:
        page.table.clock.advance(FLASH_SECONDS)
        page.table.advance(0.1)
        status = page.get("wiring")
    assert status["prompt"] == "The strip is mapped."
    page.table.advance(0.1)
    first_column = page.table.simulator.devices.strip.layout.lamps[10]
    assert min(first_column) <= 1  # the simulated strip starts at the top left
