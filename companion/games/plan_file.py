"""A board and its rules as a small file, so that one owner can settle them for the others."""

import json
from contextlib import suppress
from typing import Any

from companion.game import AnyGame, Option
from companion.games import registry
from companion.storage.by_hand import Form, folded, take_version
from companion.storage.checking import checked
from companion.storage.files import parse_json
from companion.storage.versions import refuse_newer
from companion.table import BadInput

VERSION = 1

MAX_BYTES = 64_000
"""The largest board takes under 1,000, and another game's map a few thousand."""

_WHAT = "the plan file"


class _Written(Form):
    game: str
    options: dict[str, Any]


def open_rules(game: AnyGame) -> list[Option]:
    """Those that the rulebook should settle. Each of their answers has a picture."""
    picture = game.equipment.picture
    return [o for o in game.declared if any(picture(o.name, answer) for answer, _ in o.answers)]


def write(game: AnyGame) -> str:
    """Defaults are left out, and so is what holds only at one table, such as where White sits."""
    shared = [option for option in game.declared if option.shapes_table] + open_rules(game)
    options = {o.name: game.options[o.name] for o in shared if game.options[o.name] != o.default}
    return json.dumps({"version": VERSION, "game": game.name, "options": options}, indent=1) + "\n"


def read(text: str) -> AnyGame:
    data = parse_json(text, _WHAT)
    refuse_newer(take_version(data), VERSION, _WHAT)
    written = checked(_Written, data, _WHAT, by_hand=True)
    declared = registry.game_class(written.game).declared
    texts = {option.name for option in declared if isinstance(option.default, str)}
    options: dict[str, object] = {}
    for key, value in written.options.items():
        if (name := folded(key)) in options:
            raise BadInput(f"{_WHAT} gives the option {name[:40]} twice")
        options[name] = value
        if isinstance(value, str) and name not in texts:
            with suppress(BadInput):  # a number, true or false may be in quotes
                options[name] = parse_json(value.lower(), name)
    return registry.create(written.game, options)
