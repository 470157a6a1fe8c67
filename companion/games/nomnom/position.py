"""Everything that is true of a game at one moment. None of it is secret."""

from enum import StrEnum
from typing import NamedTuple

from companion.games.nomnom.cards import Card, Pile
from companion.games.nomnom.map import Tile


class Stage(StrEnum):
    FLIP = "flip"  # the player has yet to ask the companion for a card
    DRAW = "draw"  # a card is due
    MOVE = "move"  # the cards give steps
    LOST = "lost"  # the call was wrong, but a Shark could buy another
    OPEN = "open"  # the companion did not hear the call, so a move and no move are both legal
    PLACE = "place"  # a victim's flag must be put on a flag tile


class Pawn(NamedTuple):
    tile: Tile
    carrying: bool = False


class Position(NamedTuple):
    seat: int
    stage: Stage
    pawns: tuple[tuple[Pawn, ...], ...]
    """By seat. A side's two pawns are alike, so they are kept sorted."""
    flags: tuple[tuple[Tile, str], ...]
    """Each lying flag's tile and letter, sorted."""
    deck: Pile
    banked: tuple[int, ...] = (0, 0)
    sharks: tuple[int, ...] = (0, 0)
    loose: int = 0
    """Victims' flags that wait to be placed."""
    turned: tuple[Card, ...] = ()
    """This turn's number cards."""
    call: str = ""
    """The call on the card that is due, if the companion heard one."""
    showing: tuple[Card, ...] = ()
    """The number cards that lie face up. They may be left from the turn before."""
    shark_showing: bool = False
    """A Shark still lies on the card spot."""

    @property
    def other(self) -> int:
        return 1 - self.seat

    @property
    def shark_spent(self) -> bool:
        return len(self.turned) + (self.stage is Stage.DRAW) > 2

    @property
    def may_gamble(self) -> bool:
        """Whether the player may go on to another card."""
        if self.stage is Stage.DRAW:
            return False
        return len(self.turned) == 1 or (len(self.turned) == 2 and self.sharks[self.seat] > 0)
