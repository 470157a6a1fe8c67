"""Slides features over a larger field of them, by way of their Fourier transforms."""

from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Array, Pose, Size, size_of


def _spectra(features: Array, size: Size) -> list[Array]:
    """The Fourier transform of each layer, padded to suit a field of that size."""
    width, height = size_of(features)
    right, below = cv2.getOptimalDFTSize(size[0]) - width, cv2.getOptimalDFTSize(size[1]) - height
    padded = cv2.copyMakeBorder(features, 0, below, 0, right, cv2.BORDER_CONSTANT)
    return [cv2.dft(layer, nonzeroRows=height) for layer in cv2.split(padded)]


class Stamp(NamedTuple):
    """A pattern in one shape, ready to be slid over fields of one size."""

    shape: Pose
    size: Size
    spectra: list[Array]
    energy: float

    @classmethod
    def of(cls, shape: Pose, features: Array, field: Size) -> "Stamp":
        energy = float(np.vdot(features, features))
        return cls(shape, size_of(features), _spectra(features, field), energy)


class Ground:
    """Features that many stamps are slid over. Their transform is shared, which halves the work."""

    def __init__(self, field: Array) -> None:
        self.size = size_of(field)
        self._spectra = _spectra(field, self.size)
        self._energy = cv2.integral(reduce(cv2.add, cv2.split(field * field)), sdepth=cv2.CV_64F)

    def likenesses(self, stamp: Stamp) -> Array:
        """Of the stamp at each place, as OpenCV's `TM_CCORR_NORMED` would give them."""
        (width, height), sums = stamp.size, self._energy
        pairs = zip(self._spectra, stamp.spectra, strict=True)
        product = reduce(cv2.add, (cv2.mulSpectrums(*pair, 0, conjB=True) for pair in pairs))
        rows, cols = self.size[1] - height + 1, self.size[0] - width + 1
        overlaps = cv2.idft(product, None, cv2.DFT_SCALE | cv2.DFT_REAL_OUTPUT, rows)
        strips = sums[height:] - sums[:-height]
        energies = (strips[:, width:] - strips[:, :-width]).astype(np.float32)
        scores: Array = overlaps[:rows, :cols] / np.sqrt(energies * stamp.energy + 1)
        return scores
