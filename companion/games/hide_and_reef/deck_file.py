"""Reads a deck as its owner writes it: one line for each kind of tile.

S Sardine: count 9, points 1, weight 1, movable, bites down, three 3
"""

import difflib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, TypeVar

from companion.games.hide_and_reef.deck import Bite, Deck, Kind, Obstacle, Power
from companion.games.hide_and_reef.pictures import PICTURES, spare_colour
from companion.storage.versions import refuse_newer
from companion.table import BadInput

VERSION = 1

MAX_CHARACTERS = 20_000
"""Five times our own deck, with its comments."""
MAX_TILES = 600
MAX_NUMBER = 99
MAX_NAME = 24
"""Characters, so that a name fits on a button."""

_FLAGS: dict[str, dict[str, Any]] = {
    "movable": {"movable": True},
    "immovable": {"movable": False},
    "water": {"water": True},
    "compulsory": {"compulsory": True},
    "sinks": {"drift": 1},
    "floats": {"drift": -1},
}
_LOWEST = {
    "count": 1,
    "weight": 0,
    "points": -MAX_NUMBER,
    "pair": -MAX_NUMBER,
    "three": -MAX_NUMBER,
}
_CHOICES: dict[str, Sequence[str]] = {
    "bites": list(Bite),
    "obstacle": list(Obstacle),
    "power": list(Power),
    "picture": list(PICTURES),
}

_COMMENT = re.compile(r"^\s*#.*|#(?![0-9a-f]{6}\b).*", re.IGNORECASE)
_Word = TypeVar("_Word", bound=str)


@cache
def shipped_text() -> str:
    return (files(__package__) / "deck.txt").read_text(encoding="utf-8")


@lru_cache(maxsize=8)
def read_deck(text: str) -> Deck:
    """Raises BadInput with the line and the reason."""
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"the deck is longer than the limit of {MAX_CHARACTERS:,} characters")
    kinds: dict[int, Kind] = {}
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text.lstrip("\ufeff")), 1):
        line = " ".join(_COMMENT.sub("", " ".join(raw.split())).split()).replace("\u2212", "-")
        with _on_line(number):
            if version := re.fullmatch(r"version:? ?(\S*)", line, re.IGNORECASE):
                refuse_newer(_number("version", version[1], 1), VERSION, "this deck")
            elif line:
                kinds[number] = _kind(line, list(kinds.values()))
    if not kinds:
        raise BadInput("the deck lists no tiles; write lines like: S Sardine: count 9, points 1")
    for number, kind in kinds.items():
        with _on_line(number):
            kinds[number] = _with_partner(kind, list(kinds.values()))
    return Deck(kinds.values())


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"the deck, line {number}: {error}") from error


def _kind(line: str, earlier: list[Kind]) -> Kind:
    if not (parts := re.fullmatch(r"([A-Za-z]) ([^:]*[^: ]) ?:(.*)", line)):
        raise BadInput('start with a letter from A to Z, a name and a colon, as in "S Sardine:"')
    letter, name = parts[1].upper(), parts[2]
    if len(name) > MAX_NAME or not name.isprintable() or "," in name:
        raise BadInput(f"a name has at most {MAX_NAME} printable characters, and no comma")
    for other in earlier:
        if letter == other.letter or name.lower() == other.name.lower():
            raise BadInput(
                f"{letter} {name} repeats the letter or name of {other.letter} {other.name}"
            )
    traits: dict[str, Any] = {}
    for clause in filter(None, map(str.strip, re.split("[,;]", parts[3].lower()))):
        if traits.keys() & (stated := _trait(clause)).keys():
            raise BadInput(f"{clause[:40]!r} repeats or contradicts what the line has already said")
        traits |= stated
    if "count" not in traits:
        raise BadInput(f'say how many {name} tiles there are, as in "count 4"')
    if traits["count"] + sum(other.count for other in earlier) > MAX_TILES:
        raise BadInput(f"this takes the deck past the limit of {MAX_TILES} tiles")
    pictures = list(PICTURES)
    defaults: dict[str, Any] = {
        "colour": spare_colour(len(earlier)),
        "picture": pictures[len(earlier) % len(pictures)],
        "movable": "water" in traits,
    }
    return _checked(Kind(letter, name, **(defaults | traits)))


def _trait(clause: str) -> dict[str, Any]:
    word, _, rest = clause.partition(" ")
    word = "colour" if word == "color" else word
    if word in _FLAGS:
        if rest:
            raise BadInput(f"put a comma after {word!r}")
        return _FLAGS[word]
    if word in _LOWEST:
        return {word: _number(word, rest, _LOWEST[word])}
    if word in _CHOICES:
        return {word: _choice(word, rest, _CHOICES[word])}
    if word == "with":
        name, _, points = rest.rpartition(" ")
        if not name:
            raise BadInput('"with" needs a name and the points, as in "with Key 5"')
        return {"partner": name, "together": _number(f"with {name[:40]}", points, -MAX_NUMBER)}
    if word in ("colour", "ink"):
        if not re.fullmatch("#?[0-9a-f]{6}", rest):
            raise BadInput(f'a colour is six hexadecimal digits, as in "{word} 2a9df4"')
        return {word: f"#{rest[-6:]}"}
    known = [*_LOWEST, *_FLAGS, *_CHOICES, "with", "colour", "ink"]
    close = difflib.get_close_matches(word[:40], known, 1)
    help_ = f"did you mean {close[0]!r}?" if close else f"use {', '.join(known)}"
    raise BadInput(f"a tile has nothing called {word[:40]!r}; {help_}")


def _number(what: str, word: str, lowest: int) -> int:
    if not re.fullmatch("[-+]?[0-9]{1,4}", word) or not lowest <= int(word) <= MAX_NUMBER:
        wanted = f"a whole number from {lowest} to {MAX_NUMBER}"
        raise BadInput(f"{what!r} needs {wanted}, not {word[:40]!r}")
    return int(word)


def _choice(what: str, word: str, choices: Sequence[_Word]) -> _Word:
    if word not in choices:
        raise BadInput(f"{what!r} needs one of {', '.join(choices)}, not {word[:40]!r}")
    return choices[choices.index(word)]


def _checked(kind: Kind) -> Kind:
    scores = kind.points or kind.pair or kind.three or kind.together
    if kind.water and (scores or not kind.movable or kind.bites is not Bite.NEVER):
        raise BadInput("Empty water is movable, worth nothing and never caught")
    if kind.compulsory and kind.power is None:
        raise BadInput('"compulsory" needs a power, as in "power tug, compulsory"')
    if kind.obstacle in (Obstacle.SLIPPERY, Obstacle.SOLID) and kind.bites is not Bite.NEVER:
        raise BadInput(f"a {kind.obstacle} obstacle is never grabbed, so it cannot bite")
    return kind


def _with_partner(kind: Kind, kinds: list[Kind]) -> Kind:
    """Turns the name that follows "with" into its letter."""
    if not kind.partner:
        return kind
    for other in kinds:
        if other.name.lower() == kind.partner and other is not kind:
            return replace(kind, partner=other.letter)
    raise BadInput(f"no other kind of tile is named {kind.partner[:40]!r}")
