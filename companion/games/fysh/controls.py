"""The actions of Fysh as players meet them: what can be chosen, what lights up, what is said."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from companion.game import Controls, Fact, Offer, Subject
from companion.games.fysh import equipment
from companion.games.fysh.actions import Action, Pivot, Rotate, Swim, Way, parse_action
from companion.games.fysh.board import FISH_A_SIDE, Side
from companion.games.fysh.equipment import POOL, SHOAL
from companion.games.fysh.position import ACTIONS_IN_WORDS, NO_IDLE_ROTATE, Position
from companion.games.fysh.set_up import Shaking, Stage
from companion.games.fysh.shoal import BALL, BALLS, Shoal, count_balls
from companion.games.fysh.swimming import LOST, Path, Stop
from companion.table import Button, Cell, Mark, Meaning

if TYPE_CHECKING:
    from companion.games.fysh.game import Fysh

BEGIN = "begin"

_BUTTONS = {Way.LEFT: Button.LEFT, Way.RIGHT: Button.RIGHT}
_PIVOTS = {Way.LEFT: "left", Way.RIGHT: "right"}
_ROTATES = {Way.ANTICLOCKWISE: "anticlockwise", Way.CLOCKWISE: "clockwise"}


def subjects(position: Position, cells: Sequence[Cell]) -> list[Subject]:
    """`cells` gives each square's place on the table."""
    if position.result():
        return []
    fish = sorted(position.fish(position.side), key=position.grid.squares.__getitem__)
    refusal = "" if position.may_rotate() else NO_IDLE_ROTATE
    rotates = tuple(
        Offer(str(Rotate(way)), f"Rotate {words}", (), _BUTTONS[way], refusal, way.value)
        for way, words in _ROTATES.items()
    )
    water = tuple(cells[index] for index in position.grid.pool if index not in fish)
    pool = Subject(POOL, "The Pool", water, rotates, spin=0 if refusal else Way.RIGHT.value)
    return [*(_fish(position, index, cells) for index in fish), pool]


def _fish(position: Position, index: int, cells: Sequence[Cell]) -> Subject:
    square, path = position.grid.squares[index], position.swim_path(index)
    chosen = Mark(cells[index], Meaning.CHOSEN)
    if isinstance(path, Stop):
        blocked = Mark(cells[index], Meaning.BLOCKED)
        swim = Offer(str(Swim(square)), "Swim", (blocked,), Button.SWIM, path.value)
    else:
        swim = Offer(str(Swim(square)), "Swim", (chosen, *_wake(path, cells)), Button.SWIM)
    left, right = (
        Offer(str(Pivot(square, way)), f"Pivot {words}", (chosen,), _BUTTONS[way])
        for way, words in _PIVOTS.items()
    )
    label = f"The fish on {square}"
    return Subject(str(square), label, (cells[index],), (left, swim, right), swim.marks)


def _wake(path: Path, cells: Sequence[Cell]) -> list[Mark]:
    """The empty square that a Swim leads to, or else each fish that it pushes or takes."""
    meanings = [Meaning.PUSHED] * (len(path) - 2) or [Meaning.TARGET]
    if path[-1] == LOST:
        meanings[-1] = Meaning.LOST
    return [Mark(cells[at], meaning) for at, meaning in zip(path[1:], meanings, strict=False)]


def swimmers(position: Position, cells: Sequence[Cell]) -> list[Mark]:
    free = (
        at for at in position.fish(position.side) if not isinstance(position.swim_path(at), Stop)
    )
    return [Mark(cells[index], Meaning.MOVABLE) for index in free]


def describe(position: Position, action: Action) -> str:
    who, names = position.side.title(), position.grid.squares
    if isinstance(action, Rotate):
        return f"{who} rotates the Pool {_ROTATES[action.way]}."
    if isinstance(action, Pivot):
        return f"{who} pivots {action.square} {_PIVOTS[action.way]}."
    path = position.swim_path(position.grid.index[action.square])
    if isinstance(path, Stop):
        return path.value
    swim = f"{who} swims {action.square} to {names[path[1]]}"
    if path[-1] == LOST:
        return f"{swim}, and pushes {names[path[-2]]} out of the Pool."
    return f"{swim}, and pushes {len(path) - 2} fish." if len(path) > 2 else f"{swim}."


def holes(shoal: Shoal) -> list[Subject]:
    """Entering the Shoal, whose rows are as it lies. The strip shows it in the Pool's corner."""
    balls = count_balls(shoal)
    unseated = "" if balls == BALLS else f"The Shoal needs four balls, and has {balls}."
    begin = Offer(BEGIN, "Begin", tuple(ball_marks(shoal)), Button.END_TURN, unseated)
    found = []
    for row, line in enumerate(shoal):
        for col, hole in enumerate(line):
            name, here = f"hole{row + 1}{col + 1}", _hole_marks(row, col, Meaning.CHOSEN)
            marks = (*(mark for mark in begin.marks if mark.cell[1:] != (row, col)), *here)
            full = "The Shoal has its four balls." if balls >= BALLS and hole != BALL else ""
            label = "Take the ball out" if hole == BALL else "Put a ball in"
            offer = Offer(name, label, marks, Button.SWIM, full)
            words = f"Row {row + 1}, hole {col + 1}"
            found.append(Subject(name, words, (Cell(SHOAL, row, col),), (offer,), marks))
    return [*found, Subject(BEGIN, "The formation", (), (begin,), begin.marks)]


def ball_marks(shoal: Shoal) -> list[Mark]:
    places = ((y, x) for y, row in enumerate(shoal) for x, hole in enumerate(row) if hole == BALL)
    return [mark for row, col in places for mark in _hole_marks(row, col, Meaning.TARGET)]


def _hole_marks(row: int, col: int, meaning: Meaning) -> list[Mark]:
    return [Mark(Cell(zone, row, col), meaning) for zone in (SHOAL, POOL)]


class FyshControls(Controls[Stage]):
    game: "Fysh"
    buttons: ClassVar[Mapping[Button, str]] = {
        Button.PREVIOUS: "Choose the previous fish, or the Pool",
        Button.NEXT: "Choose the next fish, or the Pool",
        Button.LEFT: "Pivot left, or Rotate anticlockwise",
        Button.RIGHT: "Pivot right, or Rotate clockwise",
        Button.SWIM: "Swim. Before play, put a ball in the chosen hole of the Shoal",
    }

    def subjects(self, position: Stage) -> Sequence[Subject]:
        if isinstance(position, Shaking):
            return holes(self.game.other_way(position.shoal))
        return subjects(position, self.game.places)

    def describe(self, position: Stage, action: str) -> str:
        if isinstance(position, Shaking):
            return "The formation is set." if action == BEGIN else "The Shoal is changed."
        return describe(position, parse_action(action))

    def prompt(self, position: Stage) -> str:
        if isinstance(position, Position):
            actions = ACTIONS_IN_WORDS[position.left]
            return f"{position.side.title()} to move, with {actions} left."
        if count_balls(position.shoal) == BALLS:
            return "Line up twelve fish on each Reef to begin."
        return "Line up the fish. Black shakes the Shoal and opens it, or enters its four balls."

    def facts(self, position: Stage) -> Sequence[Fact]:
        lost = {side: FISH_A_SIDE - side.fish_in(position.board) for side in Side}
        return [Fact(f"{side.title()} has lost", f"{count} fish") for side, count in lost.items()]

    def marks(self, position: Stage) -> Sequence[Mark]:
        if isinstance(position, Shaking):
            return ball_marks(self.game.other_way(position.shoal))
        return swimmers(position, self.game.places)

    def quarter_turns(self, action: str) -> int:
        return {"CW": 1, "CCW": -1}.get(action, 0)

    def successor(self, position: Stage, action: str) -> str | None:
        if isinstance(position, Shaking):
            return action
        if isinstance(played := parse_action(action), Rotate):
            return equipment.POOL
        path = position.swim_path(self.game.grid.index[played.square])
        swam = isinstance(played, Swim) and not isinstance(path, Stop)
        return str(self.game.grid.squares[int(path[1])] if swam else played.square)
