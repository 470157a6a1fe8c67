"""Where set-up has got to, and what happens on the way into each stage.

idle > choosing > photos > finding > grid > teaching > test       with three photos
idle > choosing > photos > grid > pieces > teaching > test        with one
"""

from contextlib import suppress
from enum import StrEnum
from functools import partial

from companion.storage.sealed import forget_note
from companion.table import BadInput
from firmware.box import Box
from firmware.data.settings import table_folder
from firmware.setup.draft import NOTE_FILE, Draft
from firmware.setup.handover import Handover
from firmware.setup.shutter import Shutter
from firmware.setup.teaching import Teacher, as_task
from firmware.workers.process import WorkerProcess
from vision.lesson import Lesson
from vision.photos import Frame
from vision.table import Table
from webui.needs import Json, Way


class Stage(StrEnum):
    IDLE = "idle"
    CHOOSING = "choosing"
    PHOTOS = "photos"
    FINDING = "finding"
    GRID = "grid"
    PIECES = "pieces"
    TEACHING = "teaching"
    TEST = "test"


class Stages:
    """For one thread at a time."""

    # Each of these is set on the way to the stages that use it.
    draft: Draft
    shutter: Shutter
    handover: Handover

    def __init__(self, box: Box, teacher: Teacher) -> None:
        self._box, self._teacher, self.folder = box, teacher, box.data / "setup"
        self.stage, self.step, self.error = Stage.IDLE, 0, ""
        self.warnings: list[str] = []
        self.photo = 0
        """The one that is wanted next, counting from 0."""
        self.chosen: Json | None = None
        """What the draft was begun with, for an owner who comes back to that choice."""
        self.worker: WorkerProcess | None = None

    @property
    def begun(self) -> bool:
        return self.stage not in (Stage.IDLE, Stage.CHOOSING)

    @property
    def way(self) -> Way:
        return self.draft.way if self.begun else Way.CAMERA

    @property
    def shooting(self) -> bool:
        return self.stage is Stage.PHOTOS and self.way is Way.CAMERA

    def go(self, stage: Stage, photo: int | None = None) -> None:
        worker = self._start_work(stage) if stage in (Stage.FINDING, Stage.TEACHING) else None
        if self.worker:
            self.worker.close()
        if self.shooting:
            self._box.lease.end(self.shutter)
        self.worker, self.warnings, self.error = worker, [], ""
        self.photo = self.photo if photo is None else photo
        self.stage, self.step = stage, self.step + 1
        if not self.begun:
            self._box.set_up_pause.end()
            with suppress(OSError):
                forget_note(self.folder / NOTE_FILE)
            return
        draft = self.draft
        if self.shooting:
            del draft.frames[self.photo :]
        if stage is Stage.PHOTOS:
            self.shutter = Shutter(draft.frames[-1] if draft.frames else None)
        elif stage is Stage.GRID:
            self.error, self.warnings = draft.check_grid()
        elif stage is Stage.PIECES:
            draft.start_naming()
        if stage is not Stage.TEST:
            with suppress(OSError):  # the steps that need the disk say so themselves
                draft.save(stage)

    def take_up(self) -> None:
        """Goes on with the set-up that a restart broke off."""
        if found := Draft.reopen(self.folder):
            self.draft, stage = found
            self.chosen = None if self.draft.mends else self.draft.choice(camera=0)
            last = len(self.draft.layouts) - (stage == Stage.PHOTOS)
            self.go(Stage(stage), photo=min(len(self.draft.frames), last))

    def add(self, frame: Frame) -> None:
        self.draft.put(self.photo, frame)
        self.photo += 1
        if self.photo < len(self.draft.layouts):
            self.go(Stage.PHOTOS)
        else:
            self.go(
                Stage.GRID if self.way is Way.ONE_PHOTO or self.draft.corners else Stage.FINDING
            )

    def collect(self) -> None:
        """Moves on if the work has ended. If it failed, the owner goes back to mend it."""
        finding = self.stage is Stage.FINDING
        try:
            if self.worker is None or (result := self.worker.answer()) is None:
                return
            if finding:
                self.draft.found, self.draft.corners = result, dict(result.corners)
                self.go(Stage.GRID)
            else:
                self.handover = Handover(self._box, self.draft, Table.from_bytes(result))
                self.chosen = None
                self.go(Stage.TEST)
                self.error, self.warnings = self.handover.put_to_use(), self.handover.warnings
        except (BadInput, OSError) as error:
            self.go(Stage.GRID if finding else self.before_teaching)
            self.error = str(error)

    @property
    def before_teaching(self) -> Stage:
        if self.draft.mends:
            return Stage.IDLE
        return Stage.PIECES if self.way is Way.ONE_PHOTO else Stage.GRID

    def mind_the_table(self) -> None:
        """A page is at a step where the pieces stand as set-up has asked, and not as in a game."""
        if not self.begun or self.way is Way.ONE_PHOTO:
            return
        if self.stage is Stage.TEST:
            handled = self.way is Way.CAMERA and self.handover.in_use
        else:
            handled = not self.draft.mends
        if handled:
            self._box.set_up_pause.extend()
        else:
            self._box.set_up_pause.end()

    def _start_work(self, stage: Stage) -> WorkerProcess:
        mends = self.draft.mends
        lesson = Lesson.load(table_folder(self._box.data, mends)) if mends else self.draft.lesson()
        worker = WorkerProcess()
        worker.begin(partial(as_task, lesson, self._teacher if stage is Stage.TEACHING else None))
        return worker
