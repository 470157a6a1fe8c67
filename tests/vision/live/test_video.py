import os
import struct

import cv2
import numpy as np
import pytest

from companion.table import BadInput
from vision.live.video import Shot, Video, held
from vision.photos import encode_jpeg

FRAME = np.zeros((96, 128, 3), np.uint8)
FRAME[:30, :30] = 255


def write(path, rate=10, frames=6):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), rate, (128, 96))
    for _ in range(frames):
        writer.write(FRAME)
    writer.release()
    return path


@pytest.mark.parametrize("rate", [2, 10, 29.97, 120])
def test_frames_carry_the_videos_own_time(tmp_path, rate):
    video = Video(write(tmp_path / "game.mp4", rate))
    shots = list(video)
    assert [shot.number for shot in shots] == list(range(video.length)) == list(range(6))
    assert [shot.at for shot in shots] == pytest.approx([n / rate for n in range(6)], abs=1e-3)


def test_a_video_shot_in_portrait_comes_out_upright(tmp_path):
    path = write(tmp_path / "game.mp4")
    data = bytearray(path.read_bytes())
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = struct.pack(">5i", 0, 65536, 0, -65536, 0)  # a quarter clockwise
    path.write_bytes(data)
    frame = next(iter(Video(path))).frame
    assert frame.shape == (128, 96, 3)
    assert frame[10, -10].min() > 200


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "No such file"),
        (lambda path: path.write_bytes(b""), "damaged, cut short or not a video"),
        (lambda path: path.write_text("minutes of a meeting\n" * 200), "not a video"),
        (lambda path: path.write_bytes(path.read_bytes()[:400]), "cut short"),
        (lambda path: path.write_bytes(encode_jpeg(FRAME)), "is a photo"),
    ],
)
def test_a_broken_video_is_refused_with_no_chatter(tmp_path, capfd, spoil, cause):
    spoil(path := write(tmp_path / "game.mp4"))
    with pytest.raises(BadInput, match=cause):
        list(Video(path))
    assert capfd.readouterr().err == ""


def test_a_video_that_breaks_off_gives_its_frames_and_then_says_so(tmp_path):
    data = (path := write(tmp_path / "game.avi", frames=600)).read_bytes()
    path.write_bytes(data[: len(data) // 2])
    shots = []
    with pytest.raises(BadInput, match="cut short after"):
        shots.extend(Video(path))
    assert 100 < len(shots) < 500


def test_a_name_that_is_not_utf8_is_opened(tmp_path):
    path = write(tmp_path / "game.mp4").rename(tmp_path / os.fsdecode(b"caf\xe9.mp4"))
    assert len(list(Video(path))) == 6


@pytest.mark.parametrize(("start", "seconds"), [(0, 10), (15, 15), (11, 8)])
def test_a_clip_trimmed_without_re_encoding_is_whole(tmp_path, start, seconds):
    data = bytearray((path := write(tmp_path / "game.mp4", frames=300)).read_bytes())
    movie, media = (
        struct.unpack_from(">I", data, data.index(box) + 16)[0] for box in (b"mvhd", b"mdhd")
    )
    struct.pack_into(">II", data, data.index(b"elst") + 12, seconds * movie, start * media)
    struct.pack_into(">I", data, data.index(b"tkhd") + 24, seconds * movie)
    path.write_bytes(data)
    assert len(list(Video(path))) == 10 * seconds


def test_a_video_whose_later_frames_are_wiped_is_not_taken_for_a_trimmed_one(tmp_path):
    data = (path := write(tmp_path / "game.mp4", frames=300)).read_bytes()
    end = data.index(b"moov") - 4
    path.write_bytes(data[: end // 2].ljust(end, b"\0") + data[end:])
    with pytest.raises(BadInput, match="cut short after"):
        list(Video(path))


def test_times_that_no_camera_gives_are_replaced(tmp_path):
    video = Video(write(tmp_path / "game.mp4", rate=1000))
    assert [shot.at for shot in video] == pytest.approx([n / 30 for n in range(6)])
    assert not video.timed


def test_a_long_frame_is_repeated_for_as_long_as_it_shows():
    shots = list(held(Shot(number, at, FRAME) for number, at in enumerate([0, 0.1, 0.4])))
    assert [shot.number for shot in shots] == [0, 1, 1, 1, 2, 2, 2]
    assert [shot.at for shot in shots] == pytest.approx([n / 10 for n in range(7)])
    assert len(list(held([Shot(0, 0, FRAME), Shot(1, 1e9, FRAME)]))) < 400


@pytest.mark.parametrize("rate", [7.5, 10, 30])
def test_the_frames_of_an_ordinary_video_are_not_repeated(rate):
    assert len(list(held(Shot(n, n / rate, FRAME) for n in range(50)))) == 50
