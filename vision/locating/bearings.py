"""Where the owner has said that the zones lie, in a form that can be stored as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from companion.table import Zone
from vision.geometry import Pose, Size, project, scale_of
from vision.lesson import corner_places, outline
from vision.photos import MAX_SIDE


def to_json(zones: Sequence[Zone], poses: Mapping[str, Pose], size: Size) -> dict[str, Any]:
    corners = {
        zone.name: project(poses[zone.name], corner_places(zone)).round(1).tolist()
        for zone in zones
        if zone.name in poses
    }
    return {"size": list(size), "corners": corners}


def from_json(zones: Sequence[Zone], data: Any) -> tuple[dict[str, Pose], Size] | None:
    """None for anything that `to_json` did not give for these zones."""
    try:
        (width, height), poses = map(int, data["size"]), {}
        for zone in (zone for zone in zones if zone.name in data["corners"]):
            corners = np.array(data["corners"][zone.name], float).reshape(4, 2)
            if not np.abs(corners).max() < 4 * MAX_SIDE:
                return None
            poses[zone.name] = outline(zone, tuple(corners))
    except (TypeError, ValueError, LookupError, OverflowError):
        return None
    sound = poses and all(scale_of(pose) > 1 for pose in poses.values())
    in_range = all(0 < side <= 4 * MAX_SIDE for side in (width, height))
    return (poses, (width, height)) if sound and in_range else None
