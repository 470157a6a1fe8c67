"""A record as text: `Key: value` lines, then one step to a line. See docs/formats.md."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from companion.game import OptionValue
from companion.games import registry
from companion.records.record import MAX_STEPS, VERSION, Lines, Move, Player, Record, at_line
from companion.referee import Kind
from companion.storage.files import parse_json
from companion.storage.versions import without_version
from companion.table import BadInput

TITLE = "Shoalwatch record"

_HEADER = re.compile(
    rf"({TITLE}|game|minutes|coach|start|result|(option|player|computer) [^:]++) ?:", re.IGNORECASE
)
_STEP = re.compile(
    r"(?:(?P<time>\d{1,6}(?::\d\d){1,2}(?:\.\d{1,6})?) )?(?:(?P<seat>[^:=]{1,40}?) ?: )?"
    r"(?P<rest>.*?)(?: \((?P<how>seen|pressed|assumed|dealt)\))?",
    re.IGNORECASE | re.ASCII,
)
_OVERRULE = "overrule = "
_UNCURLED = str.maketrans("\u2013\u2014\u201c\u201d", '--""')
"""What a mail program or a word processor makes of dashes and quotes. Names keep theirs."""
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


def write(record: Record, sentences: Sequence[str]) -> str:
    lines = [f"{TITLE}: {record.version}", f"Game: {record.game}"]
    lines += (f"Option {name}: {_write_option(value)}" for name, value in record.options.items())
    lines += (f"Player {player.seat}: {player.name}" for player in record.players if player.name)
    lines += (f"Computer {p.seat}: {p.computer}" for p in record.players if p.computer)
    lines += [f"Minutes: {record.minutes}", f"Coach: {record.coach}", f"Start: {record.start}"]
    if record.result:
        lines.append(f"Result: {record.result}{f', by {record.by}' if record.by else ''}")
    lines.append("")
    for move, sentence in zip(record.steps, sentences, strict=True):
        minutes, tenths = divmod(round((move.at or 0) * 10), 600)
        how = "" if move.how is Kind.SEEN else f" ({move.how})"
        what = _OVERRULE + move.position if move.how is Kind.OVERRULE else move.action + how
        lines.append(f"{f'{minutes}:{tenths / 10:04.1f} {move.seat}: {what}':<32} # {sentence}")
    return "\n".join(lines) + "\n"


def _write_option(value: OptionValue) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    bare = isinstance(value, str) and re.fullmatch(r"\w[\w -]*\w", value, re.ASCII)
    return str(value) if bare else json.dumps(value)


def read(text: str) -> tuple[Record, Lines]:
    heads: dict[str, str] = {}
    lines: dict[str | int, int] = {}
    moves: list[Move] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not (words := " ".join(line.translate(_UNCURLED).split())) or words.startswith("#"):
            continue
        with at_line(number):
            header = _HEADER.match(words)
            key = header[1].strip().lower() if header else ""
            if not heads:
                _check_title(key, words)
            if key in heads:
                raise BadInput(f"{key[:40]!r} is given twice")
            if header:
                value = line if key.startswith("player ") else line.translate(_UNCURLED)
                heads[key], lines[key] = value.partition(":")[2].strip(), number
            for move in () if header else _moves(words):
                lines[len(moves)] = number
                moves.append(move)
            if len(moves) + len(heads) > MAX_STEPS + 100 or len(moves) > MAX_STEPS:
                raise BadInput(f"a record has at most {MAX_STEPS:,} steps")
    if "game" not in heads:
        raise BadInput(f"line 1: a record begins with `{TITLE}: 1` and `Game: NAME`")
    return replace(_record(heads, lines), steps=tuple(moves)), lines


def _check_title(key: str, line: str) -> None:
    if key != TITLE.lower():
        raise BadInput(f"a record begins with `{TITLE}: 1`")
    without_version({"version": _number(line.partition(":")[2].strip())}, VERSION, "the record")


def _moves(line: str) -> list[Move]:
    """A line may hold several actions, and needs neither a time nor a seat."""
    found = _STEP.fullmatch(line.partition(" #")[0])
    assert found, "every part of the pattern may be left out"
    at, seat, rest = None, found["seat"] or "", found["rest"]
    if found["time"]:
        at = sum(float(part) * 60**n for n, part in enumerate(found["time"].split(":")[::-1]))
        at = round(at, 6)
    if rest.lower().startswith(_OVERRULE):
        return [Move("", seat, at, Kind.OVERRULE, rest[len(_OVERRULE) :])]
    how = Kind((found["how"] or Kind.SEEN).lower())
    return [Move(action, seat, at, how) for action in rest.split(maxsplit=MAX_STEPS)]


def _record(heads: dict[str, str], lines: dict[str | int, int]) -> Record:
    with at_line(lines["game"]):
        declared = {option.name: option for option in registry.game_class(heads["game"]).declared}
    options: dict[str, OptionValue] = {}
    players: dict[str, Player] = {}
    minutes = 0
    for key, value in heads.items():
        kind, _, name = key.partition(" ")
        with at_line(lines[key]):
            if kind == "option":
                if name not in declared:
                    raise BadInput(f"there is no option {name[:40]!r} in this game")
                options[name] = declared[name].check(_option(value, declared[name].default))
                lines.setdefault("options", lines[key])
            elif kind == "player":
                players[name] = replace(players.get(name, Player(name)), name=value)
            elif kind == "computer":
                players[name] = replace(players.get(name, Player(name)), computer=_number(value))
                lines.setdefault(f"player {name}", lines[key])
            elif kind == "minutes":
                minutes = _number(value)
    result, _, by = " ".join(heads.get("result", "").lower().split()).partition(", by ")
    coach, start = heads.get("coach", "off").lower(), heads.get("start", "")
    seated = tuple(players.values())
    return Record(heads["game"], options, seated, minutes, coach, start, result or None, by)


def _option(text: str, default: OptionValue) -> object:
    if isinstance(default, bool):
        return _YES_OR_NO.get(text.lower(), text)
    if isinstance(default, int):
        return _number(text)
    return parse_json(text, "the option") if text.startswith('"') else text


def _number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise BadInput(f"{text[:40]!r} is not a whole number")
    return int(text)
