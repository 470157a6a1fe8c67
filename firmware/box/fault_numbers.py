"""Tells one occurrence of a fault from the next, for a page that saw nothing in between."""

import secrets
import threading
from collections.abc import Mapping


class Occurrences:
    """For any thread."""

    def __init__(self) -> None:
        self._marks: dict[tuple[str, str], str] = {}
        self._lock = threading.Lock()

    def note(self, faults: Mapping[str, str]) -> dict[str, str]:
        """Each fault's mark. It is random, so that a restart never gives an old one again."""
        with self._lock:
            self._marks = {
                fault: self._marks.get(fault) or secrets.token_hex(4) for fault in faults.items()
            }
            return {name: mark for (name, _), mark in self._marks.items()}
