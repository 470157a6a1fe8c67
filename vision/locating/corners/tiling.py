"""Finds a zone that tiles cover from edge to edge, where no piece shows as a spot of its own.

All of such a zone changes between photos, so the changed patch gives its outline. The labels then
say which way round it lies: only then do the tiles with one label have one colour.
"""

import math

import cv2
import numpy as np

from companion.table import EMPTY, Shape, Zone
from vision.geometry import Array, Pose, project, scale_of, through
from vision.lesson import outer_places
from vision.locating.corners.evidence import blur, kinds, sample
from vision.locating.corners.stack import Stack

MIN_TILED = 0.75
"""The share of its cells that must hold a piece in some photo, for a zone to count as tiled."""

MAX_SCATTER = 0.4
"""The spread of colour within a label over that across all cells. A false grid gives nearly 1."""

CHANGED = 0.2
"""In the units of `Stack.changes`: more than noise or a soft shadow."""


def locate_tiled(zone: Zone, stack: Stack, free: Array) -> Pose | None:
    """The zone's pose in working pixels. `free` marks the pixels that no other zone has claimed."""
    layers = [layer for layer in stack.layers if len(kinds(layer.photo, zone, {}))]
    labels = np.array([kinds(layer.photo, zone, {}) for layer in layers])
    if len(layers) < 2 or np.mean((labels != EMPTY).any(axis=0)) < MIN_TILED:
        return None
    names, numbers = np.unique(labels.ravel(), return_inverse=True)
    if labels.size < 2 * len(names) + 8 or (quad := _changed_patch(stack, free)) is None:
        return None
    outer = np.array(outer_places(zone))
    if zone.shape is Shape.HEX:  # a hexagon's points reach further out than its flats
        outer[:, 0] += np.sign(outer[:, 0]) * (1 / math.sqrt(3) - 0.5)
    poses = [through(outer, np.roll(quad, quarters, axis=0)) for quarters in range(4)]
    pictures = [
        blur(layer.picture.astype(np.float32), 0.16 * scale_of(poses[0])) for layer in layers
    ]
    places = [zone.place(row, col) for _, row, col in zone.cells]

    def scatter(pose: Pose) -> float:
        colours = np.vstack([sample(picture, project(pose, places)) for picture in pictures])
        usual = np.array([colours[numbers == n].mean(axis=0) for n in range(len(names))])
        within = np.square(colours - usual[numbers]).sum() / (len(colours) - len(names))
        return math.sqrt(within / max(colours.var(axis=0).sum(), 1))

    best, second = sorted(poses, key=scatter)[:2]
    return best if scatter(best) < MAX_SCATTER < scatter(second) else None


def _changed_patch(stack: Stack, free: Array) -> Array | None:
    """The four corners of the largest, clockwise."""
    changed = (np.max(list(stack.changes.values()), axis=0) > CHANGED) * free
    changed = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    patches = cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not patches or len(hull := cv2.convexHull(max(patches, key=cv2.contourArea))) < 4:
        return None
    quad = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2)
    if len(quad) != 4:
        return None
    return quad if cv2.contourArea(quad, oriented=True) > 0 else quad[::-1]
