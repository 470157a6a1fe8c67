"""Rasterises a scene's art, and rounds its edges so that light can model it."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from companion.table import Art, Circle, Figure, Line, Point, Text
from hardware.simulated.lens import Array
from hardware.simulated.textures import surface

OVERSAMPLING = 2
"""Pillow draws without smoothing, so art is drawn this much larger and reduced."""

CAPITAL_HEIGHT = 0.7
"""Of Pillow's built-in font, as a share of its size."""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


@dataclass(frozen=True, eq=False)
class Sprite:
    colours: Array
    """BGRA, with the colours already multiplied by the alpha."""
    normals: Array
    """The surface's direction at each pixel: x, y and up, each as 128 + 127 times its length."""
    to_art: Array
    """From its pixels to the art's millimetres."""
    bevel: float
    """The radius of its rounded edge, in millimetres."""


@lru_cache(maxsize=256)
def bounds(art: Art) -> Box:
    xs, ys = zip(*(point for figure in art for point in _extremes(figure)), (0, 0), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _extremes(figure: Figure) -> list[Point]:
    if isinstance(figure, Text):
        points, reach = [figure.centre], (0.45 * figure.size * len(figure.text), 0.8 * figure.size)
    elif isinstance(figure, Circle):
        points, reach = [figure.centre], (figure.radius + figure.width / 2,) * 2
    else:
        points, reach = list(figure.points), (figure.width / 2,) * 2
    return [(x + way * reach[0], y + way * reach[1]) for x, y in points for way in (-1, 1)]


def sprite_of(art: Art, scale: float, bevel: float, finish: str = "", seed: int = 0) -> Sprite:
    """At `scale` pixels a millimetre. The bevel is cut down to what the outline has room for."""
    left, top, right, bottom = bounds(art)
    origin = left - 2 / scale, top - 2 / scale
    size = math.ceil((right - left) * scale) + 4, math.ceil((bottom - top) * scale) + 4
    canvas = Image.new("RGBA", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING))
    pen = ImageDraw.Draw(canvas)
    for figure in art:
        _draw(pen, figure, origin, scale * OVERSAMPLING)
    # Bare canvas is transparent black, so averaging leaves the colours multiplied by the alpha.
    colours = cv2.resize(np.asarray(canvas), size, interpolation=cv2.INTER_AREA)
    colours = cv2.cvtColor(colours, cv2.COLOR_RGBA2BGRA)
    if finish:
        grained = colours[..., :3] * surface(finish, size[::-1], scale, seed)
        colours[..., :3] = cv2.convertScaleAbs(grained)
    normals, radius = _rounded(colours[..., 3], bevel * scale)
    to_art = np.array([[1, 0, origin[0] * scale + 0.5], [0, 1, origin[1] * scale + 0.5]]) / scale
    return Sprite(colours, normals, np.vstack([to_art, (0, 0, 1)]), radius / scale)


def _draw(pen: ImageDraw.ImageDraw, figure: Figure, origin: Point, scale: float) -> None:
    def at(point: Point) -> Point:
        return (point[0] - origin[0]) * scale, (point[1] - origin[1]) * scale

    def around(centre: Point, radius: float) -> Box:
        return centre[0] - radius, centre[1] - radius, centre[0] + radius, centre[1] + radius

    if isinstance(figure, Text):
        font = ImageFont.load_default(max(figure.size * scale / CAPITAL_HEIGHT, 1))
        foot = at((figure.centre[0], figure.centre[1] + figure.size / 2))
        bold = round(figure.size * scale * 0.04)
        pen.text(foot, figure.text, figure.fill, font, "ms", stroke_width=bold)
        return
    width = max(round(figure.width * scale), 1) if figure.stroke else 0
    if isinstance(figure, Circle):
        box = around(at(figure.centre), figure.radius * scale + width / 2)
        if figure.fill or figure.stroke:
            pen.ellipse(box, figure.fill, figure.stroke, width)
        return
    points = [at(point) for point in figure.points]
    if not isinstance(figure, Line):
        if figure.fill:
            pen.polygon(points, figure.fill)
        points += points[:1]
    if figure.stroke:
        pen.line(points, figure.stroke, width)
        for point in points if width > 3 else ():
            pen.ellipse(around(point, width / 2 - 0.5), figure.stroke)


def _rounded(alpha: Array, bevel: float) -> tuple[Array, float]:
    """The normals of a slab whose edge is a quarter circle, and that circle's radius in pixels."""
    inward = cv2.distanceTransform((alpha > 127).astype(np.uint8), cv2.DIST_L2, 5)
    radius = max(min(bevel, float(inward.max())), 1.0)
    inward = np.minimum(inward, radius)
    relief = cv2.GaussianBlur(np.sqrt(inward * (2 * radius - inward)), (0, 0), 0.6 + radius / 9)
    down, across = np.gradient(relief)
    length = 127 / np.sqrt(across * across + down * down + 1)
    normals = cv2.merge([128 - across * length, 128 - down * length, 128 + length])
    return cv2.convertScaleAbs(normals), radius
