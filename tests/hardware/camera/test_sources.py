import sys
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest

from hardware.camera import CameraInfo, WatchedCamera, list_cameras, open_camera
from hardware.camera.opencv import LiveCamera, VideoFile
from hardware.clock import ManualClock
from hardware.errors import DeviceError


def grey(level):
    return np.full((48, 64, 3), level, np.uint8)


class QueueingCapture:
    """A V4L2 camera at 25 frames a second. Like the real one, it keeps the four oldest unread."""

    def __init__(self, *arguments):
        self.arguments, self.settings, self.clock = arguments, [], ManualClock()
        self.queue, self.filmed, self.plugged = [], 0, True

    def isOpened(self):
        return True

    def set(self, key, value):
        self.settings.append((key, value))

    def film(self, count):
        for _ in range(count):
            self.clock.advance(0.04)
            self.filmed += 1
            self.queue = [*self.queue, self.filmed][:4]

    def grab(self):
        self.film(0 if self.queue else 1)
        self.grabbed = self.queue.pop(0)
        return self.plugged

    def retrieve(self):
        return True, grey(self.grabbed)


@pytest.mark.parametrize("pause", [0, 1, 3, 100])
def test_a_read_after_any_pause_gives_the_newest_frame(pause):
    capture = QueueingCapture()
    camera = LiveCamera(capture, "lost", capture.clock)
    capture.film(pause)
    assert camera.read()[0, 0, 0] == pause + 1


@pytest.mark.parametrize(("source", "device"), [("2", 2), ("/dev/v4l/by-id/x", "/dev/v4l/by-id/x")])
def test_a_usb_camera_is_asked_for_mjpg_and_then_its_size(monkeypatch, source, device):
    made = []
    monkeypatch.setattr(cv2, "VideoCapture", lambda *a: made.append(QueueingCapture(*a)) or made[0])
    camera = open_camera(source, (1920, 1080))
    assert made[0].arguments[0] == device
    assert made[0].settings == [
        (cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little")),
        (cv2.CAP_PROP_FRAME_WIDTH, 1920),
        (cv2.CAP_PROP_FRAME_HEIGHT, 1080),
    ]
    made[0].plugged = False
    with pytest.raises(DeviceError, match="gives no picture"):
        camera.read()


@pytest.mark.parametrize("source", ["/dev/v4l/by-id/none", "none.mp4", "~no-one/x", "x" * 500])
def test_a_source_that_is_not_there_is_one_quiet_error(source, capfd):
    with pytest.raises(DeviceError):
        open_camera(source)
    assert capfd.readouterr().err == ""


@pytest.fixture
def picamera(monkeypatch):
    """Picamera2's class. The real one cannot be imported without a Pi's libcamera."""
    library = MagicMock()
    library.global_camera_info.return_value = [
        {"Model": "imx708", "Id": "/base/soc/i2c0mux/i2c@1/imx708@1a"},
        {"Model": "C270", "Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.3:1.0-046d:0825"},
    ]
    library().sensor_resolution, library().camera_controls = (4608, 2592), {"AfMode": ()}
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=library))
    return library()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no stable names")
def test_each_camera_is_listed_once_by_a_stable_name(picamera, tmp_path):
    (links := tmp_path / "dev/v4l/by-id").mkdir(parents=True)
    for index in (0, 1):  # the second is the same camera's metadata
        (links / f"usb-046d_C270_HD-video-index{index}").touch()
    assert list_cameras(tmp_path) == [
        CameraInfo("picamera:0", "Pi camera (imx708)"),
        CameraInfo(str(links / "usb-046d_C270_HD-video-index0"), "046d C270 HD"),
    ]


def test_a_pi_camera_gives_fresh_blue_first_frames_of_its_whole_view(picamera):
    assert open_camera("auto").read() is picamera.capture_array.return_value
    asked = picamera.create_video_configuration.call_args.kwargs
    assert asked["main"] == {"format": "RGB888", "size": (1280, 720)}
    assert (asked["raw"], asked["queue"]) == ({"size": (2304, 1296)}, False)
    assert asked["controls"]["AfMode"] == 2


def test_a_pi_camera_that_hangs_is_given_up_and_closed(picamera):
    picamera.capture_array.side_effect = TimeoutError
    camera = WatchedCamera(lambda: open_camera("Picamera"), ManualClock())
    assert camera.read() is None
    assert "ribbon" in camera.fault
    assert picamera.capture_array.call_args.kwargs["wait"] == 3
    assert [call[0] for call in picamera.method_calls[-2:]] == ["cancel_all_and_flush", "close"]


def test_a_pi_camera_that_is_missing_is_never_opened_since_each_try_leaks_a_pipe(picamera):
    (library := sys.modules["picamera2"].Picamera2).reset_mock()
    with pytest.raises(DeviceError, match=r"Pi camera 2 is missing.*ribbon"):
        open_camera("picamera:2")
    library.assert_not_called()


def test_a_video_plays_at_its_own_pace_and_its_last_frame_stays(tmp_path):
    path, clock = tmp_path / "game.avi", ManualClock()
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for number in range(20):
        writer.write(grey(40 + 10 * number))
    writer.release()
    camera = WatchedCamera(lambda: VideoFile(path, clock, clock.advance), clock)

    def shown():
        return round((camera.read().mean() - 40) / 10)

    assert [shown(), shown(), shown()] == [0, 1, 2]
    assert clock() == pytest.approx(0.2)
    clock.advance(1.05)
    assert shown() == 12
    for _ in range(3):
        clock.advance(60)
        assert shown() == 19


def test_a_file_that_is_no_video_is_refused(tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    with pytest.raises(DeviceError, match=r"notes\.mp4 is not a video"):
        open_camera(str(tmp_path / "notes.mp4"))


class PhoneApp(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        jpeg = cv2.imencode(".jpg", grey(150))[1].tobytes()
        head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
        with suppress(OSError):
            while not self.server.hung_up.wait(0.03):
                self.wfile.write(head + jpeg + b"\r\n")

    def log_message(self, *_):
        pass


def test_a_phones_stream_is_read_and_its_end_is_told_without_the_password():
    with HTTPServer(("127.0.0.1", 0), PhoneApp) as phone:
        phone.hung_up = threading.Event()
        threading.Thread(target=phone.handle_request, daemon=True).start()
        with closing(open_camera(f"http://me:secret@127.0.0.1:{phone.server_port}/v")) as camera:
            assert camera.read().mean() == pytest.approx(150, abs=3)
            phone.hung_up.set()
            with pytest.raises(DeviceError, match="stream gives no picture") as raised:
                [camera.read() for _ in range(200)]
    assert "secret" not in str(raised.value)
