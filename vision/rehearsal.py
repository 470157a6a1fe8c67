"""Makes up labelled patches without end, by laying a lesson's own pieces on its own plates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from companion.table import EMPTY, STRANGE, Mount, label_of
from vision import intruders, lighting
from vision.cutouts import SIDE, Cutout, Scenery, whole
from vision.geometry import Array, invert, move, size_of, to_canvas
from vision.labels import LID, Alphabet
from vision.lighting import between, in_colour
from vision.sheets import PITCH, Plate, centres, cut, light_on, quarters, turned
from vision.training import Samples

_BLOCK = 5
"""Cells a side that are made at once: enough for a hand, and few enough to vary the light."""

_HIDDEN, _CLEAR = 0.45, 0.06
"""The share of a cell under an intruder above which it is strange, and below which it is not."""


@dataclass
class _Stage:
    """A block of one zone while it is being dressed."""

    sheet: Array
    bare: Array
    pieces: Array
    """The opacity of the pieces that are in `sheet` already."""
    at: Array
    """Each cell's centre."""
    labels: list[str]


class Rehearsal:
    def __init__(
        self,
        pieces: Mapping[str, str],
        plates: Sequence[Plate],
        sceneries: Sequence[Scenery],
        seed: int = 0,
    ) -> None:
        self._rng, self._plates, self._sceneries = Random(seed), plates, sceneries
        self._alphabet = Alphabet("".join(pieces.values()))
        self._kind = {letter: letters for letters in pieces.values() for letter in letters}
        cutouts = whole(cutout for scenery in sceneries for cutout in scenery.cutouts)
        self._stock = {plate: self._stock_for(plate, cutouts) for plate in plates}
        self._colours = [
            cutout.image[..., :3].sum(axis=(0, 1)) / cutout.image[..., 3].sum()
            for cutout in cutouts[:: len(cutouts) // 40 + 1]
        ]
        self._flags: dict[str, Array] = {}

    def _stock_for(self, plate: Plate, cutouts: Sequence[Cutout]) -> list[list[Cutout]]:
        """The cut-outs that may be laid on a plate, kind by kind."""
        kinds: dict[str, list[Cutout]] = {}
        for cutout in cutouts:
            if len(cutout.label) <= plate.zone.holds and set(cutout.label) <= set(plate.letters):
                kinds.setdefault(self._kind.get(cutout.label, cutout.label), []).append(cutout)
        return list(kinds.values())

    def __iter__(self) -> Iterator[Samples]:
        shares = [min(len(plate.zone.cells), 64) ** 0.5 for plate in self._plates]
        while True:
            yield self._make(self._rng.choices(self._plates, shares)[0])

    def _make(self, plate: Plate) -> Samples:
        rng, stage = self._rng, self._set_stage(plate)
        lamp = lighting.heading(rng)
        if rng.random() < (0.6 if plate.zone.mount is Mount.LOOSE else 0.2):
            lighting.relief(rng, stage.sheet, lamp)
        if LID not in stage.labels:
            self._lay_pieces(plate, stage, lamp)
        keep = self._disturb(stage)
        lighting.relight(rng, stage.sheet)
        sheet = lighting.photograph(rng, stage.sheet)
        slip = rng.choice((0.4, 0.8, 1.5))
        bare = lighting.shifted(stage.bare, rng.gauss(0, slip), rng.gauss(0, slip))
        at = stage.at[keep] + (rng.randint(-1, 1), rng.randint(-1, 1))
        labels = [label for label, kept in zip(stage.labels, keep, strict=True) if kept]
        for label in set(labels) - self._flags.keys():
            self._flags[label] = self._alphabet.flags(label)
        count, symbols = len(labels), len(self._alphabet.symbols)
        return Samples(
            cut(cv2.merge([sheet, bare]), at),
            np.tile(light_on(sheet, bare), (count, 1)),
            np.array([self._flags[label] for label in labels], np.float32).reshape(count, symbols),
            np.tile(self._alphabet.allowed(plate), (count, 1)),
            np.full(count, plate.zone.holds > 1),
        )

    def _set_stage(self, plate: Plate) -> _Stage:
        rng, zone = self._rng, plate.zone
        quarter, draw = rng.choice(quarters(zone)), rng.random()
        pieces, labels = np.zeros(plate.bare.shape[:2], np.float32), [EMPTY] * len(zone.cells)
        if plate.lid is not None and draw < 0.15:
            sheet, labels = turned(plate.lid, rng.choice(quarters(zone))), [LID] * len(labels)
        elif draw < 0.55:
            sheet = turned(plate.bare, quarter)
        else:
            example, sheet, pieces, _ = rng.choice(
                [scenery for scenery in self._sceneries if scenery.example.zone == zone]
            )
            labels, quarter = list(example.labels), example.quarter
        if rng.random() < 0.25:  # the reader may mistake which way round plain artwork lies
            quarter = rng.choice(quarters(zone))
        top, left = (
            min(max(rng.randint(-2, side - _BLOCK + 2), 0), max(side - _BLOCK, 0))
            for side in (zone.rows, zone.cols)
        )
        numbers = np.arange(len(labels)).reshape(zone.rows, zone.cols)
        chosen = numbers[top : top + _BLOCK, left : left + _BLOCK].ravel()
        at = centres(zone)[chosen]
        (x0, y0), (x1, y1) = at.min(axis=0) - PITCH, at.max(axis=0) + PITCH
        area = np.s_[y0:y1, x0:x1]
        bare = turned(plate.bare, quarter)[area]
        labels = [labels[number] for number in chosen]
        return _Stage(sheet[area].astype(np.float32), bare, pieces[area], at - (x0, y0), labels)

    def _lay_pieces(self, plate: Plate, stage: _Stage, lamp: tuple[float, float]) -> None:
        rng, stock = self._rng, self._stock[plate]
        layer = np.zeros((*stage.pieces.shape, 4), np.float32)
        crowding = rng.uniform(0.1, 0.95) if stock else 0
        for number, (x, y) in enumerate((stage.at - SIDE // 2).tolist()):
            if stage.labels[number] == EMPTY and rng.random() < crowding:
                image, stage.labels[number] = self._piece(rng.choice(rng.choice(stock)))
                layer[y : y + SIDE, x : x + SIDE] += image
        opacity = cv2.extractChannel(layer, 3)
        colours = cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR) / in_colour(np.maximum(opacity, 1))
        opacity = np.minimum(opacity, 1)
        pieces = np.maximum(opacity, stage.pieces)
        stage.sheet = stage.sheet * in_colour(1 - opacity) + colours
        shade = 1 + pieces * self._shading(pieces, lamp)
        if rng.random() < 0.6:
            shadow = lighting.shadow_of(rng, pieces, lamp, PITCH * between(rng, 0.06, 0.55))
            shade *= 1 - shadow * (1 - pieces) * rng.uniform(0.2, 0.8)
        stage.sheet *= in_colour(shade)

    def _shading(self, pieces: Array, lamp: tuple[float, float]) -> Array | float:
        """Pieces are not flat, so they catch another light differently from the board."""
        rng = self._rng
        gain = between(rng, 0.5, 1.4) if rng.random() < 0.35 else between(rng, 0.85, 1.15)
        if rng.random() < 0.6:
            return gain - 1
        dome = cv2.blur(pieces, (7, 7))
        away = lighting.shifted(dome, 2 * lamp[0], 2 * lamp[1]) - dome
        shading: Array = gain * cv2.exp(away * -rng.uniform(0, 3)) - 1
        return shading

    def _piece(self, cutout: Cutout) -> tuple[Array, str]:
        """The cut-out as it might lie on a cell, and its label then."""
        rng, label = self._rng, cutout.label
        degrees, stray = rng.gauss(0, 9), PITCH * 0.085
        offset = cutout.offset * rng.uniform(0.3, 1)
        if rng.random() < 0.75:  # the rest stay as they stood, in case they lean
            quarter = rng.randrange(4)
            label = label_of(self._turn(letter, quarter) for letter in label)
            offset = offset * 0.3
            if all(len(self._kind[letter]) == 1 for letter in label):
                degrees = rng.choice((degrees, rng.uniform(-45, 45)))
            degrees += 90 * quarter
        if cutout.area > 0.75:
            stray /= 2
        x, y = (np.clip(rng.gauss(0, stray), -2.3 * stray, 2.3 * stray) + part for part in offset)
        stretch = np.diag([between(rng, 0.92, 1.08), between(rng, 0.92, 1.08), 1])
        centre = to_canvas(size_of(cutout.image), 1)
        pose = centre @ move(x, y, degrees) @ stretch @ move(*-cutout.offset) @ invert(centre)
        image = cv2.warpAffine(cutout.image, pose[:2], (SIDE, SIDE))
        gain = between(rng, 0.88, 1.14)
        tint = [gain * between(rng, 0.96, 1.04) for _ in range(3)]
        return cv2.transform(image, np.diag([*tint, 1])), label

    def _turn(self, letter: str, quarter: int) -> str:
        letters = self._kind[letter]
        return letters[(letters.index(letter) + quarter) % len(letters)]

    def _disturb(self, stage: _Stage) -> Array:
        """Sometimes brings in what does not belong. Gives the cells whose label is beyond doubt."""
        rng, keep = self._rng, np.ones(len(stage.at), bool)
        draw, strange = rng.random(), np.arange(0)
        if draw < 0.22:
            xs, ys = stage.at.T
            hidden = cv2.blur(intruders.intrude(rng, stage.sheet), (PITCH, PITCH))[ys, xs]
            strange, keep = np.flatnonzero(hidden > _HIDDEN), (hidden > _HIDDEN) | (hidden < _CLEAR)
        elif draw < 0.36:
            free = [n for n, label in enumerate(stage.labels) if label == EMPTY][
                :: rng.randint(2, 3)
            ]
            if intruders.drop_oddments(rng, stage.sheet, stage.at[free], self._colours):
                strange = np.array(free, int)
        for number in strange:
            stage.labels[number] = STRANGE
        return keep
