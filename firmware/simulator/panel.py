"""A viewer's hands on the simulated table. It also stands in for the cameras during set-up."""

import random

from companion.game import AnyGame
from companion.referee.events import NewGame
from companion.table import NO_CELL, BadInput, Button, Layout, Mount, Scene
from firmware.setup.draft import check_label
from firmware.simulator import script
from firmware.simulator.box import Simulator
from firmware.simulator.hands import middle, mounted
from hardware.simulated import LIGHTS
from vision.photos import Frame
from webui.needs import Json


def _check_layout(scene: Scene, layout: Layout) -> None:
    zones = {part.zone.name: part.zone for part in scene.parts}
    for name, rows in layout.items():
        if (zone := zones.get(name)) is None:
            raise BadInput(f"the zones are {', '.join(zones)}")
        if rows is None and not scene.part(name).lid:
            raise BadInput(f"{name} has no lid")
        if rows is None:
            continue
        if (quarters := zone.lies_as(rows)) is None:
            gaps = f", with {NO_CELL} where it has none" if zone.missing else ""
            raise BadInput(f"{name} has {zone.rows} rows of {zone.cols} cells{gaps}")
        for cell in zone.turned(quarters).cells:
            check_label(scene, cell, rows[cell.row][cell.col], layout)


class SimulatorHands:
    """Touching a piece pauses the scripted players, who would otherwise put it back."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self._light, self._reaching, self._quarters = LIGHTS[0], False, 0

    def status(self) -> Json:
        simulator = self._simulator
        return {
            "paused": simulator.paused,
            "layout": simulator.table.layout(),
            "quarter_turns": self._quarters,
            "pixels": [f"#{bytes(colour).hex()}" for colour in simulator.mocks.strip.pixels],
            "light": self._light,
            "lights": LIGHTS,
            "reaching": self._reaching,
            "plugged": simulator.mocks.plugged,
        }

    def pause(self, paused: bool) -> None:
        self._simulator.paused = paused
        self._reaching &= paused

    def lay(self, layout: Layout) -> None:
        _check_layout(self._simulator.table.scene, layout)
        self.pause(True)
        self._simulator.table.lay(layout)

    def turn(self, quarters: int) -> None:
        if quarters not in (-1, 1, 2):
            raise BadInput("quarters must be 1, -1 or 2")
        for zone in self._zones(Mount.TURNTABLE):
            self._simulator.table.turn(zone, quarters)
        self._quarters += quarters

    def shake(self) -> None:
        game, table = self._simulator.box.view.game, self._simulator.table
        for zone in self._zones(Mount.LOOSE):
            shaken = game.layout(script.start(game, random.getrandbits(32)))
            self.lay({zone: shaken.get(zone)})
            table.shift(zone)

    def press(self, button: Button, held: bool = False) -> None:
        buttons = self._simulator.mocks.buttons
        (buttons.hold if held else buttons.press)(button)

    def chord(self) -> None:
        self._simulator.mocks.buttons.hold_chord()

    def light(self, light: str) -> None:
        if light not in LIGHTS:
            raise BadInput(f"light must be one of {', '.join(LIGHTS)}")
        self._simulator.table.light(light)
        self._light = light

    def knock(self) -> None:
        self._simulator.table.knock()

    def reach(self, reaching: bool) -> None:
        table, self._reaching = self._simulator.table, reaching
        if reaching:
            table.reach(middle(table))
        else:
            table.withdraw()

    def plug(self, device: str, plugged: bool) -> None:
        self._simulator.mocks.plug(device, plugged)

    def _zones(self, mount: Mount) -> list[str]:
        if not (zones := mounted(self._simulator.table, mount)):
            raise BadInput(f"this table has no {mount} part")
        self.pause(True)
        return zones

    # As set-up's `CameraChoice`.

    def find(self) -> list[str]:
        return ["Simulated camera"]

    def preview(self, camera: int) -> Frame | None:
        return self._simulator.table.frame() if camera == 0 else None

    def choose(self, camera: int, game: AnyGame) -> None:
        """The simulated table is always that of the box's game."""
        self.pause(True)
        if game.equipment.scene != self._simulator.box.view.game.equipment.scene:
            self._simulator.box.send(NewGame(game.name, game.options))
