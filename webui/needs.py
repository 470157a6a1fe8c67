"""What the page needs from the rest of the product.

Any thread may call any method, and a refusal is a BadInput. The methods of `SetUp`, `Tables`,
`Wiring` and `Simulator` that return nothing are routes of the API: their parameters are the keys
of the request's body.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from companion.game import AnyGame
from companion.referee.events import Command
from companion.table import BadInput, Cell, Layout
from companion.view import View

Json = Mapping[str, object]


class Conflict(BadInput):
    """A request that was made from a view that is out of date."""


class NotFound(BadInput):
    pass


class Play(Protocol):
    @property
    def view(self) -> View: ...

    @property
    def now(self) -> float:
        """The present on the clock of `View.now`."""

    def wait_for_view(self, newer_than: int, timeout: float) -> tuple[int, View]: ...
    def send(self, command: Command, revision: int | None) -> None: ...

    def house_game(self, name: str) -> AnyGame:
        """That game by the owner's rules, at the size of their table."""


class Judgement(NamedTuple):
    game: AnyGame
    status: str
    layout: Layout
    doubts: Sequence[Cell]
    text: str


class Pictures(Protocol):
    def table(self) -> bytes | None:
        """A JPEG of the table and no more of the room, with any troubled cells marked."""

    def judge(self, photo: bytes) -> Judgement: ...

    def start_from_photo(self, seat: int, actions_left: int, revision: int) -> None:
        """Begins a game at the position of the photo that was judged last."""


class Pairings(Protocol):
    def holder(self, token: str) -> str | None:
        """The id of the pairing that this token proves."""

    def by_code(self, code: str, name: str) -> str:
        """Gives a token."""

    def ask_button(self, name: str) -> str:
        """Gives a token that counts once the box's button has been held."""

    def new_code(self) -> str: ...

    def paired(self) -> Mapping[str, str]:
        """Each browser's name, by its id."""

    def revoke(self, id: str) -> None: ...


@dataclass(frozen=True)
class Services:
    play: Play
    pictures: Pictures
    pairings: Pairings
