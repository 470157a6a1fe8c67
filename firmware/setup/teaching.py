"""From a lesson to a table, for set-up and for the `teach` command alike."""

import logging
from collections.abc import Callable
from dataclasses import replace

from companion.games import registry
from companion.table import BadInput
from firmware.workers.process import Link
from vision.learning.quality import lesson_warnings
from vision.lesson import Lesson
from vision.locating.corners import proposed, with_corners
from vision.table import Table
from vision.teaching import Progress, teach

Teacher = Callable[[Lesson, Progress], Table]

log = logging.getLogger(__name__)


def learn(lesson: Lesson, progress: Progress, teacher: Teacher = teach) -> tuple[Lesson, Table]:
    """The lesson with every zone's corners, and its table with all that is doubtful about it."""
    if lesson.game is not None:
        registry.for_table(lesson.game, lesson.options, lesson.zones, lesson.pieces)
    progress(0, "finding the zones")
    lesson = with_corners(lesson)
    warnings, table = lesson_warnings(lesson), teacher(lesson, progress)
    return lesson, replace(table, warnings=tuple(dict.fromkeys((*warnings, *table.warnings))))


def as_task(lesson: Lesson, teacher: Teacher | None, link: Link) -> Lesson | bytes:
    """For set-up's worker process: the table's bytes or, with no teacher, only the corners."""
    try:
        if teacher:
            return learn(lesson, link.progress, teacher)[1].to_bytes()
        link.progress(0.3, "looking for the board")
        return proposed(lesson)
    except (BadInput, BrokenPipeError):
        raise
    except Exception:
        log.exception("set-up's work failed")
    raise BadInput("These photos could not be used. Check the grid, or take them again.")
