"""Everything that can happen to the referee."""

from dataclasses import dataclass, field

from companion.game import Options
from companion.referee.state import Counsel, Plan, Terms
from companion.table import Button, Cell, Reading


@dataclass(frozen=True)
class Tick:
    at: float
    """Seconds on a clock that never goes back, and that goes on from `State.now` on a restart."""


@dataclass(frozen=True)
class Seen:
    reading: Reading | None
    """None when there is no camera, or it has failed."""


@dataclass(frozen=True)
class Pressed:
    button: Button
    held: bool = False


@dataclass(frozen=True)
class Choose:
    subject: str | None = None
    action: str | None = None
    """One of the subject's actions, to be shown before it is played."""


@dataclass(frozen=True)
class Play:
    action: str


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class EndTurn:
    pass


@dataclass(frozen=True)
class Hint:
    pass


@dataclass(frozen=True)
class Pick:
    """Answers a question with one of its choices."""

    choice: int


@dataclass(frozen=True)
class Accept:
    """The board is right as it stands. Left out, the turn is the referee's best guess."""

    seat: int | None = None
    actions_left: int | None = None
    """In a game of rounds, 0 says that the round is over."""


@dataclass(frozen=True)
class Correct:
    """This cell really holds this, whatever the camera or the game says."""

    cell: Cell
    label: str


@dataclass(frozen=True)
class Reread:
    """What lies beside the board, such as the Shoal, is to count as the camera now sees it."""


@dataclass(frozen=True)
class Resign:
    seat: int


@dataclass(frozen=True)
class AgreeDraw:
    pass


@dataclass(frozen=True)
class Abandon:
    pass


@dataclass(frozen=True)
class NewGame:
    """What is left out stays as in the last game. A game in progress is left unfinished."""

    game: str | None = None
    options: Options = field(default_factory=dict)
    terms: Terms | None = None
    position: str | None = None


@dataclass(frozen=True)
class Rematch:
    """The next game of the series: everyone moves on one seat, and the score is kept."""


@dataclass(frozen=True)
class Agree:
    """Changes the names, the computer players, the clock or the coach.

    After a result, they hold from the next game.
    """

    terms: Terms


@dataclass(frozen=True)
class Amend:
    """These options hold from the next game of this kind."""

    options: Options


@dataclass(frozen=True)
class Reveal:
    """The record of this finished game is about to be shown, secrets and all."""


@dataclass(frozen=True)
class FilmEnded:
    """A recording is over, so no action is still under way, and nobody will press anything."""


Command = (
    Choose
    | Play
    | Undo
    | EndTurn
    | Hint
    | Pick
    | Accept
    | Correct
    | Reread
    | Resign
    | AgreeDraw
    | Abandon
    | NewGame
    | Rematch
    | Agree
)
"""What a page may send."""

Event = Tick | Seen | Pressed | Plan | Counsel | Amend | Reveal | FilmEnded | Command
