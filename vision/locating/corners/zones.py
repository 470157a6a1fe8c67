"""Finds the zones one after another, and writes their corners into the lesson."""

from dataclasses import replace

import cv2
import numpy as np

from companion.table import EMPTY, BadInput, Mount, Zone
from vision.geometry import Array, Pose, handedness, invert, project
from vision.lesson import Corners, Lesson, corner_places, outer_places, outline
from vision.locating.corners.evidence import Changes, Looks
from vision.locating.corners.search import locate
from vision.locating.corners.stack import Layer, Stack
from vision.locating.corners.tiling import locate_tiled
from vision.photos import photo_size, rescale

MOVED = 0.35
"""Cells by which a zone must have moved in a photo for that photo to get corners of its own."""

_Poses = dict[int, Pose]
"""A zone's pose in working pixels, as it lies in each layer where it is known."""


def with_corners(lesson: Lesson) -> Lesson:
    lesson = proposed(lesson)
    if missing := [zone.name for zone in lesson.zones if zone.name not in lesson.corners]:
        raise BadInput(
            f"cannot find {', '.join(missing)} from the differences between the photos: tap the "
            'corners on the set-up page, or give "corners" in the lesson'
        )
    return lesson


def proposed(lesson: Lesson) -> Lesson:
    """One zone cannot tell a mirrored camera from mirrored labels, but several that agree can."""
    tapped = [outline(z, c) for z in lesson.zones if (c := lesson.corners.get(z.name))]
    if len(tapped) == len(lesson.zones):
        return lesson
    stack = Stack.of(lesson)
    found = _found(lesson, stack.mirrored() if tapped and handedness(tapped[0]) < 0 else stack)
    if tapped or len(found.corners) == len(lesson.zones):
        return found
    mirrored = _found(lesson, stack.mirrored())
    return mirrored if len(mirrored.corners) > max(len(found.corners), 1) else found


def _found(lesson: Lesson, stack: Stack) -> Lesson:
    wanted = [zone for zone in lesson.zones if zone.name not in lesson.corners]
    to_stack = invert(stack.layers[0].to_photo)
    known = {z: to_stack @ outline(z, c) for z in lesson.zones if (c := lesson.corners.get(z.name))}
    # The largest zone shows the table's plane best. Each of the rest may need it, so try twice.
    wanted.sort(key=lambda zone: (zone.mount is Mount.LOOSE, -min(zone.rows, zone.cols)))
    for _ in range(2):
        before = len(known)
        for zone in wanted:
            if zone not in known and (poses := _poses(zone, lesson, stack, known)):
                known[zone] = next(iter(poses.values()))
                lesson = _placed(lesson, zone, stack, poses)
        if len(known) == before:
            break
    return lesson


def _poses(zone: Zone, lesson: Lesson, stack: Stack, known: dict[Zone, Pose]) -> _Poses:
    grids = [other for other in known if min(other.rows, other.cols) > 1]
    plane = known[max(grids, key=lambda other: min(other.rows, other.cols))] if grids else None
    opened = [n for n, layer in enumerate(stack.layers) if layer.photo.cells[zone.name]]
    free = _unclaimed(stack, known)
    if zone.mount is Mount.LOOSE and any(other.mount is not Mount.LOOSE for other in lesson.zones):
        if plane is None:  # a tray's few pieces would fit too many grids of any slant and turn
            return {}
        mixed = [number for number in opened if _has_gaps(stack.layers[number], zone)]
        lying = {number: _lying(zone, stack.layers[number]) for number in mixed}
        mixed.sort(key=lambda number: lying[number] != zone)
        found = {n: locate(lying[n], Looks(stack, n, lying[n], free), plane) for n in mixed}
        poses = {number: pose for number, pose in found.items() if pose is not None}
        if any(lying[number] == zone for number in poses):
            return poses
    pose = locate(zone, Changes(stack, zone, lesson.pieces, free), plane)
    if pose is None:
        pose = locate_tiled(zone, stack, free)
    return (
        {} if pose is None else {n: pose for n in opened if _lying(zone, stack.layers[n]) == zone}
    )


def _lying(zone: Zone, layer: Layer) -> Zone:
    return zone.turned(zone.lies_as(layer.photo.cells[zone.name] or ()) or 0)


def _has_gaps(layer: Layer, zone: Zone) -> bool:
    return any(EMPTY in row for row in layer.photo.cells[zone.name] or ())


def _unclaimed(stack: Stack, known: dict[Zone, Pose]) -> Array:
    free = np.ones(stack.layers[0].picture.shape[:2], np.uint8)
    for zone, pose in known.items():
        cv2.fillConvexPoly(free, np.rint(project(pose, outer_places(zone))).astype(np.int32), 0)
    return free


def _placed(lesson: Lesson, zone: Zone, stack: Stack, poses: _Poses) -> Lesson:
    def corners_in(layer: Layer, pose: Pose, zone: Zone = zone) -> Corners:
        return tuple(map(tuple, project(layer.to_photo @ pose, corner_places(zone)).tolist()))

    first = stack.layers[0]
    corners, photos = corners_in(first, next(iter(poses.values()))), list(lesson.photos)
    for number, pose in poses.items():
        layer = stack.layers[number]
        own = corners_in(layer, pose, _lying(zone, layer))
        sizes = map(photo_size, (first.photo.path, layer.photo.path))
        expected = outline(zone, rescale(corners, *sizes))
        if np.abs(project(invert(expected), own) - corner_places(zone)).max() > MOVED:
            photo = photos[layer.number]
            photos[layer.number] = replace(photo, corners={zone.name: own, **photo.corners})
    return replace(lesson, corners={**lesson.corners, zone.name: corners}, photos=tuple(photos))
