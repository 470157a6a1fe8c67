"""Draws one thing that has height: its shadow, its sides and its lit top."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from companion.table import Art, Point
from hardware.simulated.lens import Array, Lens, carry, rigid, turned
from hardware.simulated.room import Light
from hardware.simulated.sprites import Sprite

SIDE_BRIGHTNESS = 0.62
"""Upright faces catch less light than the top."""

SLICE_PIXELS = 2.0
"""Sides and shadows are stacks of the outline, close enough to merge."""

MAX_SLICES = 16


@dataclass(frozen=True)
class Solid:
    """Art that stands on the table as a slab with a rounded edge. Lengths are millimetres."""

    art: Art
    centre: Point
    angle: float
    ground: float
    """The height of what it stands on or hovers over."""
    height: float
    bevel: float
    layer: int
    """Higher layers are drawn over lower ones, and cast their shadows on them."""
    gloss: float = 0.0
    hover: float = 0.0
    finish: str = ""


class Patch(NamedTuple):
    """A box of the picture becomes `keep` / 255 of what it was, plus `add`."""

    left: int
    top: int
    keep: Array
    add: Array | None

    def paint(self, picture: Array) -> None:
        rows, cols = self.keep.shape[:2]
        box = picture[self.top : self.top + rows, self.left : self.left + cols]
        kept = cv2.multiply(box, self.keep, scale=1 / 255)
        box[:] = kept if self.add is None else cv2.add(kept, self.add)


def shadow_of(solid: Solid, sprite: Sprite, lens: Lens, light: Light) -> Patch | None:
    """None if it falls outside the picture."""
    run = 1 / math.tan(math.radians(light.elevation))
    low, high = solid.hover, solid.hover + solid.height - sprite.bevel / 2
    ground = lens.plane(solid.ground)
    slices = [
        ground @ rigid(turned((0, z * run), light.bearing, solid.centre), solid.angle)
        for z in _heights(solid, low, high, run * lens.scale)
    ]
    blur = 1 + 2 * round((0.5 + light.softness * high) * lens.scale * 0.8)
    if (window := _Window.round(sprite, slices, lens, blur)) is None:
        return None
    outline = np.ascontiguousarray(sprite.colours[..., 3])
    dark = np.maximum.reduce([window.warp(outline, plane) for plane in slices])
    dark = cv2.blur(cv2.blur(dark, (blur, blur)), (blur, blur))
    keep = cv2.convertScaleAbs(dark, alpha=-light.shadow, beta=255)
    return Patch(window.left, window.top, cv2.merge([keep] * 3), None)


def body_of(solid: Solid, sprite: Sprite, lens: Lens, light: Light) -> Patch | None:
    """None if it lies outside the picture."""
    base = solid.ground + solid.hover
    high = base + max(solid.height - 0.6 * sprite.bevel, 0)
    low = min(base + 0.6 * sprite.bevel, high)
    pose = rigid(solid.centre, solid.angle)
    parallax = math.sin(math.radians(abs(lens.tilt) + 15)) * lens.scale
    slices = [lens.plane(z) @ pose for z in _heights(solid, low, high, parallax)]
    if (window := _Window.round(sprite, slices, lens, 1)) is None:
        return None
    body = window.warp(sprite.colours, slices[-1])
    body = _lit(body, window.warp(sprite.normals, slices[-1]), solid, light)
    for plane in reversed(slices[:-1]):
        side = cv2.transform(window.warp(sprite.colours, plane), _SIDE)
        body = cv2.add(body, cv2.multiply(side, _clear(body, 4), scale=1 / 255))
    return Patch(window.left, window.top, _clear(body, 3), cv2.cvtColor(body, cv2.COLOR_BGRA2BGR))


_SIDE = np.diag([SIDE_BRIGHTNESS] * 3 + [1])


def _heights(solid: Solid, low: float, high: float, pixels_a_mm: float) -> list[float]:
    if solid.hover:  # nobody sees an arm's sides, and it is large and redrawn often
        return [high]
    count = min(math.ceil((high - low) * pixels_a_mm / SLICE_PIXELS) + 1, MAX_SLICES)
    return [float(z) for z in np.linspace(high, low, max(count, 1))[::-1]]


def _clear(colours: Array, channels: int) -> Array:
    return cv2.merge([cv2.bitwise_not(cv2.extractChannel(colours, 3))] * channels)


def _lit(colours: Array, normals: Array, solid: Solid, light: Light) -> Array:
    """A flat top keeps its colour; slopes brighten toward the light, and may glint."""
    rise = math.radians(light.elevation)
    toward = np.array([*turned((0, -math.cos(rise)), light.bearing - solid.angle), math.sin(rise)])
    halfway = toward + np.array([0, 0, 1])
    halfway /= np.linalg.norm(halfway)
    cosines = np.arange(256) / 255

    def facing(way: Array) -> Array:
        return cv2.transform(normals, np.array([[*way, -128 * way.sum()]]) * 255 / 127)

    shading = 128 * (1 + (0.35 + light.shadow / 2) * (cosines - toward[2]))
    shade = cv2.LUT(facing(toward), shading.astype(np.uint8))
    colours = cv2.multiply(
        colours, cv2.merge([shade] * 3 + [np.full_like(shade, 128)]), scale=2**-7
    )
    if not solid.gloss:
        return colours
    glints = 230 * solid.gloss * np.clip(cosines**60 - halfway[2] ** 60, 0, 1)
    glint = cv2.LUT(facing(halfway), glints.astype(np.uint8))
    glint = cv2.multiply(glint, cv2.extractChannel(colours, 3), scale=1 / 255)
    return cv2.add(colours, cv2.merge([glint] * 3 + [np.zeros_like(glint)]))


class _Window(NamedTuple):
    """The box of the picture in which a sprite is drawn."""

    left: int
    top: int
    size: tuple[int, int]
    to_art: Array

    @classmethod
    def round(cls, sprite: Sprite, planes: list[Array], lens: Lens, rim: int) -> "_Window | None":
        rows, cols = sprite.colours.shape[:2]
        corners = carry(sprite.to_art, [(0, 0), (cols, 0), (cols, rows), (0, rows)])
        seen = np.vstack([carry(planes[0], corners), carry(planes[-1], corners)])
        left, top = (int(n) for n in np.clip(seen.min(axis=0) - rim, 0, lens.size))
        right, bottom = (int(n) for n in np.clip(seen.max(axis=0) + rim + 1, 0, lens.size))
        if min(right - left, bottom - top) < 5:  # OpenCV takes so small an array for a colour
            return None
        return cls(left, top, (right - left, bottom - top), sprite.to_art)

    def warp(self, pixels: Array, plane: Array) -> Array:
        to_window = rigid((-self.left, -self.top), 0) @ plane @ self.to_art
        return cv2.warpPerspective(pixels, to_window, self.size)
