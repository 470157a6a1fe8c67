"""A process that does tasks one at a time, so that they take nothing from the game's thread."""

import math
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from companion.table import BadInput

POLL_SECONDS = 0.01
"""How soon a cancellation is passed on, and then noticed."""


@dataclass
class Link:
    """What a task has of whoever waits for it."""

    deadline: float = math.inf
    unwanted: Callable[[], bool] = lambda: False
    send: Callable[[tuple[float, str, None]], None] = lambda news: None
    _next_look: float = 0.0
    _percent: int = -1

    def stop(self) -> bool:
        """A search asks thousands of times a second, so `unwanted` is asked less often."""
        if (now := time.monotonic()) >= self._next_look:
            self._next_look = now + POLL_SECONDS
            self.deadline = now if self.unwanted() else self.deadline
        return now >= self.deadline

    def progress(self, done: float, doing: str) -> None:
        if (percent := round(100 * done)) > self._percent:  # too seldom to fill an unread pipe
            self._percent = percent
            self.send((done, doing, None))


T = TypeVar("T")

Task = Callable[[Link], T]
"""It must survive pickling, and give something other than None."""


class CutShort(BadInput):
    def __str__(self) -> str:
        return "The work was cut short, perhaps for lack of memory. Try again."


class WorkerProcess:
    """Use it from one thread at a time."""

    def __init__(self, niceness: int = 0) -> None:
        self.done, self.doing = 0.0, "starting"
        # A forked child would inherit the camera, the pins and other threads' locks.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        with theirs:
            self._process = context.Process(target=_serve, args=(theirs, niceness), daemon=True)
            self._process.start()

    def begin(self, task: Task[Any], seconds: float = math.inf) -> None:
        with suppress(OSError):  # `answer` finds the process dead
            self._pipe.send((task, seconds))

    def hurry(self) -> None:
        """Tells the task to stop, and to answer with what it has."""
        with suppress(OSError):
            self._pipe.send(None)

    def answer(self, patience: float = 0.0) -> Any:
        """None while the task goes on. Raises what the task raised, or CutShort."""
        answer = None
        try:
            while answer is None and self._pipe.poll(patience):
                self.done, self.doing, answer = self._pipe.recv()
        except (EOFError, OSError) as error:
            raise CutShort from error
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _serve(pipe: Connection, niceness: int) -> None:
    """Anything that arrives during a task stops it: a cancellation, or the parent's end."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to deal with
    if sys.platform != "win32":
        os.nice(niceness)
    with suppress(EOFError, OSError):
        while True:
            if request := pipe.recv():
                task, seconds = request
                try:
                    answer = task(Link(time.monotonic() + seconds, pipe.poll, pipe.send))
                except Exception as error:
                    answer = error
                pipe.send((1.0, "done", answer))
