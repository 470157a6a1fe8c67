"""The computer player of Fysh."""

from companion.game import Advice, Effort
from companion.games.fysh.engine.wins import WinFinder
from companion.games.fysh.position import Position

__all__ = ["advise"]


def advise(position: Position, effort: Effort) -> Advice:
    """The rest of the turn. A win within it is always found, however little the effort."""
    if position.result():
        return Advice(())
    if line := WinFinder(position).win(position):
        return Advice(line, wins=True)
    from companion.games.fysh.engine.search import Search  # NumPy is slow to import on a Pi

    return Advice(Search(position, effort).best())
