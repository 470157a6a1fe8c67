"""A referee with perfect readings of a board that a test moves by hand."""

from companion import referee
from companion.games import registry
from companion.games.fysh import parse_action
from companion.referee import events
from companion.table import Button, Reading, Status, ZoneReading
from companion.view import view_of

SHOAL = "o.../.o../..oo/...."
START = f"ssssss/ssssss/....../....../....../....../....../....../NNNNNN/NNNNNN {SHOAL} w 2 -"
MIDDLE = f"ssss../ssss../.s..s./..s.../...s../....../.N..N./..N..N/NNNN../NNNN.. {SHOAL} w 3 -"


class Sitting:
    """`truth` is the position that the players have in mind, and `board` what lies on the table."""

    def __init__(self, position=MIDDLE, camera=True, terms=None, **options):
        kind = registry.game_class("fysh")
        self.game = kind({**kind.options_in(position or START), **options})
        self.state, self.said = referee.begin(self.game), []
        self.truth = self.game.parse(position or START)
        self.board, self.shoal = list(self.truth.board), self.truth.shoal
        if position:
            self.send(events.NewGame(position=position, terms=terms))
            if camera:
                self.look()
        self.said.clear()

    @property
    def view(self):
        return view_of(self.state)

    @property
    def shown(self):
        return [step.action for step in self.state.shown.steps[1:]]

    def kinds(self, *ignored):
        return [ruling.kind for ruling in self.said if ruling.kind not in ("action", *ignored)]

    def last(self, kind):
        return [ruling for ruling in self.said if ruling.kind == kind][-1]

    def send(self, event):
        self.state, rulings = referee.step(self.state, event)
        self.said += rulings
        return rulings

    def press(self, *buttons):
        for button in buttons:
            self.send(events.Pressed(Button(button)))

    def wait(self, seconds):
        self.send(events.Tick(self.state.now + seconds))

    def reading(self):
        table = self.truth._replace(board="".join(self.board), shoal=self.shoal or ())
        layout = dict(self.game.layout(table))
        return Reading.of(layout if self.shoal else {**layout, "shoal": None})

    def look(self, reading=None):
        """A hand comes and goes, and the camera sees the table."""
        self.send(events.Seen(Reading({}, still=False)))
        self.wait(0.5)
        self.send(events.Seen(reading or self.reading()))

    def doubtful(self, **squares):
        """The table's reading, but with these odds on these squares."""
        zones = dict(self.reading().zones)
        for square, odds in squares.items():
            name, row, col = self.cell(square)
            rows = [list(line) for line in zones[name].odds]
            rows[row][col] = odds
            zones[name] = ZoneReading(Status.UNSURE, tuple(map(tuple, rows)))
        return Reading(zones)

    def cell(self, square):
        return next(
            cell
            for cell in self.game.tracker.cells
            if self.game.equipment.cell_name(cell) == square
        )

    def play(self, *actions, seen=True):
        for action in actions:
            self.truth = self.truth.play(parse_action(action))
        self.board = list(self.truth.board)
        if seen:
            self.look()

    def each(self, *actions):
        for action in actions:
            self.play(action)

    def back_to(self, position):
        self.truth = position
        self.play()

    def set(self, **squares):
        """Changes squares whatever the rules say."""
        names = [str(square) for square in self.truth.grid.squares]
        for square, letter in squares.items():
            self.board[names.index(square)] = letter
        self.look()

    def marked(self, meaning):
        return {
            self.game.equipment.cell_name(cell) for cell, why in self.view.marks if why == meaning
        }
