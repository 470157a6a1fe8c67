"""The `report` command."""

import http.client
import json
from contextlib import closing
from pathlib import Path

import click

from companion.storage.files import decode_text, parse_json
from companion.table import BadInput
from firmware.cli import flags
from firmware.data.folder import noted_port, noted_token
from firmware.data.settings import data_folder, load_settings
from webui.guard import COOKIE

WAIT_SECONDS = 60
"""Writing 32 MB to a slow SD card takes a fraction of this."""

MAX_ANSWER_BYTES = 10_000


@flags.command
@flags.data(help="the running box's data folder")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="or the port of its page")
def report_command(data: Path | None, port: int | None, as_json: bool) -> None:
    """Save the last half minute of the running game as one file, to show what was misread.

    It holds the referee's state, its events, the taught table and pictures that are cropped to the
    table. `shoalwatch track FILE` replays it. The box must be running on this machine. The file is
    kept in its data folder, which a demo deletes when it stops unless it was given `--data`.

    \b
    Examples:
      shoalwatch report
      shoalwatch report --port 8001
    """
    port = port or _port_of(data)
    file = _ask(port, noted_token(data or data_folder(), port))
    print(json.dumps({"file": file}) if as_json else f"The report is saved as {file}")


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
