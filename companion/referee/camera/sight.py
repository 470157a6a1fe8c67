"""Boils a reading down to the few boards that it could be."""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from companion.game import AnyGame, Board
from companion.referee.state import CameraState, Sight
from companion.table import STRANGE, SURE, Cell, Layout, Odds, Reading, Status, ZoneReading

MAX_BOARDS = 8
"""Every mix of three doubtful cells. Each board costs a search."""

CONVINCING = 0.9
"""The share that a doubtful board needs to be played on from. One that ends the game needs SURE."""

T = TypeVar("T")

Corrections = Mapping[Cell, tuple[str, str]]


def camera_of(game: AnyGame, reading: Reading | None) -> CameraState:
    """Only the zones that the game watches count."""
    if reading is None:
        return CameraState.OFF
    zones = [reading.zones.get(name, ZoneReading(Status.LOST)) for name in game.tracker.watched]
    if not reading.still or any(zone.status is Status.COVERED for zone in zones):
        return CameraState.HAND
    if any(zone.status is Status.LOST or zone.odds is None for zone in zones):
        return CameraState.LOST
    return (
        CameraState.UNSURE
        if any(zone.status is Status.UNSURE for zone in zones)
        else CameraState.WATCHING
    )


def still_needed(corrections: Corrections, reading: Reading) -> Corrections:
    """A correction lasts until the camera is sure of something else on its cell."""

    def changed(cell: Cell, misread: str) -> bool:
        zone = reading.zones.get(cell.zone)
        if zone is None or zone.odds is None or zone.status not in (Status.OK, Status.UNSURE):
            return False
        if (odds := label_at(zone.odds, cell)) is None:
            return True
        return max(odds.values()) >= SURE and odds.get(misread, 0.0) < SURE

    return {cell: pair for cell, pair in corrections.items() if not changed(cell, pair[0])}


def sight_of(game: AnyGame, reading: Reading, corrections: Corrections, expected: Board) -> Sight:
    odds: dict[Cell, Odds] = {}
    sure = {}
    for part in game.equipment.scene.parts:
        zone = reading.zones.get(name := part.zone.name)
        if zone is None or zone.advice or zone.status not in (Status.OK, Status.UNSURE):
            continue
        cells = {
            Cell(name, row, col): _cell(game, corrections.get(Cell(name, row, col)), likelihoods)
            for row, line in enumerate(zone.odds or ())
            for col, likelihoods in enumerate(line)
        }
        odds |= cells
        if zone.status is Status.OK or (cells and all(map(_certain, cells.values()))):
            labels = iter([_best(likelihoods) for likelihoods in cells.values()])
            rows = tuple(tuple(next(labels) for _ in line) for line in zone.odds or ())
            sure[name] = rows or None
    if not all(cell in odds for cell in game.tracker.cells):
        zones = (reading.zones.get(name) for name in game.tracker.watched)
        return Sight(sure, advice=next((zone.advice for zone in zones if zone and zone.advice), ""))
    watched = [odds[cell] for cell in game.tracker.cells]
    doubts = tuple(cell for cell in game.tracker.cells if not _certain(odds[cell]))
    return Sight(sure, _boards(watched, expected), doubts, tuple(map(_best, watched)))


def corrected(game: AnyGame, sight: Sight, cell: Cell, label: str) -> Sight:
    """The sight as it would have been with that correction."""

    def on(board: Board) -> Board:
        return tuple(
            label if at == cell else was for at, was in zip(game.tracker.cells, board, strict=True)
        )

    boards: dict[Board, float] = defaultdict(float)
    for board, likelihood in sight.boards or ((sight.guess, 1.0),):
        boards[on(board)] += likelihood
    return replace(
        sight,
        sure=overlaid(sight.sure, {cell: label}),
        boards=tuple(pair for pair in boards.items() if STRANGE not in pair[0]),
        doubts=tuple(doubt for doubt in sight.doubts if doubt != cell),
        guess=on(sight.guess),
    )


def label_at(rows: Sequence[Sequence[T]], cell: Cell) -> T | None:
    """None where a tray has been turned, and has no such cell as it now lies."""
    return next((at for row in rows[cell.row :][:1] for at in row[cell.col :]), None)


def overlaid(layout: Layout, cells: Mapping[Cell, str]) -> Layout:
    return {
        zone: rows
        and tuple(
            tuple(cells.get(Cell(zone, row, col), label) for col, label in enumerate(labels))
            for row, labels in enumerate(rows)
        )
        for zone, rows in layout.items()
    }


def _cell(game: AnyGame, correction: tuple[str, str] | None, odds: Odds) -> Odds:
    """The labels that could be true. No legal move outweighs a confident cell."""
    if correction:
        return {correction[1]: 1.0}
    if odds[best := _best(odds)] >= SURE:
        return {best if best == STRANGE else game.tracker.trusted(best): 1.0}
    merged: dict[str, float] = defaultdict(float)
    for label, likelihood in odds.items():
        merged[label if label == STRANGE else game.tracker.trusted(label)] += likelihood
    if merged[best := _best(merged)] >= SURE:
        return {best: 1.0}
    return {label: chance for label, chance in merged.items() if chance >= (1 - SURE) / len(merged)}


def _best(odds: Odds) -> str:
    return max(odds, key=odds.__getitem__)


def _certain(odds: Odds) -> bool:
    return len(odds) == 1 and STRANGE not in odds


def _boards(cells: list[Odds], expected: Board) -> tuple[tuple[Board, float], ...]:
    boards: list[tuple[Board, float]] = [(tuple(map(_best, cells)), 1.0)]
    for index, odds in enumerate(cells):
        if not _certain(odds):
            mixes = (
                ((*board[:index], label, *board[index + 1 :]), weight * chance)
                for board, weight in boards
                for label, chance in odds.items()
                if label != STRANGE
            )
            boards = heapq.nlargest(MAX_BOARDS, mixes, key=lambda mix: mix[1])
    unchanged = math.prod(odds.get(label, 0.0) for odds, label in zip(cells, expected, strict=True))
    if unchanged and expected not in dict(boards):
        boards.append((expected, unchanged))
    return tuple(boards)
