"""What one photo says: the formation, each side's fish, and who has won if a turn has ended."""

from itertools import zip_longest

from companion.game import Verdict
from companion.games.fysh.board import Side
from companion.games.fysh.position import TURN
from companion.games.fysh.set_up import Shaking
from companion.games.fysh.shoal import BALLS, count_balls
from companion.table import NO_CELL


def judge(table: Shaking) -> Verdict:
    """The board and the Shoal turn together, so it does not matter at which end White sits."""
    position, known = table.begun()._replace(left=TURN), count_balls(table.shoal) == BALLS
    fish = {side.value: side.fish_in(table.board) for side in Side}
    formed = [side.value for side in Side if known and position.formation(side)]
    if not known:
        ending = "The Shoal does not show four balls, so the formation is not known."
    elif table.unfit:
        ending = table.unfit
    elif len(formed) == len(Side):
        ending = "Both hold the formation: if a turn has just ended, whoever moved wins."
    elif (result := position.result()) is None:
        ending = "Nobody has won."
    elif result == "draw":
        ending = "Both are down to four fish: if a turn has just ended, it is a draw."
    else:
        how = "holds the formation" if formed else "has left the other side four fish or fewer"
        ending = f"{result.title()} {how}: if a turn has just ended, {result.title()} wins."
    counts = f"White has {fish['white']} fish (capitals) and Black has {fish['black']}."
    figures = {"fish": fish, "formed": formed, "shoal": list(table.shoal) or None}
    return Verdict("\n".join([*_draw(table), counts, ending]), figures)


def _draw(table: Shaking) -> list[str]:
    grid = table.grid
    top, rule = grid.pool_corner[0], "   " + "-" * (2 * grid.width - 1)
    rows = (" ".join(row).replace(NO_CELL, " ") for row in grid.rows(table.board))
    lines = [f"{grid.height - n:2} {row}" for n, row in enumerate(rows)]
    pool = slice(top, top + grid.pool_size)
    lines[pool] = [rule, *lines[pool], rule]
    lines.append("   " + " ".join(square.file for square in grid.squares[: grid.width]))
    tray = [""] * top + ["Shoal", *(" ".join(row) for row in table.shoal or ["?"])]
    return [f"{a}     {b}".rstrip() for a, b in zip_longest(lines, tray, fillvalue="")]
