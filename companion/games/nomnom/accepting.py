"""The position to go on from when the players let a board stand.

A board hides how many pawns share a tile, and whether a flag is carried or lies beneath a pawn.
Every way to read it is tried, and the one that differs least from the game so far is taken.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations_with_replacement, product

from companion.game import Board
from companion.games.nomnom.cards import CARD_LETTERS, SHARK
from companion.games.nomnom.equipment import Table
from companion.games.nomnom.map import HOME, SIDE_LETTERS, SIDES, Tile
from companion.games.nomnom.notation import fault
from companion.games.nomnom.position import Pawn, Position, Stage
from companion.table import BadInput


def accept(table: Table, position: Position, board: Board, seat: int) -> Position:
    rules = table.rules
    labels, spot = table.split(board)
    if seat == position.seat and board == table.looks(position):
        return position
    kept = position
    if seat != position.seat or position.stage is Stage.PLACE:
        kept = rules.hand_over(position)._replace(seat=seat)
    if spot:
        numbers = tuple(int(letter) for letter in spot[:-1] if letter.isdigit())
        kept = kept._replace(showing=numbers, shark_showing=spot[-1] == CARD_LETTERS[SHARK])
    readings = (
        rules.hand_over(reading) if rules.result(reading) else reading
        for reading in _readings(table, kept, labels)
    )
    fitting = [found for found in readings if table.looks(found) == board]
    if possible := [found for found in fitting if not fault(rules, found)]:
        return min(possible, key=lambda found: _difference(position, found))
    if not fitting:
        raise BadInput("a piece or a card lies where it never could: put it right first")
    raise BadInput(f"the board cannot stand, since {fault(rules, fitting[0])}")


def _readings(table: Table, position: Position, labels: dict[Tile, str]) -> Iterator[Position]:
    letters = sorted({flag for _, flag in table.rules.opening.flags})
    choices = []
    for tile, label in labels.items():
        if not set(label) & set(SIDE_LETTERS):
            choices.append([(tile, label if label in letters else "")])
        elif tile in table.rules.map.flag_tiles:
            choices.append([(tile, flag) for flag in ("", *letters)])
    for pawns in product(_pawns(0, labels), _pawns(1, labels)):
        for lying in product(*choices):
            reading = position._replace(pawns=pawns, flags=tuple(f for f in lying if f[1]))
            for banked in product(*(_banked(position, reading, seat) for seat in (0, 1))):
                yield reading._replace(banked=banked)


def _pawns(seat: int, labels: dict[Tile, str]) -> list[tuple[Pawn, ...]]:
    """Those with a pawn at home come first, and so win a tie."""
    tiles = [tile for tile, label in labels.items() if SIDE_LETTERS[seat] in label]
    if len(tiles) > 2:
        raise BadInput(f"the board cannot stand, since the {SIDES[seat]} have only two pawns")
    places = [Pawn(HOME), *(Pawn(tile, flag) for tile in tiles for flag in (False, True))]
    pairs = combinations_with_replacement(places, 2)
    return [pair for pair in pairs if {pawn.tile for pawn in pair} - {HOME} == set(tiles)]


def _banked(before: Position, after: Position, seat: int) -> list[int]:
    """A side banks no more flags than it has pawns newly home, and may bring one back out."""
    home = [sum(pawn.tile == HOME for pawn in p.pawns[seat]) for p in (before, after)]
    was = before.banked[seat]
    return [*range(was, was + max(home[1] - home[0], 0) + 1), *[was - 1] * (was > 0)]


def _difference(before: Position, after: Position) -> int:
    """Counts the pieces that have changed place or hands."""
    changes = len(set(before.flags) ^ set(after.flags))
    for seat in (0, 1):
        moved = Counter(after.pawns[seat]) - Counter(before.pawns[seat])
        held = [
            p.banked[seat] + sum(pawn.carrying for pawn in p.pawns[seat]) for p in (before, after)
        ]
        # Stopping on a flag without picking it up must cost more than the two changes of doing so.
        idle = sum(not pawn.carrying and pawn.tile in dict(after.flags) for pawn in moved)
        changes += moved.total() + abs(held[1] - held[0]) + 3 * idle
    return changes
