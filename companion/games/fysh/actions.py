"""Swim, Pivot and Rotate, and their text forms."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from companion.table import BadInput


class Square(NamedTuple):
    file: str
    rank: int

    def __str__(self) -> str:
        return f"{self.file}{self.rank}"

    @classmethod
    def parse(cls, text: str) -> "Square":
        if not re.fullmatch(r"[a-zA-Z][0-9]{1,2}", text):
            raise BadInput(f"{text[:20]!r} is not a square; write one like c2")
        return cls(text[0].lower(), int(text[1:]))


class Way(IntEnum):
    """Quarter turns, seen from above."""

    RIGHT = CLOCKWISE = 1
    LEFT = ANTICLOCKWISE = -1


@dataclass(frozen=True, slots=True)
class Swim:
    square: Square

    def __str__(self) -> str:
        return f"{self.square}F"


@dataclass(frozen=True, slots=True)
class Pivot:
    square: Square
    way: Way

    def __str__(self) -> str:
        return f"{self.square}{'R' if self.way is Way.RIGHT else 'L'}"


@dataclass(frozen=True, slots=True)
class Rotate:
    way: Way

    def __str__(self) -> str:
        return "CW" if self.way is Way.CLOCKWISE else "CCW"


Action = Swim | Pivot | Rotate


@lru_cache(maxsize=1024)
def parse_action(text: str) -> Action:
    word = text.strip().upper()
    if word in ("CW", "CCW"):
        return Rotate(Way.CLOCKWISE if word == "CW" else Way.ANTICLOCKWISE)
    if not re.fullmatch(r"[A-Z][0-9]{1,2}[FLR]", word):
        raise BadInput(f"{text[:20]!r} is not an action; write one like c2F, c2L, c2R, CW or CCW")
    square = Square.parse(word[:-1])
    if word[-1] == "F":
        return Swim(square)
    return Pivot(square, Way.RIGHT if word[-1] == "R" else Way.LEFT)
