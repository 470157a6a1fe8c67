"""The colours of the light and of the tabletop, by which a loose part is known on a new one."""

from dataclasses import replace

import cv2
import numpy as np

from vision.cells.sheets import PITCH, Plate, extent, from_logs, logs
from vision.geometry import Array, Picture, Pose, canvas_size
from vision.locating.matching import COARSE

_OTHER_HUE, _OTHER_SHADE = 0.3, 0.8
"""Differences of hue and of brightness, as logarithms, beyond what uneven light makes."""


def _unlikeness(gap: Array) -> Array:
    """Over 1 where two colours, of which this is the difference, are not one in two lights."""
    share: Array = np.hypot(np.ptp(gap, axis=-1) / _OTHER_HUE, gap.mean(axis=-1) / _OTHER_SHADE)
    return share


def _usual(image: Array) -> Array:
    colour: Array = np.median(logs(image).reshape(-1, 3), axis=0)
    return colour


def _inside(sheet: Array) -> Array:
    return sheet[PITCH:-PITCH:4, PITCH:-PITCH:4]


def _seen(picture: Picture, pose: Pose, half: Array) -> Array:
    return _usual(picture.view(pose, canvas_size(half, COARSE.pitch), COARSE.pitch))


def light_on(picture: Picture, plate: Plate, pose: Pose) -> Array:
    """How much brighter a zone is than in the lesson, in each colour, as a logarithm."""
    light: Array = _seen(picture, pose, extent(plate.zone)) - _usual(_inside(plate.bare))
    return light


def has_lids_colour(picture: Picture, plate: Plate, pose: Pose, light: Array) -> bool:
    """A check of a tablecloth may have a lid's shape. A lid's gloss may double its difference."""
    assert plate.lid is not None
    gap = _seen(picture, pose, extent(plate.zone)) - light - _usual(_inside(plate.lid))
    return bool(_unlikeness(gap) < 2)


def on_this_tabletop(picture: Picture, plate: Plate, pose: Pose, light: Array) -> Plate:
    """The plate as if it had been taught on what lies round `pose`. The same one, if it was."""
    rim = plate.bare[[1, -2]], plate.bare[:, [1, -2]].swapaxes(0, 1)
    taught = _usual(np.hstack(rim))
    change = _seen(picture, pose, 3 * extent(plate.zone)) - light - taught
    if _unlikeness(change) < 1:
        return plate

    def moved(sheet: Array) -> Array:
        colours = logs(sheet)
        cloth = np.clip(2 - 2 * _unlikeness(cv2.blur(colours, (3, 3)) - taught), 0, 1)
        spare = PITCH * 3 // 4
        cloth[spare:-spare, spare:-spare] = 0
        return from_logs(colours + cloth[..., None] * change)

    bare, lid = moved(plate.bare), None if plate.lid is None else moved(plate.lid)
    gain = COARSE.of_sheet(bare, plate.zone) - COARSE.of_sheet(plate.bare, plate.zone)
    return replace(plate, bare=bare, lid=lid, masses=plate.masses + gain)
