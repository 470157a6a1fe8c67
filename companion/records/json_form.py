"""A record as JSON, one step to a line."""

import json
import re

from companion.records.record import VERSION, Lines, Record, at_line
from companion.storage.checking import Invalid, checked, plain
from companion.storage.files import parse_json
from companion.storage.versions import without_version

_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*+:)?|[\[\]{}\n]')


def write(record: Record) -> str:
    head = {"version": record.version, **plain(record)}
    moves = [
        {key: value for key, value in move.items() if value != ""} for move in head.pop("steps")
    ]
    keys = "".join(f' "{key}": {json.dumps(value)},\n' for key, value in head.items())
    steps = ",".join(f"\n  {json.dumps(move)}" for move in moves)
    return f'{{\n{keys} "steps": [{steps}\n ]\n}}\n'


def read(text: str) -> tuple[Record, Lines]:
    data = without_version(parse_json(text, "the record"), VERSION, "the record")
    lines = _lines(text)
    try:
        return checked(Record, data, "record"), lines
    except Invalid as error:
        key, step, *_ = *error.keys, "", ""
        with at_line(lines.get(step if key == "steps" and step in lines else key, 1)):
            raise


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
