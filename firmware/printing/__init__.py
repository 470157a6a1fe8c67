"""A game's print-and-play set, at true size.

booklet = plan(game, PAPERS["a4"])    # pages of plain shapes, and where to cut them
data = to_pdf(booklet)
"""

from firmware.printing.booklet import plan
from firmware.printing.pages import PAPERS, Booklet, Page, Paper, Stamp
from firmware.printing.pdf import to_pdf

__all__ = ["PAPERS", "Booklet", "Page", "Paper", "Stamp", "plan", "to_pdf"]
