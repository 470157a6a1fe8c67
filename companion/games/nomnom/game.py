"""'Nom Nom' Fish Wars behind the game interface."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from companion.game import (
    Advice,
    Board,
    Budget,
    Effort,
    Fact,
    Foul,
    Game,
    Opening,
    Option,
    Passing,
    Result,
    Route,
    Seat,
    Stock,
    Subject,
)
from companion.games.nomnom import accepting, art, explain, fouls, notation, offers, player, words
from companion.games.nomnom.cards import CALLS, CARD_ACTIONS, parse_mix
from companion.games.nomnom.map import SIDES
from companion.games.nomnom.map_file import parse_map, shipped_map
from companion.games.nomnom.position import Position
from companion.games.nomnom.rules import CLEAR, FLIP, KEEP, PASS, Dealing, Rules
from companion.games.nomnom.table import Table
from companion.table import EMPTY, Button, Cell, Layout, Mark, Scene

_FIRST = ("carp-ones", "cod-fathers")


class NomNom(Game[Position]):
    name = "nomnom"
    leaving_wins = True
    title = "'Nom Nom' Fish Wars"
    summary = (
        "Be the first to bring three flags home.",
        "Flip a card. Keep a Shark and flip again. Then move that many steps, or gamble: call "
        "higher or lower and flip again. A right call moves the sum, and a wrong or equal one "
        "moves nothing. Spend a Shark to call once more, on a third card.",
        "One pawn makes all the steps and never turns back. Entering your own base ends the move "
        "and banks the pawn's flag.",
        "An empty-handed pawn picks up a flag that it crosses, or steals one from a pawn that it "
        "passes. Keep a carried flag beside its pawn.",
        "Ending on an opposing pawn sends it home. Take its flag, or if you carry one already, "
        "put its flag on any empty flag tile.",
    )
    declared = (
        Option(
            "cards",
            "Where do the cards come from?",
            Dealing.DEALT.value,
            (
                (Dealing.DEALT.value, "The companion deals"),
                (Dealing.ENTERED.value, "Our own deck, entered by buttons or page"),
                (Dealing.SPOT.value, "Our own deck, on a card spot under the camera"),
                (Dealing.NONE.value, "Board only: ignore the cards"),
            ),
            shapes_table=True,
        ),
        Option("first", "Who starts?", _FIRST[0], tuple(zip(_FIRST, SIDES, strict=True))),
        Option("odds", "Show the odds of each call?", False, ((False, "No"), (True, "Yes"))),
        Option(
            "flags",
            "Which flags may a pawn take?",
            "any",
            (("any", "Any flag"), ("opponent", "Only those of the other side's colour")),
            shapes_table=True,
        ),
        Option("cross_own_path", "May a path cross itself?", True, ((True, "Yes"), (False, "No"))),
        Option(
            "carried",
            "Where does a carried flag go?",
            "beside",
            (("beside", "Beside its pawn"), ("hidden", "Where the camera may not see it")),
        ),
        Option("deck", "How many of each card, ace to 6 and Sharks?", "12 12 12 12 12 12 6"),
        Option("map", "Which map? Ours, if none is given.", "", shapes_table=True, from_file=True),
    )
    buttons: ClassVar[Mapping[Button, str]] = {
        Button.PREVIOUS: "Choose the cards or a pawn",
        Button.NEXT: "Choose the cards or a pawn",
        Button.LEFT: "Call lower, or show the previous choice",
        Button.RIGHT: "Call higher, or show the next choice",
        Button.SWIM: "Flip a card, or play the choice that is shown",
    }
    unseen_turns = True

    def __init__(self, options: Mapping[str, object] | None = None) -> None:
        super().__init__(options)
        self.rules = Rules(
            map=parse_map(str(self.options["map"]) or shipped_map()),
            mix=parse_mix(str(self.options["deck"])),
            dealing=Dealing(str(self.options["cards"])),
            any_flag=self.options["flags"] == "any",
            cross_own_path=bool(self.options["cross_own_path"]),
            first=_FIRST.index(str(self.options["first"])),
        )
        self.table = Table(self.rules, sees_carried=self.options["carried"] == "beside")

    @property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(map(Seat, SIDES, art.SIDE_COLOURS))

    def opening(self) -> Position:
        return self.rules.opening

    def seat(self, position: Position) -> int:
        return position.seat

    def actions(self, position: Position) -> Sequence[str]:
        return self.rules.actions(position)

    def chances(self, position: Position) -> Mapping[str, int]:
        return self.rules.chances(position)

    def play(self, position: Position, action: str) -> Position:
        if action not in (self.chances(position) or self.actions(position)):
            raise words.refusal(self.rules, position, action)
        return self.rules.play(position, action)

    def result(self, position: Position) -> Result | None:
        return self.rules.result(position)

    def binding(self, position: Position, action: str) -> str:
        """Real cards are never binding, so that one that was entered wrongly can be corrected."""
        if self.rules.dealing is Dealing.DEALT and action in (FLIP, *CALLS, *CARD_ACTIONS):
            return "A card has been turned up, and cannot be unseen."
        return ""

    def text(self, position: Position) -> str:
        return notation.write(self.rules, position)

    def parse(self, text: str) -> Position:
        return notation.read(self.rules, text)

    def subjects(self, position: Position) -> Sequence[Subject]:
        return offers.subjects(self.rules, position)

    def describe(self, position: Position, action: str) -> str:
        return words.describe(self.rules, position, action)

    def prompt(self, position: Position) -> str:
        return words.prompt(self.rules, position)

    def facts(self, position: Position) -> Sequence[Fact]:
        return words.facts(self.rules, position, show_odds=bool(self.options["odds"]))

    def marks(self, position: Position) -> Sequence[Mark]:
        return offers.marks(self.rules, position)

    def successor(self, position: Position, action: str) -> str | None:
        """The cards stay chosen, so that a call is one press."""
        return offers.CARDS if action == FLIP or action in CARD_ACTIONS else None

    @property
    def scene(self) -> Scene:
        return self.table.scene

    def lesson(self) -> Sequence[Layout]:
        return self.table.lesson()

    def stock(self) -> Sequence[Stock]:
        return self.table.stock

    def layout(self, position: Position) -> Layout:
        return self.table.layout(position)

    def cell_name(self, cell: Cell) -> str:
        if cell.zone == art.SPOT:
            return f"the card spot's {art.SPOT_PLACES[cell.col]} place"
        return self.rules.map.name(cell.row * self.rules.map.cols + cell.col)

    def label_name(self, label: str) -> str:
        return super().label_name(label).replace("a ace", "an ace")

    @property
    def watched(self) -> tuple[str, ...]:
        return tuple(part.zone.name for part in self.scene.parts)

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return self.table.cells

    def trusted(self, label: str) -> str:
        return self.table.trusted(label)

    def board(self, layout: Layout) -> Board:
        return tuple(
            self.trusted(rows[row][col]) if (rows := layout[zone]) else EMPTY
            for zone, row, col in self.cells
        )

    def looks(self, position: Position) -> Board:
        return self.table.looks(position)

    def explain(
        self, position: Position, board: Board, turns: int, budget: Budget
    ) -> Iterable[Route]:
        return explain.explain(self.table, position, board, turns, budget)

    def may_be_lifted(self, position: Position) -> bool:
        """Only in a move, and not if a legal action looks just so, as going home does."""
        moving = bool(self.rules.steps(position))
        return moving and not explain.empties_one_cell(self.table, position)

    def passing(self, position: Position, board: Board) -> Passing | None:
        """Before the first move, a flag that is missing was never laid out."""
        return None if position == self.opening() else super().passing(position, board)

    def implied(self, position: Position, action: str) -> bool:
        """The cards tell of a wrong call. Nothing tells of a move that ends where it began."""
        unheard = action == PASS and self.passes_unseen
        return not unheard and action not in self.rules.moves(position)

    @property
    def passes_unseen(self) -> bool:
        return self.rules.dealing is Dealing.NONE

    def needs_undo(self, action: str) -> bool:
        return action == KEEP or action in CARD_ACTIONS

    def shows_mover(self, action: str) -> bool:
        return action not in (CLEAR, KEEP, *CARD_ACTIONS)

    def must_ask(self, positions: Sequence[Position]) -> bool:
        """Who has which flag is asked at once. Doubt about cards is settled by the next move."""
        return len({(p.pawns, p.flags, p.banked) for p in positions}) > 1

    def diagnose(self, position: Position, board: Board, budget: Budget) -> Foul:
        return fouls.diagnose(self.table, position, board, budget)

    def set_up(
        self, history: Sequence[Position], seen: Layout, stuck: bool
    ) -> Opening[Position] | None:
        start = self.opening()
        in_view = all(seen.get(zone) for zone in self.watched)
        untouched = len(history) == 1 and history[0] == start
        if (untouched or stuck) and in_view and self.board(seen) == self.looks(start):
            return Opening(self, start, anew=not untouched)
        return None

    def accept(
        self, position: Position, board: Board, seat: int, actions_left: int | None
    ) -> Position:
        return accepting.accept(self.table, position, board, seat)

    def advise(self, position: Position, effort: Effort) -> Advice:
        return player.advise(self.rules, position, effort)
