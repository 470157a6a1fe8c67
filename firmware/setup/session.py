"""Leads an owner from nothing to a taught table. It lives in the box, so a reload loses nothing.

idle > choosing > photos > finding > grid > teaching > test       with three photos
idle > choosing > photos > grid > pieces > teaching > test        with one

The page asks for the status several times a second, and that also works the shutter.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import Any

from companion.game import AnyGame, Options
from companion.games import registry
from companion.table import BadInput, Cell, label_of
from firmware.box import Box
from firmware.settings import table_folder
from firmware.setup.cameras import CameraChoice
from firmware.setup.draft import Draft, check_label, check_name, find_grid, learn
from firmware.setup.examples import Examples
from firmware.setup.job import Job
from firmware.setup.loan import Loan
from firmware.setup.shutter import Shutter
from firmware.setup.thumbnails import flattened, thumbnail
from vision.learning.alignment import NUDGED
from vision.photos import Frame, decode_photo, encode_jpeg, size_of
from vision.quality import picture_warnings
from vision.table import Table
from webui.needs import Conflict, Corners, Json, Way


class Stage(StrEnum):
    IDLE = "idle"
    CHOOSING = "choosing"
    PHOTOS = "photos"
    FINDING = "finding"
    GRID = "grid"
    PIECES = "pieces"
    TEACHING = "teaching"
    TEST = "test"


class Session:
    # Each of these is set on the way to the stages that use it.
    _draft: Draft
    _shutter: Shutter
    _examples: Examples

    def __init__(self, box: Box, loan: Loan, cameras: CameraChoice) -> None:
        self._box, self._loan, self._cameras = box, loan, cameras
        self._lock = threading.RLock()
        self._stage, self._step, self._way = Stage.IDLE, 0, Way.CAMERA
        self._camera_names: list[str] = []
        self._job: Job[Any] | None = None
        self._warnings: list[str] = []
        self._error = ""

    # What the page shows.

    @property
    def game(self) -> AnyGame:
        return self._draft.game if self._begun else self._box.view.game

    def status(self) -> Json:
        with self._lock:
            self._collect()
            status = {"stage": self._stage, "step": self._step, "way": self._way}
            return {**status, "warnings": self._warnings, "error": self._error, **self._details()}

    def preview(self, camera: int) -> bytes | None:
        frame = None
        if self._stage is Stage.CHOOSING:
            frame = self._cameras.preview(camera)
        elif self._shooting:
            frame = self._live() if self._shutter.photo is None else self._shutter.photo
        return None if frame is None else thumbnail(frame)

    def photo(self) -> bytes | None:
        with self._lock:
            return encode_jpeg(self._draft.frames[-1]) if self._stage is Stage.GRID else None

    def flattened(self, zone: str) -> bytes | None:
        with self._lock:
            if self._stage is not Stage.PIECES or zone not in self._draft.corners:
                return None
            part = self._draft.game.scene.part(zone)
            return flattened(self._draft.frames[-1], part.zone, self._draft.corners[zone])

    # What the owner does.

    def open(self) -> None:
        with self._at(Stage.IDLE, Stage.CHOOSING):
            self._camera_names = self._cameras.find()
            self._go(Stage.CHOOSING)

    def begin(self, name: str, game: str, options: Options, way: Way, camera: int = 0) -> None:
        with self._at(Stage.CHOOSING):
            chosen, name = registry.create(game, options), check_name(name)
            if table_folder(self._box.data, name).exists():
                raise BadInput(f"There is a table named {name}. Delete it, or choose another name.")
            if way is Way.CAMERA:
                self._cameras.choose(camera, chosen)
            layouts = list(chosen.lesson())[-1 if way is Way.ONE_PHOTO else 0 :]
            self._draft, self._way = Draft(name, chosen, self._box.data / "setup", layouts), way
            self._draft.discard()
            self._go(Stage.PHOTOS)

    def snap(self) -> None:
        with self._at(Stage.PHOTOS):
            if not self._shooting or (frame := self._live()) is None:
                raise BadInput("The camera gives no picture.")
            self._shutter.force(frame)

    def add_photo(self, photo: bytes) -> None:
        with self._at(Stage.PHOTOS):
            self._add(decode_photo(photo, "that was sent"))

    def place(self, corners: Corners) -> None:
        with self._at(Stage.GRID):
            draft, limit = self._draft, 2 * max(self._draft.frames[-1].shape)
            if corners.keys() - (zones := [zone.name for zone in draft.zones]):
                raise BadInput(f"the zones are {', '.join(zones)}")
            if any(abs(along) > limit for four in corners.values() for xy in four for along in xy):
                raise BadInput("a corner lies far outside the photo")
            draft.corners, self._error = dict(corners), ""
            self._check_grid()

    def label(self, cell: Cell, label: str) -> None:
        with self._at(Stage.PIECES):
            check_label(self._draft.game.scene, cell, label)
            self._examples.name(cell, label_of(label))

    def next(self, step: int) -> None:
        with self._at(Stage.PHOTOS, Stage.GRID, Stage.PIECES, step=step):
            draft = self._draft
            if self._stage is Stage.PHOTOS:
                if not self._shooting or (photo := self._watch()) is None:
                    raise BadInput("There is no photo of this arrangement yet.")
                self._add(photo)
            elif unmarked := [zone.name for zone in draft.zones if zone.name not in draft.corners]:
                raise BadInput(f"Mark the corners of {unmarked[0].replace('_', ' ')} first.")
            elif self._stage is Stage.GRID and self._way is Way.ONE_PHOTO:
                draft.lesson()
                self._examples = Examples(draft.game.scene, draft.frames[-1], draft.corners)
                self._go(Stage.PIECES)
            else:
                self._teach()

    def back(self, step: int) -> None:
        with self._at(*list(Stage)[2:-1], step=step):
            if self._stage is Stage.TEACHING:
                self._go(self._before_teaching)
            elif self._stage is Stage.PIECES:
                self._go(Stage.GRID)
            elif self._draft.frames:
                self._draft.frames.pop()
                self._go(Stage.PHOTOS)
            else:
                self._camera_names = self._cameras.find()
                self._go(Stage.CHOOSING)

    def close(self) -> None:
        with self._lock:
            if self._begun:
                self._draft.discard()
            self._go(Stage.IDLE)

    # The stages.

    @property
    def _begun(self) -> bool:
        return self._stage not in (Stage.IDLE, Stage.CHOOSING)

    @property
    def _shooting(self) -> bool:
        return self._stage is Stage.PHOTOS and self._way is Way.CAMERA

    @property
    def _before_teaching(self) -> Stage:
        return Stage.PIECES if self._way is Way.ONE_PHOTO else Stage.GRID

    @contextmanager
    def _at(self, *stages: Stage, step: int | None = None) -> Iterator[None]:
        with self._lock:
            if self._stage not in stages or step not in (None, self._step):
                raise Conflict("Set-up is not at that step, so nothing was changed.")
            yield

    def _go(self, stage: Stage, job: Job[Any] | None = None) -> None:
        if self._job:
            self._job.cancel()
        if self._shooting:
            self._loan.end(self._shutter)
        self._job, self._warnings, self._error = job, [], ""
        if stage is Stage.PHOTOS:
            self._shutter = Shutter(self._draft.frames[-1] if self._draft.frames else None)
        self._stage, self._step = stage, self._step + 1
        if stage is Stage.GRID:
            self._check_grid()

    def _live(self) -> Frame | None:
        glimpse = self._box.lookout.glimpse
        return glimpse.frame if glimpse else None

    def _watch(self) -> Frame | None:
        self._loan.lend(self._shutter)
        if glimpse := self._box.lookout.glimpse:
            self._shutter.see(glimpse.frame, glimpse.at)
            self._warnings = picture_warnings(glimpse.frame)
        return self._shutter.photo

    def _add(self, frame: Frame) -> None:
        draft = self._draft
        draft.add(frame)
        if len(draft.frames) < len(draft.layouts):
            self._go(Stage.PHOTOS)
        elif self._way is Way.ONE_PHOTO:
            self._go(Stage.GRID)
        else:
            self._go(Stage.FINDING, Job(partial(find_grid, draft.lesson())))

    def _check_grid(self) -> None:
        draft, self._warnings = self._draft, []
        try:
            draft.lesson()
        except BadInput as error:
            self._error = str(error).replace("_", " ")
        else:
            found = picture_warnings(draft.frames[-1], draft.zones, draft.corners)
            self._warnings = [warning.replace("_", " ") for warning in found]

    def _teach(self) -> None:
        draft = self._draft
        if self._stage is Stage.PIECES:
            named = replace(draft, layouts=[self._examples.layout()])
            if missing := named.missing():
                raise BadInput(
                    f"The photo must show every piece. Tap one of: {', '.join(missing)}."
                )
            draft.layouts = named.layouts
        self._go(Stage.TEACHING, Job(partial(learn, draft.lesson())))

    def _collect(self) -> None:
        """Moves on if a job has ended. If it failed, the owner is back where they can mend it."""
        finding = self._stage is Stage.FINDING
        try:
            if self._job is None or (result := self._job.result()) is None:
                return
            if finding:
                self._draft.found, self._draft.corners = result, dict(result.corners)
                self._go(Stage.GRID)
            else:
                self._install(Table.from_bytes(result))
        except (BadInput, OSError) as error:
            self._go(Stage.GRID if finding else self._before_teaching)
            self._error = str(error)

    def _install(self, table: Table) -> None:
        box = self._box
        self._draft.keep(table, table_folder(box.data, self._draft.name))
        if self._way is not Way.CAMERA and self._live() is None:  # or it would count as a fault
            box.change_settings(lambda now: replace(now, camera=replace(now.camera, enabled=False)))
        box.use_table(self._draft.name)
        self._go(Stage.TEST)
        handheld = self._way is not Way.CAMERA  # a phone always moves between photos
        self._warnings = [w for w in table.warnings if not (handheld and w.endswith(NUDGED))]

    def _details(self) -> Json:
        match self._stage:
            case Stage.CHOOSING:
                return {"cameras": self._camera_names}
            case Stage.PHOTOS:
                taken = self._shooting and self._watch() is not None
                state = {"taken": taken, "moving": self._shutter.moving}
                return {"photo": len(self._draft.frames), **state, "blind": self._live() is None}
            case Stage.GRID:
                return {"size": size_of(self._draft.frames[-1]), "corners": self._draft.corners}
            case Stage.PIECES:
                return {"layout": self._examples.layout(), "named": list(self._examples.named)}
            case Stage.TEST if (glimpse := self._box.lookout.glimpse) and (seen := glimpse.reading):
                return {"seen": seen.status, "layout": seen.layout, "doubts": seen.doubts}
        return {"done": self._job.done, "doing": self._job.doing} if self._job else {}
