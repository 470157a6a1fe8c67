"""Checks single values of JSON that a person typed. `what` names the value in a refusal."""

import difflib
from enum import StrEnum
from typing import Any, TypeVar

from companion.table import BadInput

MAX_NAME = 60
"""Characters. A name must fit in a line of warning."""

_Choice = TypeVar("_Choice", bound=StrEnum)


def keys(data: object, what: str, needed: str, optional: str = "") -> dict[str, Any]:
    """An object's keys in any letter case. Others are let be, unless they look like a slip."""
    if not isinstance(data, dict):
        raise BadInput(f"{what} must be an object with the keys {', '.join(needed.split())}")
    found = {str(key).strip().lower(): value for key, value in data.items()}
    if len(found) < len(data):
        raise BadInput(f"{what} gives a key twice")
    absent = [key for key in f"{needed} {optional}".split() if key not in found]
    for key in found.keys() - f"{needed} {optional}".split():
        for meant in difflib.get_close_matches(key[:MAX_NAME], absent, 1, 0.8):
            raise BadInput(f'{what} has the unknown key {key!r}; did you mean "{meant}"?')
    for key in needed.split():
        if key not in found:
            raise BadInput(f'{what} has no "{key}"')
    return found


def name(value: object, what: str) -> str:
    text = value.strip() if isinstance(value, str) else ""
    if not 0 < len(text) <= MAX_NAME or not text.isprintable():
        raise BadInput(f"{what} must be text of 1 to {MAX_NAME} characters")
    return text


def named(data: object, what: str, most: int) -> dict[str, Any]:
    if not isinstance(data, dict) or not 1 <= len(data) <= most:
        raise BadInput(f"{what} must be an object with 1 to {most} names")
    found = {name(key, f"a name in {what}"): value for key, value in data.items()}
    if len(found) < len(data):
        raise BadInput(f"{what} gives a name twice")
    return found


def whole(value: Any, what: str, most: int) -> int:
    if isinstance(value, bool) or value not in range(1, most + 1):
        raise BadInput(f"{what} must be a whole number from 1 to {most}, with no quotes")
    return int(value)


def choice(value: object, what: str, choices: type[_Choice]) -> _Choice:
    try:
        return choices(str(value).strip().lower())
    except ValueError:
        raise BadInput(f"{what} must be one of {', '.join(choices)}") from None
