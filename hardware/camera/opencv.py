"""The cameras that OpenCV reads: a USB or built-in camera, a stream, and a video file."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2

from hardware.camera.interface import Frame, Size
from hardware.clock import Clock
from hardware.errors import DeviceError

WAITED_SECONDS = 0.008
"""A grab that idles this long waited for a new frame: Python's own lock takes 0.005 to pass."""

CATCH_UP_SECONDS = 0.5
"""The most that one read spends on dropping old frames. The next goes on catching up."""

STREAM_TIMEOUT_MS = 4000
"""Long enough for a phone on poor Wi-Fi. FFmpeg would wait for thirty seconds."""

USUAL_FPS = 30.0
"""For a video file that gives no believable rate."""


def idle_time() -> float:
    """Advances only while this thread sleeps: not while it decodes, nor queues for a core."""
    try:
        queued = int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9
    except OSError:  # only Linux tells
        queued = 0.0
    return time.monotonic() - time.thread_time() - queued


class LiveCamera:
    """Drivers queue frames, so each read drops the queue and waits for one that is new."""

    live = True

    def __init__(self, capture: cv2.VideoCapture, lost: str, idle: Clock = idle_time) -> None:
        if not capture.isOpened():
            capture.release()
            raise DeviceError(lost)
        self._capture, self._lost, self._idle = capture, lost, idle

    def read(self) -> Frame:
        give_up = time.monotonic() + CATCH_UP_SECONDS
        while True:
            before = self._idle()
            if not self._capture.grab():
                raise DeviceError(self._lost)
            if self._idle() - before >= WAITED_SECONDS or time.monotonic() >= give_up:
                break
        ok, frame = self._capture.retrieve()
        if not ok:
            raise DeviceError(self._lost)
        return frame

    def close(self) -> None:
        self._capture.release()


def capture_device(device: int | str) -> cv2.VideoCapture:
    return _quietly(device, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)


def _quietly(source: int | str, backend: int, options: Sequence[int] = ()) -> cv2.VideoCapture:
    """Opens without OpenCV's and FFmpeg's warnings, which would fill the log at every retry."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    logging = getattr(cv2.utils, "logging", cv2)  # OpenCV 4.11 keeps these at the top
    level = logging.getLogLevel()
    logging.setLogLevel(0)
    try:
        return cv2.VideoCapture(source, backend, options)
    finally:
        logging.setLogLevel(level)


def open_usb(device: int | str, size: Size) -> LiveCamera:
    capture = capture_device(device)
    # The format comes first: uncompressed, most cameras manage only a few large frames a second.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    name = Path(str(device)).name
    lost = f"The camera {name} gives no picture. Plug it in, and close any program that uses it."
    return LiveCamera(capture, lost)


def open_stream(address: str) -> LiveCamera:
    options = [
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, STREAM_TIMEOUT_MS),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, STREAM_TIMEOUT_MS),
        *(cv2.CAP_PROP_N_THREADS, 1),  # other threads' decoding would look like waiting
    ]
    # Anyone who watches the page reads this message, and an address may hold a password.
    lost = "The camera's stream gives no picture. Start the phone's app, and check camera.source."
    return LiveCamera(_quietly(address, cv2.CAP_FFMPEG, options), lost)


class VideoFile:
    """Plays at its own pace, skipping what the reader is too slow for. Its last frame stays."""

    live = False

    def __init__(
        self, path: Path, clock: Clock, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._capture = _quietly(str(path.resolve()), cv2.CAP_FFMPEG)
        ok, self._frame = self._capture.read()
        if not ok:
            self._capture.release()
            raise DeviceError(f"{path.name} is not a video that can be read. Check camera.source.")
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self._fps = fps if 0.1 <= fps <= 1000 else USUAL_FPS
        self._clock, self._sleep = clock, sleep
        self._start: float | None = None
        self._shown = 0

    def read(self) -> Frame:
        if self._start is None:
            self._start = self._clock()
            return self._frame
        self._sleep(max(0.0, self._start + (self._shown + 1) / self._fps - self._clock()))
        due = max(self._shown + 1, int((self._clock() - self._start) * self._fps))
        for _ in range(due - self._shown):
            ok, frame = self._capture.read()
            if not ok:
                break
            self._frame = frame
        self._shown = due
        return self._frame

    def close(self) -> None:
        self._capture.release()
