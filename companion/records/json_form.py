"""A record as JSON, one step to a line."""

import json
import re

from companion.records.record import MAX_STEPS, VERSION, Lines, Move, Record, at_line
from companion.storage.files import parse_json
from companion.storage.typed_json import check_version, plain_fields, typed
from companion.table import BadInput

_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*+:)?|[\[\]{}\n]')


def write(record: Record) -> str:
    head = {"version": record.version, **plain_fields(record, but=("steps",))}
    keys = "".join(f' "{key}": {json.dumps(value)},\n' for key, value in head.items())
    moves = (
        {key: value for key, value in plain_fields(move).items() if value != ""}
        for move in record.steps
    )
    steps = ",".join(f"\n  {json.dumps(move)}" for move in moves)
    return f'{{\n{keys} "steps": [{steps}\n ]\n}}\n'


def read(text: str) -> tuple[Record, Lines]:
    data = check_version(parse_json(text, "the record"), VERSION, "the record")
    lines, steps, moves = _lines(text), data.pop("steps", []), []
    with at_line(lines.get("steps", 1)):
        if not isinstance(steps, list) or len(steps) > MAX_STEPS:
            raise BadInput(f"steps must be a list of at most {MAX_STEPS:,}")
    for index, step in enumerate(steps):
        with at_line(lines.get(index, lines.get("steps", 1))):
            moves.append(typed(Move, step, "step"))
    for key, value in data.items():
        with at_line(lines.get(key, 1)):
            typed(Record, {"game": "", key: value}, "record")
    with at_line(1):
        return typed(Record, data, "record", steps=tuple(moves)), lines


def _lines(text: str) -> Lines:
    """Where each key and each step begins. The standard parser does not say."""
    lines: dict[str | int, int] = {}
    line, depth, steps, key = 1, 0, 0, ""
    for token in _TOKEN.finditer(text):
        if token[2] and depth == 1:
            lines[key := token[1][1:-1]] = line
        elif token[0] == "{" and (depth, key) == (2, "steps"):
            lines[steps], steps = line, steps + 1
        depth += (token[0] in "[{") - (token[0] in "]}")
        line += token[0].count("\n")
    return lines
