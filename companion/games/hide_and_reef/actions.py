"""What a player can do, and its text form."""

import re
from enum import StrEnum
from typing import NamedTuple

from companion.games.hide_and_reef.grid import SURFACE
from companion.games.hide_and_reef.rules import Rules
from companion.table import BadInput


class Verb(StrEnum):
    DEAL = "deal"  # deal
    DRIFT = "drift"  # drift, only on a sea that the players have just dealt
    LAY = "lay"  # lay:c3-S, a tile from the deck
    HOOK = "hook"  # hook:c3 or hook:surface. Its way declares "going up", or a Second dive.
    TUG = "tug"  # tug:c3
    TELEPORT = "teleport"  # teleport:a2-e2
    SWAP = "swap"  # swap:c3-c4
    STACKS = "stacks"  # stacks:c3-c4, a swap of whole stacks
    RECALL = "recall"  # recall:c3-c5-S, when the camera finds that a tile hid elsewhere
    PASS = "pass"  # pass, also on a Tug or a second swap


SWAPS = (Verb.SWAP, Verb.STACKS)

_CELLS_NAMED = {Verb.DEAL: 0, Verb.DRIFT: 0, Verb.PASS: 0, Verb.LAY: 1, Verb.HOOK: 1, Verb.TUG: 1}


class Action(NamedTuple):
    verb: Verb
    cells: tuple[int, ...] = ()
    tile: str = ""

    def text(self, rules: Rules) -> str:
        words = ["surface" if cell == SURFACE else rules.grid.names[cell] for cell in self.cells]
        words += self.tile
        return f"{self.verb}:{'-'.join(words)}" if words else str(self.verb)


DEAL = Action(Verb.DEAL)
DRIFT = Action(Verb.DRIFT)
PASS = Action(Verb.PASS)
SURFACING = Action(Verb.HOOK, (SURFACE,))


def parse_action(rules: Rules, text: str) -> Action:
    if (tidy := text.strip().lower()) == "hook:surface":
        return SURFACING
    first, *words = re.split("[:-]", tidy, maxsplit=3)
    verb = next((verb for verb in Verb if verb == first), None)
    names_tile = verb in (Verb.LAY, Verb.RECALL)
    tile = words.pop().upper() if names_tile and words else ""
    if verb is None or len(words) != _CELLS_NAMED.get(verb, 2):
        examples = "hook:c1, hook:surface, swap:c3-c4 or pass"
        raise BadInput(f"{text[:20]!r} is not an action; write one like {examples}")
    if names_tile and tile not in rules.deck.kinds:
        raise BadInput(f"no tile in this deck has the letter {tile[:20]!r}")
    cells = [rules.grid.number(word) for word in words]
    return Action(verb, tuple(sorted(cells) if verb in SWAPS else cells), tile)
