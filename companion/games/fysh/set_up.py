"""Before play: lining up the fish, and shaking or entering the Shoal."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.games.fysh.board import Grid, Side
from companion.games.fysh.plan import FISH_A_SIDE
from companion.games.fysh.position import FIRST_TURN, Position
from companion.games.fysh.rules import Rules
from companion.games.fysh.shoal import BALL, Shoal, unfit
from companion.table import EMPTY


class Shaking(NamedTuple):
    """A game that lacks its formation or some of its fish."""

    board: str
    shoal: Shoal
    grid: Grid
    rules: Rules

    def __str__(self) -> str:
        return f"{'/'.join(self.grid.rows(self.board))} {'/'.join(self.shoal)}"

    @property
    def unfit(self) -> str:
        return unfit(self.shoal, self.grid, self.rules)

    def begun(self) -> Position:
        board, shoal, grid, rules = self
        return Position(board, Side.WHITE, FIRST_TURN, frozenset(), shoal, grid, rules)


Stage = Position | Shaking


def lined_up(board: str, grid: Grid) -> bool:
    """Each side's twelve fish stand on its own Reef."""
    return BALL not in board and all(
        side.fish_in(board) == FISH_A_SIDE == sum(board[at] in side.letters for at in home)
        for side, home in grid.home.items()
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
    tidied = (
        board and lined_up(board, grid) and (waiting or stuck or _faced_up(now.board, board, grid))
    )
    if not (tidied or untouched):
        return None
    start = Shaking(board if board and tidied else now.board, shoal or now.shoal, grid, now.rules)
    # Balls that are being entered by hand wait for End turn, unless the camera sees them too.
    if start.unfit or (waiting and shoal is None):
        return start
    if waiting and not tidied:
        return start
    if stuck and not tidied and board and grid.pool_is_empty(board):
        return start  # fish are off the board while the Reefs are tidied
    return start.begun()


def _faced_up(before: str, after: str, grid: Grid) -> bool:
    """The only change is that some fish now face the way that the plan starts them."""
    changed = [at for at, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]
    return bool(changed) and all(
        before[at] != EMPTY and after[at] == grid.facing.get(at) for at in changed
    )


def nearest_line_up(board: str, grid: Grid) -> str:
    """Strays are cleared away, and each Reef is filled up from the usual squares."""
    usual, squares = grid.start, list(grid.bare)
    for side, reef in grid.home.items():
        home = [at for at in reef if board[at] in side.letters]
        wanted = [at for at in reef if usual[at] != EMPTY and at not in home]
        for at in (home + wanted)[:FISH_A_SIDE]:
            squares[at] = board[at] if at in home else usual[at]
    return "".join(squares)
