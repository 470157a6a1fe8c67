"""The taught tables in the data folder, and the game that each one carries."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from companion.game import AnyGame
from companion.games import registry
from companion.table import BadInput
from companion.table.files import read_text
from firmware.settings import Settings, table_folder
from vision.table import Table


def game_on(table: Table, options: Mapping[str, object] | None = None) -> AnyGame:
    """The table's game, with the options that it was taught with and then these."""
    chosen = {**table.options, **(options or {})}
    return registry.for_table(table.game, chosen, table.zones, table.pieces)


def suits(table: Table, game: AnyGame) -> bool:
    with suppress(BadInput):
        return table.game == game.name and game_on(table, game.options) == game
    return False


def house_rules(settings: Settings, data: Path, name: str) -> dict[str, object]:
    """The owner's options for a game. Where one names a file, such as a map, its text."""
    options = dict(settings.rules.get(name, {}))
    for option in registry.game_class(name).declared:
        if option.from_file and isinstance(path := options.get(option.name), str) and path:
            options[option.name] = read_text(data / Path(path).expanduser(), option.name)
    return options


def tables_for(settings: Settings, data: Path, name: str) -> Iterator[tuple[str, Table]]:
    """The tables of that game that can be opened, the one in the settings first."""
    found = sorted(folder.name for folder in table_folder(data, "").glob("*"))
    for folder in sorted(found, key=lambda folder: folder != settings.table):
        with suppress(BadInput):
            if (table := Table.load(table_folder(data, folder))).game == name:
                yield folder, table


def house_game(settings: Settings, data: Path, name: str) -> AnyGame:
    """A game by the owner's rules, at the size of their table if they have taught one."""
    options = house_rules(settings, data, name)
    for _, table in tables_for(settings, data, name):
        with suppress(BadInput):
            return game_on(table, options)
    return registry.create(name, options)
