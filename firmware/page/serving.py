"""Joins the box to the page, serves it, and tells the owner where it is."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import segno
from flask import Flask

from companion.table import BadInput, Button
from firmware.box import Box
from firmware.demo.simulator import Simulator
from firmware.page.pictures import BoxPictures
from firmware.page.play import BoxPlay
from firmware.page.records import BoxRecords
from firmware.page.simulator import SimulatorHands
from firmware.pairings import PairingFile
from firmware.setup.bench import Bench
from firmware.setup.cameras import Cameras
from firmware.setup.loan import Loan
from firmware.setup.session import Session
from firmware.setup.shelf import Shelf
from hardware.buttons import Press
from webui.app import create_app
from webui.needs import Services
from webui.server import Served, running

PAIRING_PRESS = Press(Button.END_TURN, held=True)
"""A hold, since an ordinary press in the course of a game must never let a stranger in."""


@contextmanager
def page_for(box: Box, simulator: Simulator | None = None) -> Iterator[Flask]:
    """The app, with no server. Leaving stops any teaching that is under way."""
    pairings = PairingFile(box.data, box.clock)

    def claim(press: Press) -> bool:
        with suppress(BadInput, OSError):
            return press == PAIRING_PRESS and pairings.grant()
        return False

    box.claim = claim
    loan, hands = Loan(box), SimulatorHands(simulator) if simulator else None
    setup = Session(box, loan, hands or Cameras(box))
    services = Services(
        *(BoxPlay(box), BoxPictures(box), pairings, BoxRecords(box)),
        *(setup, Shelf(box), Bench(box, loan), hands),
    )
    with setup:
        yield create_app(services, box.settings.server.names, box.clock)


@contextmanager
def serve(
    box: Box, host: str, port: int, simulator: Simulator | None = None, as_json: bool = False
) -> Iterator[Served]:
    """Serves in the background, and prints where: with a QR code, or as one line of JSON."""
    with page_for(box, simulator) as app, running(app, host, port) as served:
        if port not in (0, served.port):
            print(f"Port {port} is taken, so the page is on port {served.port}.", file=sys.stderr)
        print(json.dumps(served._asdict()) if as_json else whereabouts(served), flush=True)
        yield served


def whereabouts(served: Served) -> str:
    first, *others = served.addresses
    lines = [f"The page is at {first}", *(f"        also at {other}" for other in others)]
    if first.startswith(("http://127.", "http://[::1]")):
        lines.append("Only this machine can open it. With --host 0.0.0.0, a phone can too.")
    drawn = io.StringIO()
    segno.make(first).terminal(drawn, compact=True, border=2)
    with suppress(UnicodeEncodeError):  # as in an old Windows console
        drawn.getvalue().encode(sys.stdout.encoding or "ascii")
        lines.append(drawn.getvalue().rstrip("\n"))
    return "\n".join(lines)
