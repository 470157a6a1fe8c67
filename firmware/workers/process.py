"""Runs searches in a process of low priority, so that they take nothing from the game's thread."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Protocol, TypeVar

T = TypeVar("T")

Task = Callable[[Callable[[], bool]], T]
"""Is passed a function that says when to stop. It must survive pickling."""

NICENESS = 10
"""The reader has first claim on the processor."""

POLL_SECONDS = 0.01
"""How soon a cancellation is passed on, and then noticed."""

PATIENCE_SECONDS = 30.0
"""Past a task's own limit, before its process is taken to have hung. It covers a slow start."""

ATTEMPTS = 2

log = logging.getLogger(__name__)


class Worker(Protocol):
    def submit(self, task: Task[T], seconds: float, cancelled: threading.Event) -> Future[T]:
        """The task is told to stop after that long, or once `cancelled` is set."""

    def close(self) -> None: ...


class InlineWorker:
    """Finishes each task before it returns, with no clock, so that tests are repeatable."""

    def submit(self, task: Task[T], seconds: float, cancelled: threading.Event) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(task(cancelled.is_set))
        return future

    def close(self) -> None:
        pass


class ProcessWorker:
    """One task at a time. The process starts when it is first needed, and again if it dies.

    A thread does all the waiting, so `submit` never blocks. Should no process stay alive, that
    thread runs the task itself.
    """

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "thinker")
        self._child: tuple[BaseProcess, Connection] | None = None
        self._closing = threading.Event()

    def submit(self, task: Task[T], seconds: float, cancelled: threading.Event) -> Future[T]:
        return self._thread.submit(self._run, task, seconds, cancelled)

    def close(self) -> None:
        self._closing.set()
        self._thread.shutdown(cancel_futures=True)
        self._discard()

    def _run(self, task: Task[T], seconds: float, cancelled: threading.Event) -> T:
        for _ in range(ATTEMPTS):
            try:
                answer: T | Exception = self._ask(task, seconds, cancelled)
            except (EOFError, OSError) as error:
                self._discard()
                if self._closing.is_set():
                    raise
                log.warning("the thinking process failed: %r", error)
            else:
                if isinstance(answer, Exception):
                    raise answer
                return answer
        return task(_stopper(seconds, lambda: cancelled.is_set() or self._closing.is_set()))

    def _ask(self, task: Task[T], seconds: float, cancelled: threading.Event) -> Any:
        pipe, told = self._connect(), False
        pipe.send((task, seconds))
        overdue = time.monotonic() + seconds + PATIENCE_SECONDS
        while not pipe.poll(POLL_SECONDS):
            if self._closing.is_set() or time.monotonic() > overdue:
                raise TimeoutError("it gave no answer")
            if cancelled.is_set() and not told:
                pipe.send(None)
                told = True
        return pipe.recv()

    def _connect(self) -> Connection:
        if self._child is None:
            # A forked child would inherit the camera, the pins and other threads' locks.
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=_serve, args=(theirs,), daemon=True)
                process.start()
            self._child = process, ours
        return self._child[1]

    def _discard(self) -> None:
        if self._child:
            (process, pipe), self._child = self._child, None
            process.kill()
            process.join()
            pipe.close()


def _serve(pipe: Connection) -> None:
    """Anything that arrives during a task stops it: a cancellation, or the parent's end."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to deal with
    if sys.platform != "win32":
        os.nice(NICENESS)
    with suppress(EOFError, OSError):
        while True:
            if request := pipe.recv():
                task, seconds = request
                try:
                    answer = task(_stopper(seconds, pipe.poll))
                except Exception as error:
                    answer = error
                pipe.send(answer)


def _stopper(seconds: float, unwanted: Callable[[], bool]) -> Callable[[], bool]:
    """A search asks thousands of times a second, so `unwanted` is asked less often."""
    deadline, next_look = time.monotonic() + seconds, 0.0

    def stop() -> bool:
        nonlocal deadline, next_look
        if (now := time.monotonic()) >= next_look:
            next_look = now + POLL_SECONDS
            deadline = now if unwanted() else deadline
        return now >= deadline

    return stop
