"""From a press on a mock pin to the strip's update, with the camera's loop running."""

import statistics
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from companion.referee import events
from companion.table import Button
from firmware.box.supervisor import CAMERA, Supervisor
from firmware.cli.running import FRAME_SECONDS
from firmware.data.settings import Settings
from firmware.simulator import script
from firmware.simulator.box import Simulator
from hardware.strip import Colour

CHOICES, ACTIONS = 400, 100
BETWEEN_SECONDS = 0.013
"""Out of step with the camera and the loop, so that presses meet every part of their work."""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        simulator = Simulator(Path(folder), Settings(), time.monotonic)
        simulator.teach()
        with closing(Supervisor(simulator.box)) as supervisor:
            supervisor.start(CAMERA, simulator.box.look, FRAME_SECONDS)
            threading.Thread(target=_press_away, args=(simulator, supervisor.stop)).start()
            supervisor.run_game()


def _press_away(simulator: Simulator, stop: threading.Event) -> None:
    box, strip = simulator.box, simulator.mocks.strip
    shown, show, before = threading.Event(), simulator.devices.strip.show, box.view.lights

    def watched_show(pixels: Sequence[Colour]) -> None:
        show(pixels)
        if box.view.lights != before:
            shown.set()

    def timed(button: Button) -> float:
        nonlocal before
        time.sleep(BETWEEN_SECONDS)
        before = box.view.lights
        shown.clear()
        began = time.perf_counter()
        simulator.mocks.buttons.press(button)
        if not shown.wait(5):
            raise RuntimeError(f"the strip did not answer {button}: {strip.pixels}")
        return time.perf_counter() - began

    try:
        simulator.devices.strip.show = watched_show  # type: ignore[method-assign]
        game = box.state.game
        simulator.table.lay(game.layout(script.start(game, 0)))
        while box.view.position is None:
            time.sleep(FRAME_SECONDS)
        _report("choosing a fish", [timed(Button.NEXT) for _ in range(CHOICES)])
        actions = []
        for _ in range(ACTIONS):
            box.send(events.Choose("c2"))
            actions.append(timed(Button.SWIM))
            box.send(events.Undo())
        _report("an action, which waits for the disk", actions)
    finally:
        stop.set()


def _report(what: str, seconds: list[float]) -> None:
    median, worst = statistics.median(seconds), statistics.quantiles(seconds, n=100)[98]
    print(f"press to strip, {what}: {median * 1e3:.1f} ms median, {worst * 1e3:.1f} ms at 99%")


if __name__ == "__main__":
    main()
