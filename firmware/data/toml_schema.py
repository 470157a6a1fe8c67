"""Reads TOML into frozen dataclasses by their annotations, and writes changes back in place.

Letter case and stray spaces do not matter. Every refusal names the key and what it may hold.
"""

import difflib
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, fields, is_dataclass
from enum import StrEnum
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import tomlkit

from companion.table import BadInput

MAX_LINE = 1000
"""Characters. The parser's time grows with the square of a dotted key's length."""

Schema = TypeVar("Schema")

_CURLY_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
_BOOLEAN = re.compile(r"= *(true|false) *(?=#|$)", re.IGNORECASE | re.MULTILINE)


class Newer(BadInput):
    pass


@dataclass(frozen=True)
class Between:
    low: float
    high: float
    what: str = ""


@dataclass(frozen=True)
class Like:
    pattern: str
    what: str
    lower: bool = False


@dataclass(frozen=True)
class OneOf:
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Unset:
    """TOML has no null, so this word, or `false`, stands for None."""

    word: str


def from_toml(text: str, schema: type[Schema], version: int) -> Schema:
    data = _table(_parse(text), "")
    found = _convert(data.pop("version", version), Annotated[int, Between(1, 10**6)], "version")
    if found > version:
        raise Newer(f"version {found} is for a newer Shoalwatch. Update this one")
    result: Schema = _section(data, schema, "")
    return result


def to_toml(text: str, before: Schema, after: Schema, version: int) -> str:
    """`text`, which holds `before`, changed as little as possible to hold `after`."""
    document = tomlkit.parse(_straightened(text))
    document[_spelling(document, "version")] = version
    _update(document, _plain(before, type(before)), _plain(after, type(after)))
    return tomlkit.dumps(document)


def differences(one: Schema, other: Schema) -> list[str]:
    """The keys whose values differ, as in `strip.pixels`."""

    def walk(first: Any, second: Any, path: str) -> Iterator[str]:
        if isinstance(first, dict) and isinstance(second, dict):
            for key in {**first, **second}:
                yield from walk(first.get(key), second.get(key), f"{path}.{key}")
        elif first != second:
            yield path[1:]

    return list(walk(_plain(one, type(one)), _plain(other, type(other)), ""))


def _straightened(text: str) -> str:
    """Mends curly quotes and a capital in True or False, unless the file is valid as it is."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return _BOOLEAN.sub(lambda found: found[0].lower(), text.translate(_CURLY_QUOTES))
    return text


def _parse(text: str) -> dict[str, Any]:
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE:
            raise BadInput(f"line {number} is longer than the limit of {MAX_LINE} characters")
    try:
        return tomllib.loads(_straightened(text))
    except RecursionError as error:
        raise BadInput("its brackets are nested too deeply") from error
    except tomllib.TOMLDecodeError as error:
        raise BadInput(
            f"not valid TOML: {str(error)[:200]}. Give each key once, "
            "and put text in quotes (single ones for a Windows path)"
        ) from error


def _folded(name: str) -> str:
    return re.sub(r"[ _-]+", "_", name.strip().lower())


def _table(value: object, path: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadInput(f"{path[:-1]} must be a section: write [{path[:-1]}] above its keys")
    table: dict[str, Any] = {}
    for key, item in value.items():
        if _folded(key) in table:
            raise BadInput(f"{path}{_shown(key)} is given twice. Remove one")
        table[_folded(key)] = item
    return table


def _keys(schema: Any) -> dict[str, Any]:
    """With their types. A field that is left out of comparisons is no key."""
    hints = get_type_hints(schema, include_extras=True)
    return {field.name: hints[field.name] for field in fields(schema) if field.compare}


def _section(value: object, schema: Any, path: str) -> Any:
    hints = _keys(schema)
    table = _table(value, path)
    for key in table:
        if key not in hints:
            raise BadInput(f"unknown key {path}{_shown(key)}. {_suggestion(key, hints)}")
    return schema(**{key: _convert(item, hints[key], path + key) for key, item in table.items()})


def _suggestion(key: str, known: Iterable[str]) -> str:
    if close := difflib.get_close_matches(key, known, n=1):
        return f"Did you mean {close[0]}?"
    return f"Remove it, or move it to its own section. The keys here are {', '.join(known)}"


def _shown(value: object) -> str:
    return repr(value)[:60].strip("'")


def _convert(value: Any, hint: Any, key: str) -> Any:
    kind, rule = get_args(hint) if get_origin(hint) is Annotated else (hint, None)
    value = value.strip() if isinstance(value, str) else value
    if isinstance(rule, Unset):
        unset = value is False or (isinstance(value, str) and value.lower() in ("", rule.word))
        return None if unset else _convert(value, get_args(kind)[0], key)
    if is_dataclass(kind):
        return _section(value, kind, f"{key}.")
    if get_origin(kind) is tuple:
        items = value if isinstance(value, list) else [value]
        return tuple(_convert(item, get_args(kind)[0], key) for item in items)
    if get_origin(kind) is Mapping:
        return _mapping(value, get_args(kind)[1], key)
    result, wanted = _scalar(value, kind, rule)
    if result is None:
        raise BadInput(f"{key} must be {wanted}, not {_shown(value) or 'empty'}")
    return result


def _mapping(value: object, hint: Any, key: str) -> dict[str, Any]:
    """Keys that the schema does not list. A section's name keeps its hyphens, as a game's does."""
    table = _table(value, f"{key}.")
    joint = "_" if hint is object else "-"
    return {
        name.replace("_", joint): _convert(item, hint, f"{key}.{_shown(name)}")
        for name, item in table.items()
    }


def _scalar(value: Any, kind: Any, rule: object) -> tuple[Any, str]:
    """The value, or None if it will not do; and what was wanted, in words."""
    if isinstance(rule, Between):
        value = _unquoted(value)
        what = rule.what or ("a whole number" if kind is int else "a number")
        fits = type(value) in (int, float) and rule.low <= value <= rule.high
        fits = fits and kind(value) == value
        return kind(value) if fits else None, f"{what} from {rule.low} to {rule.high}"
    if isinstance(rule, Like):
        text = str(value) if type(value) in (str, int) else ""
        text = text.lower() if rule.lower else text
        return text if re.fullmatch(rule.pattern, text) else None, rule.what
    if isinstance(rule, OneOf) or issubclass(kind, StrEnum):
        choices = rule.choices if isinstance(rule, OneOf) else tuple(kind)
        match = (choice for choice in choices if _folded(choice) == _folded(str(value)))
        return next(match, None), f"one of {', '.join(choices)}"
    if kind is bool:
        return {"true": True, "false": False}.get(str(value).lower()), "true or false"
    plain = isinstance(value, bool | int | float | str)
    return value if plain else None, "text, a number, true or false"


def _unquoted(value: object) -> object:
    """A number in quotes is still plainly a number."""
    quoted = isinstance(value, str) and re.fullmatch(r"[0-9]+(\.[0-9]+)?", value)
    return float(str(value)) if quoted else value


def _plain(value: Any, hint: Any) -> Any:
    """As TOML holds it."""
    if value is None:
        return get_args(hint)[1].word
    if is_dataclass(value):
        hints = _keys(type(value))
        return {key: _plain(getattr(value, key), hint) for key, hint in hints.items()}
    if isinstance(value, Mapping):
        return {key: _plain(item, object) for key, item in value.items() if item is not None}
    if isinstance(value, tuple):
        return list(value)
    return str(value) if isinstance(value, StrEnum) else value


def _spelling(table: Mapping[str, Any], key: str) -> str:
    """The key as the owner wrote it."""
    return next((written for written in table if _folded(written) == _folded(key)), key)


def _update(table: MutableMapping[str, Any], before: dict[str, Any], after: dict[str, Any]) -> None:
    for key in before.keys() - after.keys():
        del table[_spelling(table, key)]
    for key, value in after.items():
        if value == before.get(key):
            continue
        written = _spelling(table, key)
        if not isinstance(value, dict):
            table[written] = value
        elif written in table:
            _update(table[written], before.get(key, {}), value)
        else:
            old = before.get(key, {})
            table[written] = {name: item for name, item in value.items() if item != old.get(name)}
