"""Between positions and the boards that a camera sees."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from companion.game import Board, Budget, Foul, Opening, Passing, Route, Tracker
from companion.games.nomnom import accepting, explain, fouls
from companion.games.nomnom.cards import CARD_ACTIONS
from companion.games.nomnom.position import Position
from companion.games.nomnom.rules import CLEAR, KEEP, PASS, Dealing
from companion.table import EMPTY, Cell, Layout

if TYPE_CHECKING:
    from companion.games.nomnom.game import NomNom


class NomNomTracker(Tracker[Position]):
    game: "NomNom"
    unseen_turns = True

    @property
    def watched(self) -> tuple[str, ...]:
        return tuple(part.zone.name for part in self.game.equipment.scene.parts)

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return self.game.table.cells

    def trusted(self, label: str) -> str:
        return self.game.table.trusted(label)

    def board(self, layout: Layout) -> Board:
        return tuple(
            self.trusted(rows[row][col]) if (rows := layout[zone]) else EMPTY
            for zone, row, col in self.cells
        )

    def looks(self, position: Position) -> Board:
        return self.game.table.looks(position)

    def explain(
        self, position: Position, board: Board, turns: int, budget: Budget
    ) -> Iterable[Route]:
        return explain.explain(self.game.table, position, board, turns, budget)

    def may_be_lifted(self, position: Position) -> bool:
        """Only in a move, and not if a legal action looks just so, as going home does."""
        moving = bool(self.game.rules.steps(position))
        return moving and not explain.empties_one_cell(self.game.table, position)

    def passing(self, position: Position, board: Board) -> Passing | None:
        """Before the first move, a flag that is missing was never laid out."""
        return None if position == self.game.opening() else super().passing(position, board)

    def implied(self, position: Position, action: str) -> bool:
        """The cards tell of a wrong call. Nothing tells of a move that ends where it began."""
        unheard = action == PASS and self.passes_unseen
        return not unheard and action not in self.game.rules.moves(position)

    @property
    def passes_unseen(self) -> bool:
        return self.game.rules.dealing is Dealing.NONE

    def goes_back(self, position: Position, action: str) -> bool:
        """A card that is cleared away is no sign of a take-back."""
        return action not in (KEEP, *CARD_ACTIONS) and super().goes_back(position, action)

    def shows_mover(self, action: str) -> bool:
        return action not in (CLEAR, KEEP, *CARD_ACTIONS)

    def must_ask(self, positions: Sequence[Position]) -> bool:
        """Who has which flag is asked at once. Doubt about cards is settled by the next move."""
        return len({(p.pawns, p.flags, p.banked) for p in positions}) > 1

    def diagnose(self, position: Position, board: Board, budget: Budget) -> Foul:
        return fouls.diagnose(self.game.table, position, board, budget)

    def set_up(
        self, history: Sequence[Position], seen: Layout, stuck: bool
    ) -> Opening[Position] | None:
        start = self.game.opening()
        in_view = all(seen.get(zone) for zone in self.watched)
        untouched = len(history) == 1 and history[0] == start
        if (untouched or stuck) and in_view and self.board(seen) == self.looks(start):
            return Opening(self.game, start, anew=not untouched)
        return None

    def accept(
        self, position: Position, board: Board, seat: int, actions_left: int | None
    ) -> Position:
        return accepting.accept(self.game.table, position, board, seat)
