"""Reads a request's body strictly, going by the type hints of whatever is to be called with it."""

import inspect
import json
from collections.abc import Callable
from dataclasses import field, make_dataclass
from functools import cache
from typing import Any, TypeVar

from flask import Blueprint, request

from companion.storage.files import decode_text, parse_json
from companion.storage.typed_json import typed
from companion.table import BadInput
from webui.needs import Json

MAX_JSON_BYTES = 256_000
"""The largest real body, a new game with its own map, is a few kilobytes."""

MAX_PHOTO_BYTES = 40_000_000
"""A 50-megapixel JPEG from a phone is about 20 MB."""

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
    try:
        json.dumps(data, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise BadInput("the request holds half of a Unicode character") from None
    return data


def call(function: Callable[..., T], data: object) -> T:
    """Calls a function with the checked values of a JSON object, whose keys are its parameters."""
    return function(**vars(typed(_record_for(inspect.signature(function)), data, "request")))


@cache
def _record_for(signature: inspect.Signature) -> type:
    keys = [
        (name, key.annotation, field() if key.default is key.empty else field(default=key.default))
        for name, key in signature.parameters.items()
    ]
    return make_dataclass("Body", keys)


def expose(api: Blueprint, status: Callable[[], Json], *steps: Callable[..., None]) -> None:
    """GET gives the status. A POST to a step's name does that step, and then gives the status."""

    def route(step: Callable[..., None]) -> Callable[[], Json]:
        def answer() -> Json:
            call(step, body())
            return status()

        return answer

    api.add_url_rule("", "status", lambda: status())
    for step in steps:
        api.add_url_rule(f"/{step.__name__}", step.__name__, route(step), methods=["POST"])
