"""The box, as the page plays on it."""

from companion.game import AnyGame
from companion.referee.events import Command
from companion.view import View
from firmware.box.loop import Box, Stale
from firmware.data import tables
from webui.needs import Conflict


class BoxPlay:
    def __init__(self, box: Box) -> None:
        self._box = box

    @property
    def view(self) -> View:
        return self._box.view

    @property
    def now(self) -> float:
        return self._box.state.now

    def wait_for_view(self, newer_than: int, timeout: float) -> tuple[int, View]:
        return self._box.wait_for_view(newer_than, timeout)

    def send(self, command: Command, revision: int | None) -> None:
        try:
            self._box.send(command, revision)
        except Stale as error:
            raise Conflict(str(error)) from error

    def house_game(self, name: str) -> AnyGame:
        for game in (self._box.next_game, self._box.view.game):
            if name == game.name:
                return game
        return tables.house_game(self._box.settings, self._box.data, name)
