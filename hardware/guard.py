"""Keeps one device open: notes its fault in place of raising it, and tries again later."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, Protocol, TypeVar

from hardware.clock import Clock
from hardware.errors import DeviceError, cause

FIRST_RETRY = 0.5
"""Seconds. A loose plug is often back by then. The wait doubles with each failure."""

SLOWEST_RETRY = 4.0
"""Seconds. An owner who has just plugged something in will wait about this long."""

log = logging.getLogger(__name__)


class _Closable(Protocol):
    def close(self) -> None: ...


Device = TypeVar("Device", bound=_Closable)
Result = TypeVar("Result")


class Guard(Generic[Device]):
    """`opener` is None for a device that is switched off, which is no fault. Thread-safe."""

    def __init__(self, name: str, opener: Callable[[], Device] | None, clock: Clock) -> None:
        self.fault: str | None = None
        self._name, self._clock = name, clock
        self._opener = self._wanted = opener
        self._device: Device | None = None
        self._retry_at, self._wait = clock(), FIRST_RETRY
        self._lock = threading.RLock()
        self.use(lambda _: None)

    def use(self, action: Callable[[Device], Result]) -> Result | None:
        """What `action` returns, or None if the device is off, broken or waiting for a retry."""
        with self._lock:
            self._take_up_wanted()
            if self._opener is None or self._clock() < self._retry_at:
                return None
            try:
                if self._device is None:
                    self._device = self._opener()
                result = action(self._device)
            except Exception as error:  # drivers raise anything, and none of it may stop play
                self._fail(error)
                return None
            if self.fault:
                log.info("The %s recovered.", self._name)
            self.fault, self._wait = None, FIRST_RETRY
            return result

    def switch(self, opener: Callable[[], Device] | None) -> None:
        """Changes the device at its next use, so this never waits for a slow read."""
        self._wanted = opener

    def close(self) -> None:
        with self._lock:
            self._wanted = None
            self._take_up_wanted()

    def _take_up_wanted(self) -> None:
        if self._wanted is not self._opener:
            self._release()
            self._opener, self.fault = self._wanted, None
            self._retry_at, self._wait = self._clock(), FIRST_RETRY

    def _fail(self, error: Exception) -> None:
        unexpected = f"The {self._name} failed ({cause(error)}). Run `shoalwatch doctor`."
        fault = str(error) if isinstance(error, DeviceError) else unexpected
        if fault != self.fault:
            log.info("%s", fault)
        self.fault = fault
        self._release()
        self._retry_at = self._clock() + self._wait
        self._wait = min(2 * self._wait, SLOWEST_RETRY)

    def _release(self) -> None:
        device, self._device = self._device, None
        if device is not None:
            with suppress(Exception):  # a broken device often cannot be closed either
                device.close()
