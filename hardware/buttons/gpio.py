"""Reads the buttons through gpiozero, on whichever pin factory it is given."""

import logging
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial

from gpiozero import InputDevice

from companion.table import Button
from hardware.buttons.debounce import CHORD, CHORD_SECONDS, Contact, Press
from hardware.clock import Clock
from hardware.errors import DeviceError, cause
from hardware.pins import PinFactory

DEFAULT_PINS: Mapping[Button, int] = dict(zip(Button, (5, 6, 16, 17, 22, 23, 24, 27), strict=True))
"""BCM numbers that leave I2C, SPI, PWM, I2S and the serial port free."""

OnPress = Callable[[Press], object]
"""Called on the pin library's thread or by `poll`. It should only put the press on a queue."""

log = logging.getLogger(__name__)


class Buttons:
    """Any button may be left out of `pins`. Call `poll` some 50 times a second."""

    def __init__(
        self, factory: PinFactory, pins: Mapping[Button, int], clock: Clock, on_press: OnPress
    ) -> None:
        self._factory, self._clock, self._on_press = factory, clock, on_press
        self._inputs: dict[Button, InputDevice] = {}
        self._contacts: dict[Button, Contact] = {}
        self._ticks: dict[Button, float] = {}
        self._callbacks: list[object] = []  # gpiozero holds them only weakly
        self._lock = threading.RLock()
        self._chord_made = self._chord_down = False
        with ExitStack() as claims:
            for button, pin in pins.items():
                try:
                    self._claim(button, pin, claims)
                except Exception as error:  # each back end has errors of its own
                    raise DeviceError(
                        f"GPIO{pin} cannot be used for {button.label} ({cause(error)}). "
                        f"Stop the program that has it, or change buttons.{button} or gpio.backend."
                    ) from error
            self._claims = claims.pop_all()

    def poll(self) -> None:
        """Reports the presses that end when a button is let go."""
        with self._lock:
            for button, device in self._inputs.items():
                self._report(self._contacts[button].look(device.is_active, self._clock()))
            self._watch_chord()

    def take_chord(self) -> bool:
        """Whether the chord has been held long enough since this was last asked."""
        with self._lock:
            made, self._chord_made = self._chord_made, False
            return made

    @property
    def holding(self) -> bool:
        """A long hold has lasted long enough, so the player can be told to let go."""
        with self._lock:
            return any(contact.held(self._clock()) for contact in self._contacts.values())

    @property
    def stuck(self) -> list[Button]:
        with self._lock:
            return [button for button, one in self._contacts.items() if one.stuck(self._clock())]

    def close(self) -> None:
        with self._lock:
            self._inputs.clear()
        self._claims.close()

    def _claim(self, button: Button, pin: int, claims: ExitStack) -> None:
        # Not gpiozero's Button: that starts a thread for each pin, and times holds by itself.
        # No bounce time is set either, since lgpio drops any press that is shorter.
        device = claims.enter_context(InputDevice(pin, pull_up=True, pin_factory=self._factory))
        self._inputs[button] = device
        self._contacts[button] = Contact(button, device.is_active, self._clock())
        self._callbacks.append(on_edge := partial(self._edge, button))
        claims.callback(setattr, device.pin, "when_changed", None)
        device.pin.edges = "both"
        device.pin.when_changed = on_edge

    def _edge(self, button: Button, ticks: float, level: int) -> None:
        with self._lock:
            last = self._ticks.get(button)
            gap = float("inf") if last is None else self._factory.ticks_diff(ticks, last)
            self._ticks[button] = ticks
            self._watch_chord()
            self._report(self._contacts[button].edge(not level, self._clock(), gap))
            self._watch_chord()

    def _watch_chord(self) -> None:
        """Once both have been down together, neither counts alone, however they are let go."""
        contacts = [self._contacts[button] for button in CHORD if button in self._contacts]
        times = [time for one in contacts if (time := one.down_for(self._clock())) is not None]
        together = len(times) == len(CHORD)
        for contact in contacts if together else ():
            contact.cancel()
        held = together and min(times) >= CHORD_SECONDS
        self._chord_made |= held and not self._chord_down
        self._chord_down = held

    def _report(self, presses: list[Press]) -> None:
        for press in presses:
            try:
                self._on_press(press)
            except Exception:  # one error on lgpio's thread would silence every button for good
                log.exception("A press of %s was dropped.", press.button.label)
