"""A camera that films whatever it is handed, and fails on demand."""

from collections.abc import Callable

import cv2
import numpy as np

from hardware.camera.interface import Frame, Size
from hardware.errors import DeviceError


class MockCamera:
    """Each fault lasts until `mend`, however often the camera is reopened."""

    live = True

    def __init__(self, frames: Callable[[], Frame]) -> None:
        self._frames = frames
        self._last: Frame | None = None
        self._count = 0
        self._closed = False
        self.mend()

    def unplug(self) -> None:
        self._unplugged = True

    def freeze(self) -> None:
        self._frozen = True

    def black_out(self) -> None:
        self._black = True

    def resize(self, size: Size) -> None:
        self._size: Size | None = size

    def mend(self) -> None:
        self._unplugged = self._frozen = self._black = False
        self._size = None

    def open(self) -> "MockCamera":
        self._check_plug()
        self._closed = False
        return self

    def read(self) -> Frame:
        self._check_plug()
        if self._closed:
            raise DeviceError("The camera was read after it was closed.")
        if not self._frozen or self._last is None:
            self._last = self._expose(self._frames())
        return self._last

    def close(self) -> None:
        self._closed = True

    def _check_plug(self) -> None:
        if self._unplugged:
            raise DeviceError("The camera is unplugged. Plug it in again.")

    def _expose(self, scene: Frame) -> Frame:
        frame = np.zeros_like(scene) if self._black else scene.copy()
        if self._size:
            frame = cv2.resize(frame, self._size, interpolation=cv2.INTER_AREA)
        # The least noise that tells a still table from a frozen camera.
        self._count += 1
        frame[0, 0] ^= self._count % 4
        return frame
