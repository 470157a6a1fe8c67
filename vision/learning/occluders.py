"""Paints things that are no part of the game: hands, sleeves, mugs and oddments."""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from vision.cells.sheets import BLACK, PITCH, logs
from vision.geometry import Array, size_of
from vision.learning.lighting import between, clouds, heading, in_colour, shadow_of

_UNLIKE = 0.65
"""How far in colour, as a logarithm, a piece-sized thing must be from every taught piece."""


_PATTERN = 0.03
"""The mean contrast, as a logarithm, of lines that would plainly be missed."""


def _skin(rng: Random) -> Array:
    red, tan = between(rng, 55, 245), rng.uniform(0.08, 0.33)
    return np.array([red * (1 - tan * rng.uniform(1.1, 1.7)), red * (1 - tan), red])


def _any_colour(rng: Random) -> Array:
    vivid, bright = min(1.4 * rng.random(), 1), rng.uniform(5, 255)
    return np.array([bright * (1 - vivid * rng.betavariate(0.6, 0.6)) for _ in range(3)])


def _limb(form: Array, start: Array, end: Array, width: float, roundness: float) -> None:
    """A rod that is lighter along its middle."""
    ends = [(round(x), round(y)) for x, y in (start, end)]
    for share, shade in ((1, 1), (0.85, 0.55), (0.65, 0.25), (0.35, 0)):
        cv2.line(form, ends[0], ends[1], [1 - roundness * shade], max(round(width * share), 1))


def _arm(rng: Random, form: Array, at: Array, fingers: int) -> None:
    along, roundness = np.array(heading(rng)), rng.uniform(0.05, 0.75)
    across, width = np.array([-along[1], along[0]]), PITCH * between(rng, 1.3, 3.5)
    if fingers and rng.random() < 0.5:  # only the fingers reach so far
        at = at - along * width
    _limb(form, at - along * 8 * PITCH, at, width, roundness)
    for finger in range(fingers):
        side = across * (finger / 4 - 0.5) * width * 0.85
        tip = at + side * rng.uniform(0.5, 1.5) + along * width * rng.uniform(0.6, 1.3)
        _limb(form, at + side - along * width * rng.random(), tip, width / 4.4, roundness)


def _mug(rng: Random, form: Array, at: Array) -> None:
    centre, radius = (round(at[0]), round(at[1])), PITCH * rng.uniform(0.85, 1.8)
    cv2.circle(form, centre, round(radius), [1], cv2.FILLED)
    cv2.circle(form, centre, round(radius * rng.uniform(0.7, 0.9)), [rng.uniform(0.1, 1)], -1)


def _paint(rng: Random, sheet: Array, form: Array, colour: Array, height: float) -> Array:
    """Lays `form`, which is each pixel's shade or 0, on the sheet. Gives its opacity."""
    cover = cv2.GaussianBlur((form > 0).astype(np.float32), (3, 3), 0.6)
    shadow = shadow_of(rng, cover, heading(rng), height * rng.random())
    sheet *= in_colour((1 - shadow * rng.uniform(0, 0.6)) * (1 - cover))
    weave = np.full((3, 3), between(rng, 0.004, 0.12)) + np.eye(3) * between(rng, 0.003, 0.05)
    texture = cv2.exp(cv2.transform(clouds(rng, sheet, between(rng, 2, 25)), weave))
    shades = in_colour(cv2.GaussianBlur(form, (3, 3), 0.6))
    sheet += cv2.transform(shades * texture, np.diag(colour))
    return cover


def intrude(rng: Random, sheet: Array, bare: Array) -> Array:
    """Paints something much bigger than a piece, and gives its opacity."""
    form = np.zeros(sheet.shape[:2], np.float32)
    at = np.array([rng.uniform(0.15, 0.85) * length for length in size_of(sheet)])
    kind = rng.choices(("hand", "sleeve", "mug"), (5, 3, 2))[0]
    if kind == "mug":
        _mug(rng, form, at)
    else:
        _arm(rng, form, at, fingers=5 * (kind == "hand"))
    colour = _skin(rng) if kind == "hand" and rng.random() < 0.8 else _any_colour(rng)
    if rng.random() < 0.35 and _is_patterned(bare):  # else it could not be told from a shadow
        colour = np.median(bare, axis=(0, 1)) * between(rng, 0.35, 1.2)
        colour *= [between(rng, 0.75, 1.3) for _ in range(3)]
    return _paint(rng, sheet, form, colour, 1.5 * PITCH)


def other_surroundings(rng: Random, sheet: Array, beyond: Array) -> None:
    """Changes what lies round a zone, but for a lip of its own: all of it, or some patches."""
    lip = np.ones((2 * rng.randint(2, 5) + 1,) * 2, np.uint8)
    mask = cv2.erode(beyond.astype(np.uint8), lip) > 0
    if rng.random() < 0.4:
        mask &= clouds(rng, sheet, PITCH)[..., 0] > 0
    weave = np.full((3, 3), between(rng, 0.01, 0.3))
    texture = cv2.exp(cv2.transform(clouds(rng, sheet, between(rng, 2, 25)), weave))
    cv2.copyTo(cv2.transform(texture, np.diag(_any_colour(rng))), mask.view(np.uint8), sheet)


def _is_patterned(bare: Array) -> bool:
    inset = PITCH * 2 // 3
    inner = logs(cv2.cvtColor(bare[inset:-inset, inset:-inset], cv2.COLOR_BGR2GRAY))
    return bool(np.abs(inner - cv2.blur(inner, (5, 5))).mean() > _PATTERN)


def drop_oddments(rng: Random, sheet: Array, spots: Array, taught: Sequence[Array]) -> bool:
    """Paints a small thing on each spot, unless its colour is too like one that was `taught`."""
    colours = np.array([_any_colour(rng) for _ in range(6)])
    gaps = np.log(colours + BLACK)[:, None] - np.log(np.reshape(taught, (-1, 3)) + BLACK)
    unlike = (np.hypot(gaps.mean(axis=2) / 2.5, np.ptp(gaps, axis=2)) > _UNLIKE).all(axis=1)
    if not unlike.any():
        return False
    colour = colours[unlike.argmax()]
    form = np.zeros(sheet.shape[:2], np.float32)
    for spot in spots:
        sides, radius = rng.choice((3, 4, 4, 6, 16, 16)), PITCH * rng.uniform(0.2, 0.48)
        angles = np.arange(sides) * math.tau / sides + rng.uniform(0, math.tau)
        outline = (
            spot + rng.uniform(-4, 4) + np.column_stack([np.cos(angles), np.sin(angles)]) * radius
        )
        cv2.fillConvexPoly(form, outline.round().astype(np.int32), [1])
    _paint(rng, sheet, form, colour, 0.2 * PITCH)
    return True
