"""The flow of play: what is legal, what an action does, and what then follows by itself."""

from collections import Counter

from companion.games.hide_and_reef.actions import DEAL, DRIFT, PASS, SWAPS, Action, Verb
from companion.games.hide_and_reef.deck import Power
from companion.games.hide_and_reef.hooks import Waters, move_hook, teleport, tugged_seat
from companion.games.hide_and_reef.position import Course, Phase, Player, Position
from companion.games.hide_and_reef.rules import Rules
from companion.games.hide_and_reef.swaps import Outcome, legal_swaps, make_swap, recall, swap_of


def opening(rules: Rules) -> Position:
    return Position(
        ("",) * len(rules.grid.cells), (rules.deck.tiles,), (Player(),) * len(rules.seats)
    )


def may_fish(rules: Rules, position: Position) -> bool:
    fisher = rules.many_fishers or position.seat == position.fisher
    return fisher and position.phase is Phase.TO_MOVE


def may_swap(rules: Rules, position: Position) -> bool:
    return rules.many_fishers or position.seat != position.fisher


def draws(position: Position) -> dict[Action, int]:
    """What the companion may deal next, and how many of each the deck holds."""
    if position.real_deck or not position.fills:
        return {}
    counts = Counter(position.deck[0])
    return {Action(Verb.LAY, position.fills[:1], tile): count for tile, count in counts.items()}


def turns_up_a_tile(rules: Rules, position: Position, action: Action) -> bool:
    """Whether the action takes a tile, to which the companion answers with one from its deck."""
    dealing = position.deck and not position.real_deck and action.verb is Verb.SWAP
    swap = swap_of(rules, position, *action.cells) if dealing else None
    return swap is not None and swap.outcome is Outcome.TAKE


def could_turn_up(rules: Rules, position: Position) -> list[str]:
    """The kinds that a real deck may still hold, for all that anyone can see."""
    seen = position.in_view
    return [tile for tile, kind in rules.deck.kinds.items() if seen.count(tile) < kind.count]


def legal(rules: Rules, position: Position) -> list[Action]:
    if position.phase in (Phase.NEW, Phase.ADRIFT):
        return [DEAL if position.phase is Phase.NEW else DRIFT]
    if position.fills:
        tiles = could_turn_up(rules, position) if position.real_deck else []
        return [Action(Verb.LAY, (cell,), tile) for cell in position.fills for tile in tiles]
    if position.tugging:
        targets = Waters(rules, position, tugged_seat(rules, position)).tugs()
        tugs = [Action(Verb.TUG, (cell,)) for cell in targets]
        return tugs if rules.deck[position.tugging].compulsory else [*tugs, PASS]
    if position.phase is Phase.OVER:
        return []
    return _moves(rules, position) + _teleports(rules, position)


def _moves(rules: Rules, position: Position) -> list[Action]:
    swaps = legal_swaps(rules, position) if may_swap(rules, position) else []
    if position.phase is Phase.SWAPPED:
        double = rules.deck.giver(Power.DOUBLE_SWAP, position.mover.tiles)
        return swaps if swaps and double and double.compulsory else [*swaps, PASS]
    if not may_fish(rules, position):
        return swaps or [PASS]
    waters = Waters(rules, position, position.seat)
    targets, teleports = waters.moves(), waters.teleports()
    if teleports and (waters.forced(Power.TELEPORT) or not targets):
        return []
    return [Action(Verb.HOOK, (cell,)) for cell in targets] + swaps or [PASS]


def _teleports(rules: Rules, position: Position) -> list[Action]:
    """Any Fisher's, since a Teleport is used whenever its owner likes."""
    return [
        Action(Verb.TELEPORT, (start, target))
        for start, seat in position.hooks.items()
        if rules.deck.giver(Power.TELEPORT, position.players[seat].tiles)
        for target in Waters(rules, position, seat).teleports()
    ]


def play(rules: Rules, position: Position, action: Action) -> Position:
    """For an action that is known to be legal."""
    return settle(rules, act(rules, position, action))


def act(rules: Rules, position: Position, action: Action) -> Position:
    """The action alone, before anything follows from it."""
    verb, cells = action.verb, action.cells
    if verb in SWAPS:
        position = make_swap(rules, position, action)
        if position.phase is Phase.TO_MOVE:
            return position._replace(phase=Phase.SWAPPED)
        position = position.with_player(position.seat, position.mover._replace(doubled=True))
        return position._replace(phase=Phase.MOVED)
    if verb is Verb.HOOK:
        return move_hook(rules, position, cells[0])._replace(phase=Phase.MOVED)
    if verb is Verb.TELEPORT:
        return teleport(rules, position, *cells)
    if verb is Verb.TUG:
        seat = tugged_seat(rules, position)
        position = position.with_player(seat, position.players[seat]._replace(hook=cells[0]))
    if verb is Verb.RECALL:
        return recall(position, action)
    if verb is Verb.LAY:
        return _lay(position, cells[0], action.tile)
    if verb in (Verb.DEAL, Verb.DRIFT):
        return position._replace(phase=Phase.DEALING, fills=_holes(position))
    return (
        position._replace(tugging="") if position.tugging else position._replace(phase=Phase.MOVED)
    )


def _lay(position: Position, cell: int, tile: str) -> Position:
    """Fills a hole, or replaces Empty water, which goes under the deck."""
    position = position.drawing(tile)
    stack = position.sea[cell]
    position = position.with_under_deck(stack[:1]).with_stacks({cell: tile + stack[1:]})
    return position._replace(fills=tuple(other for other in position.fills if other != cell))


def settle(rules: Rules, position: Position) -> Position:
    """Carries play on until somebody has a choice to make or a tile to draw."""
    while (following := next_stage(rules, position)) is not None:
        position = following
    return position


def next_stage(rules: Rules, position: Position) -> Position | None:
    """One thing that follows by itself, if anything does."""
    if position.fills:
        return None if position.deck else position._replace(fills=())
    if position.tugging:
        can_tug = Waters(rules, position, tugged_seat(rules, position)).tugs()
        return None if can_tug else position._replace(tugging="")
    match position.phase:
        case Phase.DEALING | Phase.REFILLING:
            return _begin_turn(rules, position, position.fisher)
        case Phase.SWAPPED if not _can_swap_again(rules, position):
            return position._replace(phase=Phase.MOVED)
        case Phase.MOVED if _round_is_over(rules, position):
            return _end_round(rules, position)
        case Phase.MOVED:
            return _begin_turn(rules, position, (position.seat + 1) % len(rules.seats))
        case Phase.TO_MOVE if may_fish(rules, position):
            stuck = Waters(rules, position, position.seat).stuck()
            return _lose_catch(rules, position) if stuck else None
    return None


def _can_swap_again(rules: Rules, position: Position) -> bool:
    mover = position.mover
    double = not mover.doubled and rules.deck.giver(Power.DOUBLE_SWAP, mover.tiles)
    return bool(double and legal_swaps(rules, position))


def _round_is_over(rules: Rules, position: Position) -> bool:
    fishers = position.players if rules.many_fishers else [position.players[position.fisher]]
    return all(player.course is Course.DONE for player in fishers)


def _lose_catch(rules: Rules, position: Position) -> Position:
    player = position.mover._replace(catch="", course=Course.DONE, hook=None)
    position = position.with_under_deck(position.mover.catch).with_player(position.seat, player)
    return position._replace(phase=Phase.MOVED) if _round_is_over(rules, position) else position


def _end_round(rules: Rules, position: Position) -> Position:
    if (fisher := position.fisher + 1) == rules.rounds:
        return position._replace(phase=Phase.OVER)
    return position._replace(
        players=tuple(player._replace(doubled=False) for player in position.players),
        phase=Phase.REFILLING,
        fisher=fisher,
        seat=fisher,
        fills=_holes(position),
    )


def _holes(position: Position) -> tuple[int, ...]:
    return tuple(cell for cell, stack in enumerate(position.sea) if not stack)


def _begin_turn(rules: Rules, position: Position, seat: int) -> Position:
    position = position._replace(phase=Phase.TO_MOVE, seat=seat)
    if seat != position.fisher or not rules.drifting:
        return position
    sea, drifts = dict(enumerate(position.sea)), drifters(rules, position)
    for start, _ in drifts:
        sea[start] = sea[start][1:]
    for start, end in drifts:  # from the top down, so what floats lands on what sinks
        sea[end] = position.sea[start][0] + sea[end]
    return position.with_stacks(sea)


def drifters(rules: Rules, position: Position) -> list[tuple[int, int]]:
    """Where each tile that is free to sink or float lies, and where it goes."""
    hooks, grid = position.hooks, rules.grid
    drifts = [
        (cell, cell + rules.deck[stack[0]].drift * grid.size)
        for cell, stack in enumerate(position.sea)
        if stack[:1] in rules.drifting and cell not in hooks
    ]
    return [(start, end) for start, end in drifts if end in grid.cells and end not in hooks]


def scores(rules: Rules, position: Position) -> list[int]:
    return [rules.deck.score(player.pile) for player in position.players]
