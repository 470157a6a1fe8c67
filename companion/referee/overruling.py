"""The players' last word: the board is right as it stands, or a cell is not what it seems."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import replace

from companion.game import Board, Budget, OutOfBudget, Passing
from companion.referee.accounts import Account, Kind, ranked
from companion.referee.camera.following import follow
from companion.referee.camera.mismatches import (
    agreed,
    board_meant,
    followed,
    moved_on,
    table_board,
    trouble_of,
)
from companion.referee.camera.sight import corrected, label_at, overlaid
from companion.referee.camera.starting import begin_anew
from companion.referee.camera.watching import weigh
from companion.referee.events import Accept, Correct
from companion.referee.state import Overrule, Refused, State, Worry
from companion.table import EMPTY, STRANGE, BadInput, Cell, Layout, label_of

MAX_OVERRULES = 8
"""That Undo can take back in full. Older ones are still steps of the game."""


def accept(state: State, event: Accept, budget: Budget) -> State:
    _refuse_if_over(state)
    if event == Accept() and state.eyes.worry is Worry.FRESH:
        return begin_anew(state)
    if event.seat not in (None, *range(len(state.game.seats))):
        raise Refused(f"There is no seat {event.seat}.")
    board = board_meant(state, budget)
    matches = state.ready and board == state.game.tracker.looks(state.position)
    if event == Accept() and matches and not state.eyes.worry and differs_beside(state):
        return reread(state)
    return _remembered(state, _accepted(state, event, board, budget))


def _accepted(state: State, event: Accept, board: Board, budget: Budget) -> State:
    game, eyes, settled = state.game, state.eyes, agreed(_vouch(state, board))
    seat, left = event.seat, event.actions_left
    accounts: tuple[Account, ...] = ()
    if state.ready and board == game.tracker.looks(state.position):
        accounts = (
            Account(state.shown.steps),
            *(account for account in state.accounts[1:] if not account.passing),
        )
    elif state.ready and (seat is None or eyes.worry is not Worry.TOO_FAR):
        with suppress(OutOfBudget):
            accounts = follow(settled, board, budget)
    told = [
        account
        for account in accounts
        if seat in (None, game.seat(account.head))
        and left in (None, game.actions_left(account.head))
    ]
    if any(account.live for account in told):
        return followed(replace(settled, accounts=ranked(told)), board)
    if not accounts and state.ready and eyes.sight and eyes.worry:
        guess = state.trouble or trouble_of(state, eyes.sight, eyes.worry, Budget(budget.nodes))
        if seat in (None, guess.seat):
            seat, left = guess.seat, guess.actions_left if left is None else left
    position = game.tracker.accept(
        state.position, board, _seat(state) if seat is None else seat, left
    )
    if left == 0:  # who caught what is a guess, so the players see the scores before a result
        return replace(settled, accounts=_judged_later(settled, state.shown, position))
    return replace(settled, accounts=(_overruled(settled, state.shown, position),))


def correct(state: State, event: Correct, budget: Budget) -> State:
    _refuse_if_over(state)
    game, eyes, cell, label = state.game, state.eyes, event.cell, _checked(state, event)
    edit = state.overrule
    if (sight := eyes.sight) is None or not sight.guess:
        return _edited(state, state, {cell: label})
    if cell in game.tracker.cells:
        index = game.tracker.cells.index(cell)
        seen, expected = sight.guess[index], game.tracker.looks(state.position)[index]
    else:
        rows = sight.sure.get(cell.zone)
        seen = expected = label_at(rows or (), cell) or STRANGE
    misread = eyes.corrections.get(cell, (seen,))[0]
    corrections = {**eyes.corrections, cell: (misread, label)}
    sight = corrected(game, sight, cell, label)
    told = replace(state, eyes=replace(eyes, sight=sight, corrections=corrections, weighed=False))
    both_wrong = state.ready and seen == expected != label != misread
    if both_wrong or cell not in game.tracker.cells or (edit and cell in edit.cells):
        return _edited(state, told, {cell: label})
    return _remembered(state, weigh(told, sight, budget))


def reread(state: State) -> State:
    """Takes what lies beside the board, such as the Shoal, as the camera now sees it."""
    _refuse_if_over(state)
    game, eyes = state.game, state.eyes
    beside = {
        cell: pair[0] for cell, pair in eyes.corrections.items() if cell not in game.tracker.cells
    }
    seen = overlaid(eyes.sight.sure, beside) if eyes.sight else {}
    position = game.tracker.amend(state.position, seen)
    kept = {cell: pair for cell, pair in eyes.corrections.items() if cell not in beside}
    eyes = replace(eyes, corrections=kept, weighed=False)
    accounts = _judged_later(state, state.shown, position)
    return _remembered(state, replace(state, accounts=accounts, eyes=eyes, remarks=(), notice=""))


def differs_beside(state: State) -> bool:
    """Whether `reread` would change the game."""
    if state.eyes.sight is None or state.over or not state.ready:
        return False
    try:
        return bool(
            state.game.tracker.amend(state.position, state.eyes.sight.sure) != state.position
        )
    except BadInput:
        return False


def take_back(state: State, overrule: Overrule) -> State:
    """As before it was made. The camera then has its say again."""
    account = _before(state, overrule)
    eyes = replace(state.eyes, corrections=overrule.corrections, weighed=False, worry=None)
    if eyes.corrections != state.eyes.corrections:  # the sight that we hold is a corrected one
        eyes = replace(eyes, sight=None)
    undone = replace(state, eyes=eyes, overrules=state.overrules[:-1], trouble=None)
    return moved_on(undone, account)


def _refuse_if_over(state: State) -> None:
    if state.over:
        raise Refused("The game is over. Undo reopens it.")


def _checked(state: State, event: Correct) -> str:
    game = state.game
    zones = {part.zone.name: part.zone for part in game.equipment.scene.parts}
    beside = (
        cell
        for name, rows in game.layout(state.position).items()
        if rows and name not in game.tracker.watched
        for cell in zones[name].turned(zones[name].lies_as(rows) or 0).cells
    )
    if event.cell not in (*game.tracker.cells, *beside):
        raise Refused("That is not a place on the board.")
    letters = "".join(piece.letters for piece in game.equipment.scene.pieces) + EMPTY
    if not 0 < len(event.label) <= zones[event.cell.zone].holds or set(event.label) - set(letters):
        raise Refused(f"{event.label[:20]!r} is not something that can stand there.")
    return game.tracker.trusted(label_of(event.label))


def _edited(old: State, state: State, cells: Mapping[Cell, str]) -> State:
    """Corrections in a row are one edit, which need not make a position until it is finished."""
    edit = old.overrule
    if edit is None or not edit.cells:
        edit = _note(old)
    else:
        state = replace(state, overrules=state.overrules[:-1])
    edit, account = replace(edit, cells={**edit.cells, **cells}, unfinished=""), _before(old, edit)
    try:
        position = _with_cells(replace(old, accounts=(account,)), edit.cells)
    except BadInput as error:
        if not old.ready:
            raise
        return _noted(state, replace(edit, unfinished=str(error)))
    return _noted(replace(agreed(state), accounts=_judged_later(state, account, position)), edit)


def _with_cells(state: State, cells: Mapping[Cell, str]) -> Hashable:
    game, position = state.game, state.position
    layout: Layout = overlaid(game.layout(position), cells)
    if any(cell not in game.tracker.cells for cell in cells):
        position = game.tracker.amend(position, layout)
    board = tuple(map(cells.get, game.tracker.cells, game.tracker.looks(position)))
    if any(cell in game.tracker.cells for cell in cells):
        position = game.tracker.accept(position, board, _seat(state), None)
    return position


def _judged_later(state: State, account: Account, position: Hashable) -> tuple[Account, ...]:
    """An edit that would end the game may be half of one, so it waits for End turn."""
    if position == account.head:
        return (Account(account.steps),)
    unfinished = (Account(account.steps, passing=Passing.HALF_DONE),)
    return (_overruled(state, account, position), *unfinished[: bool(state.game.result(position))])


def _overruled(state: State, account: Account, position: Hashable) -> Account:
    """Before the first action, only the start changes."""
    if len(account.steps) == 1:
        return Account.starting(state.game, position, state.now)
    step = account.steps[-1].then(state.game, Kind.OVERRULE, "", position, state.now)
    return Account((*account.steps, step))


def _seat(state: State) -> int:
    return state.game.seat(state.position) if state.ready else 0


def _vouch(state: State, board: Board) -> State:
    """The cells that the camera doubts are taken to hold what was accepted."""
    eyes = state.eyes
    if eyes.sight is None or not eyes.sight.guess:
        return state
    pairs = dict(
        zip(state.game.tracker.cells, zip(eyes.sight.guess, board, strict=True), strict=True)
    )
    corrections = {**eyes.corrections, **{cell: pairs[cell] for cell in eyes.sight.doubts}}
    return replace(state, eyes=replace(eyes, corrections=corrections))


def _note(old: State) -> Overrule:
    steps = old.shown.steps
    start = old.game.save(steps[0].position) if len(steps) == 1 else ""
    return Overrule(len(steps), start, old.eyes.corrections)


def _noted(state: State, note: Overrule) -> State:
    last = state.shown.last_action()
    after = state.game.save(state.shown.steps[last].position)
    note = replace(note, step=last, position=after, table=table_board(state))
    return replace(state, overrules=(*state.overrules, note)[-MAX_OVERRULES:])


def _remembered(old: State, new: State) -> State:
    same = (new.position, new.eyes.corrections) == (old.position, old.eyes.corrections)
    return new if same else _noted(new, _note(old))


def _before(state: State, overrule: Overrule) -> Account:
    if overrule.start:
        return Account.starting(state.game, state.game.parse(overrule.start), state.now)
    return Account(state.shown.steps[: overrule.steps])
