"""What surrounds a game's set: the cloth, the finish of the parts, the camera and the light."""

from dataclasses import dataclass, replace
from random import Random

from companion.table import Scene

LIGHTS = ("room", "lamp", "dim", "cast", "glare", "shadow")
"""The kinds of light that `Light.named` knows. "shadow" is that of a player leaning over."""


@dataclass(frozen=True)
class Room:
    cloth: str = "wood"
    """One of `textures.CLOTHS`."""
    cloth_colour: str = "#9a7350"
    finish: str = "print"
    """One of `textures.FINISHES`, for the board."""
    gloss: float = 0.45
    """Of the pieces, from 0 for felt to 1 for glass."""
    side: float = 4.0
    """Where the camera stands, in degrees clockwise from the scene's bottom edge."""
    tilt: float = 17.0
    """Degrees from overhead."""
    fill: float = 0.87
    """The share of the picture's width or height that the set takes up."""
    barrel: float = 0.04
    """Lens distortion: the share by which the picture's corners are drawn in."""
    focus: float = 0.55
    """The lens's blur, in pixels."""


@dataclass(frozen=True)
class StagedScene(Scene):
    """A scene that brings its own room."""

    room: Room


@dataclass(frozen=True)
class Light:
    gain: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """Red, green and blue."""
    bearing: float = 310.0
    """Where it comes from, in degrees clockwise from the scene's top edge."""
    elevation: float = 60.0
    shadow: float = 0.38
    """The share of the light that a shadow loses."""
    softness: float = 0.3
    """A shadow's blur, as a share of the height of what casts it."""
    falloff: float = 0.08
    """The share by which the near side of the picture is brighter than the middle."""
    noise: float = 2.0
    """The sensor's, in grey levels."""
    glare: float = 0.0
    """Grey levels added at the middle of a reflection."""
    shade: float = 0.0
    """The share of the light that is lost in the shadow of something outside the picture."""
    spot: tuple[float, float] = (0.5, 0.5)
    """Where the glare or the shade falls, as shares of the picture's width and height."""

    @classmethod
    def named(cls, name: str, chance: Random) -> "Light":
        """One of the many lights of a kind in LIGHTS, except that there is only one "room"."""
        pick = chance.uniform
        base = cls(bearing=pick(0, 360), spot=(pick(0.35, 0.65), pick(0.3, 0.7)))
        lamp = replace(base, elevation=pick(25, 45), softness=0.05, falloff=pick(0.25, 0.5))
        level = pick(0.35, 0.6)
        return {
            "room": cls(),
            "lamp": replace(
                lamp, gain=(1.12, pick(0.9, 1), pick(0.62, 0.8)), shadow=pick(0.5, 0.72)
            ),
            "dim": replace(base, gain=(level, level * 0.95, level * 0.85), noise=pick(3, 6)),
            "cast": replace(base, gain=(pick(0.65, 1.2), pick(0.8, 1.1), pick(0.6, 1.25))),
            "glare": replace(base, glare=pick(60, 130)),
            "shadow": replace(base, shade=pick(0.3, 0.55)),
        }[name]
