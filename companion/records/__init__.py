"""A game as a record that people can read, keep, pass on and step through.

    records.as_text(state), records.as_json(state)      # the file's text
    state = records.read(text_or_bytes)                 # either form, checked by the rules
    for moment in records.replay(state): ...            # the start, then each step

Everything raises BadInput with one line. An error in an import begins with its line's number. A
`secretive` game raises `StillSecret` until it is over, and no record ever holds the seed.
"""

from companion.records import json_form, text_form
from companion.records.moments import Moment, replay
from companion.records.record import MAX_BYTES, MAX_STEPS, StillSecret, checked, record_of
from companion.referee import State
from companion.storage.files import decode_text
from companion.table import BadInput

__all__ = [
    "MAX_BYTES",
    "MAX_STEPS",
    "Moment",
    "StillSecret",
    "as_json",
    "as_text",
    "read",
    "replay",
]


def as_text(state: State) -> str:
    return text_form.write(record_of(state), [moment.text for moment in replay(state)[1:]])


def as_json(state: State) -> str:
    return json_form.write(record_of(state))


def read(data: str | bytes) -> State:
    if len(data) > MAX_BYTES:
        raise BadInput(f"the record is larger than the limit of {MAX_BYTES:,} bytes")
    text = decode_text(
        data.encode(errors="replace") if isinstance(data, str) else data, "the record"
    )
    form = json_form if text.lstrip().startswith(("{", "[")) else text_form
    return checked(*form.read(text))
