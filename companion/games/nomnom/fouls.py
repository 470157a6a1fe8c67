"""Says which rule a board breaks, and what becomes of the game if the players let it stand."""

from collections import Counter

from companion.game import Board, Budget, Foul
from companion.games.nomnom import words
from companion.games.nomnom.cards import CARD_LETTERS, CARDS_A_TURN, SHARK
from companion.games.nomnom.map import HOME, SIDE_LETTERS, SIDES, Tile
from companion.games.nomnom.notation import checked
from companion.games.nomnom.paths import Move
from companion.games.nomnom.position import Pawn, Position, Stage
from companion.games.nomnom.rules import COLOURED_FLAGS, PASS, PLAIN_FLAG, Dealing
from companion.games.nomnom.table import Table
from companion.table import EMPTY, BadInput

_FLAGS = PLAIN_FLAG + COLOURED_FLAGS


def diagnose(table: Table, position: Position, board: Board, budget: Budget) -> Foul:
    rules = table.rules
    before = table.looks(position)
    (was, spot_was), (now, spot) = table.split(before), table.split(board)
    if now == was and spot != spot_was:
        return Foul(_card_rule(table, position, spot), before)
    mine, theirs = _tiles_of(position.seat, now), _tiles_of(position.other, now)
    moved = mine != _tiles_of(position.seat, was)
    if not moved and theirs != _tiles_of(position.other, was):
        if rules.dealing is Dealing.NONE and position.stage is Stage.OPEN:
            return diagnose(table, rules.play(position, PASS), board, budget)
        return Foul(f"It is the {SIDES[position.seat]}' turn.", before)
    if not moved:
        return Foul(_flag_rule(table, position), before, position.seat)
    if len(mine - _tiles_of(position.seat, was)) > 1:
        return Foul("One pawn makes all of a turn's steps.", before, position.other)
    near = []
    for move in rules.moves(position).values():
        budget.spend()
        after = rules.move(position, move)
        if {pawn.tile for pawn in after.pawns[position.seat]} - {HOME} == mine:
            looks = table.looks(after)
            near.append((sum(a != b for a, b in zip(looks, board, strict=True)), looks, move))
    if not near:
        return Foul(words.why_not_move(rules, position), before, position.other)
    _, looks, move = min(near, key=lambda entry: entry[0])
    return Foul(_move_rule(table, position, move, theirs), looks, position.other)


def _tiles_of(seat: int, labels: dict[Tile, str]) -> set[Tile]:
    return {tile for tile, label in labels.items() if SIDE_LETTERS[seat] in label}


def _card_rule(table: Table, position: Position, spot: Board) -> str:
    rules = table.rules
    new = [now for was, now in zip(table.on_spot(position), spot, strict=True) if was != now]
    for letter in new:
        if letter in CARD_LETTERS and not rules.draw_pile(position)[CARD_LETTERS.index(letter)]:
            return words.question_card(rules, position, CARD_LETTERS.index(letter))
    if len(position.turned) > 1 and not position.may_gamble and EMPTY not in spot[:CARDS_A_TURN]:
        return words.why_not_gamble(rules, position)
    return "A turn's cards lie side by side from the first place, and a Shark on the last."


def _flag_rule(table: Table, position: Position) -> str:
    if position.stage is Stage.PLACE:
        return "The flag that was dropped goes on a flag tile that has no flag lying on it."
    if position == table.rules.opening:
        return "The game starts with a flag on each tile that shows one, and the pawns at home."
    return "A flag moves only with a pawn."


def _move_rule(table: Table, position: Position, move: Move, theirs: set[Tile]) -> str:
    """For a move that ends on a legal tile, with something else left undone or overdone."""
    after = table.rules.move(position, move)
    if move.end in theirs:
        return "Ending on an opposing pawn sends it to its base."
    if theirs != {pawn.tile for pawn in after.pawns[position.other]} - {HOME}:
        return "An opposing pawn stays where it is, unless the move ends on it."
    if move.prize:
        return f"An empty-handed pawn must {words.prize(table.rules, move)}, and takes no other."
    if move.pawn.carrying:
        return "A pawn keeps its flag beside it until it is home, and carries only one."
    kind = "a flag" if table.rules.any_flag else "a flag of the other side's colour"
    return f"A pawn takes only {kind} that is on its path."


def accept(table: Table, position: Position, board: Board, seat: int) -> Position:
    """A pawn that is not on a tile is at home, and has banked the flag that went with it."""
    rules = table.rules
    labels, spot = table.split(board)
    pawns = tuple(_pawns(table, position, side, labels) for side in (0, 1))
    carried = {pawn.tile: rules.flag_of(s) for s in (0, 1) for pawn in pawns[s] if pawn.carrying}
    occupied = {pawn.tile for side in pawns for pawn in side}
    # Whether a flag lies beneath a pawn cannot be seen, so that carries over.
    flags = {tile: flag for tile, flag in position.flags if _stays(position, pawns, tile)}
    for tile, label in labels.items():
        for flag in set(label) & set(_FLAGS):
            if tile not in occupied or carried.get(tile) != flag:
                flags[tile] = flag
    missing = len(rules.opening.flags) - len(flags) - sum(position.banked)
    missing -= sum(pawn.carrying for side in pawns for pawn in side)
    banked = list(position.banked)
    for side in (position.seat, position.other):
        gone = _carriers(position.pawns[side]) - _carriers(pawns[side])
        came_home = pawns[side].count(Pawn(HOME)) - position.pawns[side].count(Pawn(HOME))
        banks = max(0, min(missing, gone, came_home))
        banked[side] += banks
        missing -= banks
    if missing > 0:
        raise BadInput("a flag is missing: put it beside its pawn, or on an empty flag tile")
    if missing < 0:  # the last flag to be banked has been brought back
        side = position.other if banked[position.other] else position.seat
        banked[side] = max(0, banked[side] + missing)
    after = position._replace(pawns=pawns, flags=tuple(sorted(flags.items())), banked=(*banked,))
    if seat != position.seat or position.stage is Stage.PLACE or rules.result(after):
        after = rules.hand_over(after)._replace(seat=seat)
    if table.has_spot:
        numbers = (letter for letter in spot[:CARDS_A_TURN] if letter in CARD_LETTERS[1:])
        shark = spot[-1] == CARD_LETTERS[SHARK]
        after = after._replace(showing=tuple(map(int, numbers)), shark_showing=shark)
    if table.looks(checked(rules, after)) != board:
        raise BadInput("a piece or a card lies where it never could: put it right first")
    return after


def _carriers(pawns: tuple[Pawn, ...]) -> int:
    return sum(pawn.carrying for pawn in pawns)


def _stays(position: Position, pawns: tuple[tuple[Pawn, ...], ...], tile: Tile) -> bool:
    """Whether a flag that lay on this tile lies there still, beneath a pawn that left it alone."""
    for was, now in zip(position.pawns, pawns, strict=True):
        for pawn in now:
            if pawn.tile == tile and (pawn in was or _carriers(now) <= _carriers(was) > 0):
                return True
    return False


def _pawns(
    table: Table, position: Position, seat: int, labels: dict[Tile, str]
) -> tuple[Pawn, ...]:
    was = position.pawns[seat]
    tiles = _tiles_of(seat, labels)
    if len(tiles) > len(was):
        raise BadInput(f"the {SIDES[seat]} have only {len(was)} pawns")
    stayed = [pawn for pawn in was if pawn.tile in tiles]
    arrived = sorted(tiles - {pawn.tile for pawn in stayed})
    pawns = stayed[: len(was) - len(arrived)]
    left = sorted((Counter(was) - Counter(pawns)).elements(), key=lambda pawn: pawn.tile == HOME)
    flag = table.rules.flag_of(seat)
    for tile, pawn in zip(arrived, left, strict=False):
        pawns.append(Pawn(tile, pawn.carrying or (tile, flag) in position.flags))
    if table.sees_carried:
        pawns = _as_seen(pawns, position, flag, labels)
    return tuple(sorted(pawns + [Pawn(HOME)] * (len(was) - len(pawns))))


def _as_seen(
    pawns: list[Pawn], position: Position, flag: str, labels: dict[Tile, str]
) -> list[Pawn]:
    """Corrects who carries by the flags that lie beside the pawns."""
    seen: list[Pawn] = []
    for tile, carrying in pawns:
        accounted = (tile, flag) in position.flags or Pawn(tile, True) in pawns + seen
        seen.append(Pawn(tile, flag in labels[tile] and (carrying or not accounted)))
    return seen
