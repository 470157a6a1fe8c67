"""Noughts and crosses for Shoalwatch, and the guide to adding a game.

    pip install examples/noughts        # beside Shoalwatch, whose registry finds the entry point
    shoalwatch demo --game noughts

A game is its rules and four parts. `Equipment` and `Controls` are always yours to write. The plain
`Tracker` tries every action to explain a board, which is enough while a turn has few, and the
plain `Opponent` takes a win if it sees one. The base classes in `companion.game` describe the rest.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from companion.game import (
    Board,
    Controls,
    Equipment,
    Game,
    IllegalAction,
    Offer,
    Result,
    Seat,
    Subject,
    Tracker,
)
from companion.table import (
    EMPTY,
    BadInput,
    Button,
    Cell,
    Circle,
    Layout,
    Mark,
    Meaning,
    Part,
    Piece,
    Polygon,
    Scene,
    Zone,
)

GRID = Zone("grid", rows=3, cols=3)
SQUARES = [file + rank for rank in "321" for file in "abc"]
ROWS = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
SEATS = (Seat("Crosses", "#c62f2f"), Seat("Noughts", "#1f4fbf"))
LETTERS = "xo"


class Noughts(Game[str]):
    """A position may be any immutable value. Here it is nine letters, from the top left."""

    name = "noughts"
    title = "Noughts and Crosses"
    summary = ("Take turns to put a piece on an empty square. Three in a row wins.",)

    def __init__(self, options: Mapping[str, object] | None = None) -> None:
        super().__init__(options)
        self.equipment, self.controls, self.tracker = Pieces(self), Choices(self), Overrules(self)

    @property
    def seats(self) -> tuple[Seat, ...]:
        return SEATS

    def opening(self) -> str:
        return EMPTY * 9

    def seat(self, position: str) -> int:
        return position.count("x") - position.count("o")

    def actions(self, position: str) -> Sequence[str]:
        free = [square for square, mark in zip(SQUARES, position, strict=True) if mark == EMPTY]
        return [] if self.result(position) else free

    def play(self, position: str, action: str) -> str:
        if action not in self.actions(position):
            raise IllegalAction("A piece goes on an empty square.")
        at = SQUARES.index(action)
        return position[:at] + LETTERS[self.seat(position)] + position[at + 1 :]

    def result(self, position: str) -> Result | None:
        for row in ROWS:
            if len(marks := {position[at] for at in row}) == 1 and EMPTY not in marks:
                cells = tuple(GRID.cells[at] for at in row)
                return Result((LETTERS.index(min(marks)),), "three stand in a row", cells)
        return None if EMPTY in position else Result((), "the grid is full")

    def text(self, position: str) -> str:
        return position

    def parse(self, text: str) -> str:
        if len(text) != 9 or set(text) - {EMPTY, *LETTERS} or self.seat(text) not in (0, 1):
            raise BadInput("a position is nine of x, o and ., with as many x as o, or one more")
        return text

    def layout(self, position: str) -> Layout:
        """What should stand where. The camera's readings are compared with this."""
        return {GRID.name: tuple(tuple(position[at : at + 3]) for at in (0, 3, 6))}


class Pieces(Equipment[str]):
    @cached_property
    def scene(self) -> Scene:
        """In millimetres. The page, the simulated camera and the printer all draw from it."""
        places = (GRID.place(row, col) for _, row, col in GRID.cells)
        squares = (Polygon.box((40 * x, 40 * y), (37, 37), "#f1e9d6") for x, y in places)
        board = Part(
            GRID, (66, 66), (40, 40), (Polygon.box((0, 0), (132, 132), "#55432f"), *squares)
        )
        red, blue = (seat.colour for seat in SEATS)
        cross = (Polygon.box((0, 0), (28, 9), red), Polygon.box((0, 0), (9, 28), red))
        ring = (Circle((0, 0), 14, blue), Circle((0, 0), 6, "#ffffff"))
        pieces = (Piece("cross", "x", cross), Piece("nought", "o", ring))
        return Scene((132, 132), (board,), pieces, (GRID.name,))

    def lesson(self) -> Sequence[Layout]:
        """What an owner photographs. Each square should be seen both empty and filled."""
        return [self.game.layout(marks) for marks in ("x.o.x.o.x", ".o.x.o.x.", "o...o...x")]

    def cell_name(self, cell: Cell) -> str:
        return SQUARES[GRID.cells.index(cell)]


class Choices(Controls[str]):
    buttons: ClassVar[Mapping[Button, str]] = {
        Button.PREVIOUS: "Choose the previous square",
        Button.NEXT: "Choose the next square",
        Button.SWIM: "Put a piece there",
    }

    def subjects(self, position: str) -> Sequence[Subject]:
        """Grouping the actions gives the game its buttons, taps and lights."""
        found = []
        for square in self.game.actions(position):
            cell = GRID.cells[SQUARES.index(square)]
            lit = (Mark(cell, Meaning.TARGET),)
            offer = Offer(square, "Play here", lit, Button.SWIM)
            found.append(Subject(square, f"The square {square}", (cell,), (offer,), lit))
        return found

    def describe(self, position: str, action: str) -> str:
        return f"{SEATS[self.game.seat(position)].name} play {action}."


class Overrules(Tracker[str]):
    def accept(self, position: str, board: Board, seat: int, actions_left: int | None) -> str:
        """For "The board is right". The count of pieces says whose turn it is."""
        return self.game.parse("".join(board))
