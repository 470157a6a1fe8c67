"""Makes camera frames of solids on a cloth, redrawing only what has changed."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from random import Random

import cv2
import numpy as np

from companion.table import Point
from hardware.simulated import textures
from hardware.simulated.lens import Array, Lens, carry, rigid, turned
from hardware.simulated.props import MUG_LAYER
from hardware.simulated.room import Light, Room
from hardware.simulated.solids import Patch, Solid, body_of, shadow_of
from hardware.simulated.sprites import sprite_of

SPRITE_DETAIL = 1.3
"""A sprite's pixels to each of the frame's: sharp, yet not so fine that it shimmers."""

GLOW_RADIUS = 13.0
"""Millimetres over which a strip's pixel lights the table."""

VIGNETTE = 0.16
"""The share of the light that a cheap lens loses in its corners."""

NOISE_SHIFTS = 96
"""Noise is cut from one larger sheet, at up to this many pixels from its corner."""

_NOISE_SPREAD = 24
_COARSE = 8

Colour = tuple[int, int, int]
"""Red, green and blue, from 0 to 255."""

_Patches = tuple[Patch | None, Patch | None]
"""A solid's shadow and its body."""


@dataclass(frozen=True)
class Still:
    """Everything that a frame depends on, but for its noise."""

    solids: tuple[Solid, ...]
    lens: Lens
    light: Light
    glows: tuple[tuple[Point, Colour], ...]


class Renderer:
    """For one thread at a time."""

    def __init__(self, room: Room, lens: Lens, seed: int) -> None:
        self._room, self._seed, self._chance = room, seed, Random(seed)
        self._cut = [0, 0]
        self._detail = lens.scale * SPRITE_DETAIL
        self._sprite = lru_cache(maxsize=128)(sprite_of)
        self._cloth = lru_cache(maxsize=1)(self._spread_cloth)
        self._lighting = lru_cache(maxsize=1)(_lighting)
        self._picture = lru_cache(maxsize=1)(self._draw)
        self._patches: dict[tuple[Solid, Lens, Light], _Patches] = {}

    def frame(self, still: Still) -> Array:
        width, height = still.lens.size
        # Never near the last cut: a camera that repeats a frame is taken to be unplugged.
        steps = (self._chance.randrange(3, NOISE_SHIFTS - 2) for _ in self._cut)
        left, top = self._cut = [(n + next(steps)) % NOISE_SHIFTS for n in self._cut]
        noise = _noise(still.lens.size)[top : top + height, left : left + width]
        strength = still.light.noise / _NOISE_SPREAD
        return cv2.addWeighted(self._picture(still), 1, noise, strength, -128 * strength)

    def _draw(self, still: Still) -> Array:
        lens, light = still.lens, still.light
        picture = self._cloth(lens).copy()
        solids = sorted(still.solids, key=lambda solid: (solid.layer, -lens.depth(solid.centre)))
        keys = [(solid, lens, light) for solid in solids]
        drawn = [self._patches.get(key) or self._patches_of(*key) for key in keys]
        self._patches = dict(zip(keys, drawn, strict=True))
        layers = [(solid.layer, patches) for solid, patches in zip(solids, drawn, strict=True)]
        _paint(picture, [entry for entry in layers if entry[0] < MUG_LAYER])
        for place, colour in still.glows:
            _glow(picture, lens, place, colour, light)
        _paint(picture, [entry for entry in layers if entry[0] >= MUG_LAYER])
        gain, glare = self._lighting(lens.size, light, lens.side)
        picture = cv2.multiply(picture, gain, scale=1 / 128)
        if glare is not None:
            picture = cv2.add(picture, glare)
        return cv2.GaussianBlur(lens.distort(picture), (5, 5), self._room.focus)

    def _patches_of(self, solid: Solid, lens: Lens, light: Light) -> _Patches:
        seed = self._seed + len(solid.art)
        sprite = self._sprite(solid.art, self._detail, solid.bevel, solid.finish, seed)
        return shadow_of(solid, sprite, lens, light), body_of(solid, sprite, lens, light)

    def _spread_cloth(self, lens: Lens) -> Array:
        cloth = textures.cloth(self._room.cloth, self._room.cloth_colour, self._seed)
        lie = lens.plane(0) @ rigid((0, 0), self._seed * 47 % 180) @ rigid((-300, -300), 0)
        return cv2.warpPerspective(cloth, lie, lens.size, borderMode=cv2.BORDER_REFLECT)


def _paint(picture: Array, layers: list[tuple[int, _Patches]]) -> None:
    for _, layer in groupby(layers, lambda entry: entry[0]):
        shadows, bodies = zip(*(patches for _, patches in layer), strict=True)
        for patch in filter(None, shadows + bodies):
            patch.paint(picture)


def _lighting(size: tuple[int, int], light: Light, side: float) -> tuple[Array, Array | None]:
    """What to multiply the picture by, where 128 is 1, and then what to add."""
    x, y = np.meshgrid(*(np.linspace(-1, 1, n // _COARSE, dtype=np.float32) for n in size))
    across, down = turned((0, -1), light.bearing - side)
    level = (1 + light.falloff * (x * across + y * down)) * (1 - VIGNETTE * (x * x + y * y) / 2)
    x, y = x + 1 - 2 * light.spot[0], y + 1 - 2 * light.spot[1]
    along, aside = x * across + y * down, x * down - y * across
    outside = np.hypot(np.minimum(along, 0), aside) - 0.25  # an arm's shape, from the light's side
    level *= 1 - light.shade * np.clip(0.5 - outside * 20, 0, 1)
    gain = cv2.convertScaleAbs(level[..., None] * light.gain[::-1], alpha=128)
    if not light.glare:
        return cv2.resize(gain, size), None
    glare = cv2.convertScaleAbs(light.glare * np.exp(-((along / 0.3) ** 2) - (aside / 0.18) ** 2))
    return cv2.resize(gain, size), cv2.resize(cv2.merge([glare] * 3), size)


def _glow(picture: Array, lens: Lens, place: Point, colour: Colour, light: Light) -> None:
    # The room's light is applied later, and must not dim a source of light.
    halo = _halo(round(3 * GLOW_RADIUS * lens.scale), colour, 1 / max(*light.gain, 0.1))
    left, top = (round(n) - len(halo) // 2 for n in carry(lens.plane(0), place)[0])
    box = picture[max(top, 0) : max(top + len(halo), 0), max(left, 0) : max(left + len(halo), 0)]
    if min(box.shape[:2]) > 4:
        box[:] = cv2.add(box, halo[max(-top, 0) :, max(-left, 0) :][: len(box), : box.shape[1]])


@lru_cache(maxsize=64)
def _halo(reach: int, colour: Colour, boost: float) -> Array:
    steps = np.linspace(-3, 3, 2 * reach + 1, dtype=np.float32) ** 2
    squared = (steps[None] + steps[:, None])[..., None]
    shine = (np.array(colour[::-1]) / 255) ** 0.6  # even a dimmed LED looks bright to a camera
    core = 300 * np.exp(-squared * 22) * (shine + 0.4 * shine.max())
    halo: Array = 135 * np.exp(-squared / 1.6) * shine + core
    return cv2.convertScaleAbs(halo, alpha=boost)


@lru_cache(maxsize=2)
def _noise(size: tuple[int, int]) -> Array:
    """Grain that is a little coarser than a pixel, as a colour sensor's is."""
    width, height = (side + NOISE_SHIFTS for side in size)
    shape = math.ceil(height / 1.5), math.ceil(width / 1.5), 3
    grain = cv2.resize(np.random.default_rng(0).standard_normal(shape, np.float32), (width, height))
    return cv2.convertScaleAbs(grain, alpha=_NOISE_SPREAD / float(grain[:64].std()), beta=128)
