"""Does one long piece of work in a process that can be cancelled, and tells how far it has got."""

import logging
import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Generic, TypeVar

from companion.table import BadInput
from vision.teaching import Progress

T = TypeVar("T")

log = logging.getLogger(__name__)


class Job(Generic[T]):
    """`work` must survive pickling. Use a job from one thread at a time."""

    def __init__(self, work: Callable[[Progress], T]) -> None:
        self.done, self.doing = 0.0, "starting"
        # A forked child would inherit the camera, the pins and other threads' locks.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe(duplex=False)
        with theirs:
            self._process = context.Process(target=_work, args=(work, theirs), daemon=True)
            self._process.start()

    def result(self) -> T | None:
        """None while the work goes on. Raises BadInput if it has failed."""
        answer: T | BadInput | None = None
        try:
            while answer is None and self._pipe.poll():
                self.done, self.doing, answer = self._pipe.recv()
        except (EOFError, OSError):
            answer = BadInput("The work was cut short, perhaps for lack of memory. Try again.")
        if answer is not None:
            self.cancel()
        if isinstance(answer, BadInput):
            raise answer
        return answer

    def cancel(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _work(work: Callable[[Progress], object], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to deal with
    told = -1

    def tell(done: float, doing: str) -> None:
        nonlocal told
        if told < (told := round(100 * done)):  # few enough never to fill a pipe that nobody reads
            pipe.send((done, doing, None))

    with suppress(BrokenPipeError):  # the parent has gone
        try:
            answer = work(tell)
        except (BadInput, BrokenPipeError) as error:
            answer = BadInput(str(error))
        except Exception:
            log.exception("set-up's work failed")
            answer = BadInput("These photos could not be used. Check the grid, or take them again.")
        pipe.send((1.0, "done", answer))
