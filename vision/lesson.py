"""A lesson: labelled photos of one table, checked as they are read from `lesson.json`.

Corners are in the pixels of the full-size upright photo, while big photos are decoded reduced.
`Lesson.view(photo)` gives a frame together with the corners in that frame's own pixels, and
`outline(zone, corners)` the homography from `Zone.place` units to those pixels.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from companion.storage.by_hand import Form, between, one_of, take_version
from companion.storage.checking import checked, wanted
from companion.storage.files import parse_json, read_text
from companion.storage.versions import refuse_newer
from companion.table import (
    EMPTY,
    NO_CELL,
    STRANGE,
    BadInput,
    Layout,
    Mount,
    Point,
    Rows,
    Shape,
    Zone,
    label_of,
    layout_to_json,
)
from vision.photos import Frame, Size, load_photo, photo_size, rescale, size_of

VERSION = 1

# Each limit lies well above any board game's needs, and keeps teaching within a Pi's memory.
MAX_ZONES = 32
MAX_SIDE_CELLS = 32
MAX_CELLS = 1500
MAX_HOLDS = 32
MAX_LETTERS = 200
MAX_PHOTOS = 40

MAX_NAME = 60
"""Characters. A name must fit in a line of warning."""

MIN_CELL_PIXELS = 4
"""Corners that leave a cell narrower than this are a slip, whatever the camera."""

Corners = tuple[Point, ...]
"""Four points: top-left, top-right, bottom-right, bottom-left. See `corner_places`."""


@dataclass(frozen=True)
class Photo:
    path: Path
    cells: Layout
    corners: Mapping[str, Corners] = field(default_factory=dict)
    """Only those that this photo gives for itself, in its own pixels."""


class MarkedFrame(NamedTuple):
    frame: Frame
    corners: dict[str, Corners]
    """In the frame's pixels: the photo's own, or else the lesson's."""


@dataclass(frozen=True)
class Lesson:
    game: str | None
    pieces: Mapping[str, str]
    """Each kind's one letter, or its four for north, east, south and west."""
    zones: tuple[Zone, ...]
    corners: Mapping[str, Corners]
    """In the first photo. A zone that was given none is absent."""
    photos: tuple[Photo, ...]
    options: Mapping[str, Any] = field(default_factory=dict)
    """The game's rule options, which only the game understands."""
    folder: Path = Path()

    @classmethod
    def load(cls, path: Path) -> "Lesson":
        """Reads a lesson file, or the `lesson.json` in a folder."""
        if path.is_dir():
            path /= "lesson.json"
        data = parse_json(read_text(path, "lesson"), f"the lesson {path}")
        try:
            return cls.from_json(data, path.parent)
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from error

    @classmethod
    def from_json(cls, data: object, folder: Path) -> "Lesson":
        """Checks everything, down to the headers of the photos in `folder`."""
        if isinstance(data, dict):
            refuse_newer(take_version(data := dict(data)), VERSION, "this lesson")
        typed = checked(_LessonForm, data, "the lesson", by_hand=True)
        pieces = _pieces(typed.pieces)
        zones = tuple(
            Zone(name, **z.model_dump(exclude={"corners"})) for name, z in typed.zones.items()
        )
        if sum(zone.rows * zone.cols for zone in zones) > MAX_CELLS:
            raise BadInput(f"the zones have more than the limit of {MAX_CELLS} cells")
        letters = "".join(pieces.values())
        photos = tuple(_photo(one, folder, zones, letters) for one in typed.photos)
        zones = tuple(_as_shown(zone, photos, letters) for zone in zones)
        corners = {name: zone.corners for name, zone in typed.zones.items() if zone.corners}
        game, options = typed.game and typed.game.lower(), typed.options
        lesson = cls(game, pieces, zones, {**corners, **photos[0].corners}, photos, options, folder)
        _check_all_is_shown(lesson)
        _check_corners(lesson)
        return lesson

    def to_json(self) -> dict[str, Any]:
        def points(corners: Corners) -> list[list[float]]:
            return [[round(float(x), 1), round(float(y), 1)] for x, y in corners]

        zones: dict[str, dict[str, Any]] = {}
        for zone in self.zones:
            entry = zones[zone.name] = {"rows": zone.rows, "cols": zone.cols}
            entry.update(mount=zone.mount.value, shape=zone.shape.value, holds=zone.holds)
            if zone.name in self.corners:
                entry["corners"] = points(self.corners[zone.name])
        photos: list[dict[str, Any]] = []
        for photo in self.photos:
            inside = photo.path.is_relative_to(self.folder)
            file = photo.path.relative_to(self.folder) if inside else photo.path
            photos.append({"file": file.as_posix(), "cells": layout_to_json(photo.cells)})
            if photo.corners:
                photos[-1]["corners"] = {name: points(own) for name, own in photo.corners.items()}
        head = {"version": VERSION, "game": self.game, "options": dict(self.options)}
        return {**head, "pieces": dict(self.pieces), "zones": zones, "photos": photos}

    def labels(self, photo: Photo, zone: Zone, quarter: int = 0) -> tuple[str, ...]:
        """In the order of `zone.cells`, for a photo in which it lies turned by `quarter`."""
        rows = photo.cells[zone.name] or ()
        back = {
            ord(letter): kind[n - 1]
            for kind in self.pieces.values()
            for n, letter in enumerate(kind)
        }
        for _ in range(quarter % 4):
            columns = zip(*rows, strict=True)
            rows = tuple(tuple(label_of(at.translate(back)) for at in row) for row in columns)[::-1]
        return tuple(rows[row][col] for _, row, col in zone.cells) if rows else ()

    def view(self, photo: Photo) -> MarkedFrame:
        frame = load_photo(photo.path)
        corners = {}
        for source, given in ((self.photos[0], self.corners), (photo, photo.corners)):
            for name, points in given.items():
                corners[name] = rescale(points, photo_size(source.path), size_of(frame))
        return MarkedFrame(frame, corners)


def corner_places(zone: Zone) -> Corners:
    """What a zone's corners mark, in `Zone.place` units: the centres of its corner cells.

    Where a corner has no cell, it is where that centre would be.
    With one row or one column those centres would coincide, so there it is the outer corners.
    """
    if min(zone.rows, zone.cols) == 1:
        return outer_places(zone)
    bottom, right = zone.rows - 1, zone.cols - 1
    return zone.place(0, 0), zone.place(0, right), zone.place(bottom, right), zone.place(bottom, 0)


def outer_places(zone: Zone) -> Corners:
    """The corners of the box that reaches half a cell beyond the cells' centres."""
    whole = replace(zone, missing=())
    xs, ys = zip(*(zone.place(row, col) for _, row, col in whole.cells), strict=True)
    left, right, top, bottom = min(xs) - 0.5, max(xs) + 0.5, min(ys) - 0.5, max(ys) + 0.5
    return (left, top), (right, top), (right, bottom), (left, bottom)


def outline(zone: Zone, corners: Corners) -> NDArray[Any]:
    """The homography from `Zone.place` units to the pixels that `corners` are in."""
    places = np.array(corner_places(zone), np.float32)
    return cv2.getPerspectiveTransform(places, np.array(corners, np.float32))


def _name(text: str) -> str:
    if not 0 < len(text := text.strip()) <= MAX_NAME or not text.isprintable():
        raise ValueError(f"must be text of 1 to {MAX_NAME} characters")
    return text


def _names(most: int) -> tuple[Any, ...]:
    def once(data: object) -> object:
        if isinstance(data, dict) and len({key.strip() for key in data}) < len(data):
            raise ValueError("gives a name twice")
        return data

    words = f"an object with 1 to {most} names"
    return wanted(words, min_length=1, max_length=most), BeforeValidator(once)


_OR_NOTHING = BeforeValidator(lambda given: given or {})
_Name = Annotated[str, AfterValidator(_name)]
_Pixel = Annotated[float, *between(-1e9, 1e9)]
_Corners = Annotated[
    tuple[tuple[_Pixel, _Pixel], ...],
    wanted("four [x, y] points, in pixels", min_length=4, max_length=4),
]
_Row = Annotated[str | list[str], wanted("text with a letter for each cell, or a list of labels")]


class _ZoneForm(Form):
    rows: Annotated[int, *between(1, MAX_SIDE_CELLS)]
    cols: Annotated[int, *between(1, MAX_SIDE_CELLS)]
    mount: Annotated[Mount, one_of(Mount)] = Mount.FIXED
    shape: Annotated[Shape, one_of(Shape)] = Shape.SQUARE
    holds: Annotated[int, *between(1, MAX_HOLDS)] = 1
    corners: _Corners | None = None

    @model_validator(mode="after")
    def _is_possible(self) -> "_ZoneForm":
        if self.shape is Shape.AREA and self.rows * self.cols > 1:
            raise ValueError("is an area, so it must have one row and one column")
        if self.mount is Mount.TURNTABLE and (self.rows != self.cols or self.shape is Shape.HEX):
            raise ValueError("is a turntable, so it must be square: as many rows as columns")
        return self


class _PhotoForm(Form):
    file: Annotated[str, wanted("the name of a picture file", pattern=r"^\PC+$")]
    cells: Annotated[dict[_Name, list[_Row] | None], *_names(MAX_ZONES)]
    corners: Annotated[dict[_Name, _Corners], _OR_NOTHING] = Field(default_factory=dict)


class _LessonForm(Form):
    game: _Name | None = None
    options: Annotated[dict[str, Any], _OR_NOTHING] = Field(default_factory=dict)
    pieces: Annotated[dict[_Name, _Name], *_names(MAX_LETTERS)]
    zones: Annotated[dict[_Name, _ZoneForm], *_names(MAX_ZONES)]
    photos: Annotated[list[_PhotoForm], Field(min_length=1, max_length=MAX_PHOTOS)]


def _pieces(typed: Mapping[str, str]) -> dict[str, str]:
    pieces = {}
    for kind, spaced in typed.items():
        letters = spaced.replace(" ", "")
        if EMPTY in letters or STRANGE in letters:
            raise BadInput(f'the piece {kind} cannot use "{EMPTY}" or "{STRANGE}" as a letter')
        if len(letters) in (1, 4):
            pieces[kind] = letters
        else:  # such as the six men of one colour in chess
            pieces.update({f"{kind} {n}": letter for n, letter in enumerate(letters, 1)})
    used = "".join(pieces.values())
    if len(used) > MAX_LETTERS:
        raise BadInput(f"the pieces have more than {MAX_LETTERS} letters")
    for letter in used:
        if used.count(letter) > 1:
            raise BadInput(f'the letter "{letter}" is given twice in "pieces"')
    return pieces


def _photo(typed: _PhotoForm, folder: Path, zones: tuple[Zone, ...], letters: str) -> Photo:
    file, corners = typed.file.replace("\\", "/"), typed.corners
    for name in {*typed.cells, *corners} - {zone.name for zone in zones}:
        raise BadInput(f'{file} names the zone {name}, which is not in "zones"')
    cells = {}
    for zone in zones:
        if zone.name not in typed.cells:
            raise BadInput(f"{file} has no cells for {zone.name}: give its rows, or null for a lid")
        cells[zone.name] = _rows(typed.cells[zone.name], f"{zone.name} in {file}", zone, letters)
    return Photo(folder / file, cells, corners)


def _rows(data: list[_Row] | None, what: str, zone: Zone, letters: str) -> Rows | None:
    if data is None:
        return None
    if zone.mount is Mount.LOOSE and len(data) == zone.cols:
        zone = zone.turned(1)
    if len(data) != zone.rows:
        raise BadInput(f"{what} has {len(data)} rows, but the zone has {zone.rows}")
    return tuple(_row(row, f"row {n} of {what}", zone, letters) for n, row in enumerate(data, 1))


def _row(data: _Row, what: str, zone: Zone, letters: str) -> tuple[str, ...]:
    cells = list("".join(data.split())) if isinstance(data, str) else data
    if len(cells) != zone.cols:
        raise BadInput(f"{what} has {len(cells)} cells, but the zone has {zone.cols} columns")
    labels = tuple(label_of("".join(cell.split())) for cell in cells)
    for letter in sorted(set("".join(labels)) - {EMPTY, NO_CELL, *letters}):
        raise BadInput(f'{what} has the letter {letter!r}, which is not in "pieces"')
    if NO_CELL not in letters and any(NO_CELL in at and len(at) > 1 for at in labels):
        raise BadInput(f'{what} has a piece on a "{NO_CELL}", which marks a place with no cell')
    if (most := max(map(len, labels))) > zone.holds:
        raise BadInput(f'{what} has {most} pieces on a cell, but the zone "holds" {zone.holds}')
    return labels


def _as_shown(zone: Zone, photos: tuple[Photo, ...], letters: str) -> Zone:
    """With the shape that it has in the first photo that shows it, which the rest must share.

    A lesson may still give "#" to a piece, and then has no way to write a missing cell.
    """
    opened = [(photo.path.name, rows) for photo in photos if (rows := photo.cells[zone.name])]
    if not opened:
        raise BadInput(f"no photo shows {zone.name} without its lid: add one that does")
    first, rows = opened[0]
    zone = replace(zone, rows=len(rows), cols=len(rows[0]))
    if NO_CELL in letters:
        return zone
    zone = replace(zone, missing=_gaps(rows))
    if not zone.cells:
        raise BadInput(f'{zone.name} in {first} has no cell: every place is "{NO_CELL}"')
    if zone.mount is Mount.TURNTABLE and (odd := set(zone.turned(1).missing) - set(zone.missing)):
        raise BadInput(
            f"{zone.name} is a turntable, so a quarter turn must leave its shape as it is, but in "
            f'{first} it takes a "{NO_CELL}" to {_place(min(odd))}'
        )
    for name, rows in opened[1:]:
        if zone.lies_as(rows) is None:
            place = _place(min(set(_gaps(rows)) ^ set(zone.missing), default=(0, 0)))
            raise BadInput(
                f"{zone.name} has another shape in {name} than in {first}: "
                f'{place} is "{NO_CELL}" in only one of them'
            )
    return zone


def _gaps(rows: Rows) -> tuple[tuple[int, int], ...]:
    return tuple((y, x) for y, row in enumerate(rows) for x, at in enumerate(row) if at == NO_CELL)


def _place(at: tuple[int, int]) -> str:
    return f"row {at[0] + 1}, column {at[1] + 1}"


def _check_all_is_shown(lesson: Lesson) -> None:
    opened = [rows for photo in lesson.photos for rows in photo.cells.values() if rows]
    shown = {letter for rows in opened for row in rows for letter in "".join(row)}
    for kind, letters in lesson.pieces.items():
        if shown.isdisjoint(letters):
            raise BadInput(f'no photo shows the piece {kind} ("{letters}"): add one that does')


def _check_corners(lesson: Lesson) -> None:
    """A mirrored camera makes all of them run anticlockwise. Teaching checks that it is one."""
    mirrored = bool(lesson.corners) and all((_bends(c) < 0).all() for c in lesson.corners.values())
    for number, photo in enumerate(lesson.photos):
        size = photo_size(photo.path)
        given = photo.corners if number else lesson.corners
        for zone in lesson.zones:
            if zone.name in given and (fault := _fault(zone, given[zone.name], size, mirrored)):
                raise BadInput(f"the corners of {zone.name} in {photo.path.name} {fault}")


def _bends(corners: Corners) -> NDArray[Any]:
    """How far each side turns clockwise into the next, times both their lengths."""
    sides = np.roll(corners, -1, axis=0) - corners
    following = np.roll(sides, -1, axis=0)
    bends: NDArray[Any] = sides[:, 0] * following[:, 1] - sides[:, 1] * following[:, 0]
    return bends


def _fault(zone: Zone, corners: Corners, size: Size, mirrored: bool) -> str | None:
    for x, y in corners:
        if not (-0.5 <= x <= size[0] and -0.5 <= y <= size[1]):
            return f"lie outside the photo: ({x:g}, {y:g}) is not within {size[0]} by {size[1]}"
    following = np.roll(corners, -2, axis=0) - np.roll(corners, -1, axis=0)
    bends = -_bends(corners) if mirrored else _bends(corners)
    order = "give them in the order top-left, top-right, bottom-right, bottom-left"
    if (bends < 0).all():
        return f"run {'' if mirrored else 'anti'}clockwise, unlike the other corners; {order}"
    if (bends < 0).any():
        return f"cross or fold inward; {order}"
    places = np.array(corner_places(zone))
    cells = np.hypot(*(np.roll(places, -1, axis=0) - places).T)
    depths = bends / np.maximum(np.hypot(*following.T), 1)
    if (depths < MIN_CELL_PIXELS * cells).any():
        single = min(zone.rows, zone.cols) == 1
        marks = "the zone's outer corners" if single else "the centres of its corner cells"
        return f"are too close together or lie in a line; they mark {marks}"
    return None
