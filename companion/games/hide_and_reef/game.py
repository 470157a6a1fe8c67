"""Hide & Reef behind the game interface."""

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
    IllegalAction,
    Opening,
    Options,
    Passing,
    Result,
    Route,
    Seat,
    Stock,
    Subject,
)
from companion.games.hide_and_reef import (
    advice,
    explaining,
    fouls,
    notation,
    offers,
    scene,
    sightings,
    swaps,
    turns,
    wording,
)
from companion.games.hide_and_reef.actions import SURFACING, SWAPS, Verb, parse_action
from companion.games.hide_and_reef.grid import ZONE
from companion.games.hide_and_reef.position import Phase, Position
from companion.games.hide_and_reef.refusals import refusal
from companion.games.hide_and_reef.rules import OPTIONS, Rules
from companion.table import EMPTY, STRANGE, Button, Cell, Layout, Mark, Scene, Zone


class HideAndReef(Game[Position]):
    name = "hide-and-reef"
    title = "Hide & Reef"
    summary = (
        "Each round one player is the Fisher and the rest are fish. When everyone has fished, "
        "the highest score pile wins.",
        "The Fisher puts the Hook on the top row, then moves it one cell a turn, first down and "
        "then up. It grabs the tile that it lands on, if that tile bites. Stepping up out of the "
        "top row banks the catch. A Hook that cannot move loses it.",
        "A fish swaps the top tiles of two neighbouring cells, across any edge, but never the "
        "Hook's. A movable tile hides beneath one that is not movable. Swapped with empty space, "
        "it goes to the fish's score pile, and the space is filled from the deck.",
        "A tile shows its points and combos above its picture, and below it when it bites. One "
        "with a frame is not movable. The Hook cannot enter a SOLID tile, or stop next to a SCARY "
        "one.",
        "Powers belong to whoever holds the tile, and a ! makes one compulsory. FAST: the Hook "
        "moves two cells. DIVE: it turns back down, once. TUG: at once, move it up to two steps "
        "backwards. TELEPORT: move yours along its row, once. STACK: swap whole stacks. DOUBLE: "
        "swap twice in a row, once a round.",
        "If your swap changes nothing that a camera can see, press End turn.",
    )
    declared = OPTIONS
    buttons: ClassVar[Mapping[Button, str]] = {
        Button.PREVIOUS: "Previous tile",
        Button.NEXT: "Next tile",
        Button.LEFT: "Previous move",
        Button.RIGHT: "Next move",
        Button.SWIM: "Play the move",
    }
    secretive = True
    unseen_turns = True
    ends_rounds = True

    def __init__(self, options: Mapping[str, object] | None = None) -> None:
        super().__init__(options)
        self.rules = Rules(self.options)

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.rules.seats

    def opening(self) -> Position:
        return turns.opening(self.rules)

    def ready(self, position: Position) -> bool:
        return position.phase not in (Phase.NEW, Phase.DEALING)

    def seat(self, position: Position) -> int:
        return position.seat

    def actions(self, position: Position) -> Sequence[str]:
        return [action.text(self.rules) for action in turns.legal(self.rules, position)]

    def chances(self, position: Position) -> Mapping[str, int]:
        return {action.text(self.rules): count for action, count in turns.draws(position).items()}

    def play(self, position: Position, action: str) -> Position:
        move = parse_action(self.rules, action)
        allowed = turns.draws(position) or turns.legal(self.rules, position)
        if move not in allowed and move not in swaps.recalls(position):
            raise IllegalAction(refusal(self.rules, position, move))
        return turns.play(self.rules, position, move)

    def result(self, position: Position) -> Result | None:
        return wording.result(self.rules, position)

    def standings(self, position: Position) -> Sequence[int]:
        return turns.scores(self.rules, position)

    def binding(self, position: Position, action: str) -> str:
        """A real deck is in the players' own hands, and a slip in reporting it must be mendable."""
        move = parse_action(self.rules, action)
        dealt = self.ready(position) and move in turns.draws(position)
        drawn = dealt or turns.turns_up_a_tile(self.rules, position, move)
        return "A new tile has been turned up from the deck." if drawn else ""

    def text(self, position: Position) -> str:
        return notation.write(self.rules, position.without_secrets())

    def save(self, position: Position) -> str:
        return notation.write(self.rules, position)

    def parse(self, text: str) -> Position:
        return notation.read(self.rules, text)

    def subjects(self, position: Position) -> Sequence[Subject]:
        return offers.subjects(self.rules, position)

    def describe(self, position: Position, action: str) -> str:
        return wording.describe(self.rules, position, parse_action(self.rules, action))

    def prompt(self, position: Position) -> str:
        return wording.prompt(self.rules, position)

    def facts(self, position: Position) -> Sequence[Fact]:
        return list(wording.facts(self.rules, position))

    def marks(self, position: Position) -> Sequence[Mark]:
        return offers.marks(self.rules, position)

    @classmethod
    def options_for(cls, zones: Mapping[str, Zone]) -> Options:
        return {"size": zones[ZONE].cols} if ZONE in zones else {}

    @cached_property
    def scene(self) -> Scene:
        return scene.scene(self.rules)

    def lesson(self) -> Sequence[Layout]:
        return scene.lesson(self.rules)

    def stock(self) -> Sequence[Stock]:
        return scene.stock(self.rules)

    def layout(self, position: Position) -> Layout:
        return sightings.as_layout(self.rules, sightings.looks(self.rules, position))

    def cell_name(self, cell: Cell) -> str:
        return self.rules.grid.names[cell.row * self.rules.grid.size + cell.col]

    def label_name(self, label: str) -> str:
        return wording.label_name(self.rules, label)

    def explain(
        self, position: Position, board: Board, turns: int, budget: Budget
    ) -> Iterable[Route]:
        return explaining.explain(self.rules, position, board, turns, budget)

    def may_be_lifted(self, position: Position) -> bool:
        """A missing piece is a move, if one fits. But a take that could not be undone waits."""
        actions = turns.legal(self.rules, position)
        if any(turns.turns_up_a_tile(self.rules, position, action) for action in actions):
            return True
        return all(a.verb in (Verb.HOOK, Verb.TELEPORT) and a != SURFACING for a in actions)

    def passing(self, position: Position, board: Board) -> Passing | None:
        """A tile in the hand may have uncovered another."""
        pairs = zip(board, position.sea, strict=True)
        bare = (EMPTY if label == stack[1:2] != stack[0:1] else label for label, stack in pairs)
        return super().passing(position, tuple(bare)) if self.ready(position) else None

    def implied(self, position: Position, action: str) -> bool:
        return parse_action(self.rules, action).verb not in (*SWAPS, Verb.HOOK, Verb.TUG)

    def shows_mover(self, action: str) -> bool:
        return parse_action(self.rules, action).verb not in (*SWAPS, Verb.RECALL)

    def must_ask(self, positions: Sequence[Position]) -> bool:
        return explaining.must_ask(self.rules, positions)

    def diagnose(self, position: Position, board: Board, budget: Budget) -> Foul:
        return fouls.diagnose(self.rules, position, board)

    def set_up(
        self, history: Sequence[Position], seen: Layout, stuck: bool
    ) -> Opening[Position] | None:
        """Until the first move, the players may also change a sea that they dealt themselves."""
        now = history[-1]
        redealt = stuck and len(history) == 1 and now.real_deck
        if not seen.get(ZONE) or not (now.phase is Phase.NEW or stuck):
            return None
        board = self.board(seen)
        if (start := sightings.dealt(self.rules, board)) is None or start == now:
            return None
        if now.phase is Phase.NEW or redealt:
            return Opening(self, start)
        changed = sum(was != label for was, label in zip(self.looks(now), board, strict=True))
        return Opening(self, start, anew=True) if changed > len(board) / 2 else None

    def unready(self, position: Position, board: Board) -> Foul | None:
        """Only once most of a sea has been dealt by hand."""
        tops = tuple(sightings.top_of(label) or STRANGE for label in board)
        if position.phase is not Phase.NEW or tops == board or tops.count(STRANGE) > len(tops) / 2:
            return None
        return Foul("The game starts with a tile on every cell, and no Hook in the sea.", tops)

    def accept(
        self, position: Position, board: Board, seat: int, actions_left: int | None
    ) -> Position:
        return sightings.accept(self.rules, position, board, seat, round_over=actions_left == 0)

    def advise(self, position: Position, effort: Effort) -> Advice:
        return advice.advise(self.rules, position, effort)
