"""Puts a game's pages in order, behind one that says how to make the set and how to play."""

from collections.abc import Iterator, Sequence

from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit

from companion.game import AnyGame
from companion.table import BadInput
from firmware.printing.boards import board_pages
from firmware.printing.fonts import typeset
from firmware.printing.lesson import lesson_page
from firmware.printing.pages import HEAD, SIDE_MARGIN, Booklet, Page, Paper, Words
from firmware.printing.pdf import RULER
from firmware.printing.pieces import piece_pages

MAX_PIECES = 2000
"""Some 300 pages of cards, which is far more than anyone means to cut out."""

_TEXT_POINTS, _LINE = 10.5, 5.0
"""The size of running text, and the millimetres from one line to the next."""


def plan(game: AnyGame, paper: Paper) -> Booklet:
    stock = game.equipment.stock()
    if not stock:
        raise BadInput(
            f"{game.title} is a commercial game, so it has no print-and-play set: "
            "teach the camera your own copy"
        )
    if sum(item.copies for item in stock) > MAX_PIECES:
        raise BadInput(f"the set has more than the limit of {MAX_PIECES:,} pieces to print")
    one_sided = [
        lesson_page(game, paper),
        *(page for part in game.equipment.scene.parts for page in board_pages(part, paper)),
        *piece_pages([item for item in stock if not item.back], paper),
    ]
    backed = list(piece_pages([item for item in stock if item.back], paper))
    two_sided = range(len(one_sided) + 2, len(one_sided) + 2 + len(backed))
    sections = {
        "Making the set": list(_steps(two_sided)),
        "What it holds": ["; ".join(f"{item.piece.kind} ({item.copies})" for item in stock) + "."],
        "How to play": game.summary,
    }
    cover = Page("Print and play", words=tuple(_set(sections, paper)))
    return Booklet(game.title, paper, (cover, *one_sided, *backed), two_sided)


def _steps(two_sided: range) -> Iterator[str]:
    yield (
        'Print in colour at 100% or "actual size", on matt paper, which does not dazzle a camera. '
        f"The ruler at the foot of each page must measure {RULER} mm."
    )
    if two_sided:
        yield (
            f"Print pages 1 to {two_sided[0] - 1} on one side. Print pages {two_sided[0]} to "
            f"{two_sided[-1]} on both sides of thin card, turning on the long edge. If your "
            "printer cannot, print only the fronts, on card that does not show them through."
        )
    yield (
        "Cut out each portion of a board along its corner marks. Edges with the same number "
        "meet, with no overlap: tape them from behind."
    )
    yield "Cut out the pieces. Those that are moved by hand are best glued to thick card first."
    yield "To teach the camera, open Set-up on Shoalwatch's page and lay the table as on page 2."


def _set(sections: dict[str, Sequence[str]], paper: Paper) -> Iterator[Words]:
    y = HEAD
    for heading, paragraphs in sections.items():
        yield Words((SIDE_MARGIN, y := y + 1.5 * _LINE), heading, 13, bold=True)
        for paragraph in paragraphs:
            y += _LINE / 3
            for line in simpleSplit(*typeset(paragraph), _TEXT_POINTS, paper.room[0] * mm):
                yield Words((SIDE_MARGIN, y := y + _LINE), line, _TEXT_POINTS)
        y += _LINE / 2
