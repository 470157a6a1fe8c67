"""What waits for the game's thread: presses and commands in order, then the newest reading."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from companion.referee.events import Event, Seen
from companion.table import BadInput

MAX_WAITING = 256
"""Far more than hands can press during the longest search. Beyond it, a contact is chattering."""

REPLY_SECONDS = 15.0
"""Several times the longest search on a Pi."""

T = TypeVar("T")


@dataclass
class Call:
    work: Callable[[], Any]
    event: Event | None = None
    """What the work hands to the referee, if that is all that it does."""
    reply: Future[Any] = field(default_factory=Future)


class Inbox:
    """Any thread may post. One takes, and does `publish` after each call and before its reply."""

    def __init__(self, publish: Callable[[], None]) -> None:
        self._publish, self._taker = publish, threading.get_ident()
        self._calls: deque[Call] = deque()
        self._seen: Seen | None = None
        self._posted = threading.Condition()

    def call(self, work: Callable[[], T], event: Event | None = None) -> T:
        """Does something short on the game's thread, and waits for what it returns or raises."""
        call = Call(work, event)
        if threading.get_ident() == self._taker:
            self.do(call)
        elif self.post(call):
            wait([call.reply], REPLY_SECONDS)
        if call.reply.cancel():  # which it cannot be once the work has begun
            raise BadInput("The box is busy. Try again.")
        reply: T = call.reply.result()
        return reply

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
        self._taker = threading.get_ident()
        with self._posted:
            self._posted.wait_for(lambda: self._calls or self._seen, patience)
            if self._calls:
                return self._calls.popleft()
            seen, self._seen = self._seen, None
            return seen

    def do(self, call: Call) -> None:
        if call.reply.set_running_or_notify_cancel():
            try:
                reply = call.work()
                self._publish()
                call.reply.set_result(reply)
            except Exception as error:  # the thread that waits for the reply raises it
                call.reply.set_exception(error)

    def waiting(self) -> list[Event | None]:
        with self._posted:
            return [call.event for call in self._calls]
