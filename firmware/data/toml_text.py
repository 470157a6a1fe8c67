"""Reads TOML as people type it, and writes changes back among their comments."""

import re
import tomllib
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit

from companion.storage.by_hand import folded
from companion.table import BadInput

MAX_LINE = 1000
"""Characters. The parser's time grows with the square of a dotted key's length."""

_CURLY_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
_BOOLEAN = re.compile(r"= *(true|false) *(?=#|$)", re.IGNORECASE | re.MULTILINE)


def parse_toml(text: str) -> dict[str, Any]:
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


def updated(text: str, before: dict[str, Any], after: dict[str, Any]) -> str:
    """`text`, which holds `before`, changed as little as possible to hold `after`."""
    document = tomlkit.parse(_straightened(text))
    _update(document, before, after)
    return tomlkit.dumps(document)


def _straightened(text: str) -> str:
    """Mends curly quotes and a capital in True or False, unless the file is valid as it is."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return _BOOLEAN.sub(lambda found: found[0].lower(), text.translate(_CURLY_QUOTES))
    return text


def _spelling(table: Mapping[str, Any], key: str) -> str:
    """The key as the owner wrote it."""
    return next((written for written in table if folded(written) == folded(key)), key)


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
