import json
import os

import cv2
import numpy as np
import pytest

from companion.games import registry
from vision.live.video import Video
from vision.photos import encode_jpeg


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
    if alarms and alarms[-1]["event"] == "ask" and alarms[-1]["frame"] >= of("turn")[-1]["frame"]:
        alarms.pop()  # a winning Swim that could be half a push waits for the film to end
    for event, slip in zip(alarms, truth["slips"], strict=True):
        assert event["event"] == ("undo" if slip["kind"] == "take_back" else "mismatch")
        assert slip["frames"][0] <= event["frame"] <= slip["frames"][1]

    for video in ("long-frames.mp4", "trimmed.mp4") * (name == "plywood"):
        done = shoalwatch("track", "--table", table, "--json", shared / "files" / video)
        assert done.status == 0
        assert [{**e, "frame": 0} for e in done.lines] == [{**e, "frame": 0} for e in events]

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


@pytest.mark.parametrize(
    ("name", "rate"), [("game.mp4", 1000), ("game.mp4", 200), ("game.mjpeg", None)]
)
def test_no_turn_in_a_video_without_usable_times_is_a_refusal(
    shoalwatch, table, tmp_path, name, rate
):
    path, frame = tmp_path / name, np.zeros((96, 128, 3), np.uint8)
    if rate:
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), rate, (128, 96))
        for _ in range(9):
            writer.write(frame)
        writer.release()
    else:
        path.write_bytes(encode_jpeg(frame) * 9)
    assert "no usable times" in shoalwatch("track", "--table", table, "--json", path).refusal


@pytest.mark.parametrize("command", ["judge", "read"])
def test_a_photo_whose_name_is_not_utf8_is_answered(shoalwatch, table, tmp_path, command):
    cv2.imwrite(str(photo := tmp_path / "photo.png"), np.zeros((96, 128, 3), np.uint8))
    photo = photo.rename(tmp_path / os.fsdecode(b"caf\xe9.png"))
    assert "caf\\udce9.png: lost" in shoalwatch(command, "--table", table, photo).out
