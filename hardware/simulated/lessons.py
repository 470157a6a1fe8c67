"""Photographs the simulated table into a lesson, as an owner would at set-up."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2

from companion.table import Layout, layout_to_json
from hardware.simulated.table import SimulatedTable

JPEG_QUALITY = 88
"""About what a webcam or a phone gives."""


def save_photo(table: SimulatedTable, path: Path) -> None:
    data = cv2.imencode(".jpg", table.frame(), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
    path.write_bytes(data.tobytes())


def write_lesson(
    table: SimulatedTable,
    layouts: Sequence[Layout],
    folder: Path,
    game: str | None = None,
    slop: float = 0.0,
    **extra: object,
) -> Path:
    """Lays out each in turn, and gives the path of `lesson.json`.

    The corners are tapped up to `slop` of a cell off. The table is left as in the last photo.
    `extra` keys, such as `options`, go into the lesson as they are.
    """
    folder.mkdir(parents=True, exist_ok=True)
    photos = []
    for number, layout in enumerate(layouts, 1):
        table.lay(layout)
        table.tidy()
        save_photo(table, folder / (file := f"lesson-{number}.jpg"))
        photos.append({"file": file, "cells": layout_to_json(table.layout())})
    zones: dict[str, Any] = {}
    for name, corners in table.corners(slop).items():
        zone = table.scene.part(name).zone
        zones[name] = {"rows": zone.rows, "cols": zone.cols, "mount": zone.mount}
        zones[name] |= {"shape": zone.shape, "holds": zone.holds}
        zones[name]["corners"] = [[round(x), round(y)] for x, y in corners]
    shown = {
        letter
        for layout in layouts
        for rows in filter(None, layout.values())
        for row in rows
        for letter in "".join(row)
    }
    pieces = {p.kind: p.letters for p in table.scene.pieces if shown.intersection(p.letters)}
    lesson = {"version": 1, "game": game, **extra, "pieces": pieces, "zones": zones}
    lesson["photos"] = photos
    path = folder / "lesson.json"
    path.write_text(json.dumps(lesson, indent=1) + "\n", encoding="utf-8")
    return path
