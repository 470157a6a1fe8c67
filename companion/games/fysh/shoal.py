"""The Shoal's balls, and the squares on which four fish would match them."""

from functools import lru_cache

from companion.games.fysh.board import Grid
from companion.games.fysh.rules import Rules
from companion.table import EMPTY, BadInput

BALL = "o"
BALLS = 4
SHOAL_SIZES = range(3, 7)

Shoal = tuple[str, ...]
"""Its rows, the same way round as the board's."""


def check_size(rows: int, cols: int, grid: Grid, rules: Rules) -> None:
    if rows not in SHOAL_SIZES or cols not in SHOAL_SIZES or max(rows, cols) > grid.width:
        raise BadInput("the Shoal must be 3 to 6 holes each way, and no larger than the Pool")
    if rules.formation == "exact" and cols != grid.width:
        raise BadInput('formation = "exact" needs a Shoal as wide as the Pool')


def parse_shoal(text: str, grid: Grid, rules: Rules) -> Shoal:
    """Any number of balls is let through, since set-up enters them one at a time."""
    shoal = tuple(text.lower().split("/"))
    if len(set(map(len, shoal))) != 1 or set("".join(shoal)) - {BALL, EMPTY}:
        raise BadInput("the Shoal must be rows of equal length, with o for a ball and . for a hole")
    check_size(len(shoal), len(shoal[0]), grid, rules)
    return shoal


def count_balls(shoal: Shoal) -> int:
    return "".join(shoal).count(BALL)


def turned(shoal: Shoal, quarters: int) -> Shoal:
    for _ in range(quarters % 4):
        shoal = tuple("".join(column) for column in zip(*reversed(shoal), strict=True))
    return shoal


@lru_cache(maxsize=256)
def placements(shoal: Shoal, grid: Grid, rules: Rules) -> tuple[tuple[int, ...], ...]:
    """Every set of four Pool squares that holds the formation."""
    found = set()
    for quarters in range(4 if rules.formation_turns else 1):
        rows = turned(shoal, quarters)
        balls = [(y, x) for y, row in enumerate(rows) for x, hole in enumerate(row) if hole == BALL]
        reach = range(1) if rules.formation == "exact" else range(-grid.width, grid.width)
        for down in reach:
            for across in reach:
                moved = [(y + down, x + across) for y, x in balls]
                if all(0 <= y < grid.width and 0 <= x < grid.width for y, x in moved):
                    found.add(tuple(grid.pool.start + y * grid.width + x for y, x in moved))
    return tuple(sorted(found))
