"""Joins the box to the page, serves it, and tells the owner where it is."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Protocol

import segno
from flask import Flask

from firmware.box import Box
from firmware.data.folder import note_port
from firmware.data.pairings import PairingFile
from firmware.page.pictures import BoxPictures
from firmware.setup.cameras import CameraChoice, Cameras
from firmware.setup.session import Session
from firmware.setup.taught_tables import TaughtTables
from firmware.setup.teaching import Teacher
from firmware.setup.wiring import BoxWiring
from vision.teaching import teach
from webui.app import create_app
from webui.needs import Services, Simulator
from webui.server import Served, running


class Hands(Simulator, CameraChoice, Protocol):
    """The demo's simulator panel, which also stands in for the cameras."""


@contextmanager
def page_for(box: Box, hands: Hands | None = None, teacher: Teacher = teach) -> Iterator[Flask]:
    """The app, with no server. Leaving stops any teaching that is under way."""
    pairings = PairingFile(box.data, box.clock, partial(box.set_fault, "pairings"))
    setup, wiring = Session(box, hands or Cameras(box), teacher), BoxWiring(box)
    services = Services(
        box, BoxPictures(box), pairings, box.records, setup, TaughtTables(box), wiring, hands
    )
    with setup, box.serving(pairings, wiring.tend, setup.tend):
        server = box.settings.server
        app = create_app(services, server.names, box.clock, server.pair_everyone)
        app.config["OWN_TOKEN"] = pairings.own_token
        yield app


@contextmanager
def serve(
    box: Box, host: str, port: int, hands: Hands | None = None, as_json: bool = False
) -> Iterator[Served]:
    """Serves in the background, and prints where: with a QR code, or as one line of JSON."""
    with page_for(box, hands) as app, running(app, host, port) as served:
        note_port(box.data, served.port, app.config["OWN_TOKEN"])
        if port not in (0, served.port):
            print(f"Port {port} is taken, so the page is on port {served.port}.", file=sys.stderr)
        where = {"port": served.port, "addresses": served.addresses}
        print(json.dumps(where) if as_json else whereabouts(served), flush=True)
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
