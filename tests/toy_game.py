"""Minnow Dash: three seats and a die. It keeps every layer honest about the game interface.

The companion rolls. The player moves their minnow that far up their lane, or one square only.
"""

from typing import ClassVar, NamedTuple

from companion.game import (
    Advice,
    Controls,
    Equipment,
    Game,
    IllegalAction,
    Offer,
    Opponent,
    Option,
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
    Mark,
    Meaning,
    Part,
    Piece,
    Polygon,
    Scene,
    Zone,
)

SEATS = (Seat("Red", "#d03030"), Seat("Gold", "#e8c020"), Seat("Blue", "#2050d0"))
LETTERS = "rgb"


class Race(NamedTuple):
    places: tuple[int, ...]
    seat: int
    roll: int
    turns: int


class MinnowDash(Game[Race]):
    name = "dash"
    title = "Minnow Dash"
    summary = ("Move as far as the die says, or one square. The first to the end wins.",)
    declared = (Option("length", "How long is a lane?", 7, ((5, "Short"), (7, "Long")), True),)
    seats = SEATS

    @property
    def end(self):
        return self.options["length"] - 1

    def opening(self):
        return Race((0, 0, 0), 0, 0, 0)

    def seat(self, position):
        return position.seat

    def chances(self, position):
        return {} if position.roll or self.result(position) else {"d1": 1, "d2": 1, "d3": 1}

    def actions(self, position):
        room = self.end - position.places[position.seat]
        return [f"go{n}" for n in sorted({1, min(position.roll, room)})] if position.roll else []

    def play(self, position, action):
        if action in self.chances(position):
            return position._replace(roll=int(action[1]))
        if action not in self.actions(position):
            raise IllegalAction("Move as far as the die says, or one square.")
        places = list(position.places)
        places[position.seat] += int(action[2])
        return Race(tuple(places), (position.seat + 1) % 3, 0, position.turns + 1)

    def result(self, position):
        home = tuple(seat for seat, place in enumerate(position.places) if place == self.end)
        return Result(home, "first home", (Cell("lanes", home[0], self.end),)) if home else None

    def text(self, position):
        return " ".join(map(str, (*position.places, *position[1:])))

    def parse(self, text):
        fields = text.split()
        if len(fields) != 6 or not all(field.isdecimal() for field in fields):
            raise BadInput("a race is six numbers")
        numbers = tuple(map(int, fields))
        return Race(numbers[:3], *numbers[3:])

    def layout(self, position):
        lanes = zip(LETTERS, position.places, strict=True)
        squares = range(self.end + 1)
        return {"lanes": tuple(tuple(c if n == at else EMPTY for n in squares) for c, at in lanes)}

    def __init__(self, options=None):
        super().__init__(options)
        self.equipment = DashEquipment(self)
        self.controls = DashControls(self)
        self.tracker = DashTracker(self)
        self.opponent = DashOpponent(self)


class DashEquipment(Equipment):
    @property
    def scene(self):
        zone = Zone("lanes", 3, self.game.end + 1)
        size = (30.0 * zone.cols + 8, 98.0)
        places = (zone.place(row, col) for _, row, col in zone.cells)
        squares = (Polygon.box((30 * x, 30 * y), (28, 28), "#d8e4e8") for x, y in places)
        art = (Polygon.box((0, 0), size, "#486070"), *squares)
        pieces = tuple(
            Piece(seat.name.lower(), letter, (Circle((0, 0), 10, seat.colour),))
            for seat, letter in zip(SEATS, LETTERS, strict=True)
        )
        return Scene(size, (Part(zone, (size[0] / 2, 49), (30, 30), art),), pieces, ("lanes",))

    def lesson(self):
        return [
            self.game.layout(Race(places, 0, 0, 0)) for places in ((1, 3, 4), (4, 2, 1), (0, 0, 0))
        ]

    def cell_name(self, cell):
        return f"{LETTERS[cell.row]}{cell.col}"


class DashControls(Controls):
    buttons: ClassVar = {Button.LEFT: "Other move", Button.RIGHT: "Other move", Button.SWIM: "Move"}

    def subjects(self, position):
        seat, place = position.seat, position.places[position.seat]
        offers = tuple(
            Offer(
                go, f"Go {go[2]}", (Mark(Cell("lanes", seat, place + int(go[2])), Meaning.TARGET),)
            )
            for go in self.game.actions(position)
        )
        marks = tuple(mark for offer in offers for mark in offer.marks)
        minnow = Subject("minnow", "Your minnow", (Cell("lanes", seat, place),), offers, marks)
        return [minnow] if offers else []

    def describe(self, position, action):
        verb = "rolls" if action[0] == "d" else "moves"
        return f"{SEATS[position.seat].name} {verb} {action[-1]}."


class DashTracker(Tracker):
    def accept(self, position, board, seat, actions_left):
        if any(board.count(letter) != 1 for letter in LETTERS):
            raise BadInput("Each lane needs its minnow.")
        places = tuple(board.index(letter) % (self.game.end + 1) for letter in LETTERS)
        return Race(places, seat, position.roll * (seat == position.seat), position.turns + 1)


class DashOpponent(Opponent):
    def advise(self, position, effort):
        return Advice(tuple(self.game.actions(position)[-1:]))
