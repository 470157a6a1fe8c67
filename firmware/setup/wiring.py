"""The strip's layout, the mapping of its pixels, and tests of the strip and the buttons."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from companion.table import BadInput, Button, Lights, Meaning, Point, Signal, Spot
from firmware.box import Box
from firmware.box.devices import Devices
from firmware.box.strip_display import LAYOUT_FILE, forget_layout, save_layout
from firmware.data.settings import table_folder
from firmware.setup.strip_mapping import FLASH_SECONDS, Flasher, Walker
from hardware.buttons import Press
from hardware.strip import Corner, Kind
from vision.geometry import project
from webui.needs import Json

_PLACING = ("pixels", "layout", "corner", "clockwise")
"""The settings that a mapping overrides. A change to one of them discards it."""

_SETTABLE = ("enabled", "brightness", *_PLACING)


class _Trial:
    """Points at the top left square, and notes which buttons are pressed."""

    prompt = "Press each button. The strip should point at the board's top left square."

    def __init__(self, grid: tuple[int, int]) -> None:
        self.pressed: dict[Button, int] = {}
        self._lights = Lights(Signal.PLAYING, *grid, spots=(Spot(0, 0, Meaning.CHOSEN),))

    def press(self, press: Press) -> None:
        self.pressed = {**self.pressed, press.button: self.pressed.get(press.button, 0) + 1}

    def light(self, devices: Devices) -> None:
        devices.light(self._lights)


class _Mapping:
    """Runs a Walker on the presses, or a Flasher on the camera's frames."""

    def __init__(self, box: Box, mapper: Walker | Flasher, folder: Path) -> None:
        self.mapper, self.folder = mapper, folder
        self._box, self._shown_at = box, box.clock()

    @property
    def prompt(self) -> str:
        return self.mapper.prompt

    def press(self, press: Press) -> None:
        if isinstance(self.mapper, Walker):
            self.mapper = self.mapper.press(press.button)

    def light(self, devices: Devices) -> None:
        mapper, capture = self.mapper, self._box.capture
        seen = capture and capture.at >= self._shown_at + FLASH_SECONDS
        if capture and seen and isinstance(mapper, Flasher) and not mapper.done:
            mapper.see(capture.frame)
            self._shown_at = self._box.clock()
        devices.strip.show(mapper.frame())


class BoxWiring:
    def __init__(self, box: Box) -> None:
        self._box, self._lease = box, box.lease
        self._task: _Trial | _Mapping | None = None
        self._name = self._outcome = ""
        self._frame: object = None

    def status(self) -> Json:
        task, settings = self._task, self._box.settings
        if task and self._lease.holder is not task:
            task = None
        elif task:
            self._lease.lend(task)
        layout, faults = self._layout_file(), self._box.view.health.faults
        return {
            "strip": {key: getattr(settings.strip, key) for key in _SETTABLE},
            "mapped": layout is not None and layout.exists(),
            "buttons": list(settings.buttons.pins),
            "task": self._name if task else None,
            "prompt": task.prompt if task else self._outcome,
            "pressed": task.pressed if isinstance(task, _Trial) else {},
            "faults": {k: v for k, v in faults.items() if k in ("strip", "buttons", "buzzer")},
        }

    def strip(
        self,
        enabled: bool,
        pixels: int,
        layout: str,
        corner: str,
        clockwise: bool,
        brightness: float,
    ) -> None:
        before, saved = self._box.settings.strip, self._layout_file()
        if layout not in list(Kind) or corner not in list(Corner):
            raise BadInput(f"layout is {' or '.join(Kind)}, and corner {' or '.join(Corner)}")
        placed = replace(before, layout=Kind(layout), corner=Corner(corner), clockwise=clockwise)
        after = replace(placed, enabled=enabled, pixels=pixels, brightness=brightness)
        self._box.change_settings(lambda now: replace(now, strip=after))
        if saved and any(getattr(before, key) != getattr(after, key) for key in _PLACING):
            forget_layout(saved.parent)
            self._box.reload_strip(saved.parent)

    def start(self, task: str) -> None:
        strip, grid = self._box.settings.strip, self._box.view.game.equipment.scene.grid
        if task == "test":
            self._task = _Trial(grid)
        elif task not in ("map_by_buttons", "map_by_camera"):
            raise BadInput("task must be test, map_by_buttons or map_by_camera")
        elif (layout := self._layout_file()) is None:
            raise BadInput("A mapping is kept with a table, so teach one first.")
        else:
            shape = strip.layout, strip.pixels, *grid
            by_hand = task == "map_by_buttons"
            mapper = (
                Walker(*shape, strip.clockwise) if by_hand else Flasher(*shape, self._squares())
            )
            self._task = _Mapping(self._box, mapper, layout.parent)
        self._name, self._outcome = task, ""
        self._lease.lend(self._task)

    def press(self, button: Button) -> None:
        """For mapping a strip on a box that has no buttons."""
        if not isinstance(task := self._task, _Mapping):
            raise BadInput("The strip is not being mapped.")
        self._box.call(partial(task.press, Press(button)))
        self._box.call(self.tend)

    def stop(self) -> None:
        self._lease.end(self._task)
        self._task = None

    def _layout_file(self) -> Path | None:
        name = self._box.table_name
        return table_folder(self._box.data, name) / LAYOUT_FILE if name else None

    def tend(self) -> None:
        """A mapping keeps the strip for as long as it makes headway, and is saved at its end."""
        if isinstance(task := self._task, _Mapping) and self._lease.holder is task:
            if task.mapper.done:
                self._finish(task)
            elif self._frame != (frame := list(task.mapper.frame())):
                self._frame = frame
                self._lease.lend(task)

    def _finish(self, task: _Mapping) -> None:
        try:
            save_layout(task.folder, task.mapper.layout())
        except (BadInput, OSError) as error:
            self._outcome = f"The mapping failed: {error}."
        else:
            self._box.reload_strip(task.folder)
            self._outcome = "The strip is mapped."
        self.stop()

    def _squares(self) -> dict[tuple[int, int], Point]:
        """Each square's centre in the camera's picture, by its column and row on the board."""
        scene, capture = self._box.view.game.equipment.scene, self._box.capture
        if capture is None or not set(scene.board) <= set(capture.outlines):
            raise BadInput("The camera must see the whole board for that.")
        squares = {}
        for zone in (scene.part(name).zone for name in scene.board):
            for cell in zone.cells:
                row, col = scene.on_grid(cell) or (0, 0)
                x, y = project(capture.outlines[zone.name], [zone.place(*cell[1:])])[0]
                squares[col, row] = x, y
        return squares
