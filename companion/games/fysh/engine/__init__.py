"""The computer player of Fysh.

Only the search for wins is imported here. The rest needs NumPy, which is slow to import on a Pi.
"""

from companion.game import Advice, Effort
from companion.games.fysh.engine.moves import Line, filled, passed
from companion.games.fysh.engine.wins import WinFinder
from companion.games.fysh.position import Position

__all__ = ["advise", "passed", "shoal_turn", "winning_turn"]


def advise(position: Position, effort: Effort) -> Advice:
    """The rest of the turn. A win within it is always found, however little the effort."""
    if (line := winning_turn(position)) or position.result():
        return Advice(line, wins=bool(line))
    from companion.games.fysh.engine.search import Search

    return Advice(Search(position, effort).best())


def winning_turn(position: Position) -> Line:
    """Actions that end the turn with a win, or none if there are none."""
    line = None if position.result() else WinFinder(position).shortest_win(position)
    return () if line is None else filled(position, line)


def shoal_turn(start: Position) -> int:
    """How many quarters clockwise Black would turn the Shoal before the game begins."""
    from companion.games.fysh.engine.opening import quarters_for_black

    return quarters_for_black(start)
