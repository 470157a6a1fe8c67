"""What the companion says: each action, what is to be done now, and why something is refused."""

import re

from companion.game import Fact, IllegalAction
from companion.games.nomnom.cards import (
    CALLS,
    CARD_ACTIONS,
    SHARK,
    Card,
    a_card,
    card_name,
    is_right,
)
from companion.games.nomnom.map import HOME, SIDES
from companion.games.nomnom.paths import Move
from companion.games.nomnom.position import Position, Stage
from companion.games.nomnom.rules import (
    CEDE,
    CLEAR,
    FLAGS_TO_WIN,
    FLIP,
    KEEP,
    PASS,
    PLACE,
    SHUFFLE,
    Dealing,
    Rules,
)
from companion.table import BadInput

_DEEDS = {
    FLIP: "flip a card",
    PASS: "move nothing",
    CEDE: "let the other side start",
    SHUFFLE: "shuffle the discards into the deck",
    CLEAR: "clear the card spot",
    KEEP: "take the Shark off the card spot",
}

_TILE = "[a-z][0-9]{1,2}"
_MOVE = re.compile(rf"(home|{_TILE})\*?-(home|{_TILE})([+x]{_TILE})?")
_PLACE = re.compile(PLACE + _TILE)

_HOW_TO_DRAW = {
    Dealing.DEALT: "wait for the card",
    Dealing.ENTERED: "flip a card and enter it",
    Dealing.SPOT: "flip a card onto the card spot",
}


def steps(position: Position) -> str:
    count = sum(position.turned)
    return f"{count} step{'s' * (count != 1)}"


def prize(rules: Rules, move: Move) -> str:
    """Such as "steal the flag at c3", or nothing."""
    if move.prize is None:
        return ""
    verb = "steal" if move.prize.stolen else "pick up"
    return f"{verb} the flag at {rules.map.name(move.prize.tile)}"


def describe(rules: Rules, position: Position, action: str) -> str:
    side = f"The {SIDES[position.seat]}"
    if action in CARD_ACTIONS:
        return f"{side} {_turning_up(position, CARD_ACTIONS[action])}."
    if action in CALLS:
        shark = "spend a Shark and " * (len(position.turned) == 2)
        return f"{side} {shark}call {action} than {a_card(position.turned[-1])}."
    if action.startswith(PLACE):
        return f"{side} put the flag on {action.removeprefix(PLACE)}."
    return f"{side} {_DEEDS.get(action) or _moving(rules, position, action)}."


def _turning_up(position: Position, card: Card) -> str:
    unheard = position.stage is not Stage.DRAW
    gamble = ("spend a Shark and " if len(position.turned) == 2 else "gamble and ") * unheard
    deed = f"{gamble}turn up {a_card(card)}"
    if card == SHARK:
        return f"{deed}, and keep it"
    if position.turned[-1:] == (card,):
        return f"{deed}: an equal card is a wrong call"
    if position.call:
        right = is_right(position.call, position.turned[-1], card)
        return f"{deed}: a {'right' if right else 'wrong'} call"
    return deed


def _moving(rules: Rules, position: Position, action: str) -> str:
    move = rules.moves(position)[action]
    name = rules.map.name
    way = f"from {name(move.pawn.tile)} to {name(move.end)}"
    if move.end == HOME:
        way = (
            "out and home again" if move.pawn.tile == HOME else f"home from {name(move.pawn.tile)}"
        )
    victims = sum(pawn.tile == move.end != HOME for pawn in position.pawns[position.other])
    deeds = [
        f"swim {way}",
        prize(rules, move),
        ("", "send a pawn home", "send two pawns home")[victims],
        "bank a flag" if move.end == HOME and (move.pawn.carrying or move.prize) else "",
    ]
    *most, last = filter(None, deeds)
    return f"{', '.join(most)} and {last}" if most else last


def prompt(rules: Rules, position: Position) -> str:
    return f"{SIDES[position.seat]}: {_task(rules, position)}."


def _task(rules: Rules, position: Position) -> str:
    if position.stage is Stage.FLIP:
        return "flip a card"
    if position.stage is Stage.DRAW:
        return _HOW_TO_DRAW[rules.dealing]
    if position.stage is Stage.PLACE:
        return "put the flag that was dropped on an empty flag tile"
    if not position.turned:
        return "move a pawn, or end the turn after a wrong call"
    choices = {
        Stage.MOVE: f"move {steps(position)}",
        Stage.OPEN: f"move {steps(position)} if the call was right, or end the turn",
        Stage.LOST: "the call was wrong, so end the turn",
    }[position.stage]
    if not position.may_gamble:
        return choices
    shark = "spend a Shark to " * (len(position.turned) == 2)
    return f"{choices}, or {shark}call higher or lower than {a_card(position.turned[-1])}"


def facts(rules: Rules, position: Position, show_odds: bool) -> list[Fact]:
    found = []
    for side, banked, sharks in zip(SIDES, position.banked, position.sharks, strict=True):
        held = f", {sharks} Shark{'s' * (sharks != 1)}" * (rules.dealing is not Dealing.NONE)
        found.append(Fact(side, f"{banked} of {FLAGS_TO_WIN} flags{held}"))
    if cards := position.turned or position.showing:
        label = "Cards" if position.turned else "Last cards"
        found.append(Fact(label, ", then ".join(map(card_name, cards))))
    if rules.dealing is not Dealing.NONE:
        found.append(Fact("Cards in the deck", str(sum(position.deck))))
    if show_odds and position.may_gamble:
        for call, chance in rules.odds(position)._asdict().items():
            found.append(Fact(call.capitalize(), f"{float(chance):.0%} ({chance})"))
    return found


def refusal(rules: Rules, position: Position, action: str) -> BadInput:
    """The error for an action that is not among the legal ones."""
    is_move, is_place = _MOVE.fullmatch(action), _PLACE.fullmatch(action)
    if not (is_move or is_place or action in (*_DEEDS, *CALLS, *CARD_ACTIONS)):
        return BadInput(f"{action[:40]!r} is not an action of Nom Nom")
    if rules.result(position):
        rule = "The game is over."
    elif is_move:
        rule = why_not_move(rules, position)
    elif is_place and position.stage is Stage.PLACE:
        rule = "The flag goes on a flag tile that has no flag lying on it."
    elif action in CARD_ACTIONS and (rules.takes_card(position) or rules.chances(position)):
        rule = question_card(rules, position, CARD_ACTIONS[action])
    elif action in CALLS or (action in CARD_ACTIONS and rules.real_deck):
        rule = why_not_gamble(rules, position)
    elif action == PASS and position.stage is Stage.MOVE:
        rule = f"A pawn must move {steps(position)} before the turn ends."
    else:
        rule = _not_now(rules, position)
    return IllegalAction(rule)


def _not_now(rules: Rules, position: Position) -> str:
    return f"Not now. {prompt(rules, position)}"


def why_not_move(rules: Rules, position: Position) -> str:
    if position.stage is Stage.LOST:
        return "A wrong call moves nothing."
    if not rules.steps(position):
        return _not_now(rules, position)
    far = f"all {steps(position)}" if sum(position.turned) > 1 else "one step"
    never = "turns back" if rules.cross_own_path else "turns back or crosses its own path"
    if not position.turned:
        return f"A pawn follows the tiles, and never {never}."
    return f"One pawn makes {far} along the tiles, unless it gets home, and never {never}."


def why_not_gamble(rules: Rules, position: Position) -> str:
    if position.stage is Stage.DRAW or not position.turned:
        return _not_now(rules, position)
    if position.shark_spent:
        return "Only one Shark is spent in a turn, so there is no fourth card."
    return f"A third card costs a Shark, and the {SIDES[position.seat]} hold none."


def question_card(rules: Rules, position: Position, card: Card) -> str:
    """For a card of which, by the count, the deck has none left."""
    name = card_name(card)
    if not rules.mix[card]:
        return f"Is that {a_card(card)}? The deck is set to have none."
    fix = "Undo a card that was entered wrongly"
    if rules.discards(position)[card]:
        fix += ", or choose Shuffled if the discards went back in"
    return f"Another {name}? The deck has {rules.mix[card]}, and none is left in it. {fix}."
