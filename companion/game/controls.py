"""How players meet a game: what they can choose, what is lit, and what they are told."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Generic

from companion.game.terms import Fact, P, Subject
from companion.table import Button, Mark

if TYPE_CHECKING:
    from companion.game.rules import Game


class Controls(ABC, Generic[P]):
    buttons: ClassVar[Mapping[Button, str]]
    """What PREVIOUS, NEXT, LEFT, RIGHT and SWIM do in this game."""

    def __init__(self, game: "Game[P]") -> None:
        self.game = game

    @abstractmethod
    def subjects(self, position: P) -> Sequence[Subject]:
        """Every legal action, grouped by what acts, in the order of Previous and Next.

        A lone subject is chosen without a press.
        """

    @abstractmethod
    def describe(self, position: P, action: str) -> str:
        """A short sentence for an action or chance that is played from `position`."""

    def prompt(self, position: P) -> str:
        """One sentence on what is to be done now."""
        return f"{self.game.seats[self.game.seat(position)].name} to move."

    def facts(self, position: P) -> Sequence[Fact]:
        return ()

    def marks(self, position: P) -> Sequence[Mark]:
        """What to light while nothing is chosen."""
        return ()

    def quarter_turns(self, action: str) -> int:
        """How far clockwise an action turns the turntable."""
        return 0

    def successor(self, position: P, action: str) -> str | None:
        """The subject that stays chosen after an action, such as the fish on its new square."""
        return None
