"""The Shoal's balls, and the squares on which four fish would match them."""

from functools import lru_cache

from companion.games.fysh.board import Grid
from companion.games.fysh.plan import rows_of
from companion.games.fysh.rules import Rules
from companion.table import EMPTY, NO_CELL, BadInput

BALL = "o"
BALLS = 4
SHOAL_SIZES = range(2, 9)

Shoal = tuple[str, ...]
"""Its rows as it lies, the same way round as the board's, with `#` where it has no hole."""

FITS_NOWHERE = "That formation fits nowhere in the Pool. Shake again."


def parse_shoal(text: str, grid: Grid, rules: Rules) -> Shoal:
    """Any number of balls is let through, since set-up enters them one at a time."""
    shoal = tuple(rows_of(text.lower()))
    if len(set(map(len, shoal))) != 1 or set("".join(shoal)) - {BALL, EMPTY, NO_CELL}:
        raise BadInput(
            "the Shoal must be rows of equal length, with o for a ball, . for a hole and # for none"
        )
    if not {len(shoal), len(shoal[0])} <= set(SHOAL_SIZES):
        raise BadInput("the Shoal must be 2 to 8 holes each way")
    if "".join(emptied(shoal)).count(EMPTY) < BALLS:
        raise BadInput("the Shoal needs a hole for each of its four balls")
    if rules.formation == "exact" and grid.pool_size not in (len(shoal), len(shoal[0])):
        raise BadInput('formation = "exact" needs a Shoal as wide as the Pool')
    return shoal


def emptied(shoal: Shoal) -> Shoal:
    return tuple(row.replace(BALL, EMPTY) for row in shoal)


def unfit(shoal: Shoal, grid: Grid, rules: Rules) -> str:
    """Why no game can be played to this Shoal, or nothing."""
    if (balls := count_balls(shoal)) != BALLS:
        return f"The Shoal needs four balls, and has {balls}."
    return "" if placements(shoal, grid, rules) else FITS_NOWHERE


def count_balls(shoal: Shoal) -> int:
    return "".join(shoal).count(BALL)


def turned(shoal: Shoal, quarters: int) -> Shoal:
    for _ in range(quarters % 4):
        shoal = tuple("".join(column) for column in zip(*reversed(shoal), strict=True))
    return shoal


@lru_cache(maxsize=256)
def placements(shoal: Shoal, grid: Grid, rules: Rules) -> tuple[tuple[int, ...], ...]:
    """Every set of four squares that holds the formation."""
    shapes = [turned(shoal, quarters) for quarters in range(4 if rules.formation_turns else 1)]
    for rows in list(shapes) if rules.formation_mirrors else ():
        shapes += rows[::-1], tuple(row[::-1] for row in rows)
    area = grid.pool if rules.formation_area == "pool" else grid.index.values()
    squares, found = {divmod(at, grid.width): at for at in area}, set()
    for rows in shapes:
        balls = [(y, x) for y, row in enumerate(rows) for x, hole in enumerate(row) if hole == BALL]
        shifts = [(y - balls[0][0], x - balls[0][1]) for y, x in squares]
        for down, across in [grid.pool_corner] if rules.formation == "exact" else shifts:
            moved = [(y + down, x + across) for y, x in balls]
            if all(place in squares for place in moved):
                found.add(tuple(squares[place] for place in moved))
    return tuple(sorted(found))
