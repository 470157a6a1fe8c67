"""A progress bar on standard error, shown only when that is a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """`with progress_bar() as show: show(0.5, "learning")`. It leaves nothing on the screen."""
    with tqdm(
        total=1, leave=False, disable=None, bar_format="{percentage:3.0f}% |{bar:24}| {desc}"
    ) as bar:

        def show(done: float, doing: str) -> None:
            bar.n = min(done, 1)
            bar.set_description_str(doing)

        yield show
