"""What the running program asks of systemd: to watch over it, and to switch the Pi off."""

import os
import socket
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from hardware.clock import Clock
from hardware.pins import pi_model

FEED_SECONDS = 2.0
"""Far inside the unit's WatchdogSec, yet not a message for each turn of the loop."""

POWER_OFF = ("systemctl", "--no-ask-password", "--no-block", "poweroff")
"""The installer's polkit rule lets the service's user run this."""

POWER_OFF_SECONDS = 10
"""logind answers at once. This is well inside WatchdogSec, should it not."""


class Watchdog:
    """Speaks systemd's notify protocol. Outside a service it does nothing."""

    def __init__(self, clock: Clock = time.monotonic, environ: Mapping[str, str] = os.environ):
        address = environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._clock, self._due = clock, clock()

    def ready(self) -> None:
        """Call once the page is served: systemd waits for this before it counts the start."""
        self._send(b"READY=1")

    def feed(self) -> None:
        """Call on every turn of the game's loop. When the calls stop, systemd restarts us."""
        if self._clock() >= self._due:
            self._due = self._clock() + FEED_SECONDS
            self._send(b"WATCHDOG=1")

    def _send(self, message: bytes) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
                line.setblocking(False)
                line.sendto(message, self._address)


def shut_down_pi(root: Path = Path("/")) -> str:
    """Asks a Pi to switch off, and leaves any other computer alone. Returns what to say."""
    if pi_model(root) is None:
        return "This computer is not a Raspberry Pi, so it was left on."
    try:
        subprocess.run(POWER_OFF, check=True, capture_output=True, timeout=POWER_OFF_SECONDS)
    except (OSError, subprocess.SubprocessError):
        return (
            "The Pi refused to shut down. Only the service that `shoalwatch install` sets up may."
        )
    return "Shutting down. Unplug the Pi once its green light has stopped flashing."
