"""A whole box and its simulated table, driven from one thread on a clock that a test advances."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from companion.game import AnyGame
from companion.referee import Ruling, events
from companion.table import Button, Cell, Layout, Meaning, Reading, Status, ZoneReading
from companion.view import View
from firmware.data.settings import parse_settings
from firmware.simulator.box import Simulator
from firmware.simulator.hands import carry_out
from firmware.simulator.keys import keys_for
from hardware.clock import ManualClock
from hardware.simulated import SimulatedTable
from hardware.strip import Pixels
from hardware.strip.decode import lit_spots
from vision.table import Table

FRAME_SECONDS = 0.1

SETTLE_SECONDS = 0.4
"""Long enough for the reader to find the table still, and well short of any warning."""

CYCLE_SECONDS = 8.0
"""Long enough for a ring to point at a dozen squares in turn."""


class ScriptedTable:
    """Cells go by their names in the game, such as "c2". A call returns once the box has seen it.

    `box`, `simulator`, `physical` and `mocks` are there for whatever this class lacks.
    """

    def __init__(
        self,
        data: Path,
        game: str,
        options: Mapping[str, object],
        settings: str,
        seed: int,
        camera: bool,
        teacher: Callable[[AnyGame], Table] | None,
    ) -> None:
        chosen = parse_settings(settings)
        rules = {**chosen.rules, game: {**chosen.rules.get(game, {}), **options}}
        self._settings = replace(
            chosen, game=game, rules=rules, camera=replace(chosen.camera, enabled=camera)
        )
        self.clock, self.data, self._seed = ManualClock(), data, seed
        self.rulings: list[Ruling] = []
        """All that the referee has said."""
        self._pictures, self._hands = teacher is not None, 0
        self._switch_on()
        if teacher:
            self.simulator.install(teacher(self.game))
        self.advance(SETTLE_SECONDS)

    def _switch_on(self) -> None:
        self.simulator = Simulator(self.data, self._settings, self.clock, seed=self._seed)
        self.simulator.paused, self.simulator.blank = True, not self._pictures
        self.box, self.mocks, self._heard = self.simulator.box, self.simulator.mocks, 0

    # What there is to see.

    @property
    def view(self) -> View:
        return self.box.view

    @property
    def game(self) -> AnyGame:
        return self.box.state.game

    @property
    def physical(self) -> SimulatedTable:
        return self.simulator.table

    @property
    def pixels(self) -> Pixels:
        return self.mocks.strip.pixels

    def lit(self) -> set[tuple[str, Meaning]]:
        """The cells that the strip's pixels point at, and why. Watching them takes some seconds."""
        frames, strip = [], self.simulator.devices.strip
        for _ in range(round(CYCLE_SECONDS / FRAME_SECONDS)):
            self.clock.advance(FRAME_SECONDS)
            self._run()
            frames.append(self.pixels)
        scene = self.game.equipment.scene
        cells = {scene.on_grid(c): c for zone in scene.board for c in scene.part(zone).zone.cells}
        spots = lit_spots(frames, strip.layout)
        name = self.game.equipment.cell_name
        return {(name(cells[row, col]), meaning) for row, col, meaning in spots}

    # Hands on the table.

    @contextmanager
    def hand(self) -> Iterator[None]:
        """The camera sees nothing of what is done inside until the hand has gone."""
        self._hands += 1
        if self._hands == 1:
            self.physical.reach(self.game.tracker.cells[len(self.game.tracker.cells) // 2])
            self.advance(FRAME_SECONDS)
        try:
            yield
        finally:
            self._hands -= 1
        if not self._hands:
            self.physical.withdraw()
            self.advance(SETTLE_SECONDS)

    def move(self, source: str, target: str) -> None:
        with self.hand():
            self.physical.move(self.cell(source), self.cell(target))

    def pivot(self, cell: str, quarters: int = 1) -> None:
        """Quarters count clockwise."""
        with self.hand():
            self.physical.pivot(self.cell(cell), quarters)

    def lift(self, cell: str) -> str:
        """Takes a piece off, and gives its letter."""
        with self.hand():
            return self.physical.lift(self.cell(cell))

    def put(self, cell: str, letter: str) -> None:
        with self.hand():
            self.physical.put(self.cell(cell), letter)

    def turn(self, zone: str, quarters: int = 1) -> None:
        with self.hand():
            self.physical.turn(zone, quarters)

    def set(self, zone: str, rows: str | None) -> None:
        """Lays out a zone from its rows joined by `/`. None puts its lid on."""
        self.lay({zone: None if rows is None else tuple(map(tuple, rows.split("/")))})

    def lay(self, layout: Layout | None = None) -> None:
        """Lays out those zones. With none, it makes the table match the game."""
        with self.hand():
            self.physical.lay(layout or self.view.layout)

    def play(self, *actions: str) -> None:
        """Carries out legal actions by hand, all before the hand leaves."""
        position = self.box.state.position
        with self.hand():
            for action in actions:
                position = self.game.play(position, action)
                carry_out(self.physical, self.game, action, position)

    def cell(self, name: str) -> Cell:
        for part in self.game.equipment.scene.parts:
            lie = part.zone.lies_as(self.physical.layout().get(part.zone.name) or ())
            for cell in part.zone.turned(lie or 0).cells:
                if self.game.equipment.cell_name(cell) == name:
                    return cell
        raise ValueError(f"the table has no cell named {name!r}")

    # Buttons and the page.

    def press(self, *buttons: str) -> None:
        for button in buttons:
            self.mocks.buttons.press(Button(button))
            self._run()

    def hold(self, button: str) -> None:
        self.mocks.buttons.hold(Button(button))
        self._run()

    def record(self, *actions: str) -> None:
        """Presses whichever buttons record these actions."""
        for action in actions:
            if not (keys := keys_for(self.box.state, action)):
                raise ValueError(f"no buttons record {action} just now")
            self.press(*keys)

    def send(self, command: events.Event) -> list[Ruling]:
        """As the page does. Raises BadInput if it is refused."""
        rulings = self.box.send(command, self.view.revision)
        self._run()
        return rulings

    # Time and faults.

    def advance(self, seconds: float) -> None:
        """Lets time pass, with the camera running."""
        for _ in range(max(1, round(seconds / FRAME_SECONDS))):
            self.clock.advance(FRAME_SECONDS)
            self.simulator.act()
            self._look()
            self._run()

    def autoplay(self, seconds: float = 600) -> None:
        """Lets the demo's players go on until there is a result, or that long has passed."""
        self.simulator.paused, until = False, self.clock() + seconds
        while self.view.result is None and self.clock() < until:
            self.advance(FRAME_SECONDS)
        self.simulator.paused = True
        self.advance(FRAME_SECONDS)

    def unplug(self, device: str) -> None:
        """The "camera", "strip" or "buzzer" fails until it is plugged in."""
        self.mocks.plug(device, False)
        self.advance(2.0)

    def plug_in(self, device: str) -> None:
        self.mocks.plug(device, True)
        for _ in range(600):  # a failed device is tried again ever less often
            if device in self.view.health.faults:
                self.advance(FRAME_SECONDS)
        self.advance(SETTLE_SECONDS)

    def restart(self) -> None:
        """Switches the box off and on. The pieces stay where they are."""
        physical = self.physical
        self.close()
        self._switch_on()
        self.simulator.table = physical
        self.advance(SETTLE_SECONDS)

    def close(self) -> None:
        self.box.close()

    def _look(self) -> None:
        if self._pictures:
            self.box.look()
        elif self.simulator.devices.camera.read() is None:
            self.box.see(events.Seen(None))
        elif self._hands:
            self.box.see(events.Seen(Reading({}, still=False)))
        else:
            lost = {part.zone.name: ZoneReading(Status.LOST) for part in self.physical.scene.parts}
            self.box.see(events.Seen(Reading({**lost, **Reading.of(self.physical.layout()).zones})))

    def _run(self) -> None:
        while self.box.turn():
            self._listen()
        self._listen()

    def _listen(self) -> None:
        for number, ruling in self.view.said:
            if number > self._heard:
                self._heard = number
                self.rulings.append(ruling)
