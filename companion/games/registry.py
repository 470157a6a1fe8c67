"""Finds a game by its name. Nothing else imports a game."""

import importlib
from collections.abc import Iterable, Mapping

from companion.game import AnyGame
from companion.table import BadInput, Zone

DEFAULT = "fysh"

GAMES = {
    "fysh": "companion.games.fysh.game:Fysh",
    "nomnom": "companion.games.nomnom.game:NomNom",
    "hide-and-reef": "companion.games.hide_and_reef.game:HideAndReef",
}
"""Each game's class, imported when it is first wanted."""


def game_class(name: str) -> type[AnyGame]:
    if (place := GAMES.get(name.strip().lower())) is None:
        raise BadInput(f"there is no game {name[:40]!r}; the games are {', '.join(GAMES)}")
    module, _, attribute = place.partition(":")
    found: type[AnyGame] = getattr(importlib.import_module(module), attribute)
    return found


def create(name: str, options: Mapping[str, object] | None = None) -> AnyGame:
    return game_class(name)(options)


def for_table(
    name: str | None,
    options: Mapping[str, object],
    zones: Iterable[Zone],
    pieces: Mapping[str, str],
) -> AnyGame:
    """The game as it is played on a taught table. Raises BadInput if the table does not suit it."""
    if name is None:
        raise BadInput('this table was taught with "game": null, so it can only be read')
    taught = {zone.name: zone for zone in zones}
    game = create(name, {**options, **game_class(name).options_for(taught)})
    for zone in (part.zone for part in game.scene.parts):
        if zone.name not in taught:
            raise BadInput(f"{game.title} needs a zone named {zone.name}")
        given = taught[zone.name]
        if (given.rows, given.cols, given.shape) != (zone.rows, zone.cols, zone.shape):
            size = f"{zone.rows} rows of {zone.cols} {zone.shape} cells"
            raise BadInput(f"{game.title} needs the zone {zone.name} to be {size}")
    for piece in game.scene.pieces:
        if piece.letters not in pieces.values():
            raise BadInput(f'{game.title} needs the piece "{piece.kind}": "{piece.letters}"')
    return game
