"""Keeps the strip showing the lights: finds the layout, animates, dims and survives faults."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from companion.storage.files import read_text, write_atomically
from companion.storage.sealed import read_sealed, write_sealed
from companion.table import BadInput, Lights
from firmware.data.settings import StripSettings
from hardware.clock import Clock
from hardware.guard import Guard
from hardware.strip import (
    OFF,
    Colour,
    Kind,
    Pixels,
    Strip,
    StripLayout,
    even_layout,
    paint,
    within_budget,
)
from hardware.strip.palette import CALLERS

LAYOUT_FILE, COPY_FILE = "strip.json", "strip-copy.json"

RESEND_SECONDS = 1.0
"""An unchanged frame is sent again this often, for a strip whose own supply was off."""


def load_layout(strip: StripSettings, table: Path | None, rows: int, cols: int) -> StripLayout:
    """The layout that was saved in the table's folder, or else the one that the settings imply.

    Raises BadInput if it is longer than the strip.
    """
    if table is None or not (text := _saved(table)[0]):
        return even_layout(strip.layout, strip.pixels, rows, cols, strip.corner, strip.clockwise)
    try:
        saved = StripLayout.from_json(text)
        if saved.kind is not Kind.BAR and saved.board != (rows, cols):
            raise BadInput(f"it is for a board of {saved.rows} by {saved.cols}")
        return StripLayout(saved.kind, strip.pixels, rows, cols, saved.lamps, saved.clockwise)
    except BadInput as error:
        raise BadInput(f"{LAYOUT_FILE} cannot be used: {error}. Map the strip again") from error


def save_layout(table: Path, layout: StripLayout) -> None:
    table.mkdir(parents=True, exist_ok=True)
    write_atomically(table / LAYOUT_FILE, layout.to_json().encode())
    write_sealed(table / COPY_FILE, text=layout.to_json())


def forget_layout(table: Path) -> None:
    for name in (COPY_FILE, LAYOUT_FILE):
        (table / name).unlink(missing_ok=True)


def _saved(table: Path) -> tuple[str, str]:
    """The layout's text, and what is amiss if that had to come from the copy."""
    path, copy = table / LAYOUT_FILE, read_sealed(table / COPY_FILE)
    if "text" not in copy:
        return (read_text(path, "strip layout") or " ") if path.exists() else "", ""
    with suppress(BadInput):
        if StripLayout.from_json(read_text(path, "it")) == StripLayout.from_json(copy["text"]):
            return copy["text"], ""
    amiss = "has changed since the strip was mapped" if path.exists() else "is missing"
    meant = f"If that was meant, delete {COPY_FILE}. Otherwise map the strip again."
    return copy["text"], f"{LAYOUT_FILE} {amiss}, so its copy is in use. {meant}"


class StripDisplay:
    """Never raises. Use it from one thread."""

    def __init__(
        self, opener: Callable[[], Strip] | None, settings: StripSettings, clock: Clock
    ) -> None:
        self.layout = even_layout(Kind.BAR, settings.pixels, 1, 1)
        """The one in use. It is a bar until there is a board, or if no other fits the strip."""
        self._guard = Guard("light strip", opener, clock)
        self._settings, self._clock = settings, clock
        self._table: Path | None = None
        self._laid_for: tuple[int, int] | None = None
        self._misfit: str | None = None
        self._lights: Lights | None = None
        self._sent: Pixels = ()
        self._changed_at = self._sent_at = clock()

    @property
    def fault(self) -> str | None:
        return self._guard.fault or (self._misfit if self._settings.enabled else None)

    def use_table(self, folder: Path | None) -> None:
        """Takes the layout from this table's folder. Call it again after `save_layout`."""
        self._table, self._laid_for = folder, None

    def switch(self, opener: Callable[[], Strip] | None, settings: StripSettings) -> None:
        self._guard.switch(opener)
        self._settings, self._laid_for, self._sent = settings, None, ()

    def light(self, lights: Lights, callers: Sequence[str] = ()) -> None:
        """Shows one frame. Call it at each change, and some ten times a second to animate."""
        if lights != self._lights:
            self._lights, self._changed_at = lights, self._clock()
        if self._laid_for != (lights.rows, lights.cols):
            self._lay(lights.rows, lights.cols)
        looks = [CALLERS[colour] for colour in callers]
        self.show(paint(lights, self.layout, self._clock() - self._changed_at, looks))

    def fill(self, colour: Colour) -> None:
        self.show([colour] * self._settings.pixels)

    def show(self, pixels: Sequence[Colour]) -> None:
        """Shows any pixels, dimmed to the settings' brightness and current."""
        count, now = self._settings.pixels, self._clock()
        padded = [*pixels[:count], *[OFF] * (count - len(pixels))]
        frame = within_budget(padded, self._settings.brightness, self._settings.milliamps)
        if frame != self._sent or self._guard.fault or now - self._sent_at >= RESEND_SECONDS:
            self._guard.use(lambda strip: strip.show(frame))
            self._sent, self._sent_at = frame, now

    def close(self) -> None:
        self._guard.close()

    def _lay(self, rows: int, cols: int) -> None:
        self._laid_for, self._misfit = (rows, cols), None
        self.layout = even_layout(Kind.BAR, self._settings.pixels, rows or 1, cols or 1)
        if rows and cols:
            try:
                self.layout = load_layout(self._settings, self._table, rows, cols)
                self._misfit = (self._table and _saved(self._table)[1]) or None
            except BadInput as error:
                self._misfit = f"{error}."
