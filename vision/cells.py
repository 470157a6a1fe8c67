"""Gives the likelihoods of each cell of a zone that has been found, in up to three rounds."""

import cv2
import numpy as np

from companion.table import EMPTY, STRANGE, SURE
from vision.geometry import Array, Picture
from vision.hiding import reached_cells
from vision.labels import LID
from vision.locating.landmarks import Fix
from vision.network import encode
from vision.sheets import Plate, calmed, centres, cut, light_on, lying, recoloured, take_sheet
from vision.table import Table

PLAIN = 0.9995
"""A look at a cell that is this sure is not worth repeating."""

_GLANCES = np.array([(2, 1), (-1, 2), (-2, -1), (1, -2)])
"""Pixels by which a cell is shifted for further looks, whose scores are averaged."""

_REACHED = 4.5
"""How much likelier a cell is to be hidden when the rim beside it is, as a logarithm."""

_LID_OUTLINE = (0.7, 0.9), (0.0, 3.0)
"""How much likelier a lid is, as a logarithm, when its outline matches this well."""

CellOdds = dict[str, float]


def read_cells(
    table: Table, picture: Picture, plate: Plate, fix: Fix
) -> tuple[list[CellOdds], Array]:
    """Each cell's likelihoods, and the network's description of it.

    No piece is believed on one look, since colours that no rehearsal met can make the network
    sure of nonsense. The later looks have their colours matched to the lesson's.
    """
    sheet = calmed(take_sheet(picture, plate.zone, fix.pose))
    bare = lying(plate.zone, plate.bare, fix.quarter)
    network, alphabet, at = table.network, table.alphabet, centres(plate.zone)
    both, light = cv2.merge([sheet, bare]), light_on(sheet, bare, plate)
    hints = np.outer(reached_cells(sheet, bare, plate, light), alphabet.flags(STRANGE)) * _REACHED
    hints += alphabet.flags(LID) * fix.lidded * np.interp(fix.score, *_LID_OUTLINE)

    def odds_of(cells: Array | slice, descriptions: Array) -> list[CellOdds]:
        return alphabet.odds(network.score(descriptions) + hints[cells], plate)

    descriptions = network.describe(encode(cut(both, at), light))
    odds = odds_of(np.s_[:], descriptions)
    again = np.flatnonzero([max(c.get(EMPTY, 0), c.get(LID, 0)) < PLAIN for c in odds])
    if not len(again) or sum(cell.get(STRANGE, 0) > SURE for cell in odds) > 1:  # it is covered
        return odds, descriptions
    sheet = recoloured(sheet, bare, at[[cell.get(EMPTY, 0) > 0.5 for cell in odds]])
    both, light = cv2.merge([sheet, bare]), light_on(sheet, bare, plate)
    second = network.describe(encode(cut(both, at[again] + _GLANCES[0]), light))
    unsettled = [
        max(chance * other.get(label, 0) for label, chance in odds[number].items()) < PLAIN**2
        for number, other in zip(again, odds_of(again, second), strict=True)
    ]
    if any(unsettled):
        again, second = again[unsettled], second[unsettled]
        spots = (at[again, None] + _GLANCES[1:]).reshape(-1, 2)
        rest = network.describe(encode(cut(both, spots), light)).reshape(
            len(again), -1, second.shape[1]
        )
        descriptions[again] = (descriptions[again] + second + rest.sum(axis=1)) / (
            len(_GLANCES) + 1
        )
        for number, cell in zip(again, odds_of(again, descriptions[again]), strict=True):
            odds[number] = cell
    return odds, descriptions
