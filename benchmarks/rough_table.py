"""Players at a real box, whose camera misreads, drops frames and fails. No pictures are drawn.

The players keep the true game in their heads. Where the box has lost it, they do what its page
offers, and the taps are counted.
"""

import random
from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path

import numpy as np

from companion.game import AnyGame, Effort
from companion.referee import events
from companion.referee.questions import must_pick
from companion.referee.state import Worry
from companion.table import (
    EMPTY,
    BadInput,
    Button,
    Cell,
    Layout,
    Odds,
    Reading,
    Status,
    ZoneReading,
)
from firmware.box import Box
from firmware.box.devices import Devices, mock_devices
from firmware.data.settings import Settings
from firmware.simulator import script
from hardware.buttons import OnPress
from hardware.clock import ManualClock

FRAME_SECONDS = 0.5

PATIENCE_FRAMES = 8
"""Players wait a second longer than the referee does before it speaks up."""

MAX_TURNS = 80
"""Then they abandon the game."""

MAX_TAPS = 2

NODES = 300
"""Enough to head for a win."""

GOOD_TURNS = 0.4
"""The rest are a beginner's, which makes for longer and untidier games."""

# How often each thing happens, for each turn.
BLIND, BLIND_FOR_LONG, DEVICE_FAULT, STUBBORN_MISREAD = 0.06, 0.01, 0.03, 0.02
# And for each action.
HAND_STAYS, HALF_DONE, DOUBTFUL_MISREAD, SURE_MISREAD, DROPPED = 0.3, 0.1, 0.2, 0.03, 0.1


class Failure(Exception):
    """Its first argument is `wrong winners` or `stuck games`."""


class RoughTable:
    def __init__(self, data: Path, on_turn: Callable[[Box], None] = lambda box: None) -> None:
        def open_devices(on_press: OnPress) -> Devices:
            devices, self._mocks = mock_devices(lambda: np.zeros(0), self._clock, on_press)
            return devices

        self._clock, self._on_turn = ManualClock(), on_turn
        self.box = Box(data, Settings(), self._clock, open_devices)
        self.tally = Counter[str]()
        self._lots = random.Random(0)
        self._stubborn: dict[Cell, tuple[str, str]] = {}
        """What stands on a cell, and what the camera is sure of for as long as it stands there."""
        self._blind = 0
        """The turns for which the camera is still away."""
        self._adopt()

    def begin(self, game: AnyGame, seed: int) -> None:
        """The same seed gives the same game, whatever was played before."""
        self._blind, self._stubborn = 0, {}
        self._adopt()
        self.box.see(events.Seen(None))
        self._run()
        self.box.reseed(seed)
        start = game.save(script.start(game, seed))
        self.box.send(events.NewGame(game.name, game.options, position=start))
        self._adopt()

    def play(self, seed: int) -> None:
        """To the end of the game that is on. Raises Failure."""
        self._lots.seed(seed)
        self._show(self._reading())
        for _ in range(MAX_TURNS):
            if self._game.result(self._truth) or self.box.state.over:
                break
            self._mishap()
            self._take_turn()
            self._blind = 0 if self._game.result(self._truth) else max(0, self._blind - 1)
            if not self._blind:
                self._catch_up()
        self.tally["results" if self.box.state.over else "abandoned"] += 1
        self._send(events.Abandon())

    # The players.

    def _adopt(self) -> None:
        state = self.box.state
        self._game, self._truth = state.game, state.position
        self._outcome = state.result or self._game.result(self._truth)
        """How the turn in hand will end the game."""

    def _take_turn(self) -> None:
        game = self._game
        level = 3 if self._lots.random() < GOOD_TURNS else 1
        effort = Effort(level, self._lots.getrandbits(32), NODES)
        actions = game.opponent.advise(self._truth, effort).actions
        positions = [self._truth]
        for action in actions:
            positions.append(game.play(positions[-1], action))
        self._outcome = game.result(positions[-1])
        for action, after in zip(actions, positions[1:], strict=True):
            self.tally["actions"] += 1
            unseen = game.tracker.unseen_turns and game.tracker.looks(after) == game.tracker.looks(
                self._truth
            )
            if unseen or game.chances(after):
                self._tap(action)
                return
            self._by_hand(after)

    def _by_hand(self, after: Hashable) -> None:
        chance, before, self._truth = self._lots.random, self._layout(), after
        covered = {zone: ZoneReading(Status.COVERED) for zone in before}
        self._show(Reading({}, still=False) if chance() < 0.5 else Reading(covered))
        if chance() < HALF_DONE:
            self._show(self._reading(self._half_done(before)))
        if chance() < HAND_STAYS or chance() < DROPPED:
            self._clock.advance(FRAME_SECONDS)
            return
        if chance() < DOUBTFUL_MISREAD:
            self._show(self._reading(self._misreads(self._lots.randint(1, 3), sure=False)))
        if chance() < SURE_MISREAD:
            self._show(self._reading(self._misreads(1, sure=True)))
        self._show(self._reading())

    def _tap(self, action: str) -> None:
        """What no camera can see goes in by the page, and the table follows what is dealt."""
        self._blind, truth = 0, self._truth
        self._catch_up()
        if self._truth == truth:
            self._outcome = self._game.result(self._game.play(truth, action))
            self._send(events.Play(action))
            if must_pick(self.box.state):  # about hidden tiles, before it deals
                self._send(events.Pick(0))
            self._adopt()

    def _catch_up(self) -> None:
        for taps in range(MAX_TAPS + 1):
            for _ in range(PATIENCE_FRAMES):
                self._show(self._reading())
                if self._in_step():
                    self.tally[f"in step after {taps} taps"] += 1
                    self._adopt()
                    return
            if taps < MAX_TAPS:
                self._send(self._remedy(taps))
        raise Failure("stuck games", f"the box has {self.box.view.position}")

    def _in_step(self) -> bool:
        """The board, the turn and the result are the table's, and nothing is being asked."""
        game, view = self._game, self.box.view
        return (
            self._gist(self.box.state.position) == self._gist(self._truth)
            and (view.result is None) == (game.result(self._truth) is None)
            and not (view.trouble or self.box.state.eyes.worry)
        )

    def _gist(self, position: Hashable) -> object:
        game = self._game
        return game.tracker.looks(position), game.seat(position), game.actions_left(position)

    def _remedy(self, taps: int) -> events.Command:
        game, state, truth = self._game, self.box.state, self._truth
        if state.over:
            return events.Undo()
        for cell, shown, label in zip(
            game.tracker.cells, self.box.view.table, game.tracker.looks(truth), strict=True
        ):
            if shown != label:
                return events.Correct(cell, label)
        if must_pick(state) and truth in (exact := [line.head for line in state.arrived]):
            return events.Pick(exact.index(truth))
        heads = [self._gist(account.head) for account in state.arrived]
        if must_pick(state) and self._gist(truth) in heads:
            told = [game.controls.facts(account.head) for account in state.arrived]
            alike = (n for n, facts in enumerate(told) if facts == game.controls.facts(truth))
            return events.Pick(next(alike, heads.index(self._gist(truth))))
        passed = game.seat(state.position) != game.seat(truth) or game.result(truth)
        if state.eyes.worry is Worry.FINAL or (passed and not state.eyes.worry and not taps):
            return events.EndTurn()
        return events.Accept(game.seat(truth), self._actions_left())

    def _actions_left(self) -> int:
        """None are left in a round that went by unseen."""
        game, truth, position = self._game, self._truth, self.box.state.position
        if game.tracker.ends_rounds:
            accepted = game.tracker.accept(position, game.tracker.looks(truth), game.seat(truth), 1)
            if game.controls.facts(accepted)[0] != game.controls.facts(truth)[0] or game.result(
                truth
            ):
                return int(bool(game.result(accepted)))
        return game.actions_left(truth)

    # The camera and the other devices.

    def _mishap(self) -> None:
        lots, mocks = self._lots, self._mocks
        mocks.strip.mend()
        mocks.buzzer.mend()
        if lots.random() < DEVICE_FAULT:
            self.tally["device faults"] += 1
            lots.choice([mocks.strip.fail, mocks.buzzer.fail, self._brush_a_button])()
        if self._blind:
            return
        if (draw := lots.random()) < BLIND:
            self.tally["camera faults"] += 1
            self._blind = lots.randint(3, 5) if draw < BLIND_FOR_LONG else lots.randint(1, 2)
        elif lots.random() < STUBBORN_MISREAD and not self._stubborn:
            self.tally["lasting misreads"] += 1
            cell = lots.choice(self._game.tracker.cells)
            self._stubborn[cell] = self._label(cell), self._other_label(cell)
            self._outcome = None
            self._catch_up()

    def _brush_a_button(self) -> None:
        self._mocks.buttons.press(self._lots.choice([Button.NEXT, Button.PREVIOUS, Button.HINT]))

    def _layout(self) -> Layout:
        return self._game.layout(self._truth)

    def _label(self, cell: Cell, layout: Layout | None = None) -> str:
        return ((layout or self._layout())[cell.zone] or ())[cell.row][cell.col]

    def _other_label(self, cell: Cell) -> str:
        letters = EMPTY + "".join(piece.letters for piece in self._game.equipment.scene.pieces)
        return self._lots.choice(letters.replace(self._label(cell), ""))

    def _half_done(self, before: Layout) -> dict[Cell, Odds]:
        """One of the pieces that the action shifts is still in the hand."""
        after = self._layout()
        moved = [
            c for c in self._game.tracker.cells if self._label(c, before) != self._label(c, after)
        ]
        return {self._lots.choice(moved): {EMPTY: 1.0}} if moved else {}

    def _misreads(self, count: int, sure: bool) -> dict[Cell, Odds]:
        self.tally["sure misreads" if sure else "doubtful misreads"] += 1
        found: dict[Cell, Odds] = {}
        for cell in self._lots.sample(self._game.tracker.cells, count):
            wrong = 0.999 if sure else self._lots.uniform(0.2, 0.98)
            found[cell] = {self._other_label(cell): wrong, self._label(cell): 1 - wrong}
        return found

    def _reading(self, misreads: dict[Cell, Odds] | None = None) -> Reading | None:
        layout = self._layout()
        if self._blind:
            lost = Reading(dict.fromkeys(layout, ZoneReading(Status.LOST)))
            return None if self._blind % 2 else lost
        stubborn = self._stubborn.items()
        self._stubborn = {c: pair for c, pair in stubborn if self._label(c, layout) == pair[0]}
        wrong = {cell: {pair[1]: 1.0} for cell, pair in self._stubborn.items()} | (misreads or {})
        zones = dict(Reading.of(layout).zones)
        for (zone, row, col), odds in wrong.items():
            rows = [list(cells) for cells in zones[zone].odds or ()]
            rows[row][col] = odds
            status = Status.UNSURE if max(odds.values()) < 0.99 else zones[zone].status
            zones[zone] = ZoneReading(status, tuple(map(tuple, rows)))
        return Reading(zones)

    # The box.

    def _show(self, reading: Reading | None) -> None:
        self._clock.advance(FRAME_SECONDS)
        self.box.see(events.Seen(reading))
        self._run()

    def _send(self, command: events.Command) -> None:
        with suppress(BadInput):  # a refused tap still counts
            self.box.send(command)
        self._check()

    def _run(self) -> None:
        while self.box.turn():
            self._check()

    def _check(self) -> None:
        self._on_turn(self.box)
        called = self.box.state.result
        if called and called.winners != (self._outcome and self._outcome.winners):
            raise Failure("wrong winners", self.box.view.prompt)
