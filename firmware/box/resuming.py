"""Which game a box starts with, and how one that was left is taken up again."""

import logging
import secrets
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from companion import referee
from companion.game import AnyGame
from companion.referee import State
from companion.referee.camera.mismatches import table_board
from companion.referee.events import NewGame
from companion.referee.state import Eyes, Focus
from companion.view import view_of
from firmware.data import tables
from firmware.data.settings import Settings

MISFIT = (
    "This game was begun on another table, so the camera cannot follow it. Play on by buttons or "
    "page, or hold Undo to start a game that fits. This one stays in the records."
)

log = logging.getLogger(__name__)


def under_way(state: State) -> bool:
    """Somebody has acted, and there is no result yet."""
    return state.shown.last_action() > 0 and not state.over


def start_from(
    resumed: State | None, settings: Settings, data: Path, asked: str | None, seed: int
) -> tuple[State, NewGame | None]:
    """The state and, if its game does not fit the taught table, a game that does.

    `asked` is the game that the command line names. Settings never end a game in progress.
    """
    house = tables.house_game(settings, data, asked or settings.game)
    if resumed is None:
        return referee.begin(house, seed), None
    game, fresh = resumed.game, NewGame(house.name, house.options)
    misfit = _has_table(settings, data, house) and not _has_table(settings, data, game)
    if not under_way(resumed):
        rules = tables.house_rules(settings, data, house.name)
        leave = misfit or game.name != house.name or _differs(game, house, rules)
    else:
        leave = asked not in (None, game.name)
    if not leave and _can_be_shown(resumed):
        return resumed, fresh if misfit else None
    state = referee.begin(house, seed)
    return replace(state, number=resumed.number + 1, revision=resumed.revision + 1), None


def taken_up(on: State, left: State) -> State:
    """The game that was `left`, in place of the one that is `on`. The table has yet to show it."""
    state = replace(
        left,
        seed=left.seed or secrets.randbits(63),  # a record holds none
        number=on.number + 1,
        revision=on.revision + 1,
        abandoned=False,
        eyes=Eyes(since=left.now),
        trouble=None,
        focus=Focus(),
        notice="",
    )
    if on.eyes.sight and on.game.equipment.scene == left.game.equipment.scene:
        eyes = Eyes(on.eyes.camera, on.eyes.sight, since=left.now)
        board = table_board(replace(state, eyes=eyes))
        state = replace(state, eyes=replace(eyes, stale=(board,)))
    return state


def _has_table(settings: Settings, data: Path, game: AnyGame) -> bool:
    return any(tables.suits(t, game) for _, t in tables.tables_for(settings, data, game.name))


def _differs(game: AnyGame, house: AnyGame, rules: Mapping[str, object]) -> bool:
    """In a rule that the owner's settings give."""
    return any(game.options.get(name) != house.options.get(name) for name in rules)


def _can_be_shown(state: State) -> bool:
    """A game that fails at this would fail at every start."""
    try:
        view_of(state)
    except Exception:
        log.exception("the last game cannot be shown, so a new one begins")
        return False
    return True
