"""The steps from which the engine builds a turn.

A Pivot moves no fish, so it can always be put off until just before the Swim that needs it, or
until the turn's end. Searching Swims that bring their own Pivots therefore reaches every
arrangement of the fish that a turn can, in a few hundred steps instead of tens of thousands.
"""

from collections.abc import Iterator
from functools import cache

from companion.games.fysh.actions import Pivot, Rotate, Swim, Way, parse_action
from companion.games.fysh.board import HEADING, Grid
from companion.games.fysh.position import TURN, Position
from companion.games.fysh.swimming import Stop

Line = tuple[str, ...]
"""Actions in their text form."""

Step = tuple[Line, Position]
"""Actions, and where they lead."""

PIVOTS = ((), (Way.RIGHT,), (Way.RIGHT, Way.RIGHT), (Way.LEFT,))
"""The fewest Pivots that turn a fish 0, 1, 2 or 3 quarters clockwise."""

_WAYS = tuple(Way)
_ROTATES: list[tuple[Way, Line]] = [(way, (str(Rotate(way)),)) for way in Way]


@cache
def _names(grid: Grid) -> list[tuple[str, str, str]]:
    """For each square its Swim, at 0, and its Pivots, at their `Way`."""
    return [
        (str(Swim(square)), str(Pivot(square, Way.RIGHT)), str(Pivot(square, Way.LEFT)))
        for square in grid.squares
    ]


def swims(position: Position, fish: int, quarters: int, line: Line = ()) -> list[Step]:
    """The fish turns and swims, and friends that would block it first turn aside."""
    if len(PIVOTS[quarters]) >= position.left:
        return []
    names = _names(position.grid)
    for way in PIVOTS[quarters]:
        position, line = position.pivoted(fish, way), (*line, names[fish][way])
    path = position.swim_path(fish)
    if not isinstance(path, Stop):
        return [((*line, names[fish][0]), position.swum_along(path))]
    if path is not Stop.BLOCKED or position.left == 1:
        return []
    board, heading = position.board, HEADING[position.board[fish]]
    ahead = position.grid.ahead[fish][heading]
    blocker = next(at for at in ahead if HEADING.get(board[at]) == heading ^ 2)
    if board[blocker] not in position.side.letters:
        return []
    return [
        step
        for way in _WAYS
        for step in swims(position.pivoted(blocker, way), fish, 0, (*line, names[blocker][way]))
    ]


def rotates(position: Position) -> list[tuple[Way, Line]]:
    """Rotating an empty Pool is left out, since it achieves nothing."""
    return [] if position.grid.pool_is_empty(position.board) else _ROTATES


def shifts(position: Position) -> Iterator[Step]:
    """Every step that moves a fish to another square."""
    turnings = (0,) if position.left == 1 else range(4)
    for fish in position.fish(position.side):
        if fish not in position.swum:
            for quarters in turnings:
                yield from swims(position, fish, quarters)
    for way, line in rotates(position):
        yield line, position.rotated(way)


def pivots(position: Position) -> Iterator[Step]:
    names = _names(position.grid)
    for fish in position.fish(position.side):
        for way in _WAYS:
            yield (names[fish][way],), position.pivoted(fish, way)


def played(position: Position, line: Line) -> Position:
    for action in line:
        position = position.play(parse_action(action))
    return position


def passed(position: Position) -> Position:
    """As if the turn ended here."""
    return position._replace(side=position.side.other, left=TURN, swum=frozenset())


def filled(position: Position, line: Line) -> Line:
    """The line as a whole turn. Fish that it left alone pivot, so a camera sees each action."""
    after, names = played(position, line), _names(position.grid)
    idle = sorted(after.fish(position.side), key=lambda at: after.board[at] != position.board[at])
    return (*line, *(names[fish][Way.RIGHT] for fish in idle[: position.left - len(line)]))


def every_turn(position: Position) -> Iterator[Step]:
    """One line to each position in which the turn can end, with nothing left out."""
    layer: dict[Position, Line] = {position: ()}
    for left in range(position.left, 0, -1):
        reached: dict[Position, Line] = {}
        for here, line in layer.items():
            for action, there in zip(here.legal_actions(), here.successors(), strict=True):
                if there not in reached:
                    reached[there] = (*line, str(action))
                    if left == 1:
                        yield reached[there], there
        layer = reached
