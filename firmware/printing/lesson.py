"""The page that shows how to arrange the pieces for each photo of the lesson."""

import math
from collections.abc import Iterator

from companion.game import AnyGame
from companion.table import EMPTY, Layout, Part, Point, Scene
from firmware.printing.pages import HEAD, SIDE_MARGIN, Page, Paper, Stamp, Words
from hardware.simulated.sprites import bounds

COLUMNS = 2

CAPTION, GAP = 7.0, 5.0
"""Millimetres above each picture, and between pictures."""


def lesson_page(game: AnyGame, paper: Paper) -> Page:
    scene, layouts = game.equipment.scene, game.equipment.lesson()
    width = (paper.room[0] + GAP) / COLUMNS
    height = paper.room[1] / math.ceil(len(layouts) / COLUMNS)
    scale = min((width - GAP) / scene.size[0], (height - CAPTION - GAP) / scene.size[1])
    stamps: list[Stamp] = []
    words = []
    for number, layout in enumerate(layouts):
        row, col = divmod(number, COLUMNS)
        left, top = SIDE_MARGIN + col * width, HEAD + row * height + CAPTION
        words.append(Words((left, top - 2.5), f"Photo {number + 1}", 11, bold=True))
        stamps += (
            Stamp(s.art, (left + s.at[0] * scale, top + s.at[1] * scale), scale, s.quarters)
            for s in _laid(scene, layout)
        )
    return Page("Teaching the camera: lay the table so for each photo", (*stamps,), (*words,))


def _laid(scene: Scene, layout: Layout) -> Iterator[Stamp]:
    """In the scene's own millimetres."""
    for part in scene.parts:
        rows = layout[part.zone.name]
        yield Stamp(part.art if rows else part.lid, part.centre)
        for _, row, col in part.zone.cells if rows else ():
            x, y = part.place(row, col)
            for letter, (dx, dy) in _slots(scene, part, (rows or ())[row][col].replace(EMPTY, "")):
                piece, at = scene.piece(letter), (part.centre[0] + x + dx, part.centre[1] + y + dy)
                yield Stamp(piece.art, at, quarters=piece.letters.index(letter))


def _slots(scene: Scene, part: Part, letters: str) -> list[tuple[str, Point]]:
    """A piece that fills most of its cell lies beneath the others, which stand side by side."""

    def fills(letter: str) -> bool:
        left, _, right, _ = bounds(scene.piece(letter).art)
        return right - left > 0.75 * part.pitch[0]

    small = [letter for letter in letters if not fills(letter)]
    beneath = [(letter, (0.0, 0.0)) for letter in letters if fills(letter)]
    return beneath + (list(zip(small, part.slots(len(small)), strict=True)) if small else [])
