"""A position as one line of text, and back."""

import re
from collections import Counter
from collections.abc import Iterable

from companion.games.nomnom.cards import CARDS_A_TURN
from companion.games.nomnom.map import HOME, SIDE_LETTERS
from companion.games.nomnom.position import Pawn, Position, Stage
from companion.games.nomnom.rules import FLAGS_TO_WIN, Dealing, Rules
from companion.table import BadInput

_PAWNS = r"\w+\*?,\w+\*?"
_POSITION = re.compile(
    rf"(?P<seat>[AC]) (?P<stage>{'|'.join(Stage)}) A=(?P<A>{_PAWNS}) C=(?P<C>{_PAWNS}) "
    r"flags=(?P<flags>(?:[Fac]@\w+,?)*) loose=(?P<loose>[012]) banked=(?P<banked>\d,\d) "
    r"deck=(?P<deck>\d\d?(?:,\d\d?){6}) sharks=(?P<sharks>\d\d?,\d\d?) "
    r"turned=(?P<turned>[1-6]{0,3}) call=(?P<call>higher|lower|) "
    r"showing=(?P<showing>[1-6]{0,3})(?P<shark>S?)",
    re.ASCII,
)

_CARDS_TURNED = {
    Stage.FLIP: range(1),
    Stage.DRAW: range(CARDS_A_TURN),
    Stage.MOVE: range(1, CARDS_A_TURN + 1),
    Stage.LOST: range(2, 3),
    Stage.OPEN: range(2, CARDS_A_TURN + 1),
    Stage.PLACE: range(1),
}


def write(rules: Rules, position: Position) -> str:
    def listed(items: Iterable[object], between: str = ",") -> str:
        return between.join(map(str, items))

    name = rules.map.name
    pawns = [listed(name(p.tile) + "*" * p.carrying for p in side) for side in position.pawns]
    flags = listed(f"{flag}@{name(tile)}" for tile, flag in position.flags)
    return (
        f"{SIDE_LETTERS[position.seat]} {position.stage} A={pawns[0]} C={pawns[1]} "
        f"flags={flags} loose={position.loose} banked={listed(position.banked)} "
        f"deck={listed(position.deck)} sharks={listed(position.sharks)} "
        f"turned={listed(position.turned, '')} call={position.call} "
        f"showing={listed(position.showing, '')}{'S' * position.shark_showing}"
    )


def read(rules: Rules, text: str) -> Position:
    if not (found := _POSITION.fullmatch(" ".join(text.split()))):
        raise BadInput(f"a position of Nom Nom looks like this: {write(rules, rules.opening)}")

    def tile(name: str) -> int:
        if name not in rules.map.named:
            raise BadInput(f"the map has no tile {name[:20]}")
        return rules.map.named[name]

    def pawns(words: str) -> tuple[Pawn, ...]:
        return tuple(sorted(Pawn(tile(w.rstrip("*")), "*" in w) for w in words.split(",")))

    def counts(key: str) -> tuple[int, ...]:
        return tuple(map(int, found[key].split(",")))

    flags = re.findall(r"(\w)@(\w+)", found["flags"])
    position = Position(
        seat=SIDE_LETTERS.index(found["seat"]),
        stage=Stage(found["stage"]),
        pawns=(pawns(found["A"]), pawns(found["C"])),
        flags=tuple(sorted((tile(name), flag) for flag, name in flags)),
        deck=counts("deck"),
        banked=counts("banked"),
        sharks=counts("sharks"),
        loose=int(found["loose"]),
        turned=tuple(map(int, found["turned"])),
        call=found["call"],
        showing=tuple(map(int, found["showing"])),
        shark_showing=bool(found["shark"]),
    )
    if why := fault(rules, position):
        raise BadInput(f"this cannot be a position of Nom Nom: {why}")
    return position


def fault(rules: Rules, position: Position) -> str:
    """Why no game under these rules could stand so, or nothing."""
    return _fault_on_map(rules, position) or _fault_in_cards(rules, position)


def _fault_on_map(rules: Rules, position: Position) -> str:
    ours, theirs = ({pawn.tile for pawn in side} - {HOME} for side in position.pawns)
    for tile in ours & theirs:
        return f"opposing pawns share {rules.map.name(tile)}"
    for tile, count in Counter(tile for tile, _ in position.flags).items():
        if count > (tile in rules.map.flag_tiles):
            return f"a flag lies on {rules.map.name(tile)}, which is not an empty flag tile"
    if any(Pawn(HOME, True) in side for side in position.pawns):
        return "a pawn in its base carries a flag"
    if max(position.banked) > FLAGS_TO_WIN or min(position.banked) == FLAGS_TO_WIN:
        return "play went on after a win"
    flags = Counter(flag for _, flag in position.flags)
    flags[rules.flag_of(position.other)] += position.loose
    for seat, side in enumerate(position.pawns):
        flags[rules.flag_of(seat)] += position.banked[seat] + sum(pawn.carrying for pawn in side)
    if flags != (began := Counter(flag for _, flag in rules.opening.flags)):
        return "a flag is missing" if flags < began else "it has a flag too many"
    return ""


def _fault_in_cards(rules: Rules, position: Position) -> str:
    if min(rules.discards(position)) < 0:
        return "it has more of a card than the deck holds"
    stage, turned = position.stage, len(position.turned)
    if rules.dealing is Dealing.NONE:
        fits = stage in (Stage.OPEN, Stage.PLACE) and not turned
    else:
        absent = Stage.FLIP if rules.real_deck else Stage.OPEN
        fits = stage is not absent and turned in _CARDS_TURNED[stage]
    fits &= (stage is Stage.PLACE) == bool(position.loose)
    fits &= not position.call or (stage is Stage.DRAW and turned > 0)
    fits &= not position.shark_showing or rules.dealing is Dealing.SPOT
    fits &= not rules.result(position) or (stage is rules.first_stage and not turned)
    return "" if fits else f"the stage {stage} does not fit its cards and flags, or the options"
