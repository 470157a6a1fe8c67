"""Runs `shoalwatch demo` in a process of its own, and talks to it as a page does."""

import http.client
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

WAIT_SECONDS = 60


class DemoBox:
    def __init__(self, port: int) -> None:
        self.port = port

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, WAIT_SECONDS)

    def ask(self, path: str, body: object = None) -> Any:
        """A GET or, with a body, a POST."""
        with closing(self.connect()) as connection:
            method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
            connection.request(method, f"/api/{path}", data)
            return json.load(connection.getresponse())

    def command(self, command: str, **details: object) -> Any:
        revision = self.ask("state")["revision"]
        return self.ask("command", {"command": command, "revision": revision, **details})


@contextmanager
def demo_box(*flags: str) -> Iterator[DemoBox]:
    """Its scripted players are paused."""
    command = [sys.executable, "-m", "firmware", "demo", "--json", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            box = DemoBox(json.loads(process.stdout.readline())["port"])
            box.ask("simulator/pause", {"paused": True})
            yield box
        finally:
            process.terminate()
