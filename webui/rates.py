"""Limits how often each client may do something."""

import threading
from collections.abc import Callable

from werkzeug.exceptions import TooManyRequests

MAX_CLIENTS = 1000
"""More addresses than a home network has. Past it, the one heard from longest ago is forgotten."""


class Rate:
    """A client may do `burst` at once, and earns them back evenly over `seconds`."""

    def __init__(self, burst: int, seconds: float, what: str, clock: Callable[[], float]) -> None:
        self._burst, self._each, self._what, self._clock = burst, seconds / burst, what, clock
        self._rested_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def spend(self, client: str) -> None:
        with self._lock:
            now = self._clock()
            rested_at = max(self._rested_at.get(client, now), now) + self._each
            if (wait := rested_at - now - self._burst * self._each) > self._each / 1000:
                seconds = int(wait) + 1
                message = f"Too many {self._what}. Try again in {seconds} s."
                raise TooManyRequests(message, retry_after=seconds)
            self._rested_at.pop(client, None)
            self._rested_at[client] = rested_at
            if len(self._rested_at) > MAX_CLIENTS:
                del self._rested_at[next(iter(self._rested_at))]
