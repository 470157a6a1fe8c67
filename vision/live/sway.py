"""Follows a camera that sways or is held by hand, so that stillness is judged on the table."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.geometry import Array, Pose, invert, move, project, shift
from vision.photos import Frame

_BOARD_PIXELS = 240
"""The board is reduced to about this width, at which a fifth of a pixel can still be told."""

_CORNERS, _LEAST_CORNERS = 48, 10
"""Spots that are followed, and how many must move as one for it to be the camera that moved."""

_AROUND = np.array([(-2, 0), (2, 0), (0, -2), (0, 2)])
"""Pixels beside a corner, whose balance a small shift upsets."""

_UPSET, _SOME_CORNERS = 0.12, 0.55
"""A change in that balance, as a logarithm, and the share of corners that an arm seldom passes."""

_MOST_CORNERS = 0.75
"""The share of the corners that must still be found, or fresh ones are wanted."""

_OFF_PLANE = 0.5
"""Reduced pixels by which a corner may miss the table's own motion."""


class Sway:
    """The motion of the picture since one frame, going by the corners on and round the board."""

    def __init__(self, frame: Frame, fixed: Sequence[Array], moving: Sequence[Array]) -> None:
        """Each zone is given by its corners. Those that hands may move are not followed."""
        outline = np.vstack(fixed or moving)
        limit = np.array(frame.shape[1::-1])
        spare = 0.1 * np.ptp(outline, axis=0).max()
        low = np.clip(outline.min(axis=0) - spare, 0, limit - 16).astype(int)
        high = np.clip(outline.max(axis=0) + spare, low + 16, limit).astype(int)
        self._step = max(min(round((high - low).mean() / _BOARD_PIXELS), 2), 1)
        high -= (high - low) % self._step
        self._area = np.s_[low[1] : high[1], low[0] : high[0]]
        self._to_frame = shift(low + (self._step - 1) / 2) @ move(scale=self._step)
        self._first = self._reduced(frame)
        mask = np.ones_like(self._first)
        for corners in moving if fixed else ():
            inside = project(invert(self._to_frame), corners).clip(-9999, 9999)
            cv2.fillConvexPoly(mask, inside.astype(np.int32), 0)
        apart = min(self._first.shape) / 14
        found = cv2.goodFeaturesToTrack(self._first, _CORNERS, 0.005, apart, mask=mask)
        self._corners = np.empty((0, 2), np.float32) if found is None else found[:, 0]
        spots = project(self._to_frame, self._corners)[:, None] if found is not None else []
        self._spots = np.clip(np.reshape(spots, (-1, 1, 2)) + _AROUND, 0, limit - 1).astype(int)
        self._balance = self._balances(frame)
        self._total: Pose | None = None
        """From the first frame's pixels to the latest's. None while the camera is where it was."""
        self._reckoned: Pose | None = None
        self.stale = False
        """Whether many corners were gone from the latest frame, as once the pieces have moved."""

    @property
    def motion(self) -> Pose | None:
        """Of the picture since it was last reckoned with. None if there has been none."""
        if self._total is self._reckoned:
            return None
        now, then = (move() if pose is None else pose for pose in (self._total, self._reckoned))
        return np.array(now @ invert(then))

    def reckon(self) -> None:
        """Measures `motion` from the latest frame on."""
        self._reckoned = self._total

    def follow(self, frame: Frame) -> None:
        if len(self._corners) < _LEAST_CORNERS:
            return
        upset = np.abs(self._balances(frame) - self._balance).max(axis=1) > _UPSET
        self.stale = bool(upset.mean() > _SOME_CORNERS / 2)
        if self._total is None and upset.mean() < _SOME_CORNERS:
            return
        now = self._reduced(frame)
        now = cv2.convertScaleAbs(now, alpha=cv2.mean(self._first)[0] / (cv2.mean(now)[0] + 1))
        last = move() if self._total is None else self._total
        guess = project(invert(self._to_frame) @ last @ self._to_frame, self._corners)
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            self._first,
            now,
            self._corners,
            guess.astype(np.float32),
            winSize=(13, 13),
            maxLevel=2,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        if (kept := found.ravel() > 0).sum() < _LEAST_CORNERS:
            return
        before, after = self._corners[kept], moved[kept]
        if np.median(np.abs(after - before).max(axis=1)) < _OFF_PLANE / 3:
            self._total = None
            return
        motion, agreed = cv2.findHomography(before, after, cv2.RANSAC, _OFF_PLANE, maxIters=100)
        if motion is not None and agreed.sum() >= max(_LEAST_CORNERS, len(before) / 3):
            self.stale = agreed.sum() < _MOST_CORNERS * len(self._corners)
            self._total = self._to_frame @ motion @ invert(self._to_frame)

    def _reduced(self, frame: Frame) -> Array:
        grey, part = cv2.cvtColor(frame[self._area], cv2.COLOR_BGR2GRAY), 1 / self._step
        return cv2.resize(grey, None, fx=part, fy=part, interpolation=cv2.INTER_AREA)

    def _balances(self, frame: Frame) -> Array:
        levels = np.log(frame[self._spots[..., 1], self._spots[..., 0], 1] + np.float32(32))
        balances: Array = levels[:, ::2] - levels[:, 1::2]
        return balances
