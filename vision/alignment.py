"""Brings a lesson's photos into line, and makes each zone's plate from them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from companion.table import EMPTY, Mount, Zone
from vision.finder import Finder
from vision.geometry import Picture, Pose, Size, canvas_size, invert, move, to_canvas
from vision.landmarks import Fix, Landmark
from vision.lesson import Lesson, Photo, outline
from vision.matching import COARSE
from vision.plates import Example, bare_sheet
from vision.sheets import MARGIN, PITCH, Plate, cells_apart, extent, sheet_size, take_sheet
from vision.taps import MAX_SLIP, straighten

NUDGE = 0.25
"""Cells by which a fixed zone may shift between photos before the owner is told."""


@dataclass
class Aligned:
    size: Size
    """Of the first photo."""
    plates: list[Plate] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class _Shot:
    """One photo of the lesson, with each zone where the taps put it."""

    def __init__(self, lesson: Lesson, photo: Photo) -> None:
        frame, corners = lesson.view(photo)
        self.photo, self.picture = photo, Picture(frame)
        self.taps = {zone.name: outline(zone, corners[zone.name]) for zone in lesson.zones}

    def example(self, zone: Zone, fix: Fix) -> Example:
        labels = tuple(label for row in self.photo.cells[zone.name] or () for label in row)
        sheet = take_sheet(self.picture, zone, fix.pose)
        return Example(self.photo.path.name, zone, sheet, labels, fix.quarter)

    def straightened(self, zone: Zone) -> Pose:
        taps = self.taps[zone.name]
        return straighten(zone, self.picture, taps, self.example(zone, Fix(taps)).empty)

    def by_own_taps(self, mark: Landmark) -> Fix:
        pose = self.straightened(mark.zone)
        fix = mark.at(self.picture, pose)
        return fix if fix and cells_apart(mark.zone, fix.pose, pose) < MAX_SLIP else Fix(pose)

    def lid(self, mark: Landmark, pose: Pose) -> Pose:
        """A lid is found by its outline, which is that of the part it covers."""
        size = canvas_size(2 * (extent(mark.zone) + MARGIN), COARSE.pitch)
        shapes = [move(degrees=turn) for turn in range(-24, 25, 4)]
        return pose @ mark.shape.scan(COARSE.see(self.picture, pose, size), shapes)[0].pose


def align(lesson: Lesson) -> Aligned:
    """Every zone of `lesson` must have its corners.

    Pieces hide a grid, and the grid is needed to take the pieces away, so this goes round twice.
    """
    first = _Shot(lesson, lesson.photos[0])
    rough = _gather(lesson, Finder(list(_first_plates(lesson, first)), first.picture.size))
    return _gather(lesson, Finder(list(map(_centred, rough.plates)), rough.size))


def _first_plates(lesson: Lesson, first: _Shot) -> Iterator[Plate]:
    for zone in lesson.zones:
        photo = next(photo for photo in lesson.photos if photo.cells[zone.name])
        shot = first if photo is first.photo else _Shot(lesson, photo)
        pose = shot.straightened(zone)
        bare = bare_sheet([shot.example(zone, Fix(pose))])
        yield Plate(zone, pose if shot is first else first.taps[zone.name], bare)


def _centred(plate: Plate) -> Plate:
    picture, old = Picture(plate.bare), to_canvas(sheet_size(plate.zone), PITCH)
    new = straighten(plate.zone, picture, old, np.ones(len(plate.zone.cells), bool))
    return Plate(plate.zone, plate.pose @ invert(old) @ new, take_sheet(picture, plate.zone, new))


def _pieces_in(photo: Photo) -> int:
    zones = photo.cells.values()
    return sum(label != EMPTY for rows in zones for row in rows or () for label in row)


def _gather(lesson: Lesson, finder: Finder) -> Aligned:
    result, lids = Aligned(finder.size), {}
    for photo in sorted(lesson.photos, key=_pieces_in):
        shot = _Shot(lesson, photo)
        unmoved = finder.resized(shot.picture.size)
        camera, fixes = finder.find(shot.picture)
        for name, mark in finder.marks.items():
            tapped = name in photo.corners and photo is not lesson.photos[0]
            pose = (unmoved if camera is None else camera) @ mark.plate.pose
            if photo.cells[name] is None:
                pose = shot.lid(mark, shot.taps[name] if tapped else pose)
                lids[name] = take_sheet(shot.picture, mark.zone, pose)
                continue
            fix = shot.by_own_taps(mark) if tapped else fixes.get(name, Fix(pose))
            result.examples.append(shot.example(mark.zone, fix))
            shift = cells_apart(mark.zone, fix.pose, unmoved @ mark.plate.pose)
            if mark.zone.mount is Mount.FIXED and not tapped and shift > NUDGE:
                result.warnings.append(
                    f"in {photo.path.name}, {name} lies {shift:.1f} squares from where it does in "
                    "the first photo: the camera or the board was nudged, which is allowed for"
                )
    for name, mark in finder.marks.items():
        bare = bare_sheet([example for example in result.examples if example.zone.name == name])
        result.plates.append(replace(mark.plate, bare=bare, lid=lids.get(name)))
    return result
