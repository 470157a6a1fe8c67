"""The players' last word: the board is right as it stands, or one cell is not what it seems."""

from contextlib import suppress
from dataclasses import replace

from companion.game import Board, Budget, OutOfBudget
from companion.referee.events import Accept, Correct
from companion.referee.following import follow
from companion.referee.lines import Kind, Line, Step
from companion.referee.mismatches import agreed, followed, table_board, trouble_of
from companion.referee.state import Refused, State, Worry
from companion.table import EMPTY, label_of


def accept(state: State, event: Accept, budget: Budget) -> State:
    if state.over:
        raise Refused("The game is over. Undo reopens it.")
    game, eyes, board = state.game, state.eyes, _board_meant(state, budget)
    settled = agreed(_vouch(state, board))
    seat, left = event.seat, event.actions_left
    if seat is None and left is None and state.ready:
        if board == game.looks(state.position):
            return settled
        with suppress(OutOfBudget):
            if lines := follow(settled, board, budget):
                return followed(replace(settled, lines=lines), board)
        if eyes.sight and eyes.worry:
            trouble = state.trouble or trouble_of(
                state, eyes.sight, eyes.worry, Budget(budget.nodes)
            )
            seat, left = trouble.seat, trouble.actions_left
    return _overrule(settled, board, seat, left)


def correct(state: State, event: Correct) -> State:
    game, eyes, cell = state.game, state.eyes, event.cell
    letters = "".join(piece.letters for piece in game.scene.pieces) + EMPTY
    if state.over:
        raise Refused("The game is over. Undo reopens it.")
    if cell not in game.cells:
        raise Refused("That is not a place on the board.")
    holds = game.scene.part(cell.zone).zone.holds
    if not 0 < len(event.label) <= holds or set(event.label) - set(letters):
        raise Refused(f"{event.label[:20]!r} is not something that can stand there.")
    index, label = game.cells.index(cell), game.trusted(label_of(event.label))
    expected = game.looks(state.position)
    board = (*expected[:index], label, *expected[index + 1 :])
    if eyes.sight is None or not eyes.sight.guess:
        return _overrule(state, board, None, None)
    misread = eyes.corrections.get(cell, eyes.sight.guess[index : index + 1])[0]
    corrections = {**eyes.corrections, cell: (misread, label)}
    state = replace(state, eyes=replace(eyes, corrections=corrections, weighed=False))
    # Where the camera and the game differ, the next reading settles it. Here both are wrong.
    if eyes.sight.guess[index] == expected[index] != label != misread and state.ready:
        return _overrule(state, board, None, None)
    return state


def _board_meant(state: State, budget: Budget) -> Board:
    """Asked about a doubtful cell, the players mean what they played, not the camera's guess."""
    sight, expected = state.eyes.sight, state.game.looks(state.position)
    if sight and state.ready and state.eyes.worry is Worry.UNCLEAR:
        with suppress(OutOfBudget):
            for board, _ in sight.boards:
                if board == expected or follow(state, board, budget, far=False):
                    return board
    return table_board(state)


def _vouch(state: State, board: Board) -> State:
    """The cells that the camera doubts are taken to hold what was accepted."""
    eyes = state.eyes
    if eyes.sight is None or not eyes.sight.guess:
        return state
    pairs = dict(zip(state.game.cells, zip(eyes.sight.guess, board, strict=True), strict=True))
    corrections = {**eyes.corrections, **{cell: pairs[cell] for cell in eyes.sight.doubts}}
    return replace(state, eyes=replace(eyes, corrections=corrections))


def _overrule(state: State, board: Board, seat: int | None, left: int | None) -> State:
    game, mover = state.game, state.game.seat(state.position)
    seat = mover if seat is None else seat
    if seat not in range(len(game.seats)):
        raise Refused(f"There is no seat {seat}.")
    left = max(1, game.actions_left(state.position)) if left is None else left
    position = game.accept(state.position, board, seat, left)
    if not state.ready:
        return replace(state, lines=(Line.starting(game, position, state.now),))
    ends_turn = seat != mover or game.result(position) is not None
    step = Step(Kind.OVERRULE, "", mover, position, state.now, ends_turn)
    return replace(state, lines=(Line((*state.shown.steps, step)),), trouble=None)
