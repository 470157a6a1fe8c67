"""Brings a lesson's photos into line, and makes each zone's plate from them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from companion.table import EMPTY, Mount, Zone
from vision.cells.sheets import MARGIN, PITCH, Plate, cells_apart, extent, sheet_size, take_sheet
from vision.geometry import Picture, Pose, Size, canvas_size, invert, move, resized, to_canvas
from vision.learning.anchoring import anchored
from vision.learning.optics import check_mirroring, measure_bulge
from vision.learning.plates import Example, make_plate
from vision.learning.taps import MAX_SLIP, flattened, straighten
from vision.lesson import Lesson, Photo, outline
from vision.locating.finder import Finder, precedence
from vision.locating.landmarks import Fix, Landmark
from vision.locating.loose import quarter_of
from vision.locating.matching import COARSE

NUDGE = 0.25
"""Cells by which a fixed zone may shift between photos before the owner is told."""

NUDGED = "the camera or the board was nudged, which is allowed for"

_TAPPED_SLIP, _ANCHORED_SLIP = 0.4, 0.33
"""Cells by which its lines may move a grid from its taps, and from where its pieces put it."""


@dataclass
class Aligned:
    size: Size
    """Of the first photo."""
    bulge: float
    """Of the camera's lens. See `Bulge`."""
    plates: list[Plate] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class _Shot:
    """One photo of the lesson, with each zone where the taps put it."""

    def __init__(self, lesson: Lesson, photo: Photo, bulge: float) -> None:
        frame, corners = lesson.view(photo)
        self.photo, self.picture = photo, Picture(frame, bulge)
        straight = {
            name: self.picture.bulge.straightened(np.array(corners[name])) for name in corners
        }
        self._lesson = lesson
        self.taps: dict[str, Pose] = {}
        for zone in lesson.zones:
            quarter = self.quarter(zone) if zone.name in photo.corners else 0
            taps = outline(zone.turned(quarter), tuple(straight[zone.name]))
            self.taps[zone.name] = taps @ move(degrees=90 * quarter)

    def quarter(self, zone: Zone) -> int:
        """The fewest quarter turns by which a loose zone's rows are written in another shape."""
        return zone.lies_as(self.photo.cells[zone.name] or ()) or 0

    def example(self, zone: Zone, fix: Fix, quarter: int | None = None) -> Example:
        """In the zone's own shape, from which the photo's rows are turned by `quarter`."""
        quarter = self.quarter(zone) if quarter is None else quarter
        labels = self._lesson.labels(self.photo, zone, quarter)
        sheet = take_sheet(self.picture, zone, fix.pose)
        return Example(self.photo.path.name, zone, sheet, labels, fix.quarter)

    def straightened(self, zone: Zone, board: Pose | None = None) -> Pose:
        taps = self.taps[zone.name]
        if _is_line(zone):
            return taps
        empty, near = self.example(zone, Fix(taps)).empty, flattened(zone, taps, board)
        return straighten(zone, self.picture, empty, near, _TAPPED_SLIP, board is not None)

    def by_own_taps(self, mark: Landmark) -> Fix:
        pose = self.straightened(mark.zone)
        fix = mark.at(self.picture, pose)
        return fix if fix and cells_apart(mark.zone, fix.pose, pose) < MAX_SLIP else Fix(pose)

    def lid(self, mark: Landmark, pose: Pose) -> Pose:
        """A lid is found by its outline, which is that of the part it covers."""
        size = canvas_size(1.6 * (extent(mark.zone) + MARGIN), COARSE.pitch)
        sides = (0, 90) if mark.zone.rows != mark.zone.cols else (0,)
        shapes = [move(degrees=turn) for side in sides for turn in range(side - 24, side + 25, 4)]
        return pose @ mark.shape.scan(COARSE.see(self.picture, pose, size), shapes)[0].pose


def _is_line(zone: Zone) -> bool:
    """Whether it has too few cells to show a grid, so that its taps must stand."""
    return min(zone.rows, zone.cols) == 1


def align(lesson: Lesson) -> Aligned:
    """Every zone of `lesson` must have its corners.

    Pieces hide a grid, and the grid is needed to take the pieces away, so this goes round twice.
    """
    warnings, bulge = list(check_mirroring(lesson)), _bulge(lesson)
    first = _Shot(lesson, lesson.photos[0], bulge)
    rough = _gather(lesson, list(_first_plates(lesson, first)), Aligned(first.picture.size, bulge))
    plates: dict[Zone, Plate] = {}
    for plate in rough.plates:
        board = next((plate.pose for plate in plates.values()), None)
        own = [example for example in rough.examples if example.zone == plate.zone]
        taps = first.taps[plate.zone.name]
        plates[plate.zone] = plate if _is_line(plate.zone) else _centred(plate, own, taps, board)
    result = Aligned(rough.size, bulge, warnings=warnings)
    return _gather(lesson, [plates[zone] for zone in lesson.zones], result)


def _bulge(lesson: Lesson) -> float:
    """From the largest grid, in the photo that hides it least."""
    zone = min(lesson.zones, key=precedence)
    frame, corners = lesson.view(
        min((p for p in lesson.photos if p.cells[zone.name]), key=_pieces_in)
    )
    return measure_bulge(zone, frame, corners[zone.name])


def _first_plates(lesson: Lesson, first: _Shot) -> Iterator[Plate]:
    board = None
    for zone in sorted(lesson.zones, key=precedence):
        photo = next(photo for photo in lesson.photos if photo.cells[zone.name])
        shot = first if photo is first.photo else _Shot(lesson, photo, first.picture.bulge.amount)
        pose = shot.straightened(zone, board)
        board = pose if board is None else board
        example = shot.example(zone, Fix(pose))
        if zone.name in photo.corners or shot.picture.size != first.picture.size:
            pose = first.taps[zone.name] @ invert(shot.taps[zone.name]) @ pose
        yield make_plate(pose, [example])


def _centred(plate: Plate, examples: list[Example], taps: Pose, board: Pose | None) -> Plate:
    """The plate again, about a grid that is fitted to it now that it has no pieces."""
    zone, old = plate.zone, to_canvas(sheet_size(plate.zone), PITCH)
    onto_sheet = old @ invert(plate.pose)
    taps, in_plane = onto_sheet @ taps, board is not None
    guess = flattened(zone, taps, None if board is None else onto_sheet @ board)
    near = anchored(examples, plate.bare, taps, guess, in_plane and guess is not taps)
    empty = np.ones(len(zone.cells), bool)
    new = straighten(zone, Picture(plate.bare), empty, near, _ANCHORED_SLIP, in_plane)
    pose = invert(onto_sheet) @ new
    change, moved = invert(plate.pose) @ pose, []
    for example in examples:
        turn = move(degrees=90 * example.quarter)
        sheet = take_sheet(Picture(example.sheet), zone, old @ turn @ change @ invert(turn))
        moved.append(replace(example, sheet=sheet))
    return make_plate(pose, moved)


def _pieces_in(photo: Photo) -> int:
    zones = photo.cells.values()
    return sum(label != EMPTY for rows in zones for row in rows or () for label in row)


def _gather(lesson: Lesson, plates: list[Plate], result: Aligned) -> Aligned:
    """Fills `result` with the examples, and the plates that they make."""
    finder, lids = Finder(plates, result.size, rough=True), {}
    poses = {plate.zone.name: plate.pose for plate in plates}
    for photo in sorted(lesson.photos, key=_pieces_in):
        shot = _Shot(lesson, photo, result.bulge)
        unmoved = resized(result.size, shot.picture.size)
        all_tapped = photo.corners.keys() == finder.marks.keys()
        camera, fixes, *_ = finder.find(shot.picture, search=not all_tapped)
        for name, mark in finder.marks.items():
            tapped = name in photo.corners and photo is not lesson.photos[0]
            pose = (unmoved if camera is None else camera) @ mark.plate.pose
            if photo.cells[name] is None:
                pose = shot.lid(mark, shot.taps[name] if tapped else pose)
                lids[name] = take_sheet(shot.picture, mark.zone, pose)
                continue
            quarter = shot.quarter(mark.zone)
            fix = Fix(pose @ move(degrees=90 * quarter))
            if tapped:
                fix = shot.by_own_taps(mark)
            elif (found := fixes.get(name)) and camera is not None:
                seen = quarter_of(mark, found, camera) if mark.zone.mount is Mount.LOOSE else 0
                if mark.zone.turned(seen) == mark.zone.turned(quarter):
                    fix, quarter = found, seen
            result.examples.append(shot.example(mark.zone, fix, quarter))
            if photo is lesson.photos[0] and mark.zone.mount is Mount.TURNTABLE:
                poses[name] = fix.pose  # it was matched every way round, which evens out its errors
            shift = cells_apart(mark.zone, fix.pose, unmoved @ mark.plate.pose)
            if mark.zone.mount is Mount.FIXED and not tapped and shift > NUDGE:
                result.warnings.append(
                    f"in {photo.path.name}, {name} lies {shift:.1f} squares from where it does in "
                    f"the first photo: {NUDGED}"
                )
    for name, pose in poses.items():
        plate = make_plate(pose, [e for e in result.examples if e.zone.name == name])
        result.plates.append(replace(plate, lid=lids.get(name)))
    return result
