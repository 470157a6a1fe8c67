"""What a lesson shows of its camera: whether it mirrors, and how much its lens bulges."""

from collections.abc import Iterator, Sequence

import numpy as np

from companion.table import BadInput, Shape, Zone
from vision.cells.sheets import PITCH, centres, cut, extent, logs, take_sheet
from vision.geometry import Array, Bulge, Picture, handedness, invert, project, shift, through
from vision.lesson import Corners, Lesson, MarkedFrame, outline
from vision.locating.lattices import grown, matches
from vision.photos import size_of

_BETTER = 0.93
"""An order of the corners that leaves this share of another's misfit plainly suits the labels."""

_BULGES = 0.0, 0.15, 0.3, 0.5, 0.75, 1.05
"""From a true lens to the widest that is sold for a Pi, short of a fisheye."""

_BENT = 0.03
"""Cells by which a grid's cells must typically miss a flat one, to be worth straightening."""

_STRAIGHTER = 0.65
"""The share of that miss that a bulge must get under, or the cause is something else."""

_FEW_CELLS = 25
"""A smaller grid cannot show a bend."""


def check_mirroring(lesson: Lesson) -> Iterator[str]:
    """Corners that run anticlockwise are a mirrored camera's only if the labels bear them out."""
    if all(handedness(outline(zone, lesson.corners[zone.name])) > 0 for zone in lesson.zones):
        return
    views = [lesson.view(photo) for photo in lesson.photos]
    given, *others = (_misfit(lesson, views, start) for start in (None, 0, 1, 2, 3))
    order = "give them clockwise: top-left, top-right, bottom-right, bottom-left"
    if min(others) < _BETTER * given:
        raise BadInput(
            "the corners run anticlockwise, as a mirrored camera's would, but the labels fit the "
            f"photos better unmirrored; {order}"
        )
    if given > _BETTER * min(others):
        yield (
            "the corners run anticlockwise, so the camera is taken to mirror, though the labels "
            f"would fit either way. If it does not, {order}"
        )


def _misfit(lesson: Lesson, views: Sequence[MarkedFrame], start: int | None) -> float:
    """How unlike cells with like labels are, if the corners run the other way from `start`."""
    kinds = {letter: kind for kind, letters in lesson.pieces.items() for letter in letters}
    total = 0.0
    for zone in lesson.zones:
        looks, labels = [], []
        for photo, (frame, corners) in zip(lesson.photos, views, strict=True):
            if (rows := photo.cells[zone.name]) and not zone.lies_as(rows):
                taps = corners[zone.name]
                taps = taps if start is None else tuple(taps[(start - n) % 4] for n in range(4))
                sheet = take_sheet(Picture(frame), zone, outline(zone, taps))
                middles = cut(logs(sheet), centres(zone), PITCH * 2 // 3)
                looks.append(np.hstack([middles.mean(axis=(1, 2)), middles.std(axis=(1, 2))]))
                labels.append([kinds.get(label[0], "") for label in lesson.labels(photo, zone)])
        seen, shown = np.array(looks), np.array(labels)[..., None] == np.unique(labels)
        for axes in (1,), (1, 0):  # less each photo's light, and then each cell's artwork too
            values, flags = seen, shown.astype(float)
            for axis in axes:
                values, flags = (a - a.mean(axis=axis, keepdims=True) for a in (values, flags))
            values, flags = values.reshape(-1, 6), flags.reshape(-1, flags.shape[2])
            total += np.square(values - flags @ np.linalg.lstsq(flags, values, 1e-6)[0]).sum()
    return total


def measure_bulge(zone: Zone, frame: Array, corners: Corners) -> float:
    """From how the rows of a grid bend. It is 0 unless they plainly do."""
    if len(zone.cells) < _FEW_CELLS or zone.shape is not Shape.SQUARE:
        return 0.0
    cells, pixels = np.empty((2, 0, 2))
    for amount in _BULGES:
        found = _cells_seen(zone, Picture(frame, amount), corners)
        cells, pixels = max((cells, pixels), found, key=lambda pair: len(pair[0]))
        if len(cells) > 0.9 * len(zone.cells):
            break
    if len(cells) < max(_FEW_CELLS, len(zone.cells) / 2):
        return 0.0

    def miss(amount: float) -> float:
        straight = Bulge(amount, size_of(frame)).straightened(pixels)
        gaps = project(invert(through(cells, straight)), straight) - cells
        return float(np.linalg.norm(gaps, axis=1).mean())

    best = min(np.arange(0, 1.2 * _BULGES[-1], 0.02).round(2).tolist(), key=miss)
    return float(best) if miss(0) > max(_BENT, miss(best) / _STRAIGHTER) else 0.0


def _cells_seen(zone: Zone, picture: Picture, corners: Corners) -> tuple[Array, Array]:
    """Some of the zone's cells as steps of a grid, and where each is in the frame."""
    taps = outline(zone, tuple(picture.bulge.straightened(np.array(corners))))
    seed = taps @ shift(np.array(zone.place(zone.rows // 2, zone.cols // 2)))
    if (lattice := grown(picture, seed, span := max(zone.rows, zone.cols))) is None:
        return np.empty((0, 2)), np.empty((0, 2))
    cells, seen = matches(picture, lattice, span // 2 + 1)
    straight = project(lattice.pose, seen)
    inside = (np.abs(project(invert(taps), straight)) < extent(zone)).all(axis=1)
    kept = inside & (np.abs(seen - cells).max(axis=1) < 0.2)
    return cells[kept], picture.bulge.bent(straight[kept])
