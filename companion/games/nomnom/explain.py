"""Finds the legal play that leads to a board, and works out the calls that nobody pressed."""

from collections.abc import Iterator

from companion.game import Board, Budget, Route
from companion.games.nomnom.cards import CARD_ACTIONS, CARD_LETTERS, SHARK
from companion.games.nomnom.equipment import Table
from companion.games.nomnom.map import HOME, SIDE_LETTERS
from companion.games.nomnom.position import Position
from companion.games.nomnom.rules import CEDE, CLEAR, KEEP, PASS, PLACE
from companion.table import EMPTY


def explain(
    table: Table, position: Position, board: Board, turns: int, budget: Budget
) -> Iterator[Route]:
    """Goes past a match only to end its turn unseen, as a pawn does that swims a full loop."""
    visited = {position}
    paths: list[tuple[Position, tuple[str, ...], int]] = [(position, (), turns)]
    for here, route, turns_left in paths:
        matched = table.looks(here) == board
        for action in _likely(table, here, board):
            budget.spend()
            there = table.rules.play(here, action)
            ended = there.seat != here.seat
            fits = table.looks(there) == board
            if there in visited or (matched and not (fits and ended)):
                continue
            visited.add(there)
            if fits:
                yield Route((*route, action), padded=matched)
            if turns_left > ended and not (fits and ended):
                paths.append((there, (*route, action), turns_left - ended))


def empties_one_cell(table: Table, position: Position) -> bool:
    """Whether some legal action takes a piece off the table and changes nothing else."""
    before = table.looks(position)
    boards = (table.looks(table.rules.play(position, a)) for a in table.rules.actions(position))
    changes = ([b for a, b in zip(before, board, strict=True) if a != b] for board in boards)
    return [EMPTY] in changes


def _likely(table: Table, position: Position, board: Board) -> Iterator[str]:
    """The legal actions that leave nothing on the table that `board` does not show."""
    tiles, spot = table.split(board)
    moves = table.rules.moves(position)
    for action in table.rules.actions(position):
        if action in moves:
            end = moves[action].end
            # The pawn stands there still, unless the other side has since sent it home.
            likely = end == HOME or any(letter in tiles[end] for letter in SIDE_LETTERS)
        elif action in (PASS, CEDE) or action.startswith(PLACE):
            likely = action != CEDE or table.has_spot
        else:
            likely = table.has_spot and _is_on_spot(position, action, spot)
        if likely:
            yield action


def _is_on_spot(position: Position, action: str, spot: Board) -> bool:
    *numbers, shark = spot
    shark_shows = shark == CARD_LETTERS[SHARK]
    if action in (CLEAR, KEEP):
        return not shark_shows if action == KEEP else numbers[0] not in CARD_LETTERS
    if (card := CARD_ACTIONS.get(action)) is None:
        return False
    if card == SHARK:
        return shark_shows and not position.shark_showing
    wanted = [CARD_LETTERS[number] for number in (*position.turned, card)]
    return numbers[: len(wanted)] == wanted
