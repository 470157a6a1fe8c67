"""Finds a lit pixel of the strip, from a frame with it and a frame without."""

import cv2
import numpy as np

from companion.table import Point
from vision.photos import Frame

MIN_GLOW = 12.0
"""Out of 255, after smoothing. Several times a poor sensor's noise."""

MAX_GLOW_SHARE = 0.05
"""Of the picture. Anything larger is a hand or a lamp, not one pixel."""


def find_glow(lit_frame: Frame, dark_frame: Frame) -> Point | None:
    """The middle of the one patch that has brightened."""
    lit, dark = (
        cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY).astype(np.float32)
        for frame in (lit_frame, dark_frame)
    )
    exposure = np.median((lit[::4, ::4] + 1) / (dark[::4, ::4] + 1))  # cameras adjust to a flash
    gain = cv2.GaussianBlur(lit - float(exposure) * dark, (0, 0), 2)
    _, peak, _, (x, y) = cv2.minMaxLoc(gain)
    if peak < MIN_GLOW:
        return None
    _, patches, sizes, middles = cv2.connectedComponentsWithStats((gain > peak / 2).view(np.uint8))
    patch = patches[y, x]
    if sizes[patch, cv2.CC_STAT_AREA] > MAX_GLOW_SHARE * gain.size:
        return None
    return float(middles[patch, 0]), float(middles[patch, 1])
