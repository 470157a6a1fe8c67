"""Leads an owner from nothing to a taught table. It lives in the box, so a reload loses nothing.

idle > choosing > photos > finding > grid > teaching > test       with three photos
idle > choosing > photos > grid > pieces > teaching > test        with one

The page asks for the status several times a second, and that works the shutter. All else goes on
with no page, and after a restart.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import Any, Self

from companion.game import AnyGame, Options
from companion.games import registry
from companion.storage.sealed import forget_note
from companion.table import BadInput, Cell
from firmware.box import Box
from firmware.data import table_names, tables
from firmware.data.settings import table_folder
from firmware.setup.cameras import CameraChoice
from firmware.setup.draft import NOTE_FILE, Draft
from firmware.setup.handover import Handover
from firmware.setup.shutter import Shutter
from firmware.setup.taught_tables import known
from firmware.setup.teaching import Teacher, as_task
from firmware.setup.thumbnails import flattened, thumbnail
from firmware.workers.process import Task, WorkerProcess
from vision.lesson import Lesson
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


LOST = "The photos of a table that was being set up are damaged. Teach it again in Set-up."


class Session:
    """Leaving it as a context stops any work, which the next start takes up again."""

    # Each of these is set on the way to the stages that use it.
    _draft: Draft
    _shutter: Shutter
    _handover: Handover

    def __init__(self, box: Box, cameras: CameraChoice, teacher: Teacher) -> None:
        self._box, self._cameras, self._teacher = box, cameras, teacher
        self._lock = threading.RLock()
        self._stage, self._step = Stage.IDLE, 0
        self._folder, self._tables = box.data / "setup", table_folder(box.data, "")
        self._chosen: Json | None = None
        """What `begin` was given, for an owner who comes back to it."""
        self._photo = 0
        self._camera_names: list[str] = []
        self._worker: WorkerProcess | None = None
        self._warnings: list[str] = []
        self._error = ""

    def __enter__(self) -> Self:
        try:
            self._take_up()
        except BadInput:
            self._go(Stage.IDLE)
            self._box.set_fault("set-up", LOST)
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stop_work()

    # What the page shows.

    @property
    def game(self) -> AnyGame:
        return self._draft.game if self._begun else self._box.view.game

    def status(self) -> Json:
        with self._lock:
            self._collect()
            self._mind_the_table()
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
            part = self._draft.game.equipment.scene.part(zone)
            return flattened(self._draft.frames[-1], part.zone, self._draft.corners[zone])

    # What the owner does.

    def open(self) -> None:
        with self._at(Stage.IDLE, Stage.CHOOSING):
            self._camera_names = self._cameras.find()
            self._box.set_fault("set-up", "")
            self._go(Stage.CHOOSING)

    def begin(self, name: str, game: str, options: Options, way: Way, camera: int = 0) -> None:
        with self._at(Stage.CHOOSING):
            chosen, name = registry.create(game, options), table_names.check_name(name)
            if table_names.folder_named(self._tables, name):
                raise BadInput(f"There is a table named {name}. Delete it, or choose another name.")
            if way is Way.CAMERA:
                self._cameras.choose(camera, chosen)
            layouts = list(chosen.equipment.lesson())[-1 if way is Way.ONE_PHOTO else 0 :]
            if self._chosen and (self._draft.game.equipment.scene, self._draft.way) == (
                chosen.equipment.scene,
                way,
            ):
                self._draft = replace(self._draft, name=name, game=chosen)
            else:
                self._draft = Draft(name, chosen, way, self._folder, layouts)
                self._draft.discard()
            self._remember(camera)
            self._go(Stage.PHOTOS, photo=0)

    def reteach(self, name: str) -> None:
        with self._at(Stage.IDLE):
            folder = known(self._tables, name)
            game = tables.game_on(Lesson.load(folder))
            way = Way.PHOTOS if self._live() is None else Way.CAMERA
            name = table_names.shown_name(folder)
            self._draft = Draft(name, game, way, self._folder, [], mends=folder.name)
            self._draft.discard()
            self._learn()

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
            self._draft.place(corners)
            self._error, self._warnings = self._draft.check_grid()
            self._draft.save(self._stage)

    def label(self, cell: Cell, label: str) -> None:
        with self._at(Stage.PIECES):
            self._draft.label(cell, label)
            self._draft.save(self._stage)

    def next(self, step: int) -> None:
        with self._at(Stage.PHOTOS, Stage.GRID, Stage.PIECES, step=step):
            draft = self._draft
            if self._stage is Stage.PHOTOS:
                kept = next(iter(draft.frames[self._photo :]), None)
                if (photo := self._watch() if self._shooting else kept) is None:
                    raise BadInput("There is no photo of this arrangement yet.")
                self._add(photo)
            elif unmarked := [zone.name for zone in draft.zones if zone.name not in draft.corners]:
                raise BadInput(f"Mark the corners of {unmarked[0].replace('_', ' ')} first.")
            elif self._stage is Stage.GRID and self._way is Way.ONE_PHOTO:
                draft.lesson()
                self._go(Stage.PIECES)
            else:
                if self._stage is Stage.PIECES:
                    draft.finish_naming()
                self._learn()

    def back(self, step: int) -> None:
        with self._at(*list(Stage)[2:-1], step=step):
            if self._draft.mends:
                self.close()
            elif self._stage is Stage.TEACHING:
                self._go(self._before_teaching)
            elif self._stage is Stage.PIECES:
                self._go(Stage.GRID)
            elif self._photo:
                self._go(Stage.PHOTOS, photo=self._photo - 1)
            else:
                self._camera_names = self._cameras.find()
                self._go(Stage.CHOOSING)

    def close(self) -> None:
        with self._lock:
            if self._begun or self._chosen:
                self._draft.discard()
            self._chosen = None
            self._go(Stage.IDLE)

    # The stages.

    @property
    def _begun(self) -> bool:
        return self._stage not in (Stage.IDLE, Stage.CHOOSING)

    @property
    def _way(self) -> Way:
        return self._draft.way if self._begun else Way.CAMERA

    @property
    def _shooting(self) -> bool:
        return self._stage is Stage.PHOTOS and self._way is Way.CAMERA

    @property
    def _before_teaching(self) -> Stage:
        if self._draft.mends:
            return Stage.IDLE
        return Stage.PIECES if self._way is Way.ONE_PHOTO else Stage.GRID

    @contextmanager
    def _at(self, *stages: Stage, step: int | None = None) -> Iterator[None]:
        with self._lock:
            if self._stage not in stages or step not in (None, self._step):
                raise Conflict("Set-up is not at that step, so nothing was changed.")
            yield

    def _go(self, stage: Stage, task: Task[Any] | None = None, photo: int | None = None) -> None:
        """`photo` is the one that is wanted next, counting from 0."""
        worker = WorkerProcess() if task else None
        if worker and task:
            worker.begin(task)
        self._stop_work()
        if self._shooting:
            self._box.lease.end(self._shutter)
        self._worker, self._warnings, self._error = worker, [], ""
        self._photo = self._photo if photo is None else photo
        self._stage, self._step = stage, self._step + 1
        if not self._begun:
            self._box.set_up_pause.end()
            with suppress(OSError):
                forget_note(self._folder / NOTE_FILE)
            return
        draft = self._draft
        if self._shooting:
            del draft.frames[self._photo :]
        if stage is Stage.PHOTOS:
            self._shutter = Shutter(draft.frames[-1] if draft.frames else None)
        elif stage is Stage.GRID:
            self._error, self._warnings = draft.check_grid()
        elif stage is Stage.PIECES:
            draft.start_naming()
        if stage is not Stage.TEST:
            with suppress(OSError):  # the steps that need the disk say so themselves
                draft.save(stage)

    def _take_up(self) -> None:
        """Goes on with the set-up that a restart broke off."""
        if (found := Draft.reopen(self._folder)) is None:
            return
        self._draft, stage = found
        self._photo = len(self._draft.frames)
        if not self._draft.mends:
            self._remember(0)
        if stage == Stage.TEACHING:
            self._learn()
        elif stage == Stage.FINDING:
            self._find()
        else:
            last = len(self._draft.layouts) - (stage == Stage.PHOTOS)
            self._go(Stage(stage), photo=min(self._photo, last))

    def _remember(self, camera: int) -> None:
        draft = self._draft
        game = {"game": draft.game.name, "options": dict(draft.game.options)}
        self._chosen = {"name": draft.name, **game, "way": draft.way, "camera": camera}

    def tend(self) -> None:
        """On the game's thread, which must not wait for a page's: that may be waiting for it."""
        if self._begun and self._lock.acquire(blocking=False):
            try:
                self._collect()
                testing = self._stage is Stage.TEST and self._way is Way.CAMERA
                if testing and self._handover.play_has_begun:
                    self.close()  # nobody came back to the page
            finally:
                self._lock.release()

    def _mind_the_table(self) -> None:
        """A page is at a step where the pieces stand as set-up has asked, and not as in a game."""
        if not self._begun or self._way is Way.ONE_PHOTO:
            return
        if self._stage is Stage.TEST:
            handled = self._way is Way.CAMERA and self._handover.in_use
        else:
            handled = not self._draft.mends
        if handled:
            self._box.set_up_pause.extend()
        else:
            self._box.set_up_pause.end()

    def _live(self) -> Frame | None:
        capture = self._box.capture
        return capture.frame if capture else None

    def _watch(self) -> Frame | None:
        self._box.lease.lend(self._shutter)
        if capture := self._box.capture:
            self._shutter.see(capture.frame, capture.at)
            self._warnings = picture_warnings(capture.frame)
        return self._shutter.photo

    def _add(self, frame: Frame) -> None:
        draft = self._draft
        draft.put(self._photo, frame)
        self._photo += 1
        if self._photo < len(draft.layouts):
            self._go(Stage.PHOTOS)
        elif self._way is Way.ONE_PHOTO or draft.corners:
            self._go(Stage.GRID)
        else:
            self._find()

    def _find(self) -> None:
        self._go(Stage.FINDING, partial(as_task, self._draft.lesson(), None))

    def _learn(self) -> None:
        mends = self._draft.mends
        lesson = Lesson.load(self._tables / mends) if mends else self._draft.lesson()
        self._go(Stage.TEACHING, partial(as_task, lesson, self._teacher))

    def _stop_work(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None

    def _collect(self) -> None:
        """Moves on if the work has ended. If it failed, the owner goes back to mend it."""
        finding = self._stage is Stage.FINDING
        try:
            if self._worker is None or (result := self._worker.answer()) is None:
                return
            if finding:
                self._draft.found, self._draft.corners = result, dict(result.corners)
                self._go(Stage.GRID)
            else:
                self._handover = Handover(self._box, self._draft, Table.from_bytes(result))
                self._chosen = None
                self._go(Stage.TEST)
                self._error, self._warnings = self._handover.put_to_use(), self._handover.warnings
        except (BadInput, OSError) as error:
            self._go(Stage.GRID if finding else self._before_teaching)
            self._error = str(error)

    def _details(self) -> Json:
        match self._stage:
            case Stage.CHOOSING:
                return {"cameras": self._camera_names, "chosen": self._chosen}
            case Stage.PHOTOS:
                taken = self._shooting and self._watch() is not None
                taken |= self._photo < len(self._draft.frames)
                state = {"taken": taken, "moving": self._shutter.moving}
                return {"photo": self._photo, **state, "blind": self._live() is None}
            case Stage.GRID:
                return {"size": size_of(self._draft.frames[-1]), "corners": self._draft.corners}
            case Stage.PIECES:
                return {"layout": self._draft.guesser.layout(), "named": list(self._draft.named)}
            case Stage.TEST:
                return self._handover.details()
        return {"done": self._worker.done, "doing": self._worker.doing} if self._worker else {}
