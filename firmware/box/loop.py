"""The game's loop. One thread owns the game: it takes events, saves, and then publishes the view.

    box = Box(data, settings, clock, lambda on_press: real_devices(settings, clock, on_press))
    box.turn(patience)       # over and over, on the game's thread
    box.camera_loop.look()       # over and over, on the camera's thread
    box.send(Undo(), box.view.revision)       # from any thread

Nothing here starts a thread, so a test can drive a whole box from one.
"""

import logging
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from companion import referee
from companion.game import AnyGame
from companion.games import registry
from companion.journal import Journal
from companion.referee import CameraState, Ruling, events
from companion.referee.recovery import SORRY, step_safely
from companion.table import BadInput, Button, Signal, Sound
from companion.view import Health, View
from firmware.box import report, resuming
from firmware.box.camera_loop import CameraLoop, Capture
from firmware.box.devices import Devices
from firmware.box.fault_numbers import Occurrences
from firmware.box.feedback import Feedback
from firmware.box.inbox import Call, Inbox
from firmware.box.presenter import Borrower, Presenter
from firmware.box.set_up_pause import GO_ON, SetUpPause
from firmware.box.system import shut_down_pi
from firmware.box.table_in_use import TableInUse
from firmware.data import tables
from firmware.data.settings import Settings, save_settings, table_folder
from firmware.workers.opponent import Thinker
from hardware.buttons import OnPress, Press
from hardware.clock import Clock
from vision.table import Table
from vision.watcher import Watcher

REPLY_SECONDS = 15.0
"""Several times the longest search on a Pi."""

ASKING_SECONDS = 15.0
"""For a second hold of Undo: time to read the question, and to hold for two seconds."""

LEAVE = "Leave this game? Hold Undo again to start a new one. This one can be resumed from Games."

T = TypeVar("T")

log = logging.getLogger(__name__)


class Stale(BadInput):
    """A command that was sent from a view that is no longer the game."""


class Busy(BadInput):
    """The game's thread did not get to a command, which was dropped."""


class Box:
    def __init__(
        self,
        data: Path,
        settings: Settings,
        clock: Clock,
        open_devices: Callable[[OnPress], Devices],
        game: str | None = None,
        seed: int | None = None,
    ) -> None:
        self.data, self.settings, self.clock = data, settings, clock
        self.set_up_pause = SetUpPause(clock)
        self.chores: list[Callable[[], None]] = []
        """Done on each turn of the loop, so that no work waits for a page to ask after it."""
        self._asking_until = 0.0
        self.thinker = Thinker.on(clock)
        """Supplies the computer's turns and the coach's advice. A page asks it for reviews."""
        self.faults: dict[str, str] = {}
        """Of parts other than the devices, by name."""
        self._inbox, self._feedback, self._occurrences = Inbox(), Feedback(), Occurrences()
        self._owner = threading.get_ident()
        self.journal, self._recorder = Journal(data), report.Recorder()
        seed = secrets.randbits(63) if seed is None else seed
        start = resuming.start_from(self.journal.resumed, settings, data, game, seed)
        self.state, self._instead = start
        self.journal.keep(self.state)
        self._epoch = clock() - self.state.now
        self.devices = open_devices(self._on_press)
        self.camera_loop = CameraLoop(self.devices.camera, clock, self.see, self._film)
        self.find_table()
        self._presenter = Presenter(self.devices, clock, self.state, self._health())

    # For any thread.

    @property
    def view(self) -> View:
        return self._presenter.view

    @property
    def table_name(self) -> str | None:
        """That of the folder of the table in use."""
        return self._in_use.name

    def wait_for_view(self, newer_than: int, timeout: float) -> tuple[int, View]:
        """The latest view and its number, which counts from 1 and rises with every change."""
        return self._presenter.wait(newer_than, timeout)

    def send(self, command: events.Event, revision: int | None = None) -> list[Ruling]:
        """Returns once the command is saved and shown. Raises BadInput if it is refused."""
        return self.call(partial(self._command, command, revision), command)

    def call(self, work: Callable[[], T], event: events.Event | None = None) -> T:
        """Does something short on the game's thread, and waits for what it returns or raises."""
        call = Call(work, event)
        if threading.get_ident() == self._owner:
            self._do(call)
        elif self._inbox.post(call):
            wait([call.reply], REPLY_SECONDS)
        if call.reply.cancel():  # which it cannot be once the work has begun
            raise Busy("The box is busy. Try again.")
        reply: T = call.reply.result()
        return reply

    def see(self, seen: events.Seen) -> None:
        """Posts a reading, as the camera loop does."""
        self._occurrences.note(self._faults())  # the camera may come and go during one search
        self._inbox.show(seen)

    def borrow(self, borrower: Borrower | None) -> None:
        """None gives the buttons and the strip back to the game."""
        self._presenter.borrower = borrower

    def change_settings(self, change: Callable[[Settings], Settings]) -> None:
        """Saves the changed settings, and reopens the devices that they touch."""
        self.call(lambda: self._adopt(change(self.settings)))

    @property
    def under_way(self) -> bool:
        """Somebody has acted, and there is no result yet."""
        state = self.state
        return state.shown.last_action() > 0 and not state.over

    @property
    def next_game(self) -> AnyGame:
        """The game that a rematch would begin."""
        state, instead = self.state, self._instead
        if instead and instead.game:
            return registry.create(instead.game, instead.options)
        return registry.create(state.game.name, {**state.game.options, **state.next_options})

    def use_table(self, name: str, patient: bool = False) -> None:
        """Watches the table in that folder, whose rules hold from the next game.

        If the game does not fit it, one that does begins: at once, or if `patient` after this one.
        """
        table = Table.load(table_folder(self.data, name))
        game = tables.game_on(table, tables.house_rules(self.settings, self.data, table.game or ""))

        def work() -> None:
            self._adopt(replace(self.settings, table=name, game=game.name))
            self._instead, fresh = None, events.NewGame(game.name, game.options)
            idle = len(self.state.shown.steps) == 1 and self.state.game != game
            fits = tables.suits(table, self.state.game)
            if idle or not (fits or (patient and self.under_way)):
                self._command(fresh, None)
            elif not fits:
                self._instead = fresh
            elif game != self.next_game:
                self._command(events.Amend(game.options), None)
            self.find_table()

        self.call(work)

    def resume(self, game: int) -> None:
        """Takes up an unfinished game from the journal. The one that is on can be, in its turn."""

        def work() -> None:
            self._tick()
            self.state = self.journal.resume(game, partial(resuming.taken_up, self.state))
            self._epoch = self.clock() - self.state.now
            self._new_game()
            self.find_table()

        self.call(work)

    def report(self) -> Path:
        """Saves the last half minute as a misread report in the data folder."""

        def work() -> report.Report:
            self._tick()
            # The report gives the seed away, so the cards to come get another.
            self.state = replace(self.state, seed=secrets.randbits(63))
            self.journal.keep(self.state)
            return self._recorder.report(self.camera_loop.table)

        return report.save(self.call(work), self.data)

    def alarm(self) -> None:
        """Shows `faults` on the pages while the game's thread cannot."""
        self._presenter.alarm(self._health())

    def _on_press(self, press: Press) -> None:
        self._inbox.post(Call(partial(self._press, press), events.Pressed(*press)))

    def _film(self, table: Table, capture: Capture) -> None:
        self._recorder.film(table, capture)
        if (in_use := self._in_use).table is table:
            in_use.note(capture)

    # For the game's thread.

    def turn(self, patience: float = 0.0) -> bool:
        """Handles what is waiting first, or waits that long for it. False if nothing came."""
        self._owner = threading.get_ident()
        taken = self._inbox.take(patience)
        self.devices.poll()
        if isinstance(taken, Call):
            self._do(taken)
            return True
        self._tick()
        for seen in filter(None, (self.set_up_pause.due(), taken)):
            self._see(self.set_up_pause.sift(self.state, seen))
        if thought := self.thinker.event(self.state):
            self._step(thought)
        for chore in tuple(self.chores):
            chore()
        self._publish()
        return taken is not None

    def find_table(self) -> None:
        """Watches the first table that the game fits. With none, play goes by buttons and page."""
        in_use = self._in_use = TableInUse(self.settings, self.data, self.state.game)
        was_watching = self.camera_loop.table is not None
        self.camera_loop.use(in_use.table, in_use.alignment)
        self.devices.strip.use_table(in_use.folder)
        if was_watching:  # at the start, this would wipe what the journal knew of the table
            self.see(events.Seen(None))

    def close(self) -> None:
        self.journal.close(self.state)
        self.thinker.close()
        self.devices.close()

    def _do(self, call: Call) -> None:
        if call.reply.set_running_or_notify_cancel():
            try:
                reply = call.work()
                self._publish()
                call.reply.set_result(reply)
            except Exception as error:  # the thread that waits for the reply raises it
                call.reply.set_exception(error)

    def _command(self, command: events.Event, revision: int | None) -> list[Ruling]:
        if revision not in (None, self.state.revision):
            raise Stale("The game has moved on since that was sent, so nothing was changed.")
        if isinstance(command, events.NewGame) and command.game not in (None, self.state.game.name):
            name = registry.game_class(command.game or "").name
            house = tables.house_game(self.settings, self.data, name).options
            command = replace(command, game=name, options={**house, **command.options})
        self._tick()
        rulings = self._step(command)
        if rulings and rulings[0].kind == "refused":
            raise BadInput(rulings[0].text)
        return rulings

    def _press(self, press: Press) -> None:
        self._tick()
        if borrower := self._presenter.borrower:
            borrower.press(press)
        elif press == Press(Button.HINT, held=True):
            self.state = replace(self.state, notice=shut_down_pi())
        elif press == Press(Button.UNDO, held=True) and self._must_ask():
            self._asking_until = self.clock() + ASKING_SECONDS
            self.devices.play(Sound.REFUSED)
        elif press == Press(Button.UNDO, held=True) and self._just_begun():
            names = registry.names()
            after = names[(names.index(self.state.game.name) + 1) % len(names)]
            self._command(events.NewGame(after), None)
            self._presenter.count_out(names.index(after) + 1)
        else:
            self._asking_until = 0.0
            self._step(events.Pressed(*press))

    def _must_ask(self) -> bool:
        """Before a hold leaves a game. Where the page tells players to hold Undo, one is enough."""
        return self.under_way and not self._misfit() and self.clock() >= self._asking_until

    def _misfit(self) -> bool:
        return self._instead is not None and self.table_name is None

    def _just_begun(self) -> bool:
        """Nobody has acted yet, so asking for a new game can only mean another kind."""
        return self.state.shown.last_action() == 0 and not self.state.over

    def _see(self, seen: events.Seen) -> None:
        self._step(seen)
        if seen.reading and (settled := self._feedback.settled(self.state, seen.reading)):
            self.camera_loop.tell(lambda watcher: watcher.learn(*settled))

    def _tick(self) -> None:
        self._step(events.Tick(self.clock() - self._epoch))

    def _step(self, event: events.Event) -> list[Ruling]:
        if held := self.set_up_pause.overruled(event):
            rulings = self._step(held)
            if event in GO_ON:
                return rulings
        before = self.state
        if self._instead and event in (events.Rematch(), events.Pressed(Button.UNDO, held=True)):
            event = self._instead
        self.state, rulings, error = step_safely(before, event, self._meanwhile)
        # The journal is written here: before any light, sound or page shows what has changed.
        self.journal.keep(self.state, rulings)
        self._recorder.note(self.clock(), before, event, self.state, rulings)
        self.camera_loop.expect(self.state)
        if error:
            log.error("the referee failed on %s", type(event).__name__, exc_info=error)
        if self.state.number != before.number:
            self._new_game()
        if (
            self.state.game is not before.game
            and self.state.game.equipment.scene != before.game.equipment.scene
        ):
            self.find_table()
        if self._feedback.doubts(rulings) or isinstance(event, events.Correct):
            self.camera_loop.tell(Watcher.forget)
        # A page's refused command is that page's business alone.
        aloud = isinstance(event, events.Pressed)
        self._presenter.tell([ruling for ruling in rulings if aloud or ruling.kind != "refused"])
        return rulings

    def _new_game(self) -> None:
        """The settings name the game that was chosen last, so that a restart does not undo it."""
        self._instead, self._asking_until, name = None, 0.0, self.state.game.name
        if name != self.settings.game:
            with suppress(BadInput, OSError):
                self._adopt(replace(self.settings, game=name))

    def _adopt(self, settings: Settings) -> None:
        save_settings(self.data, settings)
        self.settings = settings
        self.devices.apply(settings)

    def _meanwhile(self) -> None:
        """During a search, the strip shows the choices that are waiting. They count afterwards."""
        state = self.state
        for call in self._inbox.waiting():
            match call.event:
                case events.Choose() | events.Pressed(Button.PREVIOUS | Button.NEXT, held=False):
                    state = referee.step(state, call.event)[0]
                case _:
                    break
        if state is not self.state:
            self._presenter.show(state, self._health())

    def _health(self) -> Health:
        blind = self.table_name is None and self.state.eyes.camera is CameraState.OFF
        untaught = blind and self.settings.camera.enabled and not self._in_use.damage
        signal, faults = Signal.NEEDS_SETUP if untaught else None, self._faults()
        return Health(signal, self.journal.saved, faults, self._occurrences.note(faults))

    def _faults(self) -> dict[str, str]:
        own = {"journal": self.journal.fault, **self._in_use.faults()}
        if self._misfit() and not own["table"]:
            own["table"] = resuming.MISFIT
        return self.devices.faults() | self.faults | {k: v for k, v in own.items() if v}

    def _publish(self) -> None:
        state = self.state
        asking = self.under_way and self.clock() < self._asking_until
        if notice := LEAVE if asking else self.set_up_pause.notice:
            state = replace(state, notice=notice)
        try:
            self._presenter.show(state, self._health())
        except Exception:  # a game that cannot be shown cannot be played, so it goes back a step
            log.exception("the game could not be shown")
            now, revision = self.state.now, self.state.revision + 1
            self.state = replace(self._presenter.shown, now=now, revision=revision, notice=SORRY)
            self.journal.keep(self.state)
            self._presenter.show(self.state, self._health())
