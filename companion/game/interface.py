"""What the rest of the product may ask of a game."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from companion.game.halfway import in_hand
from companion.game.options import Option, Options, choose
from companion.game.terms import (
    Advice,
    Board,
    Budget,
    Effort,
    Fact,
    Foul,
    Passing,
    Result,
    Route,
    Seat,
    Stock,
    Subject,
    Verdict,
)
from companion.table import EMPTY, BadInput, Button, Cell, Layout, Mark, Scene, Zone

P = TypeVar("P", bound=Hashable)

GLANCE_NODES = 500
"""Enough to try each of a position's actions."""


class Game(ABC, Generic[P]):
    """One game with its options chosen. It is a value, and so are its positions, of type P.

    Actions are short text with no spaces. Seats count from 0, and a turn ends when `seat` changes
    or there is a result. Cells and layouts are always the way the table lies. All text that a game
    returns is public, except that of `save`.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[tuple[str, ...]]
    """The rules on one screen, a short paragraph each."""
    declared: ClassVar[tuple[Option, ...]] = ()
    buttons: ClassVar[Mapping[Button, str]]
    """What PREVIOUS, NEXT, LEFT, RIGHT and SWIM do in this game."""
    secretive: ClassVar[bool] = False
    """Past actions give away hidden things, so the record stays shut while the game is on."""
    unseen_turns: ClassVar[bool] = False
    """A whole turn often changes nothing that a camera can see, and End turn records it."""
    ends_rounds: ClassVar[bool] = False
    """A round can go by with no trace, so `accept` takes 0 actions left to mean that it is over."""
    leaving_wins: ClassVar[bool] = False
    """Taking a piece off can end the game only by winning it, so that needs no End turn."""

    def __init__(self, options: Mapping[str, object] | None = None) -> None:
        self.options: Options = choose(self.declared, options or {})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (self.name, self.options) == (other.name, other.options)

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (dict(self.options),)

    # The rules.

    @property
    @abstractmethod
    def seats(self) -> tuple[Seat, ...]: ...

    @abstractmethod
    def opening(self) -> P:
        """Where a new game begins. It need not be `ready`."""

    def ready(self, position: P) -> bool:
        """False during set-up. Its actions and chances lead to the start and are not recorded."""
        return True

    @abstractmethod
    def seat(self, position: P) -> int:
        """Whose turn it is, also while a chance is pending."""

    def actions_left(self, position: P) -> int:
        return 1

    @abstractmethod
    def actions(self, position: P) -> Sequence[str]:
        """The legal actions. There are none after a result, or while a chance is pending."""

    def chances(self, position: P) -> Mapping[str, int]:
        """The outcomes, with their weights, when the companion must deal or roll just now.

        The referee draws one from the game's secret seed and passes it to `play`. The nth draw of a
        game always uses the same number, so taking an action back does not deal afresh.
        """
        return {}

    @abstractmethod
    def play(self, position: P, action: str) -> P:
        """Raises IllegalAction with the rule, or BadInput if the action is unreadable."""

    @abstractmethod
    def result(self, position: P) -> Result | None: ...

    def outcome(self, result: Result) -> str:
        """The winner's seat in lower case (several joined by `+`), or `draw`."""
        if len(result.winners) in (0, len(self.seats)):
            return "draw"
        return "+".join(self.seats[seat].name.lower() for seat in result.winners)

    def standings(self, position: P) -> Sequence[int]:
        """Each seat's score so far. When one resigns, the best of the others wins."""
        return [0] * len(self.seats)

    def count_sequences(self, position: P, depth: int) -> int:
        """How many ways there are to play that many actions. A chance or a result stops one."""
        if depth == 0:
            return 1
        after = (self.play(position, action) for action in self.actions(position))
        return sum(self.count_sequences(there, depth - 1) for there in after)

    def binding(self, position: P, action: str) -> str:
        """Why this action can never be taken back, such as a card that it turns up, or ""."""
        return ""

    @abstractmethod
    def text(self, position: P) -> str:
        """The public text form, which changes with each action."""

    def save(self, position: P) -> str:
        """One line that `parse` turns back into the position, hidden things and all."""
        return self.text(position)

    @abstractmethod
    def parse(self, text: str) -> P:
        """Raises BadInput, also for a position that does not fit these options."""

    @classmethod
    def options_in(cls, text: str) -> Options:
        """The options that a position's text implies, such as the board's size."""
        return {}

    # What players see and hear.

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
        return f"{self.seats[self.seat(position)].name} to move."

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

    # The table.

    @classmethod
    def options_for(cls, zones: Mapping[str, Zone]) -> Options:
        """The options that a taught table's zones imply, such as the board's size."""
        return {}

    @property
    @abstractmethod
    def scene(self) -> Scene: ...

    @abstractmethod
    def lesson(self) -> Sequence[Layout]:
        """Arrangements to photograph that show every piece, and need no more than a set holds."""

    def stock(self) -> Sequence[Stock]:
        """The pieces to print beside the scene's parts. With none, the game has no printed set."""
        return ()

    @abstractmethod
    def layout(self, position: P) -> Layout:
        """What should stand where, on every zone of the scene."""

    @abstractmethod
    def cell_name(self, cell: Cell) -> str: ...

    def label_name(self, label: str) -> str:
        """What a label is in a sentence, as in "put a white fish facing north on c3"."""
        kinds = [self.scene.piece(letter).kind for letter in label if letter != EMPTY]
        return " and ".join(f"a {kind}" for kind in kinds) or "nothing"

    # Explaining what the camera sees.

    @property
    def watched(self) -> tuple[str, ...]:
        """The zones that must be in clear view for play to go on."""
        return self.scene.board

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(cell for name in self.watched for cell in self.scene.part(name).zone.cells)

    def trusted(self, label: str) -> str:
        """What is left of a label without the details that a camera cannot be held to."""
        return label

    def board(self, layout: Layout) -> Board:
        rows = (row for name in self.watched for row in layout[name] or ())
        return tuple(self.trusted(label) for row in rows for label in row)

    def looks(self, position: P) -> Board:
        return self.board(self.layout(position))

    def explain(self, position: P, board: Board, turns: int, budget: Budget) -> Iterable[Route]:
        """For each position that looks like `board`, one shortest route to it.

        Routes end within `turns` turns, this one included, and never pass a chance. This plain
        search tries everything, so a game with many actions a turn needs one of its own. There a
        route may also run ahead of `board` by what follows by itself, for the table to catch up.
        """
        visited = {position}
        paths: list[tuple[P, tuple[str, ...], int]] = [(position, (), turns)]
        for here, route, turns_left in paths:
            for action in self.actions(here) if turns_left else ():
                budget.spend()
                if (there := self.play(here, action)) not in visited:
                    visited.add(there)
                    ended = self.seat(there) != self.seat(here)
                    paths.append((there, (*route, action), turns_left - ended))
                    if self.looks(there) == board:
                        yield Route((*route, action), padded=ended and self.looks(here) == board)

    def may_be_lifted(self, position: P) -> bool:
        """Whether one piece missing, and nothing else, is a piece in the hand and not yet a move.

        End turn then has it explained as a move after all.
        """
        return True

    def passing(self, position: P, board: Board) -> Passing | None:
        """Whether `board` may be a step on the way from `position`, or a knock."""
        afters = (self.looks(self.play(position, action)) for action in self.actions(position))
        return Passing.HELD if in_hand(board, self.looks(position), afters) else None

    def implied(self, position: P, action: str) -> bool:
        """Whether an action that leaves no trace follows from what was seen, and is no guess."""
        return False

    @property
    def passes_unseen(self) -> bool:
        """Whether the players have chosen to let a whole turn go by with no trace and no press."""
        return False

    def needs_undo(self, action: str) -> bool:
        """True where an earlier board is no sign of a take-back, as when a card is cleared away."""
        return False

    def shows_mover(self, action: str) -> bool:
        """False for an action that looks the same whoever makes it."""
        return True

    def must_ask(self, positions: Sequence[P]) -> bool:
        """Whether players must say now which of these positions, alike to the eye, is true."""
        return any(self.chances(position) for position in positions)

    def diagnose(self, position: P, board: Board, budget: Budget) -> Foul:
        """Why `board` cannot follow from `position`."""
        return Foul("No legal move leads to this board.", self.looks(position))

    def set_up(self, history: Sequence[P], seen: Layout, stuck: bool) -> "Opening[P] | None":
        """The new start that the table shows, if the players may still be setting it up.

        `history` is the game so far, from its start, and `seen` holds the zones that are read for
        sure. This is asked before a board is explained and, if it cannot be, again with `stuck`.
        After a result it is asked with the opening alone, to begin the next game.
        """
        return None

    def unready(self, position: P, board: Board) -> Foul | None:
        """What on the board keeps the game from starting."""
        return None

    def remark(self, history: Sequence[P], seen: Layout) -> str:
        """A notice about the table that does not hold up play. Each is given once in a game."""
        return ""

    @abstractmethod
    def accept(self, position: P, board: Board, seat: int, actions_left: int | None) -> P:
        """The position in which the table stands as `board` and `seat` is to move.

        What cannot be seen carries over from `position`. With no count given, the side to move
        keeps its own and any other gets a whole turn. Raises BadInput if there is no such position.
        """

    def amend(self, position: P, seen: Layout) -> P:
        """The position with the zones that are not `watched` as in `seen`, or BadInput."""
        raise BadInput(f"{self.title} has nothing beside the board to read.")

    def judge(self, seen: Layout) -> Verdict:
        raise BadInput(f"one photo cannot tell who has won {self.title}")

    # The computer player.

    @abstractmethod
    def advise(self, position: P, effort: Effort) -> Advice:
        """What to play, judged only by what a person at the table could know.

        It has no actions where only the players can say what happens, as with real cards.
        """

    def winning_turn(self, position: P) -> tuple[str, ...]:
        """Actions that are sure to win this turn, or none. The coach asks often: be quick."""
        advice = self.advise(position, Effort(nodes=GLANCE_NODES))
        return advice.actions if advice.wins else ()

    def passed(self, position: P) -> P | None:
        """As if the turn ended with nothing more played, if that shows what is threatened."""
        return None

    def wish(self, start: P, seat: int) -> "Wish[P] | None":
        """What a computer in that seat asks of the players before the first action."""
        return None


@dataclass(frozen=True)
class Wish(Generic[P]):
    """A part of the set-up that is a computer's to choose, and a person's to do."""

    words: str
    position: P | None = None
    """The start once it is done, if that is known."""


@dataclass(frozen=True)
class Opening(Generic[P]):
    """A start as the table shows it. The options may differ, say when players change ends."""

    game: Game[P]
    position: P
    anew: bool = False
    """It would end a game that is under way, so it is only offered."""


AnyGame = Game[Any]
