"""Chooses a font that has every letter of a text."""

import unicodedata
from functools import cache
from io import BytesIO

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from companion.table import BadInput

CAPITAL_HEIGHT = 0.718
"""Helvetica's, as a share of its size. Noto Sans is within a hundredth of it."""


def typeset(text: str, bold: bool = False) -> tuple[str, str]:
    """The text as it is to be drawn, and its font's name. Raises BadInput if no font has it."""
    text = unicodedata.normalize("NFC", text)
    if text.encode("cp1252", "replace").decode("cp1252") == text:
        return text, "Helvetica-Bold" if bold else "Helvetica"
    font = _noto_sans(bold)
    if lacking := dict.fromkeys(sign for sign in text if ord(sign) not in font.face.charToGlyph):
        raise BadInput(
            f"the letters {' '.join(lacking)} in {text[:60]!r} cannot be printed. "
            "Latin, Greek and Cyrillic letters can"
        )
    return text, font.fontName


@cache
def _noto_sans(bold: bool) -> TTFont:
    import pymupdf_fonts  # it holds 30 fonts, and most sets need none of them

    name = "notosbo" if bold else "notos"
    registerFont(font := TTFont(name, BytesIO(pymupdf_fonts.myfont(name))))
    return font
