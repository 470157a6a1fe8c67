"""The camera's picture for the page, and the reading of photos that players upload."""

import secrets
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from companion.game import AnyGame
from companion.referee.events import NewGame
from companion.table import EMPTY, NO_CELL, BadInput, Cell, Layout, Meaning, Status, label_of
from firmware.box import Box
from firmware.data import tables
from firmware.setup.draft import check_label
from firmware.setup.thumbnails import thumbnail
from vision import overlay
from vision.photos import decode_photo
from vision.reader import Reader
from webui.needs import Judgement

MAX_JUDGED = 200
"""Judgements kept, each correction included. One is a few kilobytes."""

_COLOURS = {Meaning.MISMATCH: overlay.MAGENTA, Meaning.DOUBT: overlay.AMBER}

_WHY_NOT = {
    Status.COVERED: "Something is in the way, or this is not the taught set. Take another photo.",
    Status.LOST: "The table is not all in this photo. Take another from above, with all in view.",
}


class BoxPictures:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._drawing, self._reading = threading.Lock(), threading.Lock()
        self._drawn: tuple[object, bytes | None] = (None, None)
        self._judged: deque[tuple[str, Judgement | None]] = deque(maxlen=MAX_JUDGED)
        """Each with its client, newest first. None marks a photo that was refused."""

    def table(self) -> bytes | None:
        capture, table, view = (
            self._box.capture,
            self._box.table,
            self._box.view,
        )
        if capture is None or table is None:
            return None
        with self._drawing:  # however many pages ask, each frame is drawn once
            if self._drawn[0] != (key := (capture.at, view.marks)):
                frame = capture.frame
                for meaning, colour in _COLOURS.items():
                    if cells := [mark.cell for mark in view.marks if mark.meaning is meaning]:
                        frame = overlay.mark(frame, table.zones, capture.outlines, cells, colour)
                cropped = overlay.crop(frame, table.zones, capture.outlines)
                self._drawn = key, None if cropped is None else thumbnail(cropped)
            return self._drawn[1]

    def judge(self, client: str, photo: bytes) -> Judgement:
        table, game = self._box.table, self._box.view.game
        if table and tables.suits(table, coming := self._box.house_game(table.game or game.name)):
            game = coming  # a game that is started from the photo is the next one
        if table is None:
            raise BadInput(f"No table has been taught for {game.title}. Set one up first.")
        with self._reading:  # one big photo at a time is all that a Pi has memory for
            reading = Reader(table).read(decode_photo(photo, "that was sent"))
        self._judged.appendleft((client, None))
        for zone in map(reading.zones.__getitem__, game.tracker.watched):
            if zone.status in _WHY_NOT or not zone.odds:
                raise BadInput(_WHY_NOT.get(zone.status, _WHY_NOT[Status.COVERED]))
        # A part that has advice, such as a tray lying askew, cannot be trusted in any cell.
        for zone in reading.zones.values():
            if zone.advice:
                raise BadInput(f"{zone.advice} Then take another photo.")
        return self._keep(client, secrets.token_hex(8), game, reading.layout, reading.doubts)

    def correct_photo(
        self, client: str, cell: Cell, label: str, photo: str | None = None
    ) -> Judgement:
        game, layout, doubts, _, photo = self._find(client, photo)
        check_label(game.equipment.scene, cell, label, layout)
        zone = game.equipment.scene.part(cell.zone).zone
        rows = [list(row) for row in layout[cell.zone] or [[EMPTY] * zone.cols] * zone.rows]
        for row, col in () if layout[cell.zone] else zone.missing:
            rows[row][col] = NO_CELL
        rows[cell.row][cell.col] = label_of(label)
        corrected = {**layout, cell.zone: tuple(map(tuple, rows))}
        return self._keep(client, photo, game, corrected, [one for one in doubts if one != cell])

    def start_from_photo(
        self, client: str, seat: int, actions_left: int, revision: int, photo: str | None = None
    ) -> None:
        judged = self._find(client, photo)
        game, position = judged.game, judged.game.opening()
        if seat not in range(len(game.seats)):
            raise BadInput(f"There is no seat {seat}.")
        # This brings in what lies beside the board, such as the formation.
        if opening := game.tracker.set_up([position], judged.layout, stuck=True):
            game, position = opening.game, opening.position
        board = game.tracker.board(judged.layout)
        position = game.tracker.accept(position, board, seat, actions_left)
        start = NewGame(game.name, game.options, position=game.save(position))
        self._box.send(start, revision)

    def _find(self, client: str, photo: str | None) -> Judgement:
        kept = tuple(self._judged)
        if photo is None:
            found = (judged for sender, judged in kept if sender == client)
        else:
            found = (judged for _, judged in kept if judged and judged.photo == photo)
        if (newest := next(found, None)) is None:
            raise BadInput("Have a photo judged first.")
        return newest

    def _keep(
        self, client: str, photo: str, game: AnyGame, layout: Layout, doubts: Sequence[Cell]
    ) -> Judgement:
        text = "This is only a guess until you say what stands on each marked place."
        text = text if doubts else ""
        with suppress(BadInput):  # not every game can be judged from one photo
            text = f"{game.tracker.judge(layout).text.splitlines()[-1]} {text}".strip()
        self._judged.appendleft((client, judged := Judgement(game, layout, doubts, text, photo)))
        return judged
