"""Fysh: its rules as values, and `game.Fysh`, which puts them behind the game interface."""

from companion.games.fysh.actions import Action, Pivot, Rotate, Square, Swim, Way, parse_action
from companion.games.fysh.board import Side
from companion.games.fysh.position import Position
from companion.games.fysh.rules import Rules

__all__ = [
    "Action",
    "Pivot",
    "Position",
    "Rotate",
    "Rules",
    "Side",
    "Square",
    "Swim",
    "Way",
    "parse_action",
]
