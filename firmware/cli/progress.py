"""A progress bar on standard error, shown only when that is a terminal."""

import shutil
import sys
from typing import Self

BAR_WIDTH = 24


class ProgressBar:
    """`with ProgressBar() as show: show(0.5, "learning")`. It leaves nothing on the screen."""

    def __init__(self) -> None:
        self._shown = ""
        self._wanted = sys.stderr.isatty()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def __call__(self, done: float, doing: str = "") -> None:
        """`done` runs from 0 to 1."""
        if self._wanted:
            done = min(max(done, 0), 1)
            bar = ("#" * int(done * BAR_WIDTH)).ljust(BAR_WIDTH, ".")
            self._show(f"[{bar}] {done:4.0%} {doing}"[: shutil.get_terminal_size().columns - 1])

    def clear(self) -> None:
        """Makes way for a line of output. The next call draws the bar again."""
        self._show("")

    def _show(self, line: str) -> None:
        # Spaces wipe the old line, since not every Windows console knows the escape codes.
        if line != self._shown:
            print(f"\r{line.ljust(len(self._shown))}\r", end="", file=sys.stderr, flush=True)
            self._shown = line
