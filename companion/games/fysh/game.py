"""Fysh behind the game interface. Here White's view of the board meets the way the table lies."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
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
    IllegalAction,
    Opening,
    Options,
    Passing,
    Result,
    Route,
    Seat,
    Subject,
    Verdict,
    Wish,
)
from companion.games.fysh import engine, offers, scene
from companion.games.fysh.actions import Rotate, Swim, parse_action
from companion.games.fysh.board import (
    FISH_A_SIDE,
    HEADING,
    HEADINGS,
    Side,
    grid_of,
    half_turned,
    put,
)
from companion.games.fysh.explain import explain
from companion.games.fysh.fouls import diagnose
from companion.games.fysh.halfway import differences, passing
from companion.games.fysh.judge import judge
from companion.games.fysh.perft import perft
from companion.games.fysh.position import ACTIONS_IN_WORDS, TURN, Position, check_fish, parse_board
from companion.games.fysh.rules import OPTIONS, SUMMARY, Rules
from companion.games.fysh.set_up import Shaking, lined_up, nearest_line_up, new_start, still_open
from companion.games.fysh.shoal import (
    BALL,
    BALLS,
    Shoal,
    check_size,
    count_balls,
    parse_shoal,
    turned,
)
from companion.games.fysh.swimming import Stop
from companion.table import EMPTY, STRANGE, BadInput, Button, Cell, Layout, Mark, Scene, Zone

Stage = Position | Shaking

_SIDES = tuple(Side)
_ONLY_FISH = "Only fish belong on the board."


class Fysh(Game[Stage]):
    name = "fysh"
    title = "Fysh"
    summary = SUMMARY
    declared = OPTIONS
    buttons: ClassVar[Mapping[Button, str]] = {
        Button.PREVIOUS: "Choose the previous fish, or the Pool",
        Button.NEXT: "Choose the next fish, or the Pool",
        Button.LEFT: "Pivot left, or Rotate anticlockwise",
        Button.RIGHT: "Pivot right, or Rotate clockwise",
        Button.SWIM: "Swim. Before play, put a ball in the chosen hole of the Shoal",
    }

    def __init__(self, options: Mapping[str, object] | None = None) -> None:
        super().__init__(options)
        self.rules = Rules.of(self.options)
        self.grid = grid_of(int(self.options["pool"]), int(self.options["reef_rows"]))
        self.holes = int(self.options["shoal_rows"]), int(self.options["shoal_cols"])
        check_size(*self.holes, self.grid, self.rules)
        self.swapped = self.options["white_end"] == scene.BLACK_REEF

    # The rules.

    @property
    def seats(self) -> tuple[Seat, ...]:
        return Seat("White", "#fbf7ec"), Seat("Black", "#141d27")

    def opening(self) -> Stage:
        rows, cols = self.holes
        return Shaking(self.grid.start(), (EMPTY * cols,) * rows, self.grid, self.rules)

    def ready(self, position: Stage) -> bool:
        return isinstance(position, Position)

    def seat(self, position: Stage) -> int:
        return _SIDES.index(position.side if isinstance(position, Position) else Side.BLACK)

    def actions_left(self, position: Stage) -> int:
        return position.left if isinstance(position, Position) else 0

    def actions(self, position: Stage) -> Sequence[str]:
        if isinstance(position, Position):
            return list(map(str, position.legal_actions()))
        return [o.action for hole in self.subjects(position) for o in hole.offers if not o.refusal]

    def play(self, position: Stage, action: str) -> Stage:
        if isinstance(position, Position):
            return position.play(parse_action(action))
        subject = next((hole for hole in self.subjects(position) if hole.name == action), None)
        if subject is None or subject.offers[0].refusal:
            raise IllegalAction(subject.offers[0].refusal if subject else "The Shoal comes first.")
        if action == offers.BEGIN:
            return position.begun()
        rows, (_, row, col) = list(self._other_way(position.shoal)), subject.cells[0]
        rows[row] = put(rows[row], col, EMPTY if rows[row][col] == BALL else BALL)
        return position._replace(shoal=self._other_way(tuple(rows)))

    def result(self, position: Stage) -> Result | None:
        if isinstance(position, Shaking) or (result := position.result()) is None:
            return None
        if result == "draw":
            return Result((), "both sides are down to four fish")
        winner = Side(result)
        if squares := position.formation(winner):
            cells = tuple(self._places[index] for index in squares)
            return Result((_SIDES.index(winner),), "four fish stand in the formation", cells)
        fish = tuple(self._places[index] for index in position.fish(winner))
        return Result((_SIDES.index(winner),), f"{winner.other.title()} is down to four fish", fish)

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

    # What players see and hear.

    def subjects(self, position: Stage) -> Sequence[Subject]:
        if isinstance(position, Shaking):
            return offers.holes(self._other_way(position.shoal))
        return offers.subjects(position, self._places)

    def describe(self, position: Stage, action: str) -> str:
        if isinstance(position, Shaking):
            return "The formation is set." if action == offers.BEGIN else "The Shoal is changed."
        return offers.describe(position, parse_action(action))

    def prompt(self, position: Stage) -> str:
        if isinstance(position, Position):
            actions = ACTIONS_IN_WORDS[position.left]
            return f"{position.side.title()} to move, with {actions} left."
        if count_balls(position.shoal) == BALLS:
            return "Line up twelve fish on each Reef to begin."
        return "Line up the fish. Black shakes the Shoal and opens it, or enters its four balls."

    def facts(self, position: Stage) -> Sequence[Fact]:
        lost = {side: FISH_A_SIDE - side.fish_in(position.board) for side in Side}
        return [Fact(f"{side.title()} has lost", f"{count} fish") for side, count in lost.items()]

    def marks(self, position: Stage) -> Sequence[Mark]:
        if isinstance(position, Shaking):
            return offers.ball_marks(self._other_way(position.shoal))
        return offers.swimmers(position, self._places)

    def quarter_turns(self, action: str) -> int:
        return {"CW": 1, "CCW": -1}.get(action, 0)

    def successor(self, position: Stage, action: str) -> str | None:
        if isinstance(position, Shaking):
            return action
        if isinstance(played := parse_action(action), Rotate):
            return scene.POOL
        path = position.swim_path(self.grid.index[played.square])
        swam = isinstance(played, Swim) and not isinstance(path, Stop)
        return str(self.grid.squares[int(path[1])] if swam else played.square)

    # The table.

    @classmethod
    def options_for(cls, zones: Mapping[str, Zone]) -> Options:
        sizes = {}
        if pool := zones.get(scene.POOL):
            sizes["pool"] = pool.cols
        if reef := zones.get(scene.WHITE_REEF):
            sizes["reef_rows"] = reef.rows
        if shoal := zones.get(scene.SHOAL):
            sizes |= {"shoal_rows": shoal.rows, "shoal_cols": shoal.cols}
        return sizes

    @cached_property
    def scene(self) -> Scene:
        return scene.draw(self.grid, *self.holes)

    def lesson(self) -> Sequence[Layout]:
        return scene.lesson(self.grid, *self.holes)

    def layout(self, position: Stage) -> Layout:
        board = self._other_end(position.board)
        return scene.lay_out(self.grid, board, self._other_way(position.shoal))

    def looks(self, position: Stage) -> Board:
        return tuple(self._other_end(position.board))

    def cell_name(self, cell: Cell) -> str:
        if cell.zone == scene.SHOAL:
            return f"row {cell.row + 1}, hole {cell.col + 1} of the Shoal"
        return str(self.grid.squares[self._places.index(cell)])

    def label_name(self, label: str) -> str:
        if label not in HEADING:
            return super().label_name(label)
        return f"a {Side.of(label)} fish facing {HEADINGS[HEADING[self._other_end(label)]]}"

    @cached_property
    def _places(self) -> tuple[Cell, ...]:
        """Each square's cell on the table."""
        return self.cells[::-1] if self.swapped else self.cells

    def _other_end(self, board: Iterable[str]) -> str:
        """From White's view to the way the table lies, or back."""
        return half_turned("".join(board)) if self.swapped else "".join(board)

    def _other_way(self, shoal: Shoal) -> Shoal:
        return turned(shoal, 2 * self.swapped)

    # Explaining what the camera sees.

    def explain(self, position: Stage, board: Board, turns: int, budget: Budget) -> list[Route]:
        if isinstance(position, Shaking) or BALL in board:
            return []
        return explain(position, self._other_end(board), turns, budget)

    def passing(self, position: Stage, board: Board) -> Passing | None:
        if isinstance(position, Shaking) or not set(board) <= {EMPTY, *HEADING}:
            return None
        return passing(position, self._other_end(board))

    def shows_mover(self, action: str) -> bool:
        return not self.quarter_turns(action)

    def diagnose(self, position: Stage, board: Board, budget: Budget) -> Foul:
        if isinstance(position, Shaking) or BALL in board:
            return Foul(_ONLY_FISH, self.looks(position))
        rule, nearest, let_stand = diagnose(position, self._other_end(board), budget)
        if let_stand is None:
            return Foul(rule, self.looks(nearest))
        return Foul(rule, self.looks(nearest), _SIDES.index(let_stand[0]), let_stand[1])

    def set_up(self, history: Sequence[Stage], seen: Layout, stuck: bool) -> Opening[Stage] | None:
        if not still_open(history):
            begun = stuck and not lined_up(history[-1].board, self.grid)
            fresh = self.set_up([self.opening()], seen, False) if begun else None
            if fresh is None or not set(seen) >= set(self.watched):
                return None
            laid = fresh.game.looks(fresh.position) == self.board(seen)
            return replace(fresh, anew=True) if laid else None
        board = self._other_end(self.board(seen)) if set(seen) >= set(self.watched) else None
        if board and lined_up(half_turned(board), self.grid):
            end = scene.WHITE_REEF if self.swapped else scene.BLACK_REEF
            game = Fysh({**self.options, "white_end": end})
            return game.set_up([game.opening()], seen, stuck)
        start = new_start(history, board, self._shoal_in(seen), stuck)
        return None if start is None else Opening(self, start)

    def unready(self, position: Stage, board: Board) -> Foul | None:
        table = "".join(board)
        either_end = (
            nearest_line_up(table, self.grid),
            half_turned(nearest_line_up(half_turned(table), self.grid)),
        )[:: -1 if self.swapped else 1]
        nearest = min(either_end, key=lambda line_up: len(differences(line_up, table)))
        rule = "The game starts with twelve fish on each side's own Reef."
        return None if nearest == table else Foul(rule, tuple(nearest))

    def remark(self, history: Sequence[Stage], seen: Layout) -> str:
        shoal = self._shoal_in(seen)
        if shoal is None:
            return ""
        if len(history) == 1 and 0 < count_balls(shoal) != BALLS:
            return "The Shoal does not show four seated balls. Shake again."
        if len(history) > 1 and shoal != history[-1].shoal and count_balls(shoal) == BALLS:
            return "The Shoal differs from the formation. To take it as it lies, hold End turn."
        return ""

    def _shoal_in(self, seen: Layout) -> Shoal | None:
        if (rows := seen.get(scene.SHOAL)) is None:
            return None
        holes = ("".join(BALL if label == BALL else EMPTY for label in row) for row in rows)
        return self._other_way(tuple(holes))

    def accept(self, position: Stage, board: Board, seat: int, actions_left: int | None) -> Stage:
        squares, side = self._other_end(board), _SIDES[seat]
        if set(board) - {EMPTY, *HEADING}:
            raise BadInput(_ONLY_FISH)
        if count_balls(position.shoal) != BALLS:
            raise BadInput("The formation is not known yet. Open the Shoal, or enter its balls.")
        before = position.begun() if isinstance(position, Shaking) else position
        if actions_left is None:
            actions_left = before.left if side is before.side else TURN
        if not 1 <= actions_left <= TURN:
            raise BadInput("A turn has one, two or three actions left.")
        check_fish(squares)
        return before.overruled(squares, side, actions_left)

    def amend(self, position: Stage, seen: Layout) -> Stage:
        rows, shoal = seen.get(scene.SHOAL), self._shoal_in(seen)
        if rows is None or shoal is None or STRANGE in "".join(map("".join, rows)):
            raise BadInput("The camera cannot see the open Shoal.")
        if set("".join(map("".join, rows))) - {BALL, EMPTY}:
            raise BadInput("Only balls belong in the Shoal.")
        if isinstance(position, Position) and count_balls(shoal) != BALLS:
            raise BadInput(f"The Shoal needs four balls, and has {count_balls(shoal)}.")
        return position._replace(shoal=shoal)

    def judge(self, seen: Layout) -> Verdict:
        board = self._other_end(self.board(seen))
        return judge(Shaking(board, self._shoal_in(seen) or (), self.grid, self.rules))

    # The computer player.

    def advise(self, position: Stage, effort: Effort) -> Advice:
        return engine.advise(position, effort) if isinstance(position, Position) else Advice(())

    def winning_turn(self, position: Stage) -> tuple[str, ...]:
        return engine.winning_turn(position) if isinstance(position, Position) else ()

    def passed(self, position: Stage) -> Stage | None:
        return engine.passed(position) if isinstance(position, Position) else None

    def wish(self, start: Stage, seat: int) -> Wish[Stage] | None:
        if _SIDES[seat] is Side.WHITE:
            return None
        if isinstance(start, Shaking):
            waiting = count_balls(start.shoal) != BALLS
            return Wish("Shake the Shoal for the computer, and open it.") if waiting else None
        if not still_open([start]) or not (quarters := engine.shoal_turn(start)):
            return None
        how = ("a quarter clockwise", "half round", "a quarter anticlockwise")[quarters - 1]
        wanted = start._replace(shoal=turned(start.shoal, quarters))
        return Wish(f"Turn the Shoal {how} for the computer.", wanted)
