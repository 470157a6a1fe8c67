"""A data folder that the first release wrote, as a kill left it."""

import shutil
import zipfile
from contextlib import closing
from pathlib import Path

from firmware.data.last_good import settings_to_run
from firmware.data.tables import house_rules
from firmware.page import page_for
from firmware.simulator.box import Simulator
from hardware.clock import ManualClock
from webui.guard import COOKIE

TESTS = Path(__file__).parents[2]
TOKEN = "yCfmy_DeUmUqz8bbwb3kJEhav_cuucSoeGeqvBHfg7o"
POSITION = (
    "ssssww/sssess/....../....../....../....../...N../....../NNNNNN/NNN.NN "
    "..../...o/.o../oo.. w 3 -"
)


def test_it_opens_whole_and_with_no_fault_twice_over(tmp_path, shoalwatch):
    zipfile.ZipFile(TESTS / "firmware/data/stored/data-v1.zip").extractall(
        data := tmp_path / "data"
    )
    shutil.copytree(TESTS / "vision/examples/table-v1", data / "tables/Küche")
    written = (data / "settings.toml").read_text()
    for _ in range(2):
        settings, fault = settings_to_run(data, attended=False)
        simulator = Simulator(data, settings, ManualClock())
        with closing(box := simulator.box), page_for(box) as app:
            box.turn()
            assert (fault, dict(box.view.health.faults)) == ("", {})
            assert (box.view.position, box.table_name) == (POSITION, "Küche")
            assert simulator.devices.strip.layout.pixels == 72
            assert house_rules(settings, data, "nomnom")["map"] == (data / "cove.txt").read_text()

            phone = app.test_client()
            phone.environ_base["REMOTE_ADDR"] = "192.0.2.7"
            phone.set_cookie(COOKIE, TOKEN)
            listed = phone.get("/api/records").json["records"]
            assert [(one["result"], one["actions"], one["resumable"]) for one in listed] == [
                (None, 5, True),
                ("black", 3, False),
                (None, 2, True),
                (None, 2, False),  # Hide & Reef, whose secrets that release showed once it was left
                ("cod-fathers", 3, False),
                ("black", 4, False),
            ]
            for one in listed:
                assert "Zoë" in phone.get(f"/api/records/{one['id']}.txt").text
    assert (data / "settings.toml").read_text() == written
    assert shoalwatch("track", data / "reports/report-1.zip").status == 0
