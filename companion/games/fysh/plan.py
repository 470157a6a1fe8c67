"""A plan of the board: its text, its checks, and the plan that the plain sizes stand for.

    #ssss#/#ssss#/#ssss#/#pppp#/pppppp/pppppp/pppppp/pppppp/#pppp#/#NNNN#/#NNNN#/#NNNN#

`p` is a square of the Pool and `#` is no square. A Reef square is `r`, or the fish that starts
on it.
"""

import re
from string import ascii_lowercase

from companion.games.fysh.actions import Square
from companion.table import NO_CELL, BadInput

POOL, REEF = "p", "r"
FISH_A_SIDE = 12
POOL_SIZES = range(4, 9)
REEF_DEPTHS = (2, 3)

MAX_SIZE = 16
"""Squares each way."""


def rows_of(text: str) -> list[str]:
    """Rows may be joined by `/` or stand on lines of their own, as people type them."""
    return re.findall(r"[^/\s]+", text[: 4 * MAX_SIZE**2])


def square_at(row: int, col: int, height: int) -> Square:
    return Square(ascii_lowercase[col], height - row)


def sized(width: int, reef: int) -> str:
    """A square Pool between two Reefs. Fish fill the nearest rows, the last from the middle."""
    if width not in POOL_SIZES:
        raise BadInput(f"the Pool must be 4 to 8 squares wide, not {width}")
    if reef not in REEF_DEPTHS or reef * width < FISH_A_SIDE:
        raise BadInput(f"a Reef {width} wide must be 2 or 3 rows deep and hold twelve fish")
    full, spare = divmod(FISH_A_SIDE, width)
    white = ["N" * width] * full + [("N" * spare).center(width, REEF), REEF * width, REEF * width]
    black = [row[::-1].replace("N", "s") for row in white[:reef]][::-1]
    return "/".join([*black, *[POOL * width] * width, *white[:reef]])


def _between(*rows: str, black: str) -> str:
    return "/".join([black, *rows, black[::-1].replace("s", "N")])


USUAL_PLANS = {
    "A square Pool": sized(6, 2),
    "A round Pool": _between("#pppp#", *["pppppp"] * 4, "#pppp#", black="#ssss#/#ssss#/#ssss#"),
    "A large round Pool": _between(
        *("##pppp##", "#pppppp#", *["pppppppp"] * 4, "#pppppp#", "##pppp##"),
        black="#ssssss#/#ssssss#",
    ),
    "A small Pool": sized(4, 3),
    "Reefs on four sides": _between(*["Eppppppw"] * 6, black="#ssssss#"),
}


def checked(text: str) -> list[str]:
    """The plan's rows. Raises BadInput with the square and the reason."""
    rows = rows_of(text)
    if not rows or max(len(rows), *map(len, rows)) > MAX_SIZE:
        raise BadInput(f"a plan has 1 to {MAX_SIZE} rows, of at most {MAX_SIZE} squares")
    height, width = len(rows), len(rows[0])
    for number, row in enumerate(rows):
        if len(row) != width:
            ranks = f"rank {height - number} has {len(row)} places and rank {height} has {width}"
            raise BadInput(f"the plan's rows differ in length: {ranks}")
        if odd := re.search(f"[^{POOL}{REEF}{NO_CELL}NESWnesw]", row):
            raise BadInput(
                f"the plan has {odd[0]!r} on {square_at(number, odd.start(), height)}; write p for "
                "the Pool, r for an empty Reef square, NESW or nesw for a fish, or # for no square"
            )
    for side, letters in (("White", "NESW"), ("Black", "nesw")):
        if (count := sum(map("".join(rows).count, letters))) != FISH_A_SIDE:
            raise BadInput(f"the plan gives {side} {count} fish, and a side has twelve")
    _check_pool(rows)
    return rows


def _check_pool(rows: list[str]) -> None:
    pool = [(y, x) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == POOL]
    if len(pool) < 4:
        raise BadInput("the plan's Pool needs at least four squares, written p")
    ys, xs = ([place[axis] for place in pool] for axis in (0, 1))
    top, left, height, width = min(ys), min(xs), max(ys) - min(ys) + 1, max(xs) - min(xs) + 1
    for y, x in pool:
        if height != width or (top + x - left, left + width - 1 - (y - top)) not in pool:
            far = max(pool, key=lambda at: max(at[0] - top, at[1] - left))
            square = square_at(*(far if height != width else (y, x)), len(rows))
            raise BadInput(
                "the plan's Pool does not map onto itself by a quarter turn, which would carry "
                f"{square} out of it"
            )
