"""Before play: lining up the fish, and shaking or entering the Shoal."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.games.fysh.board import FISH_A_SIDE, Grid, Side
from companion.games.fysh.position import FIRST_TURN, Position
from companion.games.fysh.rules import Rules
from companion.games.fysh.shoal import BALLS, Shoal, count_balls
from companion.table import EMPTY


class Shaking(NamedTuple):
    """A game that lacks its formation or some of its fish."""

    board: str
    shoal: Shoal
    grid: Grid
    rules: Rules

    def __str__(self) -> str:
        return f"{'/'.join(self.grid.rows(self.board))} {'/'.join(self.shoal)}"

    def begun(self) -> Position:
        board, shoal, grid, rules = self
        return Position(board, Side.WHITE, FIRST_TURN, frozenset(), shoal, grid, rules)


Stage = Position | Shaking


def lined_up(board: str, grid: Grid) -> bool:
    """Each side's twelve fish stand on its own Reef."""
    black, white = board[: grid.pool.start], board[grid.pool.stop :]
    counts = Side.BLACK.fish_in(black), Side.WHITE.fish_in(white)
    return counts == (FISH_A_SIDE, FISH_A_SIDE) and sum(s.fish_in(board) for s in Side) == sum(
        counts
    )


def still_open(history: Sequence[Stage]) -> bool:
    """The game began from a line-up, and no fish has entered the Pool."""
    start = history[0]
    if isinstance(start, Position) and (start.side, start.left) != (Side.WHITE, FIRST_TURN):
        return False
    calm = all(position.grid.pool_is_empty(position.board) for position in history)
    return calm and lined_up(start.board, start.grid)


def new_start(
    history: Sequence[Stage], board: str | None, shoal: Shoal | None, stuck: bool
) -> Stage | None:
    """The start that the table shows. `board` and `shoal` are None where they cannot be seen."""
    now, untouched = history[-1], len(history) == 1
    grid, waiting = now.grid, isinstance(now, Shaking)
    tidied = board and lined_up(board, grid) and (waiting or stuck or _faced_up(now.board, board))
    if not (tidied or untouched):
        return None
    start = Shaking(board if board and tidied else now.board, shoal or now.shoal, grid, now.rules)
    # Balls that are being entered by hand wait for End turn, unless the camera sees them too.
    if count_balls(start.shoal) != BALLS or (waiting and shoal is None):
        return start
    if waiting and not tidied:
        return start
    if stuck and not tidied and board and grid.pool_is_empty(board):
        return start  # fish are off the board while the Reefs are tidied
    return start.begun()


def _faced_up(before: str, after: str) -> bool:
    """The only change is that some fish now face the Pool."""
    changes = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    return bool(changes) and all(
        old + new in ("EN", "SN", "WN", "ns", "es", "ws") for old, new in changes
    )


def nearest_line_up(board: str, grid: Grid) -> str:
    """Strays are cleared away, and each Reef is filled up from the usual squares."""
    usual, squares = grid.start(), [EMPTY] * grid.size
    reefs = {Side.BLACK: range(grid.pool.start), Side.WHITE: range(grid.pool.stop, grid.size)}
    for side, reef in reefs.items():
        home = [at for at in reef if board[at] in side.letters]
        wanted = [at for at in reef if usual[at] != EMPTY and at not in home]
        for at in (home + wanted)[:FISH_A_SIDE]:
            squares[at] = board[at] if at in home else usual[at]
    return "".join(squares)
