import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest

from companion.games import registry
from firmware.cli import main

pytest_plugins = ["firmware.testing"]


@pytest.fixture(scope="session")
def shared():
    """The folder of labelled pictures and rule data. Once it is named, a missing file fails."""
    folder = os.environ.get("SHOALWATCH_DATA")
    if not folder:
        pytest.skip("needs the shared test data: set SHOALWATCH_DATA to its folder")
    return Path(folder)


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def refusal(self):
        """The one line that bad input gets."""
        assert self.status == 2
        assert len(self.err.splitlines()) == 1
        return self.err


@pytest.fixture
def shoalwatch(capfd, monkeypatch, tmp_path):
    """Runs a command line in this process."""

    def run(*args, stdin=b""):
        source = tmp_path / "stdin"
        source.write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
        with source.open() as file:
            monkeypatch.setattr("sys.stdin", file)
            status = main([str(arg) for arg in args])
        return Done(status, *capfd.readouterr())

    return run


@pytest.fixture
def toy_game(monkeypatch):
    """Registers the toy game as "dash"."""
    monkeypatch.setitem(registry.GAMES, "dash", "tests.toy_game:MinnowDash")
