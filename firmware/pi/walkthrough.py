"""The checks that need an owner at the box: press each button, watch each pixel, and listen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from queue import SimpleQueue

from companion.table import Button, Sound
from firmware.box.devices import POLL_SECONDS, Devices
from firmware.data.settings import Settings
from firmware.pi.checks import Finding
from hardware.buttons import Press
from hardware.strip import OFF
from hardware.strip.palette import WHITE

PRESS_SECONDS = 10.0
"""Long enough to find a button by its label."""

PIXEL_SECONDS = 0.12
"""Slow enough to follow by eye."""

TUNE_SECONDS = 1.0

PRIMARIES = {"r": (255, 0, 0), "g": (0, 255, 0), "b": (0, 0, 255)}


@dataclass(frozen=True)
class Walkthrough:
    devices: Devices
    settings: Settings
    presses: SimpleQueue[Press]
    say: Callable[[str], object]
    ask: Callable[[str], str]
    sleep: Callable[[float], object]

    def run(self) -> Iterator[Finding]:
        """Leaves out whatever is switched off, or did not open."""
        faults = self.devices.faults()
        if "buttons" not in faults:
            yield from map(self._button, self.settings.buttons.pins)
        if self.settings.strip.enabled and "strip" not in faults:
            yield self._colours()
            yield self._pixels()
        if self.settings.buzzer.enabled and "buzzer" not in faults:
            yield self._buzzer()

    def _button(self, button: Button) -> Finding:
        name, pins = button.label, self.settings.buttons.pins
        while not self.presses.empty():
            self.presses.get()
        self.say(f"Press {name}.")
        self._wait(PRESS_SECONDS, until=lambda: not self.presses.empty())
        if self.presses.empty():
            fix = f'Wire it from GPIO{pins[button]} to ground, or set buttons.{button} = "none".'
            return Finding("button", False, f"{name} did nothing. {fix}")
        if (pressed := self.presses.get().button) is not button:
            fix = f"Set buttons.{button} = {pins[pressed]}, and buttons.{pressed} to its own pin."
            return Finding("button", False, f"{name} acts as {pressed.label}. {fix}")
        return Finding("button", True, f"{name} works.")

    def _colours(self) -> Finding:
        seen = {}
        for sent, colour in PRIMARIES.items():
            self.devices.strip.fill(colour)
            answer = self.ask("Is the strip red, green, blue, or none of those? [r/g/b/n] ")
            seen[sent.upper()] = answer.strip().upper()[:1]
            if seen[sent.upper()] not in ("R", "G", "B"):
                break
        self.devices.strip.fill(OFF)
        if sorted(seen.values()) != sorted("RGB"):
            fix = 'Check its 5 V, ground and data wires. If it is mottled, try order = "GRBW".'
            return Finding("colours", False, f"The strip is dark or muddled. {fix}")
        order = self.settings.strip.order
        if (true_order := order.translate(str.maketrans(seen))) != order:
            return Finding("colours", False, f'They are swapped. Set strip.order = "{true_order}".')
        return Finding("colours", True, "Red, green and blue are right.")

    def _pixels(self) -> Finding:
        count = self.settings.strip.pixels
        self.say("Watch a white light walk along the strip.")
        for pixel in range(count):
            self.devices.strip.show([*[OFF] * pixel, WHITE])
            self._wait(PIXEL_SECONDS)
        whole = self._confirm("Did it light every pixel, and stop on the last?")
        self.devices.strip.fill(OFF)
        if whole:
            return Finding("pixels", True, f"All {count} work.")
        fix = "Count them and set strip.pixels, or cut out the first one that stays dark."
        return Finding("pixels", False, f"The strip does not have {count} working pixels. {fix}")

    def _buzzer(self) -> Finding:
        self.devices.play(Sound.WON)
        self._wait(TUNE_SECONDS)
        if self._confirm("Did you hear four rising notes?"):
            return Finding("sound", True, "The buzzer works.")
        pin = self.settings.buzzer.pin
        fix = f"Wire a passive one to GPIO{pin}, or set buzzer.enabled = false."
        return Finding("sound", False, f"The buzzer played no tune. {fix}")

    def _confirm(self, question: str) -> bool:
        return self.ask(f"{question} [y/n] ").strip().lower().startswith("y")

    def _wait(self, seconds: float, until: Callable[[], bool] = lambda: False) -> None:
        for _ in range(round(seconds / POLL_SECONDS)):
            if until():
                return
            self.sleep(POLL_SECONDS)
            self.devices.poll()
