"""What an owner does with the PDF: prints it, cuts it out, lays it and photographs it."""

import json

import cv2
import numpy as np
import pypdfium2
from PIL import Image, ImageDraw

from companion.table import EMPTY, Circle, layout_to_json
from firmware.printing import plan, to_pdf
from hardware.simulated.sprites import bounds
from vision.lesson import corner_places

DOTS = 3
"""To a millimetre."""

PHOTO = (1280, 960)
CLOTH = 40
"""Millimetres of bare table round the scene."""


def printed(booklet, dots=DOTS):
    document = pypdfium2.PdfDocument(to_pdf(booklet))
    return (page.render(scale=dots * 25.4 / 72).to_pil().convert("RGBA") for page in document)


def cut(page, at, box):
    left, top, right, bottom = box
    size = round((right - left) * DOTS), round((bottom - top) * DOTS)
    extent = [(at[n % 2] + edge) * DOTS for n, edge in enumerate(box)]
    return page.transform(size, Image.Transform.EXTENT, extent, Image.Resampling.BILINEAR)


def cut_piece(page, stamp):
    """Along its outline, in a square with its centre in the middle."""
    outline, reach = stamp.art[0], np.hypot(*np.abs(np.reshape(bounds(stamp.art), (2, 2))).max(0))
    piece = cut(page, stamp.at, (-reach, -reach, reach, reach))
    mask = Image.new("L", piece.size)
    if isinstance(outline, Circle):
        box = [(reach + way * outline.radius) * DOTS for way in (-1, -1, 1, 1)]
        ImageDraw.Draw(mask).ellipse(box, 255)
    else:
        points = [((reach + x) * DOTS, (reach + y) * DOTS) for x, y in outline.points]
        ImageDraw.Draw(mask).polygon(points, 255)
    piece.putalpha(mask)
    return piece


class PrintedSet:
    """Every pixel of its photos but the tablecloth comes from the PDF."""

    def __init__(self, game, paper, seed=0):
        self.game, self.scene, self.lots = game, game.equipment.scene, np.random.default_rng(seed)
        booklet, self.pieces = plan(game, paper), {}
        size = [round((length + 2 * CLOTH) * DOTS) for length in self.scene.size]
        self.bare = Image.new("RGBA", size, "#8a6f52")
        zones = {part.zone.name: part for part in self.scene.parts}
        for page, sheet in zip(booklet.pages, printed(booklet), strict=True):
            for stamp in page.stamps:
                if stamp.window:
                    corner = np.add(zones[stamp.name].centre, stamp.window[:2])
                    self.bare.paste(cut(sheet, stamp.at, stamp.window), self._dots(corner))
                elif stamp.name and stamp.name not in self.pieces:
                    self.pieces[stamp.name] = cut_piece(sheet, stamp)

    def _dots(self, point):
        return tuple(round((length + CLOTH) * DOTS) for length in point)

    def laid(self, layout):
        """Tiles and cards lie nearly square, and small pieces anyhow."""
        table = self.bare.copy()
        for part in self.scene.parts:
            for zone, row, col in part.zone.cells:
                letters = layout[zone][row][col].replace(EMPTY, "")
                large = [x for x in letters if self.pieces[x].width > part.pitch[0] * DOTS]
                small = [x for x in letters if x not in large]
                slots = [(0, 0)] * len(large) + (part.slots(len(small)) if small else [])
                for letter, slot in zip(large + small, slots, strict=True):
                    angle = self.lots.uniform(-1, 1) * (4 if letter in large else 180)
                    slip = self.lots.uniform(-1, 1, 2) * (4 if small == [letter] else 1)
                    piece = self.pieces[letter].rotate(angle, Image.Resampling.BILINEAR)
                    x, y = self._dots(np.add(part.centre, part.place(row, col)) + slot + slip)
                    table.alpha_composite(piece, (x - piece.width // 2, y - piece.height // 2))
        return cv2.cvtColor(np.asarray(table), cv2.COLOR_RGBA2BGR)

    def view(self, slant, turn):
        """From the table's dots to a photo's pixels, for a camera `slant` degrees from overhead."""
        width, height = self.bare.size
        centred = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])
        turned = np.vstack([cv2.getRotationMatrix2D((0, 0), turn, 1), [0, 0, 1]])
        far, tilt = 2 * height, np.radians(slant)
        tilted = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt), far]])
        focal = 0.95 * far * min(PHOTO[0] / width, PHOTO[1] / height)
        lens = np.array([[focal, 0, PHOTO[0] / 2], [0, focal, PHOTO[1] / 2], [0, 0, 1]])
        return lens @ tilted @ turned @ centred

    def photo(self, layout, view):
        """Blurred and noisy, in a light that is tinted and falls off to one side."""
        frame = cv2.warpPerspective(self.laid(layout), view, PHOTO, borderMode=cv2.BORDER_REPLICATE)
        light = np.linspace(*self.lots.uniform(0.7, 1, 2), PHOTO[0])[:, None]
        light = (light * self.lots.uniform(0.92, 1, 3)).astype(np.float32)
        noise = 5 * self.lots.standard_normal(frame.shape, np.float32)
        return (cv2.GaussianBlur(frame, (0, 0), 0.8) * light + noise).clip(0, 255).astype(np.uint8)

    def write_lesson(self, folder, view):
        photos, zones = [], {}
        for number, layout in enumerate(self.game.equipment.lesson()):
            cv2.imwrite(str(folder / f"{number}.jpg"), self.photo(layout, view))
            photos.append({"file": f"{number}.jpg", "cells": layout_to_json(layout)})
        for part in self.scene.parts:
            zone, places = part.zone, np.multiply(corner_places(part.zone), part.pitch)
            dots = (places + part.centre + CLOTH) * DOTS
            taps = cv2.perspectiveTransform(dots[None], view)[0] + self.lots.uniform(-3, 3, (4, 2))
            zones[zone.name] = {"rows": zone.rows, "cols": zone.cols, "shape": zone.shape}
            zones[zone.name] |= {"holds": zone.holds, "corners": taps.tolist()}
        pieces = {piece.kind: piece.letters for piece in self.scene.pieces}
        lesson = {"game": self.game.name, "options": dict(self.game.options), "pieces": pieces}
        (folder / "lesson.json").write_text(
            json.dumps({**lesson, "zones": zones, "photos": photos})
        )
        return folder / "lesson.json"
