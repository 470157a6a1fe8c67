"""Gives the likelihoods of each cell of a zone that has been found, in up to three rounds."""

import cv2
import numpy as np

from companion.table import STRANGE, SURE
from vision.fingers import touched_cells
from vision.geometry import Array, Picture, box, project
from vision.hiding import study_rim
from vision.labels import LID
from vision.locating.landmarks import Fix
from vision.network import encode
from vision.sheets import (
    MARGIN,
    Plate,
    bare_at,
    calmed,
    cell_lights,
    centres,
    cut,
    places,
    recoloured,
    take_sheet,
)
from vision.table import Table

PLAIN = 0.9995
"""A look at a cell that is this sure is not worth repeating."""

_GLANCES = np.array([(2, 1), (-1, 2), (-2, -1), (1, -2)])
"""Pixels by which a cell is shifted for further looks, whose scores are averaged."""

_CAST = 0.35
"""A difference between the colours' gains, as a logarithm, beyond those often rehearsed."""

_REACHED = 4.5
"""How much likelier a cell is to be hidden when the rim beside it is, as a logarithm."""

_TOUCHED = 0.6
"""The likelihood that a cell is hidden when a finger seems to reach into it."""

_LID_OUTLINE = (0.7, 0.9), (0.0, 3.0)
"""How much likelier a lid is, as a logarithm, when its outline matches this well."""

CellOdds = dict[str, float]


def read_cells(
    table: Table, picture: Picture, plate: Plate, fix: Fix
) -> tuple[list[CellOdds], Array]:
    """Each cell's likelihoods, and the network's description of it."""
    zone, alphabet = plate.zone, table.alphabet
    sheet = calmed(take_sheet(picture, zone, fix.pose))
    bare = bare_at(plate, fix.quarter)
    lights = cell_lights(sheet, bare, plate)
    plain, reached = study_rim(sheet, bare, zone, lights.mean(axis=0))
    hints = np.outer(reached, alphabet.flags(STRANGE)) * _REACHED
    if fix.lidded:
        hints += alphabet.flags(LID) * np.interp(fix.score, *_LID_OUTLINE)
    chances, descriptions = _look(table, plate, plain, bare, lights, hints)
    odds = alphabet.labelled(chances, plate)
    for number in touched_cells(sheet, plate, fix.quarter, lights):
        # Beyond the picture, its last pixels are drawn out into smooth stripes.
        if picture.holds(project(fix.pose, places(zone)[number] + box(0.5 + MARGIN / 2))):
            cell = {label: chance * (1 - _TOUCHED) for label, chance in odds[number].items()}
            odds[number] = cell | {STRANGE: cell.get(STRANGE, 0) + _TOUCHED}
    return odds, descriptions


def _look(
    table: Table, plate: Plate, sheet: Array, bare: Array, lights: Array, hints: Array
) -> tuple[Array, Array]:
    """The chances of each cell's symbols, and its description.

    Under a strong cast no piece is believed on one look, since colours that no rehearsal met can
    make the network sure of nonsense. The later looks have their colours matched to the lesson's.
    """
    network, alphabet, at = table.network, table.alphabet, centres(plate.zone)

    def chances_of(cells: Array | slice, descriptions: Array) -> Array:
        return alphabet.chances(network.score(descriptions) + hints[cells], plate)

    descriptions = network.describe(encode(cut(cv2.merge([sheet, bare]), at), lights))
    chances = chances_of(np.s_[:], descriptions)
    tinted = np.ptp(lights[:, :3], axis=1) > _CAST
    held = chances @ (1 - alphabet.flags(LID)) > 0.5
    again = np.flatnonzero((_doubt(chances) > 1 - PLAIN) | (held & tinted))
    if not len(again) or (chances @ alphabet.flags(STRANGE) > SURE).sum() > 1:  # it is covered
        return chances, descriptions
    sheet = recoloured(sheet, bare, at[chances.sum(axis=1) < 0.5])
    both, lights = cv2.merge([sheet, bare]), cell_lights(sheet, bare, plate)
    second = network.describe(encode(cut(both, at[again] + _GLANCES[0]), lights[again]))
    unsettled = _doubt((chances[again] + chances_of(again, second)) / 2) > 1 - PLAIN
    if unsettled.any():
        again, second = again[unsettled], second[unsettled]
        spots = (at[again, None] + _GLANCES[1:]).reshape(-1, 2)
        inputs = encode(cut(both, spots), lights[again].repeat(len(_GLANCES) - 1, axis=0))
        rest = network.describe(inputs).reshape(len(again), -1, second.shape[1]).sum(axis=1)
        descriptions[again] = (descriptions[again] + second + rest) / (len(_GLANCES) + 1)
        chances[again] = chances_of(again, descriptions[again])
    return chances, descriptions


def _doubt(chances: Array) -> Array:
    """For each cell, how far its least certain symbol is from being plainly there or not."""
    doubts: Array = np.minimum(chances, 1 - chances).max(axis=1)
    return doubts
