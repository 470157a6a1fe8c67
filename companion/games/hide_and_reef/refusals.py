"""Why an action is not legal, in a player's words and from public facts alone."""

from companion.games.hide_and_reef.actions import SWAPS, Action, Verb
from companion.games.hide_and_reef.deck import Power
from companion.games.hide_and_reef.grid import SURFACE
from companion.games.hide_and_reef.hooks import Waters, goes_up, tugged_seat
from companion.games.hide_and_reef.position import Course, Phase, Position
from companion.games.hide_and_reef.rules import Rules
from companion.games.hide_and_reef.swaps import Outcome, swap_of
from companion.games.hide_and_reef.turns import may_fish, may_swap

SNAGGED = "The Hook has met too heavy a tile, and cannot move any more."


def refusal(rules: Rules, position: Position, action: Action) -> str:
    if out_of_order := _out_of_order(rules, position, action):
        return out_of_order
    if action.verb in SWAPS:
        return _swap(rules, position, action)
    match action.verb:
        case Verb.HOOK:
            return _hook(rules, position, *action.cells)
        case Verb.TELEPORT:
            return _teleport(rules, position, *action.cells)
        case Verb.TUG if position.tugging:
            waters = Waters(rules, position, tugged_seat(rules, position))
            rule = "A Tug moves the Hook one or two steps against its direction."
            return _obstacle(rules, position, waters, *action.cells) or rule
        case Verb.TUG:
            return "A Tug is used only by the player who has just won its tile."
        case Verb.RECALL:
            return "The camera finds out for itself where a tile was hidden."
        case Verb.LAY:
            return "No cell is waiting for a tile from the deck."
        case Verb.DEAL | Verb.DRIFT:
            return "The sea has already been dealt, and play has begun."
    return _compulsion(rules, position) or "Only a player with no legal move passes."


def none_left(rules: Rules, tile: str) -> str:
    kind = rules.deck[tile]
    return f"That is one {kind.name} too many: the whole deck has {kind.count}."


def _out_of_order(rules: Rules, position: Position, action: Action) -> str:
    if position.phase is Phase.OVER:
        return "The game is over."
    if position.phase is Phase.NEW:
        return "The sea must be dealt first."
    if position.phase is Phase.ADRIFT:
        return "Tiles sink and float before the Fisher's turn."
    if position.fills and action.verb is Verb.LAY and action.cells[0] in position.fills:
        return none_left(rules, action.tile) if position.real_deck else "The companion deals."
    if position.fills:
        return f"First {rules.grid.names[position.fills[0]]} must be filled from the deck."
    if position.tugging and action.verb is not Verb.TUG:
        kind = rules.deck[position.tugging]
        must = "must be used" if kind.compulsory else "must be used or passed up"
        return f"The {kind.name}'s Tug {must} at once."
    return ""


def _compulsion(rules: Rules, position: Position) -> str:
    waters = Waters(rules, position, position.seat)
    if position.phase is Phase.SWAPPED and (kind := waters.forced(Power.DOUBLE_SWAP)):
        return f"The {kind.name} makes a second swap compulsory."
    if may_fish(rules, position) and waters.teleports():
        if kind := waters.forced(Power.TELEPORT):
            return f"The {kind.name} makes a Teleport compulsory."
        if not waters.moves():
            return "The Hook has no step to take, so it must use its Teleport."
    return ""


def _swap(rules: Rules, position: Position, action: Action) -> str:
    a, b = action.cells
    if not may_swap(rules, position):
        name = rules.seats[position.seat].name
        return f"It is {name}'s turn, and the Fisher moves the Hook and does not swap."
    if b not in rules.grid.around[a]:
        return f"{rules.grid.names[a]} and {rules.grid.names[b]} are not neighbours."
    if a in position.hooks or b in position.hooks:
        return "The Hook's cell cannot be part of a swap."
    if (swap := swap_of(rules, position, a, b)) is None:
        return "At least one of the two tiles must be movable."
    whole = rules.deck.giver(Power.WHOLE_STACK, position.mover.tiles)
    if action.verb is Verb.STACKS and not whole:
        return "Only a player with a Whole stack tile may swap whole stacks."
    if swap.outcome is Outcome.TAKE:
        if action.verb is Verb.STACKS:
            return "Only the top tile is taken, never a whole stack."
    elif action.verb is Verb.SWAP and whole and whole.compulsory:
        return f"The {whole.name} makes it compulsory to swap whole stacks."
    return _compulsion(rules, position)


def _hook(rules: Rules, position: Position, target: int) -> str:
    player, waters = position.mover, Waters(rules, position, position.seat)
    if not may_fish(rules, position):
        return f"It is {rules.seats[position.seat].name}'s turn to swap, so the Hook stays put."
    if player.course is Course.DONE:
        return f"{rules.seats[position.seat].name} has finished fishing, and can only swap."
    if player.course is Course.SNAGGED:
        return SNAGGED
    if player.hook is None and target not in rules.grid.row(0):
        return "The Hook starts on a cell of the top row."
    if player.going_up and not goes_up(rules, player, target):
        if player.course is Course.HEAVY:
            return "The Hook has met too heavy a tile, so it must go up."
        if not waters.power(Power.SECOND_DIVE):
            return "The Hook is going up, and there is no turning back."
    return (
        _compulsion(rules, position)
        or _obstacle(rules, position, waters, target)
        or _out_of_reach(rules, waters, target)
    )


def _out_of_reach(rules: Rules, waters: Waters, target: int) -> str:
    hook = waters.player.hook
    assert hook is not None
    dive = waters.forced(Power.SECOND_DIVE)
    if dive and target == SURFACE and SURFACE in waters.reach(hook, up=True):
        return f"The {dive.name} makes a Second dive compulsory before surfacing."
    near, _ = waters.near_and_far(hook, goes_up(rules, waters.player, target))
    if target in near and (fast := waters.forced(Power.FAST_HOOK)):
        return f"The {fast.name} makes it compulsory to move two cells."
    if target == SURFACE:
        return "The Hook can only surface by stepping up out of the top row."
    if waters.power(Power.FAST_HOOK):
        return "A Fast hook moves one or two cells, both the same way, through open water."
    return "The Hook moves one cell a turn, to a neighbour above or below it."


def _teleport(rules: Rules, position: Position, start: int, target: int) -> str:
    if start not in position.hooks:
        return f"There is no Hook on {rules.grid.names[start]}."
    waters = Waters(rules, position, position.hooks[start])
    if waters.player.course is Course.SNAGGED:
        return SNAGGED
    if not waters.power(Power.TELEPORT):
        return "Only a Fisher with an unspent Teleport tile may teleport."
    return _obstacle(rules, position, waters, target) or "A Teleport stays in the same row."


def _obstacle(rules: Rules, position: Position, waters: Waters, target: int) -> str:
    if target == waters.player.hook:
        return "The Hook must move to another cell."
    if target in position.hooks:
        return "Hooks never share a cell."
    if target in waters.solid:
        return f"The Hook cannot enter the {rules.deck[position.sea[target][0]].name}'s cell."
    if target in waters.scared:
        tile = min({position.sea[cell][:1] for cell in rules.grid.beside[target]} & rules.scary)
        return f"The Hook cannot stop next to {rules.deck[tile].one}."
    return ""
