"""Seeded surfaces: table cloths, and the finish of a board."""

from functools import lru_cache

import cv2
import numpy as np
from PIL import ImageColor

from hardware.simulated.lens import Array

CLOTHS = ("wood", "felt", "linen", "gingham", "marble", "plain")
FINISHES = ("print", "wood", "clouds", "plastic")

CLOTH_SIDE = 900
"""Millimetres, at a pixel each. Beyond that the cloth is mirrored."""


def bgr(colour: str) -> tuple[int, ...]:
    return ImageColor.getrgb(colour)[2::-1]


def surface(kind: str, shape: tuple[int, int], scale: float, seed: int) -> Array:
    """What to multiply a flat colour by, at `scale` pixels a millimetre."""
    chance = np.random.default_rng(seed)

    def mottle(depth: float, across: float, down: float = 0, channels: int = 1) -> Array:
        """Blotches of about that many millimetres."""
        coarse = int(shape[0] / scale / (down or across)) + 2, int(shape[1] / scale / across) + 2
        noise = chance.standard_normal((*coarse, channels), np.float32) * depth
        return cv2.resize(noise, shape[::-1], interpolation=cv2.INTER_CUBIC).reshape(*shape, -1)

    change: Array
    if kind == "wood":
        grain = mottle(0.05, 260, 22) + mottle(0.035, 110, 4) + mottle(0.022, 25, 1.2)
        change = grain * np.array([1.25, 1.05, 0.85], np.float32)
    elif kind == "felt":
        change = mottle(0.02, 40) + mottle(0.04, 2.5)
    elif kind == "linen":
        change = mottle(0.035, 30, 1.6) + mottle(0.035, 1.6, 30) + mottle(0.015, 90)
    elif kind == "gingham":
        down, across = (np.arange(side) // (30 * scale) % 2 for side in shape)
        checks = 0.22 * (1 - down[:, None, None] - across[None, :, None]).astype(np.float32)
        change = checks + mottle(0.02, 2)
    elif kind == "marble":
        veins = np.exp(-np.abs(mottle(9, 130) + mottle(2, 22)))
        change = mottle(0.02, 30) - 0.25 * veins
    elif kind == "clouds":
        change = mottle(0.075, 35, channels=3) + mottle(0.07, 14) + mottle(0.03, 5, channels=3)
    elif kind == "print":
        change = mottle(0.022, 30) + mottle(0.014, 3)
    else:
        change = mottle(0.008, 50)
    return 1 + change


@lru_cache(maxsize=2)
def cloth(kind: str, colour: str, seed: int) -> Array:
    woven = surface(kind, (CLOTH_SIDE, CLOTH_SIDE), 1, seed) * np.array(bgr(colour), np.float32)
    return cv2.convertScaleAbs(woven)
