"""A pytest plugin that scripts a whole table, with no sleeps, ports or threads.

It loads only where a suite has `pytest_plugins = ["firmware.testing"]`.
"""

import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import pytest

from companion.game import AnyGame
from companion.table import BadInput
from firmware.simulator.box import teach_from_frames
from firmware.testing.table import ScriptedTable
from hardware.simulated import SimulatedTable
from vision.table import Table

__all__ = ["ScriptedTable", "shoalwatch_table", "shoalwatch_taught"]


@pytest.fixture(scope="session")
def shoalwatch_taught(
    tmp_path_factory: pytest.TempPathFactory, request: pytest.FixtureRequest
) -> Callable[[AnyGame], Table]:
    """Teaches a game's simulated table, once in a run, and even across pytest-xdist's workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if hasattr(request.config, "workerinput") else base

    def taught(game: AnyGame) -> Table:
        folder = shared / f"taught-{game.name}-{zlib.crc32(repr(game.equipment.scene).encode()):x}"
        try:
            return Table.load(folder)
        except BadInput:
            (table := teach_from_frames(game, SimulatedTable(game.equipment.scene))).save(folder)
            return table

    return taught


@pytest.fixture
def shoalwatch_table(
    tmp_path_factory: pytest.TempPathFactory, shoalwatch_taught: Callable[[AnyGame], Table]
) -> Iterator[Callable[..., ScriptedTable]]:
    """Makes tables, and closes them after the test.

    `camera` is "fast" (perfect readings and no pictures), "pictures" (frames through the real
    reader) or None. `options` are the game's rule options, and `settings` is TOML.
    """
    made: list[ScriptedTable] = []

    def make(
        game: str = "fysh",
        camera: str | None = "fast",
        options: Mapping[str, object] | None = None,
        settings: str = "",
        seed: int = 0,
        data: Path | None = None,
    ) -> ScriptedTable:
        if camera not in ("fast", "pictures", None):
            raise ValueError(f'camera is "fast", "pictures" or None, not {camera!r}')
        folder = data or tmp_path_factory.mktemp("shoalwatch")
        teacher = shoalwatch_taught if camera == "pictures" else None
        made.append(
            ScriptedTable(folder, game, options or {}, settings, seed, bool(camera), teacher)
        )
        return made[-1]

    yield make
    for table in made:
        table.close()
