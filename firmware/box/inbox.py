"""What waits for the game's thread: presses and commands in order, then the newest reading."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from companion.referee.events import Event, Seen

MAX_WAITING = 256
"""Far more than hands can press during the longest search. Beyond it, a contact is chattering."""


@dataclass
class Call:
    work: Callable[[], Any]
    event: Event | None = None
    """What the work hands to the referee, if that is all that it does."""
    reply: Future[Any] = field(default_factory=Future)


class Inbox:
    """Any thread may post. One takes."""

    def __init__(self) -> None:
        self._calls: deque[Call] = deque()
        self._seen: Seen | None = None
        self._posted = threading.Condition()

    def post(self, call: Call) -> bool:
        """False if too many are waiting."""
        with self._posted:
            if len(self._calls) >= MAX_WAITING:
                return False
            self._calls.append(call)
            self._posted.notify()
            return True

    def show(self, seen: Seen) -> None:
        with self._posted:
            self._seen = seen
            self._posted.notify()

    def take(self, patience: float) -> Call | Seen | None:
        with self._posted:
            self._posted.wait_for(lambda: self._calls or self._seen, patience)
            if self._calls:
                return self._calls.popleft()
            seen, self._seen = self._seen, None
            return seen

    def waiting(self) -> list[Call]:
        with self._posted:
            return list(self._calls)
