"""Stands a board's parts round its turntable, so that it has room to turn."""

import math
from collections.abc import Sequence
from dataclasses import replace

from companion.table import Cell, Circle, Mount, Part, Point, Scene
from hardware.simulated.sprites import bounds

RIM, GAP = 3.0, 5.0
"""Millimetres: of a round base beyond its farthest square, and from there to its neighbours."""


def turnable(scene: Scene) -> Scene:
    """A compact drawing as it could be built: the turntable on a round base, the rest clear of it.

    One with no turntable, or with fixed squares among the turntable's, stays as it is.
    """
    board = list(map(scene.part, scene.board))
    hub = _hub(board)
    if hub.zone.mount is not Mount.TURNTABLE or isinstance(hub.art[0], Circle):
        return scene
    if not can_be_round(scene):
        return scene
    base = round_base(hub, getattr(hub.art[0], "fill", None) or "#808080")
    board[board.index(hub)] = replace(hub, art=(base, *hub.art))
    placed, (width, height) = stood_apart(scene, board, GAP)
    edge = max(part.centre[0] + bounds(part.art)[2] for part in map(scene.part, scene.board))
    wider, taller = width - edge, max(height - scene.size[1], 0)
    parts = tuple(
        placed.get(part.zone.name)
        or replace(part, centre=(part.centre[0] + wider, part.centre[1] + taller / 2))
        for part in scene.parts
    )
    return replace(scene, size=(scene.size[0] + wider, scene.size[1] + taller), parts=parts)


def can_be_round(scene: Scene) -> bool:
    """No other part of the board reaches into the turntable's rectangle."""
    board = list(map(scene.part, scene.board))
    hub = _hub(board)
    return all(part is hub or any(_beside(scene, part, hub)[1]) for part in board)


def round_base(part: Part, colour: str) -> Circle:
    centres = (part.place(row, col) for _, row, col in part.zone.cells)
    half = part.pitch[0] / 2
    return Circle(
        (0, 0), max(math.hypot(abs(x) + half, abs(y) + half) for x, y in centres) + RIM, colour
    )


def stood_apart(
    scene: Scene, board: Sequence[Part], gap: float, margin: float = 0
) -> tuple[dict[str, Part], Point]:
    """The board's parts where its grid has them, `gap` from the hub. Also their far corner."""
    hub, centres = _hub(board), []
    for part in board:
        cells, ways = _beside(scene, part, hub)
        rims = [a + b + gap for a, b in zip(_rim(hub), _rim(part), strict=True)]
        centres.append([cells[n] * part.pitch[n] + ways[n] * rims[n] for n in (0, 1)])
    reaches = [(centre, bounds(part.art)) for centre, part in zip(centres, board, strict=True)]
    left, top = (min(centre[n] + box[n] for centre, box in reaches) - margin for n in (0, 1))
    right, bottom = (max(centre[n] + box[n + 2] for centre, box in reaches) for n in (0, 1))
    placed = {
        part.zone.name: replace(part, centre=(x - left, y - top))
        for part, (x, y) in zip(board, centres, strict=True)
    }
    return placed, (right - left, bottom - top)


def _hub(board: Sequence[Part]) -> Part:
    return max(board, key=lambda part: (part.zone.mount is Mount.TURNTABLE, len(part.zone.cells)))


def _rim(part: Part) -> Point:
    """How far its art reaches beyond its rectangle of cells, across and down."""
    _, _, right, bottom = bounds(part.art)
    return right - part.zone.cols * part.pitch[0] / 2, bottom - part.zone.rows * part.pitch[1] / 2


def _beside(scene: Scene, part: Part, hub: Part) -> tuple[list[float], list[int]]:
    """Across and down: the cells from the hub to it, and the side on which it lies clear."""
    cells, ways = [], []
    for axis in (1, 0):
        (first, count), (hub_first, hub_count) = (_span(scene, one, axis) for one in (part, hub))
        cells.append(first + count / 2 - hub_first - hub_count / 2)
        ways.append((first >= hub_first + hub_count) - (first + count <= hub_first))
    return cells, ways


def _span(scene: Scene, part: Part, axis: int) -> tuple[int, int]:
    corner = scene.on_grid(Cell(part.zone.name, 0, 0)) or (0, 0)
    return corner[axis], (part.zone.rows, part.zone.cols)[axis]
