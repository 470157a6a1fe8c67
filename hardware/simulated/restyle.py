"""Invents, from a seed, another maker's copy of a game in another room."""

import colorsys
import math
from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import Any

from PIL import ImageColor

from companion.table import Art, Circle, Figure, Line, Mount, Part, Piece, Polygon, Scene
from hardware.simulated.lens import turned
from hardware.simulated.room import Room, StagedScene
from hardware.simulated.shapes import SHAPES
from hardware.simulated.spacing import can_be_round, round_base, stood_apart
from hardware.simulated.sprites import bounds
from hardware.simulated.textures import CLOTHS, FINISHES

MIN_CONTRAST = 45
"""The distance in RGB between a piece and its board: low, yet a player can still see the piece."""

MARGIN = 14.0
"""Millimetres of table round the parts."""


def restyle(scene: Scene, seed: int) -> StagedScene:
    """The same zones and letters, to give to `SimulatedTable`.

    Where pieces have headings, the pieces, the board and the tray are all made anew. Any other
    game's meaning lies in its art, so that only changes hue.
    """
    chance = Random(f"restyle {seed}")
    hue = chance.random()
    pieces = tuple(replace(piece, art=_tinted(piece.art, hue)) for piece in scene.pieces)
    parts = tuple(replace(p, art=_tinted(p.art, hue), lid=_tinted(p.lid, hue)) for p in scene.parts)
    scene = replace(scene, parts=parts, pieces=pieces)
    if any(len(piece.letters) == 4 for piece in pieces):
        scene = _remade(scene, chance)
    return StagedScene(scene.size, scene.parts, scene.pieces, scene.board, _room(chance))


def _room(chance: Random) -> Room:
    cloth = chance.choice(("wood", *CLOTHS))
    timber = _colour(
        chance.uniform(0.05, 0.11), chance.uniform(0.2, 0.6), chance.uniform(0.3, 0.85)
    )
    return Room(
        cloth=cloth,
        cloth_colour=timber if cloth == "wood" else _any_colour(chance),
        finish=chance.choice(FINISHES),
        gloss=chance.uniform(0, 0.8),
        side=90 * chance.randrange(4) + chance.uniform(-1, 1) * chance.choice((4, 10, 45)),
        tilt=chance.uniform(0, 35),
        fill=chance.uniform(0.82, 0.97),
        barrel=chance.uniform(-0.02, 0.1),
        focus=chance.uniform(0.45, 1.0),
    )


def _remade(scene: Scene, chance: Random) -> Scene:
    pitch = scene.part(scene.board[0]).pitch[0] * chance.uniform(0.85, 1.3)
    pieces = _pieces(scene.pieces, pitch, chance)
    headed = [_body(piece) for piece in pieces if len(piece.letters) == 4]
    plain = [_body(piece) for piece in pieces if len(piece.letters) == 1]
    colours = {mount: _unlike(headed, MIN_CONTRAST, chance) for mount in Mount}
    if chance.random() < 0.35:
        colours[Mount.FIXED] = colours[Mount.TURNTABLE]
    is_round, lines = chance.random() < 0.45, chance.choice((0, 0.1, 0.25, 0.45, 0.7))
    is_round, board = is_round and can_be_round(scene), []
    for part in map(scene.part, scene.board):
        colour, part = colours[part.zone.mount], replace(part, pitch=(pitch, pitch))
        art = _slab(part, colour, is_round) + _decoration(part, colour, chance)
        board.append(replace(part, art=art + _grid(part, _standing_out(colour, lines))))
    tray = _unlike(plain, 2 * MIN_CONTRAST, chance)
    beside = [_tray(part, tray) for part in scene.parts if part.zone.name not in scene.board]
    return _arranged(replace(scene, pieces=pieces), board, beside, chance)


def _pieces(pieces: tuple[Piece, ...], pitch: float, chance: Random) -> tuple[Piece, ...]:
    shape, size = chance.choice(SHAPES), pitch * chance.uniform(0.35, 0.44)
    height = pitch * chance.choice((0.08, 0.12, 0.18, 0.25, 0.45))
    classic = ["#ebe6da", "#26262b"] if chance.random() < 0.6 else []
    made: list[Piece] = []
    for piece in pieces:
        if len(piece.letters) == 4:
            body = classic.pop(0) if classic else _unlike(map(_body, made), 110, chance)
            art = shape(size, body, _standing_out(body, 0.75))
            made.append(replace(piece, art=art, height=height))
        else:
            made.append(
                replace(piece, art=(Circle((0, 0), bounds(piece.art)[2], _bright(chance)),))
            )
    return tuple(made)


def _slab(part: Part, colour: str, is_round: bool) -> Art:
    width, height = part.zone.cols * part.pitch[0], part.zone.rows * part.pitch[1]
    if is_round and part.zone.mount is Mount.TURNTABLE:
        return (round_base(part, colour),)
    if part.zone.missing:
        size = part.pitch[0] + 6, part.pitch[1] + 6
        return tuple(Polygon.box(part.place(*cell[1:]), size, colour) for cell in part.zone.cells)
    return (Polygon.box((0, 0), (width + 6, height + 6), colour),)


def _decoration(part: Part, colour: str, chance: Random) -> Art:
    """Chequers, bubbles, waves or nothing, inside the grid."""
    pitch, pick = part.pitch[0], chance.uniform
    across, down = part.zone.cols * pitch / 2, part.zone.rows * pitch / 2
    kind = chance.choice(("none", "none", "chequers", "bubbles", "waves"))
    ink = _standing_out(colour, pick(0.08, 0.22))
    figures: list[Figure] = []
    for _, row, col in part.zone.cells:
        radius = pick(0.08, 0.45) * pitch
        x, y = pick(-1, 1) * (across - radius), pick(-1, 1) * (down - radius)
        if part.zone.missing:  # nothing is printed where there is no board
            x, y = part.place(row, col)
        if kind == "chequers" and (row + col) % 2:
            figures.append(Polygon.box(part.place(row, col), part.pitch, ink))
        elif kind == "bubbles":
            figures.append(Circle((x, y), radius, chance.choice((ink, None)), ink, 0.8))
        elif kind == "waves":
            wave = ((n * radius / 6, math.sin(n) * radius / 5) for n in range(-6, 7))
            figures.append(Line(tuple(turned(point, 20, (x, y)) for point in wave), ink, 1.2))
    return tuple(figures)


def _grid(part: Part, ink: str) -> Art:
    if ink == _body(part):
        return ()
    centres = (part.place(row, col) for _, row, col in part.zone.cells)
    return tuple(Polygon.box(centre, part.pitch, None, ink, 0.9) for centre in centres)


def _tray(part: Part, colour: str) -> Part:
    pitch, hole = part.pitch[0], _mixed(colour, "#000000", 0.55)
    size = (part.zone.cols + 0.6) * pitch, (part.zone.rows + 0.6) * pitch
    box = Polygon.box((0, 0), size, colour, _standing_out(colour, 0.12), 0.2 * pitch)
    holes = (Circle(part.place(row, col), 0.3 * pitch, hole) for _, row, col in part.zone.cells)
    return replace(part, art=(box, *holes), lid=(replace(box, stroke=colour, width=0.35 * pitch),))


def _arranged(scene: Scene, board: list[Part], beside: list[Part], chance: Random) -> Scene:
    """Stands the board's parts a little apart, and the others to their right."""
    placed, (right, bottom) = stood_apart(scene, board, chance.uniform(3, 8), MARGIN)
    for part in beside:
        reach = 1.25 * max(bounds(part.art)) + 12  # room to be put down askew
        centre = right + reach, bottom / 2 + chance.uniform(-0.15, 0.15) * bottom
        placed[part.zone.name] = replace(part, centre=centre)
        right += 2 * reach
    parts = tuple(placed[part.zone.name] for part in scene.parts)
    return replace(scene, size=(right + MARGIN, bottom + MARGIN), parts=parts)


def _body(thing: Piece | Part) -> str:
    return getattr(thing.art[0], "fill", None) or "#808080"


def _colour(hue: float, saturation: float, value: float) -> str:
    return _hex(255 * channel for channel in colorsys.hsv_to_rgb(hue % 1, saturation, value))


def _hex(channels: Iterable[float]) -> str:
    return "#" + bytes(map(round, channels)).hex()


def _any_colour(chance: Random) -> str:
    return _colour(chance.random(), chance.uniform(0.05, 0.75), chance.uniform(0.15, 0.92))


def _bright(chance: Random) -> str:
    """For a ball, which must not pass for its own dark hole."""
    return _colour(chance.random(), chance.uniform(0, 0.9), chance.uniform(0.65, 0.97))


def _unlike(others: Iterable[str], distance: float, chance: Random) -> str:
    taken = [ImageColor.getrgb(other) for other in others]
    while True:
        colour = _any_colour(chance)
        if all(math.dist(ImageColor.getrgb(colour), other) >= distance for other in taken):
            return colour
        distance *= 0.99  # so that it ends, however many colours are taken


def _mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return _hex(own + share * (theirs - own) for own, theirs in pairs)


def _standing_out(colour: str, share: float) -> str:
    is_light = sum(ImageColor.getrgb(colour)) > 3 * 118
    return _mixed(colour, "#000000" if is_light else "#ffffff", share)


def _tinted(art: Art, turn: float) -> Art:
    def tint(colour: str) -> str:
        hue, saturation, value = colorsys.rgb_to_hsv(*ImageColor.getrgb(colour)[:3])
        return _colour(hue + turn, saturation, value / 255)

    def paints(figure: Figure) -> dict[str, Any]:
        found = {paint: getattr(figure, paint, None) for paint in ("fill", "stroke")}
        return {paint: tint(colour) for paint, colour in found.items() if colour}

    return tuple(replace(figure, **paints(figure)) for figure in art)
