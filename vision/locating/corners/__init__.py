"""Finds a lesson's zones with no taps, from how its photos differ and what its labels say.

    lesson = with_corners(lesson)    # every zone, or BadInput that asks for taps
    lesson = proposed(lesson)        # the zones that can be found; the rest stay absent

A grid is accepted only if it agrees with the labels cell by cell, and no other placing does.
"""

from vision.locating.corners.zones import proposed, with_corners

__all__ = ["proposed", "with_corners"]
