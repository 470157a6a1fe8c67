"""Finds how long an MP4 or QuickTime video plays, which OpenCV does not tell.

Trimming without re-encoding leaves the frames in the file, and only shortens the track.
"""

import math
import struct
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

_MOST_BOXES = 1000
"""That are looked at in one box. A whole film has a dozen, unless it is in fragments."""

_Span = tuple[int, int]


def shown_seconds(path: Path) -> float:
    """The length of the longest track with a picture, or infinity if the file does not say."""
    lengths = []
    with path.open("rb") as file:
        try:
            for movie in _boxes(file, (0, path.stat().st_size), b"moov"):
                for header in _boxes(file, movie, b"mvhd"):
                    (ticks,) = _fields(file, header, ">12xI", ">20xI")
                    for track in _boxes(file, movie, b"trak"):
                        lengths += [length / ticks for length in _lengths(file, track)]
        except (struct.error, ZeroDivisionError):
            return math.inf
    return max(lengths, default=0) or math.inf


def _lengths(file: BinaryIO, track: _Span) -> Iterator[int]:
    for header in _boxes(file, track, b"tkhd"):
        length, width = _fields(file, header, ">20xI52xI", ">28xQ52xI")
        if width:
            yield length


def _boxes(file: BinaryIO, within: _Span, kind: bytes) -> list[_Span]:
    """Where the contents of each box of that kind lie."""
    return [span for name, span in islice(_walk(file, *within), _MOST_BOXES) if name == kind]


def _walk(file: BinaryIO, start: int, end: int) -> Iterator[tuple[bytes, _Span]]:
    while start + 8 <= end:
        file.seek(start)
        size, name = struct.unpack(">I4s", file.read(8))
        if size == 1:
            (size,) = struct.unpack(">Q", file.read(8))
        if size < 8:
            return
        yield name, (file.tell(), min(start + size, end))
        start += size


def _fields(file: BinaryIO, box: _Span, narrow: str, wide: str) -> tuple[int, ...]:
    """A header's first byte says whether its times have 32 bits or 64."""
    file.seek(box[0])
    data = file.read(struct.calcsize(wide))
    return struct.unpack_from(wide if data[:1] == b"\x01" else narrow, data)
