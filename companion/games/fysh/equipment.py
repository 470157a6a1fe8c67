"""Our own drawing of a Fysh table, and the arrangements that teach a real one."""

import random
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from companion.game import Equipment
from companion.games.fysh.board import FISH_A_SIDE, HEADING, HEADINGS, Grid, Side
from companion.games.fysh.set_up import Stage
from companion.games.fysh.shoal import BALL, BALLS, Shoal
from companion.table import (
    EMPTY,
    Art,
    Cell,
    Circle,
    Figure,
    Layout,
    Line,
    Mount,
    Part,
    Piece,
    Point,
    Polygon,
    Scene,
    Zone,
)

if TYPE_CHECKING:
    from companion.games.fysh.game import Fysh

BLACK_REEF, POOL, WHITE_REEF = BOARD = ("black_reef", "pool", "white_reef")
SHOAL = "shoal"

_SQUARE, _HOLE, _RIM, _GAP = 30.0, 18.0, 3.0, 5.0

_HALF_FISH = (
    *((0, -13), (2.6, -11.4), (4.9, -8.4), (6.2, -4.6), (6.3, -1.2), (8.6, 2.4), (5.2, 2.6)),
    *((3.4, 5), (1.6, 6.8), (6.8, 12.6), (0, 10.4)),
)
"""The right half of a fish's outline, from its nose to the fork of its tail."""


def _fish(body: str, trim: str) -> Art:
    outline = (*_HALF_FISH, *((-x, y) for x, y in _HALF_FISH[-2:0:-1]))
    return (
        Polygon(outline, body, trim, 0.6),
        Line(((-4.4, -5), (-2.2, -3.8), (0, -3.4), (2.2, -3.8), (4.4, -5)), trim, 0.6),
        Circle((-2.1, -8), 1.1, trim),
        Circle((2.1, -8), 1.1, trim),
    )


PIECES = (
    Piece("white", "NESW", _fish("#fbf7ec", "#35505e"), height=5),
    Piece("black", "nesw", _fish("#141d27", "#b9cbd4"), height=5),
    Piece("ball", BALL, (Circle((0, 0), 6.6, "#ff8a3d"), Circle((0, 0), 3.4, "#ffab70")), height=6),
)


def _squares(zone: Zone, centre: Point, rim: str, shades: tuple[str, str]) -> Part:
    size = (zone.cols * _SQUARE + 2 * _RIM, zone.rows * _SQUARE + 2 * _RIM)
    art: list[Figure] = [Polygon.box((0, 0), size, rim)]
    for _, row, col in zone.cells:
        x, y = zone.place(row, col)
        # Rings of shade, so that the Pool looks the same whichever way it is turned.
        shade = shades[int(max(abs(x), abs(y))) % 2]
        art.append(Polygon.box((x * _SQUARE, y * _SQUARE), (_SQUARE - 1.2, _SQUARE - 1.2), shade))
    return Part(zone, centre, (_SQUARE, _SQUARE), tuple(art))


def _tray(zone: Zone, centre: Point) -> Part:
    size = (zone.cols * _HOLE + 2 * _RIM, zone.rows * _HOLE + 2 * _RIM)
    tray = Polygon.box((0, 0), size, "#3d5a6c", "#243946", 1.5)
    places = (zone.place(row, col) for _, row, col in zone.cells)
    holes = (Circle((x * _HOLE, y * _HOLE), 5.4, "#1b2b35") for x, y in places)
    lid = (tray, Polygon.box((0, 0), (size[0] - 12, size[1] - 12), "#4d7186"))
    return Part(zone, centre, (_HOLE, _HOLE), (tray, *holes), lid)


def draw(grid: Grid, shoal_rows: int, shoal_cols: int) -> Scene:
    pool, reef = grid.width * _SQUARE + 2 * _RIM, grid.reef * _SQUARE + 2 * _RIM
    tray = max(shoal_rows, shoal_cols) * _HOLE + 2 * _RIM
    width, height = pool + 4 * _GAP + tray, pool + 2 * (reef + _GAP)
    sand, water = ("#b39563", ("#e0c795", "#e0c795")), ("#1d6580", ("#3a9cb8", "#3391ae"))
    turntable = Zone(POOL, grid.width, grid.width, Mount.TURNTABLE)
    parts = (
        _squares(Zone(BLACK_REEF, grid.reef, grid.width), (pool / 2, reef / 2), *sand),
        _squares(turntable, (pool / 2, height / 2), *water),
        _squares(Zone(WHITE_REEF, grid.reef, grid.width), (pool / 2, height - reef / 2), *sand),
        _tray(Zone(SHOAL, shoal_rows, shoal_cols, Mount.LOOSE), (width - tray / 2, height / 2)),
    )
    return Scene((width, height), parts, PIECES, BOARD)


def lay_out(grid: Grid, board: str, shoal: Shoal | None) -> Layout:
    rows = tuple(map(tuple, grid.rows(board)))
    return {
        BLACK_REEF: rows[: grid.reef],
        POOL: rows[grid.reef : -grid.reef],
        WHITE_REEF: rows[-grid.reef :],
        SHOAL: None if shoal is None else tuple(map(tuple, shoal)),
    }


def lesson(grid: Grid, shoal_rows: int, shoal_cols: int) -> list[Layout]:
    """Bare, then every heading scattered, then the start, which leaves the table ready to play."""
    scatter = random.Random(grid.size)  # any fixed seed: the page must picture the same each time

    def shaken() -> Shoal:
        holes = list((BALL * BALLS).ljust(shoal_rows * shoal_cols, EMPTY))
        scatter.shuffle(holes)
        return tuple("".join(holes[row::shoal_rows]) for row in range(shoal_rows))

    squares = list(("NESWnesw" * (FISH_A_SIDE // 4)).ljust(grid.size, EMPTY))
    scatter.shuffle(squares)
    return [
        lay_out(grid, EMPTY * grid.size, None),
        lay_out(grid, "".join(squares), shaken()),
        lay_out(grid, grid.start(), shaken()),
    ]


class FyshEquipment(Equipment[Stage]):
    game: "Fysh"

    @cached_property
    def scene(self) -> Scene:
        return draw(self.game.grid, *self.game.holes)

    def lesson(self) -> Sequence[Layout]:
        return lesson(self.game.grid, *self.game.holes)

    @property
    def first_seat_is_far(self) -> bool:
        return self.game.swapped

    def cell_name(self, cell: Cell) -> str:
        if cell.zone == SHOAL:
            return f"row {cell.row + 1}, hole {cell.col + 1} of the Shoal"
        return str(self.game.grid.squares[self.game.places.index(cell)])

    def label_name(self, label: str) -> str:
        if label not in HEADING:
            return super().label_name(label)
        return f"a {Side.of(label)} fish facing {HEADINGS[HEADING[self.game.other_end(label)]]}"
