"""Reads a map from its text drawing, and refuses a faulty one with the line and the reason."""

import re
from functools import lru_cache
from importlib import resources

from companion.games.nomnom.map import HOME, SIDE_LETTERS, SIDES, FlagTile, Map, Tile
from companion.storage.versions import refuse_newer
from companion.table import BadInput

VERSION = 1

MAX_CHARACTERS = 20_000
"""The largest map, with generous spacing and comments, needs a fifth of this."""

MAX_SIDE = 16
"""In cells. A longer side leaves a camera too few pixels for several pieces on a tile."""

MAX_FLAG_TILES = 24
"""Each one multiplies the outcomes of a move."""

_CELL = re.compile(
    r"(?:(?P<plain>[.OAC])|(?P<flag>[FE])(?P<colour>[AC])?(?P<number>[0-9]{1,2})?)(?P<wall>_)?"
)
_VERSION = re.compile(r"VERSION\s*[:=]?\s*([0-9]{1,9})")

_Row = list[tuple[re.Match[str], bool]]
"""Each cell, and whether a wall stands on its right."""


def shipped_map() -> str:
    return (resources.files(__package__) / "harbour.txt").read_text("utf-8")


@lru_cache(maxsize=8)
def parse_map(text: str) -> Map:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"the map is longer than the limit of {MAX_CHARACTERS:,} characters")
    rows = _rows(text)
    found = _build(list(rows.values()))
    _check(found, list(rows))
    return found


def _fault(line: int, reason: str) -> BadInput:
    return BadInput(f"line {line} of the map: {reason}")


def _rows(text: str) -> dict[int, _Row]:
    """By line number. Spacing means nothing, so tabs and ragged columns do no harm."""
    rows: dict[int, _Row] = {}
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")), 1):
        drawn = line.partition("#")[0].strip()
        if version := _VERSION.fullmatch(drawn.upper()):
            refuse_newer(int(version[1]), VERSION, f"line {number} of the map")
        elif drawn:
            row = rows[number] = _row(drawn, number)
            if len(row) != (width := len(next(iter(rows.values())))):
                reason = f"this row has {len(row)} cells, but the first has {width}"
                raise _fault(number, f"{reason}; write . where there is no tile")
            if max(len(rows), width) > MAX_SIDE:
                raise _fault(number, f"a map has at most {MAX_SIDE} rows and {MAX_SIDE} columns")
    if not rows:
        raise BadInput("the map has no rows")
    return rows


def _row(drawn: str, line: int) -> _Row:
    row: _Row = []
    for word in drawn.replace("|", " | ").split():
        if word == "|":  # one on the outer edge is harmless
            row[-1:] = [(cell, True) for cell, _ in row[-1:]]
        elif cell := _CELL.fullmatch(word.upper()):
            row.append((cell, False))
        else:
            known = "o . A C F E, or a flag tile such as FA1, with spaces between them"
            raise _fault(line, f"{word[:20]!r} is not a cell; the cells are {known}")
    if not row:
        raise _fault(line, "a wall needs a cell on each side")
    return row


def _build(rows: list[_Row]) -> Map:
    cols = len(rows[0])
    tiles, flag_tiles, walls = [], {}, set()
    bases: list[list[Tile]] = [[] for _ in SIDES]
    for tile, (cell, walled) in enumerate(entry for row in rows for entry in row):
        if walled and (tile + 1) % cols:
            walls.add((tile, tile + 1))
        if cell["wall"] and tile // cols + 1 < len(rows):
            walls.add((tile, tile + cols))
        if cell["flag"]:
            colour = SIDE_LETTERS.index(cell["colour"]) if cell["colour"] else None
            number = int(cell["number"]) if cell["number"] else None
            flag_tiles[tile] = FlagTile(cell["flag"] == "F", colour, number)
        if cell["flag"] or cell["plain"] == "O":
            tiles.append(tile)
        elif cell["plain"] != ".":
            bases[SIDE_LETTERS.index(cell["plain"])].append(tile)
    return Map(
        len(rows), cols, tuple(tiles), tuple(map(tuple, bases)), flag_tiles, frozenset(walls)
    )


def _check(found: Map, lines: list[int]) -> None:
    def fault(tile: Tile, reason: str) -> BadInput:
        return _fault(lines[tile // found.cols], reason)

    for side, letter, base in zip(SIDES, SIDE_LETTERS, found.bases, strict=True):
        if not base:
            raise BadInput(f"the map has no base for the {side}: mark its cells with {letter}")
        joined = [base[0]]
        for tile in joined:
            joined += [other for other in found.beside(tile) if other in {*base} - {*joined}]
        for tile in sorted({*base} - {*joined}):
            raise fault(tile, f"{found.name(tile)} is cut off from the rest of the {side}' base")
    reached = found.distances(0, HOME) | found.distances(1, HOME)
    for tile in found.tiles:
        if tile not in reached:
            raise fault(tile, f"the tile {found.name(tile)} cannot be reached from either base")
    for tile in list(found.flag_tiles)[MAX_FLAG_TILES:]:
        raise fault(tile, f"a map has at most {MAX_FLAG_TILES} flag tiles")
