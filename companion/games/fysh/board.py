"""The board's geometry, worked out once for each size.

A board is a string with one letter a square, from Black's back row down, as White sees it. Strings
are sliced, compared and hashed in C, which makes them the quickest plain value to search with.
"""

from enum import StrEnum
from functools import cache
from operator import itemgetter

from companion.games.fysh.actions import Square
from companion.table import EMPTY, BadInput

FISH_A_SIDE = 12
POOL_SIZES = range(4, 9)
REEF_DEPTHS = (2, 3)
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
    """Squares are numbered by their place in the board's string."""

    def __init__(self, width: int, reef: int) -> None:
        if width not in POOL_SIZES:
            raise BadInput(f"the Pool must be 4 to 8 squares wide, not {width}")
        if reef not in REEF_DEPTHS or reef * width < FISH_A_SIDE:
            raise BadInput(f"a Reef {width} wide must be 2 or 3 rows deep and hold twelve fish")
        self.width, self.reef, self.height = width, reef, width + 2 * reef
        self.size = width * self.height
        self.pool = range(reef * width, (reef + width) * width)
        self.squares = [
            Square("abcdefgh"[index % width], self.height - index // width)
            for index in range(self.size)
        ]
        self.index = {square: index for index, square in enumerate(self.squares)}
        self.ahead = [[self._ray(index, way) for way in range(4)] for index in range(self.size)]
        """For each square and heading, the squares that lie ahead, nearest first."""
        self.carried = [list(range(self.size))]
        """For 0, 1, 2 or 3 (or -1) quarter turns of the Pool, where each square's fish ends up."""
        for _ in range(3):
            self.carried.append([self._clockwise(index) for index in self.carried[-1]])
        self._gather = [itemgetter(*(self.carried[-n][at] for at in self.pool)) for n in range(4)]

    def __reduce__(self) -> tuple[object, tuple[int, int]]:
        return grid_of, (self.width, self.reef)

    def rotated(self, board: str, quarters: int) -> str:
        pool = "".join(self._gather[quarters](board)).translate(TURNED[quarters])
        return board[: self.pool.start] + pool + board[self.pool.stop :]

    def pool_is_empty(self, board: str) -> bool:
        return board.count(EMPTY, self.pool.start, self.pool.stop) == len(self.pool)

    def rows(self, board: str) -> list[str]:
        return [board[start : start + self.width] for start in range(0, self.size, self.width)]

    def start(self) -> str:
        """Fish face the Pool and fill the rows nearest to it, the last row from the middle."""
        full, spare = divmod(FISH_A_SIDE, self.width)
        reef = ("N" * self.width * full + ("N" * spare).center(self.width, EMPTY)).ljust(
            self.pool.start, EMPTY
        )[: self.pool.start]
        return half_turned(reef).lower() + EMPTY * len(self.pool) + reef

    def _ray(self, index: int, heading: int) -> tuple[int, ...]:
        row, col = divmod(index, self.width)
        step = (-self.width, 1, self.width, -1)[heading]
        room = (row, self.width - 1 - col, self.height - 1 - row, col)[heading]
        return tuple(index + step * n for n in range(1, room + 1))

    def _clockwise(self, index: int) -> int:
        if index not in self.pool:
            return index
        row, col = divmod(index - self.pool.start, self.width)
        return self.pool.start + col * self.width + self.width - 1 - row


@cache
def grid_of(width: int, reef: int) -> Grid:
    return Grid(width, reef)


def half_turned(board: str) -> str:
    """The board as the other player sees it."""
    return board[::-1].translate(TURNED[2])


def put(board: str, index: int, letter: str) -> str:
    return board[:index] + letter + board[index + 1 :]
