"""Where the game's thread posts each view, for any number of pages to wait on."""

import threading

from companion.view import View


class Bulletin:
    def __init__(self, view: View) -> None:
        self._latest = (1, view)
        self._changed = threading.Condition()

    @property
    def view(self) -> View:
        return self._latest[1]

    def post(self, view: View) -> None:
        with self._changed:
            self._latest = (self._latest[0] + 1, view)
            self._changed.notify_all()

    def wait(self, newer_than: int, timeout: float) -> tuple[int, View]:
        """The latest view and its number, once that number is higher or the time is up."""
        with self._changed:
            self._changed.wait_for(lambda: self._latest[0] > newer_than, timeout)
            return self._latest
