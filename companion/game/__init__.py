"""The one interface behind which every game stands, and the values that cross it."""

from companion.game.interface import AnyGame, Game, Opening, Wish
from companion.game.options import Option, Options, OptionValue
from companion.game.terms import (
    LEVELS,
    Advice,
    Board,
    Budget,
    Effort,
    Fact,
    Foul,
    IllegalAction,
    Offer,
    OutOfBudget,
    Result,
    Route,
    Seat,
    Stock,
    Subject,
    Verdict,
)

__all__ = [
    "LEVELS",
    "Advice",
    "AnyGame",
    "Board",
    "Budget",
    "Effort",
    "Fact",
    "Foul",
    "Game",
    "IllegalAction",
    "Offer",
    "Opening",
    "Option",
    "OptionValue",
    "Options",
    "OutOfBudget",
    "Result",
    "Route",
    "Seat",
    "Stock",
    "Subject",
    "Verdict",
    "Wish",
]
