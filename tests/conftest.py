import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest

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

    def run(*args, stdin=b"", machine=None):
        source = tmp_path / "stdin"
        source.write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
        with source.open() as file:
            monkeypatch.setattr("sys.stdin", file)
            status = main([str(arg) for arg in args], machine)
        return Done(status, *capfd.readouterr())

    return run


@pytest.fixture
def offer_games(monkeypatch, tmp_path_factory):
    """Offers games by name, as an installed package does."""

    def offer(games):
        info = tmp_path_factory.mktemp("packages") / "games-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Name: games\nVersion: 1\n")
        points = "".join(f"{name} = {place}\n" for name, place in games.items())
        (info / "entry_points.txt").write_text(f"[shoalwatch.games]\n{points}")
        monkeypatch.syspath_prepend(info.parent)

    return offer


@pytest.fixture
def toy_game(offer_games):
    offer_games({"dash": "tests.toy_game:MinnowDash"})
