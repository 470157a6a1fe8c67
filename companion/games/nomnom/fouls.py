"""Says which rule a board breaks, and which legal board is nearest."""

from companion.game import Board, Budget, Foul
from companion.games.nomnom import words
from companion.games.nomnom.cards import CARD_LETTERS, CARDS_A_TURN
from companion.games.nomnom.equipment import Table
from companion.games.nomnom.map import HOME, SIDE_LETTERS, SIDES, Tile
from companion.games.nomnom.paths import Move
from companion.games.nomnom.position import Position, Stage
from companion.games.nomnom.rules import PASS, Dealing
from companion.table import EMPTY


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
