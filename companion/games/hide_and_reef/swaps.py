"""What a fish may swap, and what comes of it."""

from enum import Enum, auto
from typing import NamedTuple

from companion.games.hide_and_reef.actions import Action, Verb
from companion.games.hide_and_reef.deck import Power, handful
from companion.games.hide_and_reef.hooks import with_tug
from companion.games.hide_and_reef.position import Position, Stowaway
from companion.games.hide_and_reef.rules import Rules


class Outcome(Enum):
    EXCHANGE = auto()
    HIDE = auto()
    TAKE = auto()


class Swap(NamedTuple):
    source: int
    """The movable tile's cell."""
    target: int
    outcome: Outcome


def swap_of(rules: Rules, position: Position, a: int, b: int) -> Swap | None:
    """What swapping the two cells comes to, or None if neither top is movable."""
    first, second = position.sea[a][:1], position.sea[b][:1]
    if first not in rules.movable or (first in rules.empty_space and second in rules.movable):
        a, b, first, second = b, a, second, first
    if first not in rules.movable:
        return None
    if second in rules.empty_space and first not in rules.empty_space:
        return Swap(a, b, Outcome.TAKE)
    return Swap(a, b, Outcome.HIDE if second and second not in rules.movable else Outcome.EXCHANGE)


def legal_swaps(rules: Rules, position: Position) -> list[Action]:
    hooks, verbs = position.hooks, [Verb.SWAP]
    if whole := rules.deck.giver(Power.WHOLE_STACK, position.mover.tiles):
        verbs = [Verb.STACKS] if whole.compulsory else [Verb.SWAP, Verb.STACKS]
    found = []
    for pair in rules.grid.pairs:
        a, b = pair
        if a not in hooks and b not in hooks and (swap := swap_of(rules, position, a, b)):
            for verb in (Verb.SWAP,) if swap.outcome is Outcome.TAKE else verbs:
                found.append(Action(verb, pair))
    return found


def make_swap(rules: Rules, position: Position, action: Action) -> Position:
    swap = swap_of(rules, position, *action.cells)
    assert swap is not None
    source, target = position.sea[swap.source], position.sea[swap.target]
    height = None if action.verb is Verb.STACKS else 1
    moving, coming = source[:height], target[:height]
    left = source[len(moving) :]
    if swap.outcome is Outcome.TAKE:
        taker = position.mover._replace(pile=handful(position.mover.pile + moving))
        position = position.with_player(position.seat, taker)._replace(fills=(swap.target,))
        return with_tug(rules, position.with_stacks({swap.source: left}), moving)
    if swap.outcome is Outcome.HIDE:
        source, target = left, target[0] + moving + target[1:]
        if len(covers := _covers(rules, position, swap.source)) > 1:
            stowaways = (Stowaway(tile, swap.target, covers) for tile in moving)
            position = position._replace(stowaways=(*stowaways, *position.stowaways))
    else:
        source, target = coming + left, moving + target[len(coming) :]
    return position.with_stacks({swap.source: source, swap.target: target})


def _covers(rules: Rules, position: Position, source: int) -> tuple[int, ...]:
    """The cells under which the tile on `source` could hide."""
    free = (cell for cell in sorted(rules.grid.around[source]) if cell not in position.hooks)
    return tuple(c for c in free if position.sea[c] and position.sea[c][0] not in rules.movable)


def recalls(position: Position) -> list[Action]:
    """The ways in which our memory of the stacks may need correcting. They are nobody's move."""
    return [
        Action(Verb.RECALL, (cell, cover), tile)
        for tile, cell, covers in position.stowaways
        for cover in covers
    ]


def recall(position: Position, action: Action) -> Position:
    """Moves a stowaway directly beneath the top of another of its covers, or of its own."""
    (cell, cover), tile = action.cells, action.tile
    stowaways = list(position.stowaways)
    index = next(n for n, s in enumerate(stowaways) if s[:2] == (tile, cell) and cover in s.covers)
    stowaways[index] = stowaways[index]._replace(cell=cover)
    stacks = {cover: position.sea[cover]}
    stacks[cell] = position.sea[cell][0] + position.sea[cell][1:].replace(tile, "", 1)
    stacks[cover] = stacks[cover][0] + tile + stacks[cover][1:]
    return position._replace(stowaways=tuple(stowaways)).with_stacks(stacks)
