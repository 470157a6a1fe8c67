"""SQLite's log, which SQLite itself cuts off at the first changed byte and says nothing.

The layout is that of https://www.sqlite.org/fileformat.html, under "The Write-Ahead Log".
"""

import struct
from collections.abc import Iterator
from itertools import dropwhile

_HEADER, _FRAME_HEADER, _PAGE = 32, 24, 4096
_FRAME = _FRAME_HEADER + _PAGE
_START = struct.pack(">3I", 0x377F0682, 3007000, _PAGE)
"""The magic number for little-endian sums, the format's version, and the size of a page."""

_Sums = tuple[int, int]


def is_broken(log: bytes) -> bool:
    """Something was committed after a bad byte. A power cut only tears the last commit."""
    right = mended(log)
    if len(log) >= _HEADER + _FRAME and log[:_HEADER] != right[:_HEADER]:
        return True
    starts = range(_HEADER, len(right), _FRAME)
    dropped = dropwhile(lambda at: log[at : at + _FRAME] == right[at : at + _FRAME], starts)
    return sum(any(right[at + 4 : at + 8]) for at in dropped) > 1


def mended(log: bytes) -> bytes:
    """With every sum made to fit. The games' own CRCs then tell which of them are whole."""
    salt = _salt(log)
    head = _START + log[12:16].ljust(4, b"\0") + salt
    sums = _summed(head, (0, 0))
    parts = [head, struct.pack(">2I", *sums)]
    for frame in _frames(log):
        sums = _summed(frame[:8] + frame[_FRAME_HEADER:], sums)
        parts += [frame[:8], salt, struct.pack(">2I", *sums), frame[_FRAME_HEADER:]]
    return b"".join(parts)


def _salt(log: bytes) -> bytes:
    """The header's, unless that is damaged. Frames with another are left from an earlier log."""
    sound = struct.pack(">2I", *_summed(log[:24].ljust(24, b"\0"), (0, 0))) == log[24:_HEADER]
    at = 16 if sound and log.startswith(_START) else _HEADER + _FRAME + 8
    return log[at : at + 8].ljust(8, b"\0")


def _frames(log: bytes) -> Iterator[bytes]:
    salt = _salt(log)
    for at in range(_HEADER, len(log) - _FRAME + 1, _FRAME):
        if log[at + 8 : at + 16] == salt and any(log[at : at + 4]):
            yield log[at : at + _FRAME]


def _summed(data: bytes, sums: _Sums) -> _Sums:
    one, two = sums
    for first, second in struct.iter_unpack("<2I", data):
        one = (one + first + two) & 0xFFFFFFFF
        two = (two + second + one) & 0xFFFFFFFF
    return one, two
