"""A drawn Go board, which shows no north and whose lines are all alike."""

import json
from random import Random

import cv2
import numpy as np

from vision.lesson import Lesson

LINES, STEP, SIZE = 13, 27, (640, 480)
FIRST = np.array([171, 72])


def stones(seed, count):
    chance = Random(seed)
    cells = [chance.choice("bw") for _ in range(count)] + ["."] * (LINES**2 - count)
    chance.shuffle(cells)
    return ["".join(cells[n : n + LINES]) for n in range(0, len(cells), LINES)]


def photo(rows):
    frame, last = np.full((SIZE[1], SIZE[0], 3), (120, 150, 170), np.uint8), STEP * (LINES - 1)
    cv2.rectangle(frame, FIRST - 20, FIRST + last + 20, (100, 170, 210), cv2.FILLED)
    for step in range(0, last + 1, STEP):
        for way in np.eye(2, dtype=int):
            start = FIRST + step * way
            cv2.line(frame, start, start + last * way[::-1], (50, 70, 90))
    for row, col in np.argwhere(np.array(list(map(list, rows))) != "."):
        shade = 30 if rows[row][col] == "b" else 235
        cv2.circle(frame, FIRST + STEP * np.array([col, row]), 12, [shade] * 3, -1, cv2.LINE_AA)
    return cv2.GaussianBlur(frame, (0, 0), 0.7)


def corners():
    return FIRST + STEP * (LINES - 1) * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def lesson(folder, change=lambda frame: frame, taps=None):
    """`change` is what the camera does to each photo, and `taps` are then the corners."""
    photos = []
    for number, rows in enumerate((stones(1, 6), stones(2, 30))):
        cv2.imwrite(str(folder / f"{number}.png"), change(photo(rows)))
        photos.append({"file": f"{number}.png", "cells": {"board": rows}})
    taps = corners() if taps is None else taps
    zones = {"board": {"rows": LINES, "cols": LINES, "corners": np.asarray(taps).tolist()}}
    data = {"pieces": {"black": "b", "white": "w"}, "zones": zones, "photos": photos}
    return Lesson.from_json(json.loads(json.dumps(data)), folder)


def knock(seed):
    """A homography that pushes the camera back or forward, and aside."""
    chance = np.random.default_rng(seed)
    box = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * SIZE
    moved = (box - box.mean(0)) * chance.uniform(0.88, 1.1) + box.mean(0)
    moved += chance.uniform(-9, 9, (4, 2)) + chance.uniform(-20, 20, 2)
    return cv2.getPerspectiveTransform(np.float32(box), np.float32(moved))


def warped(frame, motion):
    return cv2.warpPerspective(frame, motion, SIZE, borderMode=cv2.BORDER_REPLICATE)
