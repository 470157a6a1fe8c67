"""Save the last half minute of the running game as one file, to show what was misread.

It holds the referee's state, its events, the taught table and pictures that are cropped to the
table. `shoalwatch track FILE` replays it. The box must be running on this machine. The file is
kept in its data folder, which a demo deletes when it stops unless it was given `--data`.
"""

import argparse
import http.client
import json
from contextlib import closing
from pathlib import Path

from companion.storage.files import decode_text, parse_json
from companion.table import BadInput
from firmware.data.folder import noted_port, noted_token
from firmware.data.settings import data_folder, load_settings
from webui.guard import COOKIE

EXAMPLES = """\
  shoalwatch report
  shoalwatch report --port 8001"""

WAIT_SECONDS = 60
"""Writing 32 MB to a slow SD card takes a fraction of this."""

MAX_ANSWER_BYTES = 10_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, metavar="DIR", help="the running box's data folder")
    parser.add_argument("--port", type=int, metavar="N", help="or the port of its page")


def run(args: argparse.Namespace) -> int:
    port = _port_of(args.data) if args.port is None else args.port
    if not 0 < port < 65536:
        raise BadInput(f"a port is a number from 1 to 65535, not {port}")
    file = _ask(port, noted_token(args.data or data_folder(), port))
    print(json.dumps({"file": file}) if args.json else f"The report is saved as {file}")
    return 0


def _port_of(data: Path | None) -> int:
    if port := noted_port(data or data_folder()):
        return port
    if data:
        raise BadInput(f"no Shoalwatch is running on {data}. If one is, give its --port")
    return load_settings(data_folder()).server.port  # as for a demo, in its throwaway folder


def _ask(port: int, token: str) -> str:
    headers = {"Content-Type": "application/json", "Cookie": f"{COOKIE}={token}"}
    try:
        with closing(http.client.HTTPConnection("localhost", port, WAIT_SECONDS)) as box:
            box.request("POST", "/api/report", "{}", headers)
            text = decode_text(box.getresponse().read(MAX_ANSWER_BYTES))
    except (OSError, http.client.HTTPException) as error:
        raise BadInput(f"no Shoalwatch answers on port {port} of this machine") from error
    match parse_json(text, "its answer") if text.startswith("{") else None:
        case {"file": str(file)}:
            return file
        case {"error": str(cause)}:
            raise BadInput(cause)
    raise BadInput(f"what answers on port {port} is not Shoalwatch")
