import json

import cv2
import pytest

from companion.games import registry
from vision.video import Video


@pytest.mark.parametrize("name", ["plywood", "tokens"])
def test_a_rendered_game_is_refereed_and_its_last_frame_judged(shoalwatch, shared, tmp_path, name):
    folder, table = shared / "tables" / name, tmp_path / "table"
    truth = json.loads((folder / "game.json").read_text())
    assert shoalwatch("teach", folder / "lesson.json", "--out", table).status == 0
    events = shoalwatch("track", "--table", table, "--json", folder / "game.mp4").lines

    def of(kind):
        return [event for event in events if event["event"] == kind]

    assert [event["position"] for event in of("start")] == [truth["start"]]
    assert [event["position"] for event in of("turn")] == [t["position"] for t in truth["turns"]]
    assert [event["result"] for event in of("result")] == [truth["result"]]
    for event, turn in zip(of("turn"), truth["turns"], strict=True):
        assert event["frame"] - turn["clear_at_frame"] <= 5
    alarms = [event for event in events if event["event"] in ("undo", "mismatch", "ask")]
    for event, slip in zip(alarms, truth["slips"], strict=True):
        assert event["event"] == ("undo" if slip["kind"] == "take_back" else "mismatch")
        assert slip["frames"][0] <= event["frame"] <= slip["frames"][1]

    for shot in Video(folder / "game.mp4"):
        last = shot.frame
    cv2.imwrite(str(photo := tmp_path / "last.png"), last)
    (verdict,) = shoalwatch("judge", "--table", table, "--json", photo).lines
    assert (verdict["status"], verdict["formed"]) == ("ok", [truth["result"]])
    assert f"{truth['result'].title()} wins" in shoalwatch("judge", "--table", table, photo).out


@pytest.fixture
def table(shoalwatch_taught, tmp_path):
    shoalwatch_taught(registry.create("fysh")).save(tmp_path / "table")
    return tmp_path / "table"


@pytest.mark.parametrize("command", ["judge", "track"])
def test_a_missing_or_broken_file_gets_one_line(shoalwatch, table, tmp_path, command):
    (junk := tmp_path / "junk.mp4").write_bytes(b"not a picture" * 100)
    assert "junk.mp4" in shoalwatch(command, "--table", table, junk).refusal
    assert "No such file" in shoalwatch(command, "--table", table, tmp_path / "gone").refusal
    assert "no table" in shoalwatch(command, "--table", tmp_path, junk).refusal
    assert "push" in shoalwatch(command, "--table", table, "--option", "push=2", junk).refusal
