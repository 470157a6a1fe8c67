"""The rules: which actions are legal, what each does, and who has won."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import islice

from companion.game import Result
from companion.games.nomnom import cards, paths
from companion.games.nomnom.cards import CALLS, CARD_ACTIONS, MOST_STEPS, SHARK, Card, Pile
from companion.games.nomnom.map import HOME, SIDE_LETTERS, SIDES, Map, Tile
from companion.games.nomnom.paths import Move, Prize
from companion.games.nomnom.position import Pawn, Position, Stage
from companion.table import BadInput

FLAGS_TO_WIN = 3

PLAIN_FLAG = "F"
COLOURED_FLAGS = SIDE_LETTERS.lower()

MAX_PATHS = 500_000
"""Paths that never cross themselves are listed one by one. Our map has a quarter of this many."""

FLIP = "flip"
PASS = "pass"
CEDE = "cede"  # let the other side start
SHUFFLE = "shuffle"  # the real discards went back into the deck before the count ran out
CLEAR = "clear"  # take the number cards off the card spot
KEEP = "keep"  # take the Shark off the card spot
PLACE = "flag:"


class Dealing(StrEnum):
    DEALT = "dealt"
    ENTERED = "entered"
    SPOT = "spot"
    NONE = "none"


_FIRST_STAGE = {Dealing.DEALT: Stage.FLIP, Dealing.NONE: Stage.OPEN}


@dataclass(frozen=True)
class Rules:
    map: Map
    mix: Pile
    dealing: Dealing
    any_flag: bool
    cross_own_path: bool
    first: int

    def __post_init__(self) -> None:
        for seat, side in enumerate(SIDES):
            reach = self.map.distances(seat, HOME)
            wanted = self.flag_of(seat)
            count = sum(tile in reach and flag == wanted for tile, flag in self.opening.flags)
            if count < FLAGS_TO_WIN:
                kind = "" if self.any_flag else " of the other side's colour"
                raise BadInput(
                    f"the map has too few flags: the {side} can reach {count}{kind}, "
                    f"and need {FLAGS_TO_WIN} to win"
                )
        if not self.cross_own_path and _is_too_open(self.map):
            raise BadInput(
                f"the map has more than {MAX_PATHS:,} paths, the limit for "
                "cross_own_path = false: add walls or water"
            )

    def flag_of(self, seat: int) -> str:
        """The letter of the flags that this side may carry."""
        return PLAIN_FLAG if self.any_flag else COLOURED_FLAGS[1 - seat]

    @property
    def real_deck(self) -> bool:
        return self.dealing in (Dealing.ENTERED, Dealing.SPOT)

    @property
    def first_stage(self) -> Stage:
        return _FIRST_STAGE.get(self.dealing, Stage.DRAW)

    @cached_property
    def opening(self) -> Position:
        flags = tuple(
            (tile, self.flag_of(1 - (spot.colour or 0)))
            for tile, spot in self.map.flag_tiles.items()
            if spot.starts_with_flag and (self.any_flag or spot.colour is not None)
        )
        return Position(self.first, self.first_stage, ((Pawn(HOME),) * 2,) * 2, flags, self.mix)

    def result(self, position: Position) -> Result | None:
        most = max(position.banked)
        if most < FLAGS_TO_WIN and sum(position.banked) < len(self.opening.flags):
            return None
        winners = tuple(seat for seat, count in enumerate(position.banked) if count == most)
        reason = "three flags are home" if most >= FLAGS_TO_WIN else "no flag is left to win"
        return Result(winners, reason, sum((self.map.cells(seat, HOME) for seat in winners), ()))

    # The cards.

    def discards(self, position: Position) -> Pile:
        sharks = (SHARK,) * (sum(position.sharks) + position.shark_spent)
        unseen = cards.without(self.mix, *position.turned, *sharks)
        return tuple(count - left for count, left in zip(unseen, position.deck, strict=True))

    def draw_pile(self, position: Position) -> Pile:
        """What the next card comes from: the discards, once the deck has run out."""
        return position.deck if any(position.deck) else self.discards(position)

    def odds(self, position: Position) -> cards.Odds:
        return cards.odds(position.turned[-1], position.deck, self.discards(position))

    def chances(self, position: Position) -> dict[str, int]:
        due = position.stage is Stage.DRAW and self.dealing is Dealing.DEALT
        return self._next_cards(position) if due else {}

    def takes_card(self, position: Position) -> bool:
        """Whether a real card may be entered. One that follows no call is an unheard gamble."""
        return self.real_deck and (position.stage is Stage.DRAW or position.may_gamble)

    def _next_cards(self, position: Position) -> dict[str, int]:
        pile = self.draw_pile(position)
        return {action: pile[card] for action, card in CARD_ACTIONS.items() if pile[card]}

    def _call(self, position: Position, call: str) -> Position:
        sharks = _add(position.sharks, position.seat, -(len(position.turned) == 2))
        return position._replace(stage=Stage.DRAW, call=call, sharks=sharks)

    def _turn_up(self, position: Position, card: Card) -> Position:
        if position.stage is not Stage.DRAW:
            position = self._call(position, "")
        position = position._replace(deck=cards.without(self.draw_pile(position), card))
        if card == SHARK:
            sharks = _add(position.sharks, position.seat, 1)
            return position._replace(sharks=sharks, shark_showing=self.dealing is Dealing.SPOT)
        turned = (*position.turned, card)
        stage = _stage_after(turned, position.call)
        position = position._replace(stage=stage, turned=turned, showing=turned, call="")
        if stage is Stage.LOST and not position.may_gamble:
            return self.hand_over(position)
        return position

    # The pawns and flags.

    def steps(self, position: Position) -> range:
        """How far a pawn may move now."""
        if position.stage not in (Stage.MOVE, Stage.OPEN):
            return range(0)
        total = sum(position.turned)
        return range(total, total + 1) if total else range(1, MOST_STEPS + 1)

    def moves(self, position: Position) -> Mapping[str, Move]:
        return _moves(self, position.seat, position.pawns, position.flags, self.steps(position))

    def free_flag_tiles(self, position: Position) -> dict[str, Tile]:
        """Where a victim's flag may go, by action."""
        taken = dict(position.flags)
        tiles = self.map.flag_tiles if position.stage is Stage.PLACE else ()
        return {PLACE + self.map.name(tile): tile for tile in tiles if tile not in taken}

    def move(self, position: Position, move: Move) -> Position:
        mine, theirs = list(position.pawns[position.seat]), list(position.pawns[position.other])
        flags = dict(position.flags)
        if move.prize and move.prize.stolen:
            theirs[theirs.index(Pawn(move.prize.tile, True))] = Pawn(move.prize.tile)
        elif move.prize:
            del flags[move.prize.tile]
        carrying, home = move.pawn.carrying or move.prize is not None, move.end == HOME
        mine[mine.index(move.pawn)] = Pawn(move.end, carrying and not home)
        loose = sum(pawn.carrying for pawn in theirs if pawn.tile == move.end)
        theirs = [Pawn(HOME) if pawn.tile == move.end else pawn for pawn in theirs]
        sides = (theirs, mine) if position.seat else (mine, theirs)
        position = position._replace(
            pawns=tuple(tuple(sorted(side)) for side in sides),
            flags=tuple(flags.items()),
            banked=_add(position.banked, position.seat, carrying and home),
        )
        return self._finish(position, loose)

    def _place(self, position: Position, tile: Tile) -> Position:
        flags = tuple(sorted((*position.flags, (tile, self.flag_of(position.other)))))
        return self._finish(position._replace(flags=flags), position.loose - 1)

    def _finish(self, position: Position, loose: int) -> Position:
        if loose:
            return position._replace(stage=Stage.PLACE, loose=loose, turned=())
        return self.hand_over(position)

    def hand_over(self, position: Position) -> Position:
        """Ends the turn, which discards its cards."""
        stage = self.first_stage
        return position._replace(seat=position.other, stage=stage, turned=(), call="", loose=0)

    # All actions.

    def actions(self, position: Position) -> list[str]:
        if self.result(position):
            return []
        entries = self._next_cards(position) if self.takes_card(position) else {}
        allowed = {
            FLIP: position.stage is Stage.FLIP,
            **dict.fromkeys(CALLS, position.may_gamble),
            PASS: position.stage in (Stage.LOST, Stage.OPEN),
            CEDE: position == self.opening and self.dealing is not Dealing.NONE,
            SHUFFLE: bool(entries) and self._is_short_of_a_discard(position),
            CLEAR: self.dealing is Dealing.SPOT and bool(position.showing),
            KEEP: position.shark_showing,
        }
        others = (action for action, legal in allowed.items() if legal)
        return [*self.moves(position), *self.free_flag_tiles(position), *entries, *others]

    def _is_short_of_a_discard(self, position: Position) -> bool:
        counts = zip(self.draw_pile(position), self.discards(position), strict=True)
        return any(gone and not left for left, gone in counts)

    def play(self, position: Position, action: str) -> Position:
        """Plays an action or chance that is known to be legal."""
        if action in CARD_ACTIONS:
            return self._turn_up(position, CARD_ACTIONS[action])
        if action in CALLS:
            return self._call(position, action)
        if action in (PASS, CEDE):
            return self.hand_over(position)
        if action == FLIP:
            return position._replace(stage=Stage.DRAW, showing=())
        if action == SHUFFLE:
            piles = zip(position.deck, self.discards(position), strict=True)
            return position._replace(deck=tuple(left + gone for left, gone in piles))
        if action == CLEAR:
            return position._replace(showing=())
        if action == KEEP:
            return position._replace(shark_showing=False)
        if action.startswith(PLACE):
            return self._place(position, self.free_flag_tiles(position)[action])
        return self.move(position, self.moves(position)[action])


def _add(counts: tuple[int, ...], seat: int, more: int) -> tuple[int, ...]:
    return tuple(count + more * (index == seat) for index, count in enumerate(counts))


def _stage_after(turned: tuple[Card, ...], call: str) -> Stage:
    if len(turned) == 1:
        return Stage.MOVE
    if call:
        return Stage.MOVE if cards.is_right(call, *turned[-2:]) else Stage.LOST
    return Stage.LOST if turned[-1] == turned[-2] else Stage.OPEN


@lru_cache(maxsize=512)
def _moves(
    rules: Rules,
    seat: int,
    pawns: tuple[tuple[Pawn, ...], ...],
    flags: tuple[tuple[Tile, str], ...],
    steps: range,
) -> dict[str, Move]:
    prizes = {tile: Prize(tile, False) for tile, flag in flags if flag == rules.flag_of(seat)}
    if rules.any_flag:  # otherwise the other side carries only flags that this one may not take
        prizes |= {pawn.tile: Prize(pawn.tile, True) for pawn in pawns[1 - seat] if pawn.carrying}
    found = []
    for pawn in dict.fromkeys(pawns[seat]):
        wanted = {} if pawn.carrying else prizes
        layers = paths.walk(rules.map.ways[seat], pawn.tile, wanted, rules.cross_own_path)
        found += paths.moves(pawn, layers, steps)
    return {move.name(rules.map): move for move in found}


@lru_cache(maxsize=8)
def _is_too_open(map_: Map) -> bool:
    count = 0
    for ways in map_.ways:
        for start in ways:
            for layer in islice(paths.walk(ways, start, {}, cross=False), MOST_STEPS):
                if (count := count + len(layer)) > MAX_PATHS:
                    return True
    return False
