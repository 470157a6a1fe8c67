"""Checks data against type annotations with pydantic, and puts its refusals in a user's words.

A validator's own ValueError finishes a sentence that begins with the key. A BadInput is whole.
"""

import difflib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any, TypeVar, get_args

from pydantic import Field, GetPydanticSchema, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, core_schema

from companion.table import BadInput, Cell

T = TypeVar("T")
Keys = Sequence[str | int]

_WORDS = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}


class Invalid(BadInput):
    keys: Keys = ()
    """The way down to the value that is at fault."""


def checked(kind: type[T], data: object, what: str, by_hand: bool = False) -> T:
    """JSON values must have exactly the right types, and no refusal quotes one: it may be secret.

    What was written `by_hand` may have a number in quotes, and its refusals show the value.
    """
    adapter: TypeAdapter[T] = _adapter(kind)  # type: ignore[arg-type]
    try:
        if by_hand:
            return adapter.validate_python(data, extra="forbid")
        return adapter.validate_json(json.dumps(data), strict=True, extra="forbid")
    except ValidationError as error:
        fault = min(error.errors(), key=lambda fault: fault["type"] == "missing")  # or misspelt
        refusal = Invalid(_in_words(fault, adapter.json_schema(), what, by_hand))
        refusal.keys = fault["loc"]
        raise refusal from None


def plain(value: object, kind: Any = None) -> Any:
    """As JSON values, in the form that `checked` reads."""
    adapter = _adapter(kind or type(value))  # type: ignore[arg-type]
    return adapter.dump_python(value, mode="json", warnings=False, fallback=dict)


def wanted(words: str, **limits: Any) -> Any:
    """A `Field` whose refusals say that it must be these words, in which KEY stands for its key."""
    return Field(json_schema_extra={"wanted": words}, **limits)


def _as_pairs(mapping: Any, handler: Any) -> core_schema.CoreSchema:
    key, value = get_args(mapping)
    pairs = handler.generate_schema(list[tuple[key, value]])  # type: ignore[valid-type]
    stored = core_schema.union_schema([pairs, core_schema.dict_schema(max_length=0)])
    write = core_schema.plain_serializer_function_ser_schema(lambda m: list(m.items()) or {})
    return core_schema.no_info_after_validator_function(dict, stored, serialization=write)


ByCell = Annotated[Mapping[Cell, T], GetPydanticSchema(_as_pairs)]
"""JSON's keys are text, so this is stored as a list of pairs, or as {} if it is empty."""


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _in_words(fault: ErrorDetails, schema: dict[str, Any], what: str, by_hand: bool) -> str:
    kind, keys, cause = fault["type"], fault["loc"], fault.get("ctx", {}).get("error")
    if isinstance(cause, BadInput):
        return str(cause)
    if kind == "json_invalid":
        return f"{what} holds half of a Unicode character"
    start = [] if by_hand else [what]
    if kind in ("extra_forbidden", "unexpected_keyword_argument"):
        known = list(_follow(schema, keys[:-1])[1].get("properties", ()))
        close = difflib.get_close_matches(str(keys[-1])[:60], known, n=1)
        fix = f"Remove it, or move it. The keys here are {', '.join(known) or 'none'}"
        fix = f"Did you mean {close[0]}?" if close else fix
        return f"unknown key {_place([*start, *keys])}. {fix}"
    lacking, named = kind.startswith("missing"), "[key]" in keys
    found, node = _follow(schema, keys[: -1 if lacking else -2 if named else None])
    place = _place([*start, *found]) or what
    if lacking and "properties" in node:
        return f'{place} has no "{keys[-1]}"'
    if isinstance(cause, ValueError):
        return f"{'a name in ' * named}{place} {cause}"
    shown = by_hand and isinstance(fault["input"], str | int | float)
    instead = f", not {_place([str(fault['input'])]) or 'empty'}" if shown else ""
    return f"{place} must be {_describe(node).replace('KEY', place)}{instead}"


def _follow(schema: dict[str, Any], keys: Keys) -> tuple[Keys, dict[str, Any]]:
    """Goes down a JSON Schema as far as the keys lead, or to a value that is described whole."""
    node, depth = schema, 0
    while True:
        choices = [choice for choice in node.get("anyOf", ()) if choice != {"type": "null"}]
        if "$ref" in node or len(choices) == 1:
            inner = choices[0] if choices else schema["$defs"][node["$ref"].split("/")[-1]]
            node = inner | {key: node[key] for key in node.keys() - {"$ref", "anyOf"}}
            continue
        key = keys[depth] if depth < len(keys) else None
        listed = node.get("properties") or dict(enumerate(node.get("prefixItems", ())))
        inner = listed.get(key) or node.get("items") or node.get("additionalProperties")
        if key is None or not inner or ("wanted" in node and type(key) is int):
            return keys[:depth], node
        node, depth = {} if inner is True else inner, depth + 1


def _describe(node: dict[str, Any]) -> str:
    if "enum" in node:
        return f"one of {', '.join(node['enum'])}"
    kinds = (_WORDS[choice.get("type", "object")] for choice in node.get("anyOf", [node]))
    words: str = node.get("wanted") or " or ".join(kinds)
    if "maximum" in node:
        return f"{words} from {node['minimum']} to {node['maximum']}"
    if "maxItems" in node and "wanted" not in node:
        fewest, most = node.get("minItems", 0), node["maxItems"]
        return (
            f"{words} of {f'{fewest} to ' * (0 < fewest < most)}{'at most ' * (not fewest)}{most:,}"
        )
    return words


def _place(keys: Keys) -> str:
    """As in `file of item 2 of photos`, on one short line whatever the keys hold."""
    phrases = [""]
    for key in keys:
        if isinstance(key, int):
            phrases += [f"item {key + 1}", ""]
        else:
            phrases[-1] += "." * bool(phrases[-1]) + repr(key[:60])[1:-1]
    return " of ".join(filter(None, reversed(phrases)))
