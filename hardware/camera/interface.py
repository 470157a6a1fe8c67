"""What every camera offers."""

from typing import Any, Protocol

from numpy.typing import NDArray

Frame = NDArray[Any]
"""Height by width by blue, green and red, one byte each."""

Size = tuple[int, int]
"""Width and height in pixels."""


class Camera(Protocol):
    live: bool
    """A sensor's noise makes every frame differ. A recording may repeat one for ever."""

    def read(self) -> Frame:
        """The newest frame. Waits briefly for it, and raises DeviceError if none comes."""

    def close(self) -> None: ...
