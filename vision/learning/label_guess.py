"""Guesses what stands on every cell of one photo, from the few cells that an owner has named.

It only has to save taps: the owner corrects the rest, and each correction is another example.
"""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from companion.table import EMPTY, NO_CELL, Cell, Layout, Mount, Scene, Zone
from vision.geometry import Array, Picture, move
from vision.lesson import Corners, outline
from vision.photos import Frame

PITCH = 24
"""Pixels a cell."""

SLIP = 3
"""Pixels by which two pieces may lie differently, once each is centred on its mass."""

CONTRAST = 22.0
"""The difference from a cell's ground, in Lab units, at which a pixel is wholly a piece."""

ASKEW = 20
"""Degrees by which two pieces with the same heading may differ."""

_SIDE = PITCH + 4 * SLIP
_AXIS = (np.arange(_SIDE) - (_SIDE - 1) / 2) / PITCH
_XS, _YS = np.meshgrid(_AXIS, _AXIS)
_SQUARE = np.maximum(abs(_XS), abs(_YS))
_GROUND = (_SQUARE > 0.33) & (_SQUARE < 0.45)
_INSIDE = np.clip((0.47 - _SQUARE) / 0.08, 0, 1).astype(np.float32)


class LabelGuesser:
    def __init__(self, scene: Scene, frame: Frame, corners: Mapping[str, Corners]) -> None:
        self.named: dict[Cell, str] = {}
        self._scene, picture = scene, Picture(frame)
        self._zones = {part.zone.name: part.zone for part in scene.parts}
        self._cells = [cell for zone in self._zones.values() for cell in zone.cells]
        self._looks = [
            look
            for zone in self._zones.values()
            for look in _looks(picture, zone, corners[zone.name])
        ]
        self._shifted = np.array([_shifts(look) for look in self._looks])
        self._sizes = (self._shifted**2).sum(axis=2)
        self._votes: dict[Cell, list[tuple[str, Array]]] = {}
        """For each example, the labels that it stands for, and every cell's distance from each."""

    def name(self, cell: Cell, label: str) -> None:
        look = self._looks[self._cells.index(cell)]
        letters = "" if label == EMPTY else self._scene.piece(label[0]).letters
        turns = {label: range(0, 360, 15 if letters else 90)}
        if len(letters) == 4 and len(label) == 1:
            first = letters.index(label)
            turns = {
                letters[(first + n) % 4]: range(90 * n - ASKEW, 90 * n + ASKEW + 1, 10)
                for n in range(4)
            }
        self.named[cell] = label
        self._votes[cell] = [(each, self._distances(look, turns[each])) for each in turns]

    def layout(self) -> Layout:
        labels = {
            cell: self.named.get(cell) or self._guess(n) for n, cell in enumerate(self._cells)
        }
        return {
            name: tuple(
                tuple(labels.get(Cell(name, row, col), NO_CELL) for col in range(zone.cols))
                for row in range(zone.rows)
            )
            for name, zone in self._zones.items()
        }

    def _guess(self, number: int) -> str:
        """The nearest example on the same sort of zone, or else bare ground."""
        sort = _sort(self._zones[self._cells[number].zone])
        votes = [
            (float(distances[number]), label)
            for cell, labels in self._votes.items()
            if _sort(self._zones[cell.zone]) == sort
            for label, distances in labels
        ]
        return min([(float(self._sizes[number].min()), EMPTY), *votes])[1]

    def _distances(self, look: Array, turns: Sequence[int]) -> Array:
        middle = ((_SIDE - 1) / 2,) * 2
        turned = (
            cv2.warpAffine(look, cv2.getRotationMatrix2D(middle, -turn, 1), (_SIDE, _SIDE))
            for turn in turns
        )
        models = np.array([each[SLIP:-SLIP, SLIP:-SLIP].ravel() for each in turned])
        apart = self._sizes[..., None] - 2 * self._shifted @ models.T + (models**2).sum(axis=1)
        nearest: Array = apart.min(axis=(1, 2))
        return nearest


def _sort(zone: Zone) -> tuple[bool, int]:
    return zone.mount is Mount.LOOSE, zone.holds


def _looks(picture: Picture, zone: Zone, corners: Corners) -> list[Array]:
    """For each cell: where it differs from its ground, and the colours there."""
    pose = outline(zone, corners)
    looks = []
    for _, row, col in zone.cells:
        pixels = picture.view(pose @ move(*zone.place(row, col)), (_SIDE, _SIDE), PITCH)
        lab = cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_BGR2Lab)
        apart = np.linalg.norm(lab - np.median(lab[_GROUND], axis=0), axis=2)
        mass = np.clip(apart / CONTRAST, 0, 1) ** 2 * _INSIDE
        look = np.dstack([mass * 0.6, mass[..., None] * (lab - (50, 0, 0)) / 40]).astype(np.float32)
        x, y = ((mass * along).sum() / (mass.sum() + 10) * PITCH for along in (_XS, _YS))
        centred = cv2.warpAffine(look, move(-x, -y)[:2], (_SIDE, _SIDE))
        looks.append(cv2.GaussianBlur(centred, (0, 0), 0.7))
    return looks


def _shifts(look: Array) -> Array:
    side, starts = _SIDE - 2 * SLIP, range(SLIP - 2, SLIP + 3)
    return np.array([look[y : y + side, x : x + side].ravel() for y in starts for x in starts])
