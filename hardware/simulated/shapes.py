"""The shapes that an invented set's headed pieces may have."""

import math
from collections.abc import Callable

from companion.table import Art, Circle, Line, Point, Polygon


def _mirrored(half: tuple[Point, ...], size: float) -> tuple[Point, ...]:
    """A whole outline from its right half, given head first for a length of 2."""
    right = [(x * size, y * size) for x, y in half]
    return (*right, *((-x, y) for x, y in reversed(right)))


def _fish_outline(size: float, girth: float) -> tuple[Point, ...]:
    arc = (step * math.pi / 12 for step in range(11))
    body = ((girth * math.sin(angle), -0.25 - 0.75 * math.cos(angle)) for angle in arc)
    return _mirrored((*body, (0.14, 0.52), (0.9 * girth, 1), (0, 0.85)), size)


def fish(size: float, body: str, mark: str) -> Art:
    eyes = (Circle((way * 0.2 * size, -0.6 * size), 0.085 * size, mark) for way in (-1, 1))
    return Polygon(_fish_outline(size, 0.5), body), *eyes


def finned_fish(size: float, body: str, mark: str) -> Art:
    fins = Polygon(_mirrored(((0, -0.5), (0.72, 0.15), (0, -0.05)), size), body)
    stripe = Line(((-0.25 * size, -0.55 * size), (0.25 * size, -0.55 * size)), mark, 0.1 * size)
    return fins, Polygon(_fish_outline(size, 0.38), body), stripe


def arrow(size: float, body: str, mark: str) -> Art:
    half = (0, -1), (0.72, -0.05), (0.3, -0.05), (0.3, 0.9)
    return (Polygon(_mirrored(half, size), body),)


def wedge(size: float, body: str, mark: str) -> Art:
    outline = _mirrored(((0, -0.95), (0.68, 0.8), (0, 0.45)), size)
    return Polygon(outline, body, body, 0.1 * size), Circle((0, -0.25 * size), 0.11 * size, mark)


def disc(size: float, body: str, mark: str) -> Art:
    return Circle((0, 0), size, body), Polygon(_fish_outline(0.72 * size, 0.48), mark)


def block(size: float, body: str, mark: str) -> Art:
    chevron = (-0.45 * size, 0.2 * size), (0.0, -0.42 * size), (0.45 * size, 0.2 * size)
    tile = Polygon.box((0, 0), (1.35 * size, 1.35 * size), body, body, 0.25 * size)
    return tile, Line(chevron, mark, 0.22 * size)


SHAPES: tuple[Callable[[float, str, str], Art], ...]
SHAPES = (fish, fish, finned_fish, arrow, wedge, disc, disc, block)
"""Each takes half its length, its colour and that of its markings. Likelier ones come twice."""
