"""Finds grids anywhere in a picture, at any slant, knowing only that their cells are alike.

A grid shows as two peaks in the spectrum of a small window. From there it is grown ring by ring.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from vision.cells.sheets import logs
from vision.geometry import Array, Picture, Pose, canvas_size, invert, move, project, shift
from vision.locating.matching import likeness

_WINDOW, _STRIDE, _PADDED = 48, 24, 64
"""Pixels. Perspective changes little across a window, and padding sharpens its spectrum."""

_PERIODS = 6.0, 17.0
"""Pixels from line to line that a window can show."""

_LEVEL = 1.45
"""Each look at the picture is this much smaller, so a foreshortened grid fits one of them."""

_LEAST_ANGLE, _MOST_SQUASH = 48, 2.0
"""Degrees between a grid's two ways, and the ratio of their steps, seen from 55° off overhead."""

_PITCH = 10
"""Pixels a cell while a grid is grown."""

_FAINT = 0.03
"""A contrast, as a logarithm, that is just above a camera's noise."""

_ALIKE = 0.35
"""The correlation with the typical cell above which a cell belongs to the grid."""

_OFF_GRID = 0.11
"""Cells by which a cell may lie off the fitted grid."""

_LONGER = 0.1
"""How much more alike cells must be at a longer step, for that to be the grid's own."""

_LEAST_CELLS = 6
"""Four fix a homography, so fewer than this prove nothing."""


class Lattice(NamedTuple):
    pose: Pose
    """From whole steps along its two ways to pixels. The origin is anywhere near its middle."""
    cells: Array
    """The steps at which it was seen."""
    endless: bool = False
    """It is wider than the board, as the checks of a tablecloth are."""

    def explains(self, seed: Pose) -> bool:
        """Whether growing `seed` would only find this grid again."""
        centre, *steps = project(invert(self.pose) @ seed, [(0, 0), (1, 0), (0, 1)])
        lengths = np.sort(np.abs(steps - centre), axis=1)
        within = np.abs(self.cells - centre).max(axis=1).min() < 1.5
        parts = 1 / np.maximum(lengths[:, 1], 0.1)
        alike = (lengths[:, 0] * parts).max() < 0.2 and np.abs(
            parts / parts.round().clip(1) - 1
        ).max() < 0.15
        return bool((within or self.endless) and alike)


def _features(grey: Array) -> list[Array]:
    """Which way each edge runs, whatever its sign, in two layers, and then the thin lines."""
    smooth = cv2.GaussianBlur(logs(grey), (3, 3), 0.6)
    across, down = (cv2.Sobel(smooth, -1, *way, scale=1 / 6) for way in ((1, 0), (0, 1)))
    strength = across * across + down * down + _FAINT**2
    lines = smooth - cv2.blur(smooth, (5, 5))
    return [
        (across * across - down * down) / strength,
        2 * across * down / strength,
        lines / (np.abs(lines) + _FAINT),
    ]


class _Waves(NamedTuple):
    """The waves that a window can show, and where each is in its spectrum."""

    vectors: Array
    at: tuple[Array, Array]
    halved_at: tuple[Array, Array]
    """The wave of half its length, which thin lines also make."""
    partners: Array
    """Whether two waves could be the two ways of one grid."""


@cache
def _waves() -> _Waves:
    ys, xs = np.mgrid[-_PADDED // 4 : _PADDED // 4, : _PADDED // 4].reshape(2, -1)
    periods = _PADDED / np.maximum(np.hypot(xs, ys), 1)
    kept = (periods >= _PERIODS[0]) & (periods <= _PERIODS[1]) & ((xs > 0) | (ys > 0))
    xs, ys, periods = xs[kept], ys[kept], periods[kept]
    vectors = np.column_stack([xs, ys]) / _PADDED
    ways = vectors * periods[:, None]
    apart = np.abs(ways @ ways.T) < np.cos(np.radians(_LEAST_ANGLE))
    alike = np.abs(np.log(periods / periods[:, None])) < np.log(_MOST_SQUASH)
    return _Waves(vectors, (ys, xs), (2 * ys, 2 * xs), apart & alike)


def _strengths(grey: Array) -> tuple[Array, Array]:
    """Each window's centre, and how strongly it shows each wave."""
    waves, taper = _waves(), np.hanning(_WINDOW + 2)[1:-1] ** 0.7
    corners = np.mgrid[tuple(slice(0, side - _WINDOW + 1, _STRIDE) for side in grey.shape)]
    ys, xs = (np.concatenate(pair) for pair in zip(waves.at, waves.halved_at, strict=True))
    turns = 2 * np.arctan2(ys, xs).astype(np.float32)
    steps = np.arange(_WINDOW)[:, None] * np.arange(-xs.max(), xs.max() + 1) / _PADDED
    fourier = (taper[:, None] * np.exp(-2j * np.pi * steps)).astype(np.complex64)
    half = np.ascontiguousarray(fourier[:, xs.max() :]).view(np.float32)
    windows = np.lib.stride_tricks.sliding_window_view

    def spectra(layer: Array) -> Array:
        layer = layer - cv2.blur(layer, (_WINDOW // 2,) * 2)
        rows = (windows(layer, _WINDOW, axis=1)[:, ::_STRIDE] @ half).view(np.complex64)
        both = windows(rows, _WINDOW, axis=0)[::_STRIDE].reshape(-1, _WINDOW) @ fourier
        picked: Array = both.reshape(-1, xs.max() + 1, len(fourier.T))[:, xs, ys + xs.max()]
        return picked

    upright, aslant, lines = map(spectra, _features(grey))
    edges = np.abs(upright * np.cos(turns) + aslant * np.sin(turns))
    own, halved = np.split(edges + np.abs(lines), 2, axis=1)
    strengths = own + np.minimum(halved, own)
    centres = corners.reshape(2, -1).T[:, ::-1] + (_WINDOW - 1) / 2
    return centres, strengths - 1.5 * strengths.mean(axis=1, keepdims=True)


def _seeds(picture: Picture, pitches: tuple[float, float]) -> list[Pose]:
    """For each window, the grid that it most suggests. The plainest come first."""
    waves, found, shrink = _waves(), [], max(pitches[0] / 9, 1)
    while shrink * 9 < pitches[1] * _LEVEL and min(picture.size) / shrink >= _WINDOW:
        width, height = (int(side / shrink) for side in picture.size)
        onto = move((shrink - 1) / 2, (shrink - 1) / 2, scale=shrink)
        view = picture.view(onto @ move((width - 1) / 2, (height - 1) / 2), (width, height), 1)
        centres, strengths = _strengths(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY))
        first = strengths.argmax(axis=1)
        others = strengths * waves.partners[first]
        scores = others.max(axis=1) ** 2 * strengths.max(axis=1)
        for n in np.argsort(-scores)[: min(40, np.count_nonzero(scores))]:
            pose = shift(centres[n])
            pose[:2, :2] = np.linalg.inv(waves.vectors[[first[n], others[n].argmax()]])
            pose[:2, 0] *= np.sign(np.linalg.det(pose))
            found.append((scores[n], onto @ pose))
        shrink *= _LEVEL
    return [pose for _, pose in sorted(found, key=lambda pair: -pair[0])]


def _layers(picture: Picture, pose: Pose, reach: int) -> tuple[Array, Array]:
    """The features within `reach` cells, whole and then by row and column."""
    view, count = picture.view(pose, canvas_size([reach + 1] * 2, _PITCH), _PITCH), 2 * reach + 1
    layers = cv2.merge(_features(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)))
    tiles = layers[_PITCH // 2 : -_PITCH // 2, _PITCH // 2 : -_PITCH // 2]
    return layers, tiles.reshape(count, _PITCH, count, _PITCH, 3).swapaxes(1, 2)


def _whole_steps(picture: Picture, pose: Pose) -> Pose:
    """Thin lines also suggest a grid of half or a third their step, whose cells take turns."""
    tiles, steps = _layers(picture, pose, 4)[1], []
    for axis in (0, 1):
        strips = tiles.mean(axis=axis).reshape(len(tiles), -1)
        strips -= strips.mean(axis=1, keepdims=True)
        alike = [likeness(strips[step:], strips[:-step]) - _LONGER * step for step in (1, 2, 3)]
        steps.append(1 + np.argmax(alike))
    return np.array(pose @ np.diag([*steps, 1]))


def matches(picture: Picture, lattice: Lattice, reach: int) -> tuple[Array, Array]:
    """The cells within `reach` that are like the typical known one, and where each really is."""
    count, (layers, tiles) = 2 * reach + 1, _layers(picture, lattice.pose, reach)
    known = lattice.cells[np.abs(lattice.cells).max(axis=1) <= reach].astype(int) + reach
    typical = tiles[known[:, 1], known[:, 0]].mean(axis=0)
    scores = cv2.matchTemplate(layers, typical, cv2.TM_CCOEFF_NORMED)[:-1, :-1]
    tiled = scores.reshape(count, _PITCH, count, _PITCH).transpose(0, 2, 1, 3)
    squares, each = tiled.reshape(-1, _PITCH, _PITCH), np.arange(count**2)
    ys, xs = np.array(np.divmod(squares[:, 1:-1, 1:-1].reshape(count**2, -1).argmax(1), 8)) + 1
    top = squares[each, ys, xs]
    before = np.array([squares[each, ys, xs - 1], squares[each, ys - 1, xs]])
    after = np.array([squares[each, ys, xs + 1], squares[each, ys + 1, xs]])
    between = ((after - before) / np.maximum(4 * top - 2 * before - 2 * after, 1e-6)).clip(-1, 1)
    cells = np.column_stack(np.divmod(each, count)[::-1]).astype(float) - reach
    alike = top > min(_ALIKE, 0.7 * top.max())
    return cells[alike], (cells + (np.array([xs, ys]) + between).T / _PITCH - 0.5)[alike]


def grown(picture: Picture, seed: Pose, span: float) -> Lattice | None:
    """The grid that `seed` roughly lies on, out to `span` cells a side."""
    lattice = Lattice(seed, np.mgrid[-1:2, -1:2].reshape(2, -1).T)
    for round_, reach in enumerate((2, 2, 3, 4, 6, 8, 11, 14, 17)):
        cells, seen = matches(picture, lattice, reach := min(reach, round(span / 2) + 1))
        if len(cells) < _LEAST_CELLS:
            return None
        if round_:
            change, kept = cv2.findHomography(cells, seen, cv2.RANSAC, _OFF_GRID, maxIters=150)
        else:
            change, kept = cv2.estimateAffine2D(cells, seen, ransacReprojThreshold=1.5 * _OFF_GRID)
            change = change if change is None else np.vstack([change, (0, 0, 1)])
        if change is None or kept.sum() < _LEAST_CELLS or abs(np.linalg.det(change) - 1) > 0.6:
            return None
        cells = cells[kept.ravel() > 0]
        middle, gained = cells.mean(axis=0).round(), len(cells) > 1.1 * len(lattice.cells)
        lattice = Lattice(
            lattice.pose @ change @ shift(middle), cells - middle, len(cells) > span**2
        )
        if round_ > 2 and not gained:
            break
    return lattice


def lattices(
    picture: Picture, pitches: tuple[float, float], span: float, tries: int
) -> Iterator[Lattice]:
    """Grids of up to `span` cells a side, whose cells are between `pitches` pixels wide."""
    found: list[Lattice] = []
    for seed in _seeds(picture, pitches):
        if any(known.explains(seed) for known in found):
            continue
        if lattice := grown(picture, seed, span):
            whole = _whole_steps(picture, lattice.pose)
            if (whole != lattice.pose).any() and (coarser := grown(picture, whole, span)):
                found.append(coarser)
                yield coarser
            found.append(lattice)
            yield lattice
        if not (tries := tries - 1):
            return
