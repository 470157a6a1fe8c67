"""Turns frozen dataclasses into plain JSON values and back, checked against their annotations.

A dataclass is an object, a tuple is a list, and an enum is its name in lower case. A mapping is an
object if its keys are text, and otherwise a list of pairs. A key that is left out takes its
default, so a field can be added without making old files unreadable.
"""

from collections.abc import Collection, Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from companion.table import BadInput

MAX_NUMBER = 2**63
"""What SQLite can hold. A seed is just below it."""

T = TypeVar("T")

_WORDS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    NoneType: "null",
}


def plain(value: object) -> Any:
    if isinstance(value, Enum):
        return value.name.lower()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        if all(isinstance(key, str) for key in value):
            return {key: plain(item) for key, item in value.items()}
        return [plain(pair) for pair in value.items()]
    return plain_fields(value)


def plain_fields(value: Any, but: Collection[str] = ()) -> dict[str, Any]:
    return {f.name: plain(getattr(value, f.name)) for f in fields(value) if f.name not in but}


def typed(kind: type[T], data: object, where: str, **given: object) -> T:
    """The dataclass that `data` stands for. Errors begin with `where`, and quote no value."""
    if not isinstance(data, dict):
        raise BadInput(f"{where} must be an object")
    hints = _hints(kind)  # type: ignore[arg-type]
    values = dict(given)
    for key, item in data.items():
        if key not in hints or key in given:
            raise BadInput(f"{where} has an unknown key {key[:40]!r}")
        values[key] = _value(hints[key], item, f"{where}.{key}")
    for field in fields(kind):  # type: ignore[arg-type]
        if field.name not in values and field.default is field.default_factory is MISSING:
            raise BadInput(f"{where} lacks {field.name!r}")
    return kind(**values)


def check_version(data: object, version: int, what: str) -> dict[str, Any]:
    """The object without its `version`. Nothing else of a newer one is looked at."""
    if not isinstance(data, dict) or type(data.get("version")) is not int or data["version"] < 1:
        raise BadInput(f"{what} must be an object with a version")
    if data["version"] > version:
        raise BadInput(f"{what} was written by a newer Shoalwatch: update this one to open it")
    return {key: item for key, item in data.items() if key != "version"}


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _value(kind: Any, data: Any, where: str) -> Any:
    if kind in _WORDS:
        return _scalar((kind,), data, where)
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        if data is None or all(part in _WORDS for part in parts):
            return _scalar(parts, data, where)
        return _value(parts[0], data, where)
    if origin is tuple:
        return _tuple(parts, data, where)
    if origin is Mapping:
        return _mapping(parts[0], parts[1], data, where)
    if kind is object:
        return data
    if is_dataclass(kind):
        return typed(kind, data, where)  # type: ignore[arg-type]
    if issubclass(kind, Enum):
        if not isinstance(data, str) or data.upper() not in kind.__members__:
            raise BadInput(f"{where} must be one of {', '.join(plain(list(kind)))}")
        return kind[data.upper()]
    return kind(*_tuple(tuple(_hints(kind).values()), data, where))  # a NamedTuple


def _scalar(kinds: tuple[Any, ...], data: Any, where: str) -> Any:
    if type(data) in (int, float) and not abs(data) < MAX_NUMBER:
        raise BadInput(f"{where} is too large")
    if type(data) in kinds:
        return data
    if type(data) is int and float in kinds:
        return float(data)
    raise BadInput(f"{where} must be {' or '.join(_WORDS.get(k, 'given') for k in kinds)}")


def _tuple(parts: tuple[Any, ...], data: Any, where: str) -> tuple[Any, ...]:
    if not isinstance(data, list):
        raise BadInput(f"{where} must be a list")
    if parts[-1] is Ellipsis:
        parts = parts[:1] * len(data)
    if len(parts) != len(data):
        raise BadInput(f"{where} must be a list of {len(parts)}")
    return tuple(_value(parts[n], item, f"{where}[{n}]") for n, item in enumerate(data))


def _mapping(keys: Any, values: Any, data: Any, where: str) -> dict[Any, Any]:
    if keys is not str and data != {}:
        return dict(_tuple((tuple[keys, values], ...), data, where))
    if not isinstance(data, dict):
        raise BadInput(f"{where} must be an object")
    return {key: _value(values, item, f"{where}[{key[:40]!r}]") for key, item in data.items()}
