"""Types for files that people write, in which letter case and stray spaces do not matter."""

import difflib
import re
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from companion.storage.checking import checked, wanted


def folded(name: str) -> str:
    return re.sub(r"[ _-]+", "_", name.strip().lower())


def tidied(data: Any) -> Any:
    """An object with its keys folded and its text trimmed."""
    if not isinstance(data, dict):
        return data
    tidy: dict[str, Any] = {}
    for key, value in data.items():
        if folded(key) in tidy:
            raise ValueError(f"has the key {key[:40]!r} given twice. Remove one")
        tidy[folded(key)] = value.strip() if isinstance(value, str) else value
    return tidy


def between(low: float, high: float, words: str = "") -> tuple[Any, ...]:
    """For a number. Left to itself, pydantic would take `true` for 1."""
    no_truth = BeforeValidator(lambda value: str(value) if isinstance(value, bool) else value)
    return wanted(words, ge=low, le=high), no_truth


def one_of(choices: Iterable[str]) -> BeforeValidator:
    """For an enum or a Literal of these words."""
    known = {folded(choice): choice for choice in choices}
    return BeforeValidator(lambda v: known.get(folded(v), v) if isinstance(v, str) else v)


Truth = Annotated[
    bool,
    Field(strict=True),
    BeforeValidator(
        lambda v: {"true": True, "false": False}.get(v.lower(), v) if isinstance(v, str) else v
    ),
]


def take_version(data: object) -> int:
    """Takes it out of an object, which may leave it out if it is 1."""
    keys = data if isinstance(data, dict) else {}
    given = {key: keys.pop(key) for key in list(keys) if folded(key) == "version"}
    return checked(_Versioned, given, "it", by_hand=True).version


class Form(BaseModel, defer_build=True):
    """A JSON object. Keys that we do not know are let be, unless they look like a slip."""

    @model_validator(mode="before")
    @classmethod
    def _without_remarks(cls, data: Any) -> Any:
        if not isinstance(data := tidied(data), dict):
            return data
        absent = cls.model_fields.keys() - data.keys()
        return {
            key: value
            for key, value in data.items()
            if key in cls.model_fields or difflib.get_close_matches(key[:60], absent, 1, 0.8)
        }


class _Versioned(Form):
    version: Annotated[int, *between(1, 10**6)] = 1
