"""Runs a box until it is told to stop: the camera's thread, the page, and the game's loop."""

import argparse
import signal
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from companion.games import registry
from companion.table import BadInput
from firmware.box import Box
from firmware.box.devices import POLL_SECONDS
from firmware.box.supervisor import CAMERA, Supervisor
from firmware.data.settings import ServerSettings
from firmware.page import serve
from firmware.simulator.box import Simulator
from firmware.simulator.panel import SimulatorHands

FRAME_SECONDS = 0.1
"""Ten frames a second catch every pause between two moves, and leave a Pi time to spare."""


def add_arguments(parser: argparse.ArgumentParser, data: str) -> None:
    """The flags that `run` and `demo` share. `data` says what the default folder is."""
    games = ", ".join(registry.names())
    parser.add_argument("--port", type=_port, metavar="N", help="of the page (default: 8000)")
    parser.add_argument("--host", help="0.0.0.0 opens the page to the network (default: 127.0.0.1)")
    parser.add_argument("--data", type=Path, metavar="DIR", help=f"where all is kept ({data})")
    parser.add_argument("--game", type=_game, metavar="NAME", help=f"one of {games}")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number up to 65535, not {text!r}")
    return int(text)


def _game(text: str) -> str:
    if text.strip().lower() not in registry.names():
        raise argparse.ArgumentTypeError(f"the games are {', '.join(registry.names())}")
    return text.strip().lower()


def is_attended() -> bool:
    """Someone at a terminal can read a refusal. A Pi's owner has only the page."""
    return sys.stderr.isatty()


def run_box(
    box: Box, args: argparse.Namespace, simulator: Simulator | None = None, fault: str = ""
) -> int:
    """`fault` is what is wrong with the settings."""
    box.set_fault("settings", fault)
    supervisor = Supervisor(box)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: supervisor.stop.set())
    with closing(supervisor), ExitStack() as stack:

        def serve_by(server: ServerSettings) -> None:
            host, port = args.host or server.host, server.port if args.port is None else args.port
            supervisor.mind(
                stack.enter_context(
                    serve(
                        box, host, port, SimulatorHands(simulator) if simulator else None, args.json
                    )
                ).thread
            )

        try:
            serve_by(box.settings.server)
        except BadInput as error:
            if is_attended():
                raise
            serve_by(ServerSettings())
            box.set_fault("page", f"The settings' address is not used: {error}.")
        supervisor.start(CAMERA, box.look, FRAME_SECONDS)
        if simulator:  # which may stop to teach a table
            supervisor.start("simulator", simulator.act, POLL_SECONDS, patience=None)
        supervisor.run_game()
    return 0
