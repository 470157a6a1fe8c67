"""A physical table for any game's scene, and the frames that a camera would take of it.

    table = SimulatedTable(scene, seed=1)    # or restyle(scene, 7): another set in another room
    table.lay(layout)
    table.turn("pool", 1)
    table.light("lamp")
    frame = table.frame()

`write_lesson` photographs layouts into a lesson that `teach` accepts.
"""

from hardware.simulated.lessons import write_lesson
from hardware.simulated.props import SKINS
from hardware.simulated.restyle import restyle
from hardware.simulated.room import LIGHTS, Light, Room
from hardware.simulated.table import SimulatedTable

__all__ = ["LIGHTS", "SKINS", "Light", "Room", "SimulatedTable", "restyle", "write_lesson"]
