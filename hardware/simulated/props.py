"""Things that get in the camera's way: a hand on its arm, and a mug."""

from companion.table import Art, Circle, Line, Point, Polygon
from hardware.simulated.solids import Solid

SKINS = ("#f1c9ae", "#e0ac8a", "#c68e63", "#9a6644", "#6b4630", "#46302a")

MUG_LAYER, HAND_LAYER = 5, 6

_FINGERS: tuple[tuple[tuple[Point, ...], float], ...] = (
    (((-27, 85), (-29, 42), (-25, 10)), 17),
    (((-8, 80), (-8, 32), (-5, -4)), 18),
    (((11, 82), (13, 38), (15, 6)), 17),
    (((28, 92), (34, 58), (36, 32)), 15),
    (((-22, 142), (-50, 108), (-55, 72)), 21),
)
"""Each one's joints and width in millimetres, with the fingertips near (0, 0)."""

_PALM = ((-30, 78), (0, 72), (30, 84), (33, 120), (21, 165), (-21, 165), (-32, 125))
_FOREARM = ((-21, 160), (21, 160), (31, 290), (-31, 290))
_SLEEVE = ((-34, 250), (34, 250), (46, 420), (50, 680), (-50, 680), (-46, 420))


def hand(at: Point, side: float, skin: str, sleeve: str) -> Solid:
    """With its fingertips over `at`, from `side` degrees clockwise of the scene's bottom edge."""
    art: Art = (
        *(Line(joints, skin, width) for joints, width in _FINGERS),
        Polygon(_PALM, skin, skin, 12),
        Polygon(_FOREARM, skin, skin, 10),
        Polygon(_SLEEVE, sleeve, sleeve, 10),
    )
    return Solid(art, at, side, 0, 22, 30, HAND_LAYER, gloss=0.06, hover=22, finish="print")


def mug(at: Point, angle: float, colour: str) -> Solid:
    art: Art = (
        Line(((36, 0), (60, 0)), colour, 12),
        Circle((0, 0), 40, colour),
        Circle((0, 0), 33, "#3a2414", "#8c8478", 4),
    )
    return Solid(art, at, angle, 0, 90, 3, MUG_LAYER, gloss=0.6)
