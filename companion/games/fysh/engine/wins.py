"""Finds a win within the turn, if there is one. The search is exact.

It keeps a list of goals: the places where the formation could stand, each with the Rotates that
would bring it the right way round. A goal is dropped once it needs more actions than are left, and
only Swims that could serve a goal are tried. Sets of squares are integers, one bit a square.
"""

from functools import cache, lru_cache
from itertools import combinations

from companion.games.fysh.board import HEADING, Grid, Side
from companion.games.fysh.engine.moves import PIVOTS, Line, passed, rotates, swims
from companion.games.fysh.position import TOO_FEW, TURN, Position
from companion.games.fysh.rules import Rules
from companion.games.fysh.shoal import Shoal, placements
from companion.table import EMPTY

Goal = tuple[int, tuple[int, ...]]
"""Quarter turns clockwise still to come, and the squares to fill while 0, 1, 2 or 3 are."""

ROTATES = (0, 1, 2, 1)
"""The fewest Rotates that turn the Pool 0, 1, 2 or 3 quarters clockwise."""

_ANYWHERE = -1
_BITS = {
    letters: bytes(ord("1" if chr(code) in letters else "0") for code in range(256))
    for letters in (Side.WHITE.letters, Side.BLACK.letters, EMPTY)
}


class WinFinder:
    """For positions with one Shoal, size and set of rules. `nodes` counts those it has visited."""

    def __init__(self, position: Position) -> None:
        self._goals = _goals(position.shoal, position.grid, position.rules)
        self.nodes = 0

    def win(self, position: Position) -> Line | None:
        """Actions after which the side to move wins, if it spends any that are left on Pivots.

        The game must not be over.
        """
        return self._search(position, position.side, self._goals, set())

    def shortest_win(self, position: Position) -> Line | None:
        lines = (self.win(position._replace(left=n)) for n in range(1, position.left + 1))
        return next((line for line in lines if line is not None), None)

    def _search(
        self, position: Position, side: Side, goals: list[Goal], seen: set[Position]
    ) -> Line | None:
        self.nodes += 1
        if position.side is not side:
            return () if position.result() == side else None
        if position in seen:
            return None
        seen.add(position)
        goals, useful, formed = _prospects(position, goals)
        captures = side.other.fish_in(position.board) - TOO_FEW
        if (formed or captures <= 0) and passed(position).result() == side:
            return ()
        if not goals and captures > position.left:
            return None
        _allow_captures(useful, position, captures)
        for line, there in _useful_swims(position, useful):
            if (rest := self._search(there, side, goals, seen)) is not None:
                return line + rest
        for way, line in rotates(position):
            turned = [((quarters - way) % 4, squares) for quarters, squares in goals]
            if (rest := self._search(position.rotated(way), side, turned, seen)) is not None:
                return line + rest
        return None


def _squares_of(board: str, letters: str) -> int:
    return int(board.encode().translate(_BITS[letters])[::-1], 2)


def _prospects(position: Position, goals: list[Goal]) -> tuple[list[Goal], list[int], bool]:
    """The goals still in reach, where Swims can serve them, and whether one is met.

    A Swim that takes n Pivots first is of use only if it reaches one of the squares in useful[n].
    """
    lacking = ~_squares_of(position.board, position.side.letters)
    empty = _squares_of(position.board, EMPTY)
    left, width = position.left, position.grid.width
    live, useful, formed = [], [0] * TURN, False
    for goal in goals:
        quarters, squares = goal
        holes = squares[quarters] & lacking
        spare = left - ROTATES[quarters] - (holes & empty).bit_count()
        if spare >= 0 and holes & ~empty:
            spare = min(spare, left - ROTATES[quarters] - _fewest_swims(holes, width))
        if spare >= 0:
            live.append(goal)
            formed = formed or not (holes or quarters)
            useful[:spare] = [_ANYWHERE] * spare
            if spare < TURN:
                useful[spare] |= holes
    return live, useful, formed


def _allow_captures(useful: list[int], position: Position, captures: int) -> None:
    """A Swim captures one fish at most, and only by reaching a square that the other side holds."""
    spare = min(position.left - captures, TURN)
    if spare >= 0:
        useful[:spare] = [_ANYWHERE] * spare
        if spare < TURN:
            board, prey = position.board, position.side.other.letters
            useful[spare] |= sum(1 << at for at in rim(position.grid) if board[at] in prey)


def _useful_swims(position: Position, useful: list[int]) -> list[tuple[Line, Position]]:
    board, ahead = position.board, position.grid.ahead
    turnings = [
        (quarters, useful[len(ways)])
        for quarters, ways in enumerate(PIVOTS)
        if len(ways) < position.left and useful[len(ways)]
    ]
    steps = []
    for fish in position.fish(position.side) if turnings else ():
        if fish not in position.swum:
            for quarters, wanted in turnings:
                for square in ahead[fish][(HEADING[board[fish]] + quarters) % 4] or (fish,):
                    if wanted >> square & 1:
                        steps += swims(position, fish, quarters)
                        break
                    if board[square] == EMPTY:
                        break
    return steps


@lru_cache(maxsize=8192)
def _fewest_swims(holes: int, width: int) -> int:
    """A floor on the Swims that fill these squares.

    One Swim fills one empty square at most, but by pushing a line of both colours it can also take
    squares from the other side. Those that it fills lie in one row or column, and never touch.
    """
    places = [divmod(at, width) for at in range(holes.bit_length()) if holes >> at & 1]
    pairs = sum(
        (y == v or x == u) and abs(y - v) + abs(x - u) > 1
        for (y, x), (v, u) in combinations(places, 2)
    )
    return max(len(places) - pairs, 1)


@cache
def rim(grid: Grid) -> list[int]:
    """The Pool's outermost squares, from which a fish can be pushed out."""
    pool = grid.pool
    return [at for at in pool if any(not ray or ray[0] not in pool for ray in grid.ahead[at])]


@lru_cache(maxsize=16)
def _goals(shoal: Shoal, grid: Grid, rules: Rules) -> list[Goal]:
    goals = []
    for placement in placements(shoal, grid, rules):
        squares = tuple(sum(1 << grid.carried[-n][at] for at in placement) for n in range(4))
        goals += [(quarters, squares) for quarters in range(4)]
    return goals
