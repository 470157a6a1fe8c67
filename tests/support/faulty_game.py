"""Fysh as another package might offer it, with faults that a test switches on."""

from companion.games.fysh.controls import FyshControls
from companion.games.fysh.game import Fysh
from companion.games.fysh.tracker import FyshTracker

OFFER = {"faulty": "tests.support.faulty_game:Faulty"}


class _Tracker(FyshTracker):
    def explain(self, *args):
        return (self.game.explain_instead or super().explain)(*args)


class _Controls(FyshControls):
    def facts(self, position):
        if self.game.cannot_show(position):
            raise ZeroDivisionError
        return super().facts(position)


class Faulty(Fysh):
    name = "faulty"

    def __init__(self, options=None):
        super().__init__(options)
        self.tracker, self.controls = _Tracker(self), _Controls(self)
        self.explain_instead, self.cannot_show = None, lambda position: False
