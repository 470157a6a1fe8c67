"""A lesson in the making: its photos, its corners and what stands where."""

import json
import re
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

from companion.game import AnyGame
from companion.table import EMPTY, BadInput, Cell, Layout, Scene, Zone
from companion.table.files import write_atomically
from vision.corners import proposed
from vision.lesson import Corners, Lesson, Photo
from vision.photos import Frame, encode_jpeg
from vision.table import Table
from vision.teaching import Progress, teach

PHOTO_QUALITY = 95

_NAME = re.compile(r"[^\W_][\w '\N{RIGHT SINGLE QUOTATION MARK}()&,+-]{0,39}")


def check_name(name: str) -> str:
    """A table's name is its folder's, on any system."""
    if not _NAME.fullmatch(name := name.strip()):
        raise BadInput("A table's name is 1 to 40 letters, digits, spaces and hyphens.")
    return name


def check_layout(scene: Scene, layout: Layout) -> None:
    zones = {part.zone.name: part.zone for part in scene.parts}
    for name, rows in layout.items():
        if (zone := zones.get(name)) is None:
            raise BadInput(f"the zones are {', '.join(zones)}")
        if rows is None and not scene.part(name).lid:
            raise BadInput(f"{name} has no lid")
        if rows is not None and list(map(len, rows)) != [zone.cols] * zone.rows:
            raise BadInput(f"{name} has {zone.rows} rows of {zone.cols} cells")
        for cell in zone.cells if rows else ():
            check_label(scene, cell, (rows or ())[cell.row][cell.col])


def check_label(scene: Scene, cell: Cell, label: str) -> None:
    if (zone := next((part.zone for part in scene.parts if cell in part.zone.cells), None)) is None:
        raise BadInput("That is not a place on the table.")
    letters = {letter for piece in scene.pieces for letter in piece.letters}
    if label != EMPTY and not (0 < len(label) <= zone.holds and letters.issuperset(label)):
        raise BadInput(f"{label[:20]!r} is not something that can stand on {zone.name}")


@dataclass
class Draft:
    name: str
    game: AnyGame
    folder: Path
    layouts: list[Layout]
    """One for each photo that is wanted."""
    frames: list[Frame] = field(default_factory=list)
    corners: dict[str, Corners] = field(default_factory=dict)
    """In the last photo. That one shows a game, so an owner can tell which end is which."""
    found: Lesson | None = None
    """With the corners that were found by themselves."""

    @property
    def zones(self) -> tuple[Zone, ...]:
        return tuple(part.zone for part in self.game.scene.parts)

    def add(self, frame: Frame) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._path(len(self.frames)).write_bytes(encode_jpeg(frame, PHOTO_QUALITY))
        self.frames.append(frame)
        self.corners, self.found = {}, None

    def lesson(self) -> Lesson:
        """Checked as a lesson file is. It leaves out the pieces that no photo shows."""
        photos = [Photo(self._path(n), layout) for n, layout in enumerate(self.layouts)][::-1]
        if self.found:  # where a zone lies in the other photos holds until the owner corrects it
            kept = {
                zone for zone in self.corners if self.corners[zone] == self.found.corners.get(zone)
            }
            photos[1:] = (
                replace(
                    photo, corners={zone: photo.corners[zone] for zone in kept & {*photo.corners}}
                )
                for photo in self.found.photos[1:]
            )
        missing = self.missing()
        pieces = {p.kind: p.letters for p in self.game.scene.pieces if p.kind not in missing}
        name, options = self.game.name, self.game.options
        lesson = Lesson(name, pieces, self.zones, self.corners, tuple(photos), options, self.folder)
        return Lesson.from_json(lesson.to_json(), self.folder)

    def missing(self) -> list[str]:
        """The kinds of piece that no photo shows."""
        rows = (row for layout in self.layouts for zone in layout.values() for row in zone or ())
        shown = {letter for row in rows for label in row for letter in label}
        return [piece.kind for piece in self.game.scene.pieces if shown.isdisjoint(piece.letters)]

    def keep(self, table: Table, folder: Path) -> None:
        """Saves the table with its lesson, from which `shoalwatch teach` can make it again."""
        table.save(folder)
        for number in range(len(self.frames)):
            shutil.copy(self._path(number), folder)
        text = json.dumps(self.lesson().to_json(), indent=1) + "\n"
        write_atomically(folder / "lesson.json", text.encode())

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _path(self, number: int) -> Path:
        return self.folder / f"lesson-{number + 1}.jpg"


def find_grid(lesson: Lesson, progress: Progress) -> Lesson:
    progress(0.3, "looking for the board")
    return proposed(lesson)


def learn(lesson: Lesson, progress: Progress) -> bytes:
    return teach(lesson, progress).to_bytes()
