"""The deck as counts of each card, and the odds that follow from it.

The order of the deck is never held anywhere: each card is drawn from the counts when it is needed.
"""

import re
from fractions import Fraction
from typing import NamedTuple

from companion.table import BadInput

Card = int
"""A number card's worth, or SHARK."""

SHARK: Card = 0
NUMBERS = range(1, 7)

Pile = tuple[int, ...]
"""How many of each card there are, by card."""

CARDS_A_TURN = 3
MOST_STEPS = CARDS_A_TURN * max(NUMBERS)

HIGHER, LOWER = "higher", "lower"
CALLS = (LOWER, HIGHER)

CARD_LETTERS = "S123456"
CARD_ACTIONS = {f"card:{card}": card for card in NUMBERS} | {"card:shark": SHARK}


class Odds(NamedTuple):
    """Of the next number card against the last. Sharks are flipped past, so they do not count."""

    lower: Fraction
    equal: Fraction
    higher: Fraction


def parse_mix(text: str) -> Pile:
    """From the counts of ace to 6 and then of Sharks."""
    words = text.replace(",", " ").split()
    if len(words) != len(CARD_LETTERS) or not all(re.fullmatch("[0-9]{1,2}", w) for w in words):
        example = 'as in "12 12 12 12 12 12 6"'
        raise BadInput(f"the option deck must be seven counts under 100, ace to Shark, {example}")
    *numbers, sharks = map(int, words)
    if sum(numbers) < CARDS_A_TURN:
        raise BadInput(f"the option deck needs {CARDS_A_TURN} number cards or more, for one turn")
    return (sharks, *numbers)


def card_name(card: Card) -> str:
    return {SHARK: "Shark", 1: "ace"}.get(card, str(card))


def a_card(card: Card) -> str:
    return f"{'an' if card == 1 else 'a'} {card_name(card)}"


def without(pile: Pile, *cards: Card) -> Pile:
    return tuple(count - cards.count(card) for card, count in enumerate(pile))


def is_right(call: str, last: Card, card: Card) -> bool:
    return card > last if call == HIGHER else card < last


def number_chances(deck: Pile, discards: Pile) -> dict[Card, Fraction]:
    """For the next number card. It comes from the discards if the deck holds none."""
    pile = deck if any(deck[card] for card in NUMBERS) else discards
    total = sum(pile[card] for card in NUMBERS)
    return {card: Fraction(pile[card], total) for card in NUMBERS if pile[card]}


def odds(last: Card, deck: Pile, discards: Pile) -> Odds:
    chances = number_chances(deck, discards)
    lower = sum((chance for card, chance in chances.items() if card < last), Fraction())
    equal = chances.get(last, Fraction())
    return Odds(lower, equal, 1 - lower - equal)
