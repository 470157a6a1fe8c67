"""Joins the box to the page, serves it, and tells the owner where it is."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import segno
from flask import Flask

from firmware.box.loop import Box
from firmware.data.folder import note_port
from firmware.data.pairings import PairingFile
from firmware.page.pictures import BoxPictures
from firmware.page.play import BoxPlay
from firmware.page.records import BoxRecords
from firmware.page.simulator import SimulatorHands
from firmware.setup.cameras import Cameras
from firmware.setup.device_lease import DeviceLease
from firmware.setup.session import Session
from firmware.setup.taught_tables import TaughtTables
from firmware.setup.wiring import BoxWiring
from firmware.simulator.box import Simulator
from webui.app import create_app
from webui.needs import Services
from webui.server import Served, running


@contextmanager
def page_for(box: Box, simulator: Simulator | None = None) -> Iterator[Flask]:
    """The app, with no server. Leaving stops any teaching that is under way."""
    box.devices.pairing = pairings = PairingFile(box.data, box.clock, box.faults)
    lease, hands = DeviceLease(box), SimulatorHands(simulator) if simulator else None
    setup = Session(box, lease, hands or Cameras(box))
    services = Services(
        *(BoxPlay(box), BoxPictures(box), pairings, BoxRecords(box)),
        *(setup, TaughtTables(box), BoxWiring(box, lease), hands),
    )
    with setup:
        server = box.settings.server
        app = create_app(services, server.names, box.clock, server.pair_everyone)
        app.config["OWN_TOKEN"] = pairings.own_token
        yield app


@contextmanager
def serve(
    box: Box, host: str, port: int, simulator: Simulator | None = None, as_json: bool = False
) -> Iterator[Served]:
    """Serves in the background, and prints where: with a QR code, or as one line of JSON."""
    with page_for(box, simulator) as app, running(app, host, port) as served:
        note_port(box.data, served.port, app.config["OWN_TOKEN"])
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
