"""Between positions and boards: how a position looks, and the position that a board must be.

A cell's label is its top tile's letter, after the digit of any Hook that lies on it.
"""

from collections import Counter

from companion.game import Board
from companion.games.hide_and_reef.deck import handful
from companion.games.hide_and_reef.grid import ZONE
from companion.games.hide_and_reef.hooks import banked, goes_up
from companion.games.hide_and_reef.position import Course, Phase, Player, Position
from companion.games.hide_and_reef.refusals import none_left
from companion.games.hide_and_reef.rules import Rules
from companion.games.hide_and_reef.turns import drifters, opening, settle
from companion.table import EMPTY, BadInput, Layout

HOOKS = "123456"
"""Each seat's Hook with many fishers. Otherwise the first is the only one."""


def hook_of(rules: Rules, seat: int) -> str:
    return HOOKS[seat if rules.many_fishers else 0]


def top_of(label: str) -> str:
    return label.lstrip(HOOKS + EMPTY)


def cells_with(board: Board, hook: str) -> list[int]:
    return [cell for cell, label in enumerate(board) if hook in label]


def looks(rules: Rules, position: Position) -> Board:
    labels = [stack[:1] or EMPTY for stack in position.sea]
    for cell, seat in position.hooks.items():
        labels[cell] = hook_of(rules, seat) + position.sea[cell][:1]
    return tuple(labels)


def as_layout(rules: Rules, board: Board) -> Layout:
    size = rules.grid.size
    return {ZONE: tuple(board[first : first + size] for first in rules.grid.cells[::size])}


def impossible(rules: Rules, board: Board, held: str = "") -> str:
    """Why no game could look like `board` while the players hold the tiles `held`, or ""."""
    if len(board) != len(rules.grid.cells):
        return f"The sea has {len(rules.grid.cells)} cells."
    in_play = "".join({hook_of(rules, seat) for seat in range(len(rules.seats))})
    for name, label in zip(rules.grid.names, board, strict=True):
        top = top_of(label)
        if top and top not in rules.deck.kinds:
            return f"What lies on {name} is not one tile of this deck."
        if (hook := label.strip(EMPTY).removesuffix(top)) and (hook[1:] or hook not in in_play):
            return f"There is a Hook too many on {name}."
    if any(len(cells_with(board, hook)) > 1 for hook in in_play):
        return "There is a Hook too many in the sea."
    for tile, seen in Counter(held.upper() + "".join(map(top_of, board))).items():
        if seen > rules.deck[tile].count:
            return none_left(rules, tile)
    return ""


def dealt(rules: Rules, board: Board) -> Position | None:
    """The start of a game, if `board` is a sea that the players have dealt from their own deck."""
    if impossible(rules, board) or any(label not in rules.deck.kinds for label in board):
        return None
    position = opening(rules)._replace(sea=board, phase=Phase.DEALING, real_deck=True)
    for tile in board:
        position = position.drawing(tile)
    # A start has to look as the table does, so a drift that is due is left as the first action.
    adrift = drifters(rules, position)
    return position._replace(phase=Phase.ADRIFT) if adrift else settle(rules, position)


def accept(
    rules: Rules, position: Position, board: Board, seat: int, round_over: bool = False
) -> Position:
    """The table as it stands. A tile that has left the sea goes to the player who has just moved.

    If the turn has not passed, nobody has won it, and it goes under the deck. No board shows
    that a Hook has come and gone, so the players say `round_over`, and the Fisher gets the tiles.
    """
    if seat not in range(len(rules.seats)):
        raise BadInput(f"this game has {len(rules.seats)} seats")
    if reason := impossible(rules, board, "".join(player.tiles for player in position.players)):
        raise BadInput(reason)
    after, gone = _restacked(position, board)
    after = after._replace(
        players=tuple(_rehooked(rules, position, n, board) for n in range(len(rules.seats))),
        real_deck=position.real_deck or position.phase is Phase.NEW,
    )
    mover = after.mover
    if round_over:
        if after.hooks:
            raise BadInput("The round is not over while a Hook is in the sea.")
        for n in range(len(rules.seats)) if rules.many_fishers else [after.fisher]:
            catch = gone * (n == after.fisher)
            after = after.with_player(n, banked(after.players[n]._replace(catch=catch)))
    elif seat == position.seat:
        after = after.with_under_deck(gone)
    elif mover.hook not in (None, position.mover.hook):
        after = after.with_player(after.seat, mover._replace(catch=handful(mover.catch + gone)))
    else:
        after = after.with_player(after.seat, mover._replace(pile=handful(mover.pile + gone)))
    fishers = after.players if rules.many_fishers else [after.players[after.fisher]]
    phase = Phase.MOVED if all(p.course is Course.DONE for p in fishers) else Phase.TO_MOVE
    return settle(rules, after._replace(phase=phase, seat=seat, fills=(), tugging=""))


def _restacked(position: Position, board: Board) -> tuple[Position, str]:
    """The sea with these tops, and the tiles that were in view and no longer are."""
    tops = dict(enumerate(map(top_of, board)))
    changed = {cell: top for cell, top in tops.items() if position.sea[cell][:1] != top}
    lifted = [position.sea[cell][0] for cell in changed if position.sea[cell]]
    beneath = {cell: position.sea[cell][1:] for cell in changed}
    emptied = "".join(beneath[cell] for cell, top in changed.items() if not top)
    stacks = {cell: beneath[cell] if top else "" for cell, top in changed.items()}
    newcomers = {cell: top for cell, top in changed.items() if top != stacks[cell][:1]}
    # A mark stands in for each newcomer, so that what lies beneath still counts as hidden.
    stacks |= {cell: EMPTY + stacks[cell] for cell in newcomers}
    position = position.with_stacks(stacks).with_under_deck(emptied)
    for cell, top in newcomers.items():
        if top in lifted:
            lifted.remove(top)
        else:
            position = position.drawing(top)
        position = position.with_stacks({cell: top + position.sea[cell][1:]})
    return position, "".join(lifted)


def _rehooked(rules: Rules, position: Position, seat: int, board: Board) -> Player:
    player = position.players[seat]
    if not rules.many_fishers and seat != position.fisher:
        return player
    if not (cells := cells_with(board, hook_of(rules, seat))):
        return player if player.hook is None else banked(player)
    if player.hook is None:
        return player._replace(hook=cells[0], course=Course.DOWN)
    if cells[0] == player.hook:
        return player
    up = goes_up(rules, player, cells[0])
    return player._replace(hook=cells[0], course=Course.UP if up else Course.DOWN)
