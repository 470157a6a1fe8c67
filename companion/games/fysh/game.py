"""Fysh behind the game interface. Here White's view of the board meets the way the table lies."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from companion.game import Game, IllegalAction, Options, Result, Seat
from companion.games.fysh import controls, equipment
from companion.games.fysh.actions import parse_action
from companion.games.fysh.board import SIDES, Side, grid_of, half_turned, put
from companion.games.fysh.controls import FyshControls
from companion.games.fysh.equipment import FyshEquipment
from companion.games.fysh.opponent import FyshOpponent
from companion.games.fysh.perft import perft
from companion.games.fysh.position import Position, parse_board
from companion.games.fysh.rules import OPTIONS, SUMMARY, Rules
from companion.games.fysh.set_up import Shaking, Stage
from companion.games.fysh.shoal import BALL, Shoal, check_size, parse_shoal, turned
from companion.games.fysh.tracker import FyshTracker
from companion.table import EMPTY, BadInput, Cell, Layout, Zone


class Fysh(Game[Stage]):
    name = "fysh"
    title = "Fysh"
    summary = SUMMARY
    declared = OPTIONS

    def __init__(self, options: Mapping[str, object] | None = None) -> None:
        super().__init__(options)
        self.rules = Rules.of(self.options)
        self.grid = grid_of(int(self.options["pool"]), int(self.options["reef_rows"]))
        self.holes = int(self.options["shoal_rows"]), int(self.options["shoal_cols"])
        check_size(*self.holes, self.grid, self.rules)
        self.swapped = self.options["white_end"] == equipment.BLACK_REEF
        self.equipment = FyshEquipment(self)
        self.controls = FyshControls(self)
        self.tracker = FyshTracker(self)
        self.opponent = FyshOpponent(self)

    @property
    def seats(self) -> tuple[Seat, ...]:
        return Seat("White", "#fbf7ec"), Seat("Black", "#141d27")

    def opening(self) -> Stage:
        rows, cols = self.holes
        return Shaking(self.grid.start(), (EMPTY * cols,) * rows, self.grid, self.rules)

    def ready(self, position: Stage) -> bool:
        return isinstance(position, Position)

    def seat(self, position: Stage) -> int:
        return SIDES.index(position.side if isinstance(position, Position) else Side.BLACK)

    def actions_left(self, position: Stage) -> int:
        return position.left if isinstance(position, Position) else 0

    def actions(self, position: Stage) -> Sequence[str]:
        if isinstance(position, Position):
            return list(map(str, position.legal_actions()))
        return [
            o.action
            for hole in self.controls.subjects(position)
            for o in hole.offers
            if not o.refusal
        ]

    def play(self, position: Stage, action: str) -> Stage:
        if isinstance(position, Position):
            return position.play(parse_action(action))
        subject = next(
            (hole for hole in self.controls.subjects(position) if hole.name == action), None
        )
        if subject is None or subject.offers[0].refusal:
            raise IllegalAction(subject.offers[0].refusal if subject else "The Shoal comes first.")
        if action == controls.BEGIN:
            return position.begun()
        rows, (_, row, col) = list(self.other_way(position.shoal)), subject.cells[0]
        rows[row] = put(rows[row], col, EMPTY if rows[row][col] == BALL else BALL)
        return position._replace(shoal=self.other_way(tuple(rows)))

    def result(self, position: Stage) -> Result | None:
        if isinstance(position, Shaking) or (result := position.result()) is None:
            return None
        if result == "draw":
            return Result((), "both sides are down to four fish")
        winner = Side(result)
        if squares := position.formation(winner):
            cells = tuple(self.places[index] for index in squares)
            return Result((SIDES.index(winner),), "four fish stand in the formation", cells)
        fish = tuple(self.places[index] for index in position.fish(winner))
        return Result((SIDES.index(winner),), f"{winner.other.title()} is down to four fish", fish)

    def text(self, position: Stage) -> str:
        return str(position)

    def parse(self, text: str) -> Stage:
        position: Stage
        if len(fields := text.split()) == 2:
            board, grid = parse_board(fields[0])
            position = Shaking(board, parse_shoal(fields[1], grid, self.rules), grid, self.rules)
        else:
            position = Position.parse(text, self.rules)
        holes = len(position.shoal), len(position.shoal[0])
        if position.grid is not self.grid or holes != self.holes:
            raise BadInput("the position's board or Shoal is not the size of this game's")
        return position

    @classmethod
    def options_in(cls, text: str) -> Options:
        position = Position.parse(text)
        grid, shoal = position.grid, position.shoal
        holes = {"shoal_rows": len(shoal), "shoal_cols": len(shoal[0])}
        return {"pool": grid.width, "reef_rows": grid.reef, **holes}

    def count_sequences(self, position: Stage, depth: int) -> int:
        if isinstance(position, Position):
            return perft(position, depth)
        return super().count_sequences(position, depth)

    @classmethod
    def options_for(cls, zones: Mapping[str, Zone]) -> Options:
        sizes = {}
        if pool := zones.get(equipment.POOL):
            sizes["pool"] = pool.cols
        if reef := zones.get(equipment.WHITE_REEF):
            sizes["reef_rows"] = reef.rows
        if shoal := zones.get(equipment.SHOAL):
            sizes |= {"shoal_rows": shoal.rows, "shoal_cols": shoal.cols}
        return sizes

    def layout(self, position: Stage) -> Layout:
        board = self.other_end(position.board)
        return equipment.lay_out(self.grid, board, self.other_way(position.shoal))

    @cached_property
    def places(self) -> tuple[Cell, ...]:
        """Each square's cell on the table."""
        return self.tracker.cells[::-1] if self.swapped else self.tracker.cells

    def other_end(self, board: Iterable[str]) -> str:
        """From White's view to the way the table lies, or back."""
        return half_turned("".join(board)) if self.swapped else "".join(board)

    def other_way(self, shoal: Shoal) -> Shoal:
        return turned(shoal, 2 * self.swapped)
