"""Decodes photos as people take them into upright BGR frames of a bounded size.

A big photo comes back reduced, so a frame may be smaller than `photo_size` says. People give
points in the full-size photo; `rescale` carries them over to the frame.
"""

import io
import re
import struct
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from companion.storage.files import read_bytes
from companion.table import BadInput, Point

Frame = NDArray[Any]
"""Rows of pixels, each three bytes: blue, green, red."""

Size = tuple[int, int]
"""Width and height in pixels."""

MAX_PIXELS = 52_000_000
"""Sensors sold as 50 megapixels have up to 51.1 million."""

MAX_JPEG_PIXELS = 202_000_000
"""Likewise for 200 megapixels. Only a JPEG that is not progressive is reduced as it is decoded."""

MAX_BYTES = 200_000_000
"""A 50-megapixel PNG of pure noise is 150 MB."""

MIN_SIDE = 64
"""Pixels. Fewer cannot show the smallest board."""

MAX_SIDE = 2600
"""Pixels. A photo is halved until it fits, which leaves a cell far more than the reader uses."""

# glibc hands freed memory back at once, and then faults it in again for the next frame, which
# takes as long as decoding. Once it has freed a block this big, it keeps up to twice as much.
np.empty(24_000_000, np.uint8)

_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")

_JPEG_START, _JPEG_END, _PROGRESSIVE_FRAME = b"\xff\xd8\xff", b"\xff\xd9", b"\xff\xc2\x00"

_SCAN = re.compile(rb"\xff\xda\x00.([\x01-\x04])", re.DOTALL)
"""The start of a JPEG scan's header, up to its number of colours."""

_FILLERS = b"\x00" * 16, b"\xaa" * 16
"""More bytes than the JPEG decoder reads ahead."""

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
"""What undoes each EXIF orientation. From 5 on, width and height change places."""


def load_photo(path: Path) -> Frame:
    return decode_photo(read_bytes(path, "photo", MAX_BYTES), str(path))


def decode_photo(data: bytes, name: str) -> Frame:
    """`name` is for errors."""
    try:
        return _decoded(data, name)
    except BadInput:
        if data.startswith(_JPEG_START) and (frame := _without_end(data, name)) is not None:
            return frame
        raise


def _without_end(data: bytes, name: str) -> Frame | None:
    """A JPEG that lacks only its end marker is the same picture whatever is put after it."""
    with _opened(data, name) as image:
        progressive, colours = "progressive" in image.info, len(image.getbands())
    if progressive and _finished_coefficients(data) < 64 * colours:
        return None
    data, end = data.removesuffix(_JPEG_END[:1]), _JPEG_END if progressive else b""
    one, other = (_decoded(data + filler + end, name) for filler in _FILLERS)
    return one if np.array_equal(one, other) else None


def _finished_coefficients(data: bytes) -> int:
    """How many of a progressive JPEG's 64 in each colour have a scan for their last bit."""
    count = 0
    for scan in _SCAN.finditer(data, data.rfind(_PROGRESSIVE_FRAME)):
        colours = ord(scan[1])
        first, last, bits = data[scan.end() + 2 * colours :][:3].ljust(3, b"\xff")
        count += colours * (last - first + 1) * (bits & 15 == 0)
    return count


def _decoded(data: bytes, name: str) -> Frame:
    with _opened(data, name) as image:
        orientation = _orientation(image)
        shrink = _halvings(image.size)
        image.draft("RGB", (max(image.width // shrink, 1), max(image.height // shrink, 1)))
        image.load()
        image = _as_rgb(image)
        if (shrink := _halvings(image.size)) > 1:  # only JPEG can be decoded small
            image = image.reduce(shrink)
        if orientation in _UPRIGHT:
            image = image.transpose(_UPRIGHT[orientation])
        pixels = np.frombuffer(image.tobytes("raw", "RGBX"), np.uint8)  # as Pillow keeps them
        return cv2.cvtColor(pixels.reshape(image.height, -1, 4), cv2.COLOR_RGBA2BGR)


def photo_size(path: Path) -> Size:
    """The full size of the upright photo."""
    with _opened(read_bytes(path, "photo", MAX_BYTES), str(path)) as image:
        width, height = image.size
        return (height, width) if _orientation(image) >= 5 else (width, height)


def size_of(frame: Frame) -> Size:
    return frame.shape[1], frame.shape[0]


def rescale(points: Iterable[Point], old: Size, new: Size) -> tuple[Point, ...]:
    """The same spots of a picture once it is resized. Whole numbers are the pixels' centres."""
    across, down = new[0] / old[0], new[1] / old[1]
    return tuple(((x + 0.5) * across - 0.5, (y + 0.5) * down - 0.5) for x, y in points)


def encode_jpeg(frame: Frame, quality: int = 90) -> bytes:
    return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[Image.Image]:
    """The photo with only its header read. Any failure to decode it becomes BadInput."""
    formats = ["PNG", "WEBP"]
    if data[4:8] == b"ftyp" and data[8:12] in _HEIF_BRANDS:
        _enable_heic(name)
        formats = ["HEIF"]
    limits = "50 megapixels, or 200 for a JPEG that is not progressive"
    too_large = f"the photo {name} is larger than the limit of {limits}"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd EXIF, and of sizes we refuse
            file, jpeg = io.BytesIO(data), data.startswith(_JPEG_START)
            # `Image.open` has a limit of its own, which is under 200 megapixels.
            with JpegImageFile(file) if jpeg else Image.open(file, formats=formats) as image:
                reducible = jpeg and "progressive" not in image.info
                if image.width * image.height > (MAX_JPEG_PIXELS if reducible else MAX_PIXELS):
                    raise BadInput(too_large)
                if min(image.size) < MIN_SIDE:
                    raise BadInput(f"the photo {name} is under {MIN_SIDE} pixels wide or high")
                yield image
    except BadInput:
        raise
    except Image.DecompressionBombError as error:
        raise BadInput(too_large) from error
    except UnidentifiedImageError as error:
        cause = "is not a JPEG, PNG, WebP or HEIC picture" if data else "is an empty file"
        raise BadInput(f"the photo {name} {cause}") from error
    except Exception as error:  # on damaged data, the decoders raise errors of a dozen kinds
        raise BadInput(f"the photo {name} is damaged or cut short: {error}") from error


def _enable_heic(name: str) -> None:
    try:
        import pillow_heif
    except ImportError as error:
        fix = "install Shoalwatch with its `heic` extra (pip install '.[heic]'), or save it as JPEG"
        raise BadInput(f"the photo {name} is HEIC: {fix}") from error
    pillow_heif.register_heif_opener()


def _orientation(image: Image.Image) -> int:
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation)
    except (SyntaxError, ValueError, OSError, struct.error):  # the pixels are none the worse
        return 1
    return int(orientation) if orientation in _UPRIGHT else 1


def _halvings(size: Size) -> int:
    """The power of two that brings `size` within MAX_SIDE."""
    return 1 << ((max(size) - 1) // MAX_SIDE).bit_length()


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image if image.mode == "RGB" else image.convert("RGB")
