"""The board's geometry, worked out once for each plan.

A board is a string with one letter a place, from Black's back row down, as White sees it. Strings
are sliced, compared and hashed in C, which makes them the quickest plain value to search with.
"""

import re
from enum import StrEnum
from functools import cache
from itertools import takewhile
from operator import itemgetter

from companion.games.fysh import plan
from companion.table import EMPTY, NO_CELL

HEADINGS = ("north", "east", "south", "west")

HEADING = {letter: index % 4 for index, letter in enumerate("NESWnesw")}

TURNED = [
    str.maketrans("NESWnesw", ("NESW" * 2)[n : n + 4] + ("nesw" * 2)[n : n + 4]) for n in range(4)
]
"""For `str.translate`: every fish turned by 0, 1, 2 or 3 (or -1) quarters clockwise."""


class Side(StrEnum):
    WHITE = "white"
    BLACK = "black"

    @property
    def other(self) -> "Side":
        return Side.BLACK if self is Side.WHITE else Side.WHITE

    @property
    def letters(self) -> str:
        return "NESW" if self is Side.WHITE else "nesw"

    @classmethod
    def of(cls, fish: str) -> "Side":
        return cls.WHITE if fish.isupper() else cls.BLACK

    def fish_in(self, board: str) -> int:
        return sum(map(board.count, self.letters))


SIDES = tuple(Side)
"""By seat."""


class Grid:
    """Places are numbered as in the board's string, where those that are no square hold `#`."""

    def __init__(self, text: str) -> None:
        rows = plan.checked(text)
        marks, self.plan = "".join(rows), "/".join(rows)
        self.width, self.height, self.size = len(rows[0]), len(rows), len(marks)
        self.start = marks.replace(plan.POOL, EMPTY).replace(plan.REEF, EMPTY)
        self.bare = re.sub(f"[^{NO_CELL}]", EMPTY, marks)
        self.pool = dict.fromkeys(at for at, mark in enumerate(marks) if mark == plan.POOL)
        """As a dict, it keeps its order and is quick to look in."""
        ys, xs = [at // self.width for at in self.pool], [at % self.width for at in self.pool]
        self.pool_corner, self.pool_size = (min(ys), min(xs)), max(xs) - min(xs) + 1
        self.squares = [
            plan.square_at(*divmod(at, self.width), self.height) for at in range(self.size)
        ]
        self.index = {name: at for at, name in enumerate(self.squares) if marks[at] != NO_CELL}
        self.ahead = [[self._ray(index, way) for way in range(4)] for index in range(self.size)]
        """For each square and heading, the squares that lie ahead, nearest first."""
        self.carried = [list(range(self.size))]
        """For 0, 1, 2 or 3 (or -1) quarter turns of the Pool, where each square's fish ends up."""
        for _ in range(3):
            self.carried.append([self._clockwise(index) for index in self.carried[-1]])
        self.reefs = self._reefs()
        """Each run of Reef squares that touch."""
        self.facing = self._spread({at: f for at, f in enumerate(self.start) if f in HEADING})
        """For a Reef square, the fish that starts on it or nearest to it."""
        self.home = {s: sorted(at for at, f in self.facing.items() if f in s.letters) for s in Side}
        """The squares on which each side may line up."""
        first, last = self._span = min(self.pool), max(self.pool) + 1
        span, unturned = range(first, last), last - first
        self._gather = [
            itemgetter(*(turn[at] - first + unturned * (at not in self.pool) for at in span))
            for turn in (self.carried[-n] for n in range(4))
        ]
        runs = re.finditer(f"{plan.POOL}+|[^{plan.POOL}]+", marks[:last])
        water = (("\\." if run[0][0] == plan.POOL else ".") + f"{{{len(run[0])}}}" for run in runs)
        self._empty_pool = re.compile("".join(water)).match

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return grid_for, (self.plan,)

    def rotated(self, board: str, quarters: int) -> str:
        first, last = self._span
        span = board[first:last]
        turned = self._gather[quarters](span.translate(TURNED[quarters]) + span)
        return f"{board[:first]}{''.join(turned)}{board[last:]}"

    def pool_is_empty(self, board: str) -> bool:
        return self._empty_pool(board) is not None

    def rows(self, board: str) -> list[str]:
        return [board[start : start + self.width] for start in range(0, self.size, self.width)]

    def from_the_other_end(self) -> "Grid":
        """As White sees it from Black's place, with the colours exchanged."""
        exchanged = str.maketrans("NESWnesw", "neswNESW")
        return grid_for(half_turned(self.plan).translate(exchanged))

    def _ray(self, index: int, heading: int) -> tuple[int, ...]:
        row, col = divmod(index, self.width)
        step = (-self.width, 1, self.width, -1)[heading]
        room = (row, self.width - 1 - col, self.height - 1 - row, col)[heading]
        places = (index + step * n for n in range(1, room + 1))
        return tuple(takewhile(lambda at: self.bare[at] == EMPTY, places))

    def _clockwise(self, index: int) -> int:
        if index not in self.pool:
            return index
        (row, col), (top, left) = divmod(index, self.width), self.pool_corner
        return (top + col - left) * self.width + left + self.pool_size - 1 - (row - top)

    def _spread(self, found: dict[int, str]) -> dict[int, str]:
        """Gives each Reef square the value of the nearest of these that the Reef joins it to."""
        queue = list(found)
        for at in queue:
            for near in (ray[0] for ray in self.ahead[at] if ray):
                if near not in found and near not in self.pool:
                    found[near] = found[at]
                    queue.append(near)
        return found

    def _reefs(self) -> list[list[int]]:
        reefs: list[list[int]] = []
        for at in self.index.values():
            if at not in self.pool and not any(at in reef for reef in reefs):
                reefs.append(sorted(self._spread({at: ""})))
        return reefs


def grid_for(text: str) -> Grid:
    """The same plan always gives the same grid, however it was typed."""
    return _grid("/".join(plan.rows_of(text)))


def grid_of(width: int, reef: int) -> Grid:
    return grid_for(plan.sized(width, reef))


_grid = cache(Grid)


def half_turned(board: str) -> str:
    """The board as the other player sees it."""
    return board[::-1].translate(TURNED[2])


def put(board: str, index: int, letter: str) -> str:
    return board[:index] + letter + board[index + 1 :]
