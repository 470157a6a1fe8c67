"""The owner's taught tables: which there are, which is in use, and realigning that one."""

import shutil
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from companion.table import BadInput, Point
from firmware.box import Box
from firmware.lookout import Glimpse
from firmware.settings import table_folder
from vision.geometry import project
from vision.lesson import corner_places
from vision.photos import Size, encode_jpeg, size_of
from vision.table import Table
from vision.watcher import Watcher
from webui.needs import Corners, Json

MIN_AREA = 100
"""Pixels between a zone's four corners. Fewer is a slip of the finger."""


def _is_outline(corners: Sequence[Point], size: Size) -> bool:
    points = np.array(corners, np.float32)
    inside = bool(((points >= 0) & (points <= size)).all())
    return inside and cv2.isContourConvex(points) and cv2.contourArea(points, True) > MIN_AREA


class Shelf:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._frozen: Glimpse | None = None
        """The picture on which the corners are being realigned."""

    def status(self) -> Json:
        box = self._box
        return {
            "tables": [self._entry(name) for name in self._names()],
            "in_use": box.table_name,
            "camera": box.settings.camera.enabled,
            "still": self._grid(),
        }

    def still(self) -> bytes | None:
        frozen = self._frozen
        return frozen and encode_jpeg(frozen.frame)

    def use(self, name: str) -> None:
        self._box.use_table(self._known(name))

    def delete(self, name: str) -> None:
        shutil.rmtree(table_folder(self._box.data, self._known(name)))
        if name == self._box.settings.table:
            self._box.change_settings(lambda settings: replace(settings, table=None))
        if name == self._box.table_name:
            self._box.call(self._box.find_table)

    def camera(self, enabled: bool) -> None:
        camera = replace(self._box.settings.camera, enabled=enabled)
        self._box.change_settings(lambda settings: replace(settings, camera=camera))

    def restore(self) -> None:
        """Drops what the reader has learnt in play, which leaves the lesson."""
        self._box.lookout.tell(Watcher.restore)

    def freeze(self) -> None:
        if self._box.lookout.table is None:
            raise BadInput("No table is in use, so there is nothing to realign.")
        if (glimpse := self._box.lookout.glimpse) is None:
            raise BadInput("The camera gives no picture.")
        self._frozen = glimpse

    def realign(self, corners: Corners) -> None:
        """With no corners, it only lets the frozen picture go."""
        frozen, table = self._frozen, self._box.lookout.table
        if corners:
            if frozen is None or table is None:
                raise BadInput("Freeze a picture to realign on first.")
            zones = {zone.name: zone for zone in table.zones}
            for name, four in corners.items():
                if name not in zones:
                    raise BadInput(f"the zones are {', '.join(zones)}")
                if not _is_outline(four, size_of(frozen.frame)):
                    shape = "must run clockwise round it, inside the picture"
                    raise BadInput(f"The corners of {name.replace('_', ' ')} {shape}.")
            self._box.lookout.tell(lambda watcher: watcher.realign(corners))
        self._frozen = None

    def _names(self) -> list[str]:
        return sorted(folder.name for folder in table_folder(self._box.data, "").glob("*/"))

    def _known(self, name: str) -> str:
        if name not in self._names():
            raise BadInput(f"There is no table named {name[:40]!r}.")
        return name

    def _entry(self, name: str) -> Json:
        try:
            game, fault = Table.load(table_folder(self._box.data, name)).game, ""
        except BadInput as error:
            game, fault = None, str(error)
        return {"name": name, "game": game, "fault": fault}

    def _grid(self) -> Json | None:
        frozen, table = self._frozen, self._box.lookout.table
        if frozen is None or table is None:
            return None
        corners = {
            zone.name: np.round(project(pose, corner_places(zone)), 1).tolist()
            for zone in table.zones
            if (pose := frozen.outlines.get(zone.name)) is not None
        }
        return {"size": size_of(frozen.frame), "corners": corners}
