"""A Raspberry Pi camera on its ribbon cable, through Picamera2."""

from typing import Any

from hardware.camera.interface import Frame, Size
from hardware.errors import DeviceError, cause

TIMEOUT_SECONDS = 3.0
"""For one frame. With a loose ribbon, a capture would wait for ever."""

FRAME_MICROSECONDS = (66_666, 100_000)
"""From 15 frames a second, which is plenty, down to 10, which lets in light in a dim room."""

CONTINUOUS_FOCUS = 2
"""libcamera's AfModeEnum.Continuous. Left alone, a Camera Module 3 stays focused a metre away."""

_RESEAT = "Switch off and reseat both ends of its ribbon."


def _library() -> Any:
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise DeviceError(
            "A Pi camera needs Picamera2. Run `sudo apt install python3-picamera2`."
        ) from error
    except ValueError as error:  # its compiled helpers were built for another numpy
        raise DeviceError(
            "Picamera2 does not match this numpy. Run `shoalwatch install` again."
        ) from error
    return Picamera2


def ribbon_cameras() -> dict[int, str]:
    """Each one's sensor by its number. libcamera lists USB cameras too, and those are left out."""
    found = _library().global_camera_info()
    return {number: info["Model"] for number, info in enumerate(found) if "/usb" not in info["Id"]}


class RibbonCamera:
    live = True

    def __init__(self, number: int, size: Size) -> None:
        # Picamera2 leaks a pipe whenever it fails to open, and an hour of retries leaks too many.
        if number not in ribbon_cameras():
            raise DeviceError(f"Pi camera {number} is missing. {_RESEAT}")
        try:
            self._camera = _library()(number)
        except RuntimeError as error:
            raise DeviceError(
                f"Pi camera {number} cannot be opened ({cause(error)}). "
                "Close any program that uses it."
            ) from error
        try:
            self._camera.start(self._configuration(size))
        except Exception:
            self._camera.close()
            raise

    def read(self) -> Frame:
        try:
            frame: Frame = self._camera.capture_array("main", wait=TIMEOUT_SECONDS)
        except TimeoutError as error:
            self._camera.cancel_all_and_flush()  # or closing would queue behind the lost capture
            raise DeviceError(f"The Pi camera gives no picture. {_RESEAT}") from error
        return frame

    def close(self) -> None:
        self._camera.close()

    def _configuration(self, size: Size) -> object:
        controls: dict[str, object] = {"FrameDurationLimits": FRAME_MICROSECONDS}
        if "AfMode" in self._camera.camera_controls:
            controls["AfMode"] = CONTINUOUS_FOCUS
        width, height = self._camera.sensor_resolution
        return self._camera.create_video_configuration(
            main={"format": "RGB888", "size": size},  # which is blue first, as OpenCV wants
            raw={"size": (width // 2, height // 2)},  # smaller sensor modes crop the view
            controls=controls,
            queue=False,
        )
