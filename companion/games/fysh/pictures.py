"""Small pictures of what each answer to an open rule would mean, for an owner with the rulebook."""

from collections.abc import Iterator
from dataclasses import replace

from companion.game import OptionValue
from companion.table import EMPTY, Art, Circle, Figure, Line, Point, Polygon, Scene, Text

_SQUARE = 30.0
_GROUND = {"p": "#3a9cb8", "r": "#e0c795", "h": "#3d5a6c"}
"""The Pool, a Reef and the Shoal."""

_L = ("hh/hh/hh", "oo/o./o.")

_EXAMPLES: dict[tuple[str, OptionValue], tuple[tuple[str, str], tuple[str, str], bool]] = {
    ("push", "line"): (("pppp", "Enn."), ("pppp", ".Enn"), True),
    ("push", "single"): (("pppp", "Enn."), ("pppp", ".Enn"), False),
    **{("reef_blocks", b): (("ppr", "Enw"), ("ppr", ".Ew"), not b) for b in (False, True)},
    **{("reef_return", b): (("ppr", ".E."), ("ppr", "..E"), b) for b in (False, True)},
    **{("swim_off", b): (("pp#", ".E."), ("pp#", "..E"), b) for b in (False, True)},
    ("onto_reef", False): (("ppr", "En."), ("ppr", ".E."), True),
    ("onto_reef", True): (("ppr", "En."), ("ppr", ".En"), True),
    **{("idle_rotate", b): (("pp/pp", "../.."), ("pp/pp", "../.."), b) for b in (False, True)},
    ("formation", "anywhere"): (_L, ("ppp/ppp/ppp", ".NN/.N./.N."), True),
    ("formation", "exact"): (_L, ("ppp/ppp/ppp", ".NN/.N./.N."), False),
    **{("formation_turns", b): (_L, ("ppp/ppp/ppp", "NNN/..N/..."), b) for b in (False, True)},
    **{("formation_mirrors", b): (_L, ("pp/pp/pp", "NN/.N/.N"), b) for b in (False, True)},
    ("formation_area", "pool"): (_L, ("pp/pp/rr", "NN/N./N."), False),
    ("formation_area", "board"): (_L, ("pp/pp/rr", "NN/N./N."), True),
}
"""Two tables, each its ground and its pieces, and whether the first may lead to the second."""


def picture(scene: Scene, option: str, answer: OptionValue) -> Art:
    if (option, answer) not in _EXAMPLES:
        return ()
    before, after, allowed = _EXAMPLES[option, answer]
    rows = before[0].split("/")
    x, y = len(rows[0]) * _SQUARE, (len(rows) - 1) * _SQUARE / 2
    colour = "#2e9e5b" if allowed else "#d43c3c"
    arrow = (((-9, 0), (9, 0)), ((2, -7), (9, 0), (2, 7)))
    cross = (((-8, -8), (8, 8)), ((-8, 8), (8, -8)))
    sign = (Line(points, colour, 3) for points in (arrow if allowed else cross))
    return (
        *_table(scene, *before, 0),
        *(_placed(stroke, (x, y), 0) for stroke in sign),
        *_table(scene, *after, x + _SQUARE),
    )


def _table(scene: Scene, ground: str, pieces: str, left: float) -> Iterator[Figure]:
    for row, places in enumerate(zip(ground.split("/"), pieces.split("/"), strict=True)):
        for col, (kind, letter) in enumerate(zip(*places, strict=True)):
            centre = left + col * _SQUARE, row * _SQUARE
            if kind in _GROUND:
                yield Polygon.box(centre, (_SQUARE - 1.2, _SQUARE - 1.2), _GROUND[kind])
            if letter != EMPTY:
                piece = scene.piece(letter)
                yield from (_placed(one, centre, piece.letters.index(letter)) for one in piece.art)


def _placed(figure: Figure, centre: Point, quarters: int) -> Figure:
    def moved(point: Point) -> Point:
        there = complex(*point) * 1j**quarters + complex(*centre)
        return there.real, there.imag

    if isinstance(figure, Circle | Text):
        return replace(figure, centre=moved(figure.centre))
    return replace(figure, points=tuple(map(moved, figure.points)))
