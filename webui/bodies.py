"""Reads a request's JSON strictly, going by the type hints of whatever is to be called with it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from enum import StrEnum
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from flask import request

from companion.table import BadInput
from companion.table.files import decode_text, parse_json

MAX_JSON_BYTES = 256_000
"""The largest real body, a new game with its own map, is a few kilobytes."""

MAX_NUMBER = 10**9

_KINDS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    NoneType: "null",
}

T = TypeVar("T")


def upload(limit: int) -> bytes:
    """The body as it is. One that is larger gets a 413, unread."""
    request.max_content_length = limit
    return request.get_data(cache=False)


def body() -> dict[str, Any]:
    """The body as a JSON object. No body is an empty one."""
    data = parse_json(decode_text(upload(MAX_JSON_BYTES)).strip() or "{}", "the request")
    if not isinstance(data, dict):
        raise BadInput("the request must be a JSON object")
    return data


def call(target: Callable[..., T], data: object, what: str = "the request") -> T:
    """Calls a function, or builds a record, with the checked values of a JSON object."""
    if not isinstance(data, dict):
        raise BadInput(f"{what} must be an object")
    wanted, hints = inspect.signature(target).parameters, get_type_hints(target)
    for key in data.keys() - wanted.keys():
        known = ", ".join(wanted) or "none"
        raise BadInput(f"{what} has the unknown key {key[:40]!r}; its keys are: {known}")
    for name, parameter in wanted.items():
        if name not in data and parameter.default is parameter.empty:
            raise BadInput(f'{what} needs the key "{name}"')
    return target(**{key: checked(hints[key], value, f'"{key}"') for key, value in data.items()})


def checked(kind: Any, value: Any, what: str) -> Any:
    """`value` as that type. `what` names it in an error."""
    origin, inner = get_origin(kind), get_args(kind)
    if kind in _KINDS or (origin is UnionType and set(inner) <= set(_KINDS)):
        return _plain(inner or (kind,), value, what)
    if origin is UnionType:
        return None if value is None else checked(inner[0], value, what)
    if origin is tuple:
        return _items(inner, value, what)
    if origin is Mapping:
        if not isinstance(value, dict):
            raise BadInput(f"{what} must be an object")
        return {
            _plain((str,), key, f"a key of {what}"): checked(inner[1], item, f'"{key[:40]}"')
            for key, item in value.items()
        }
    if is_dataclass(kind) and callable(kind):
        return call(kind, value, what)
    if issubclass(kind, StrEnum):
        if value not in list(kind):
            raise BadInput(f"{what} must be one of {', '.join(kind)}")
        return kind(value)
    return kind(*_items(tuple(get_type_hints(kind).values()), value, what))  # a named tuple


def _plain(kinds: tuple[type, ...], value: Any, what: str) -> Any:
    if type(value) not in kinds and not (type(value) is int and float in kinds):
        raise BadInput(f"{what} must be {' or '.join(_KINDS[kind] for kind in kinds)}")
    if isinstance(value, int | float) and abs(value) > MAX_NUMBER:
        raise BadInput(f"{what} is larger than the limit of {MAX_NUMBER:,}")
    if isinstance(value, str) and value.encode(errors="replace").decode() != value:
        raise BadInput(f"{what} holds half of a Unicode character")
    return value


def _items(kinds: tuple[Any, ...], value: Any, what: str) -> tuple[Any, ...]:
    any_length = kinds[-1] is Ellipsis
    if not isinstance(value, list) or not (any_length or len(value) == len(kinds)):
        raise BadInput(f"{what} must be a list" + ("" if any_length else f" of {len(kinds)}"))
    kinds = kinds[:1] * len(value) if any_length else kinds
    return tuple(checked(k, v, f"each of {what}") for k, v in zip(kinds, value, strict=True))
