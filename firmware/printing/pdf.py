"""Draws a booklet's pages with reportlab."""

from collections.abc import Iterator
from io import BytesIO

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from companion.table import Circle, Figure, Line, Point, Polygon, Text
from firmware.printing.fonts import CAPITAL_HEIGHT, typeset
from firmware.printing.pages import FOOT, SIDE_MARGIN, Booklet, Paper, Stamp, Words

RULER = 100
"""Millimetres."""

_INK = "#000000"
_ROUND = 1


def to_pdf(booklet: Booklet) -> bytes:
    """The same booklet always gives the same bytes."""
    paper, file = booklet.paper, BytesIO()
    canvas = Canvas(file, (paper.width * mm, paper.height * mm), invariant=True)
    canvas.setTitle(f"{booklet.title}: print and play")
    canvas.setAuthor("Shoalwatch")
    canvas.setViewerPreference("PrintScaling", "None")
    for number, page in enumerate(booklet.pages, 1):
        canvas.transform(mm, 0, 0, -mm, 0, paper.height * mm)  # millimetres, downward
        canvas.setLineCap(_ROUND)
        canvas.setLineJoin(_ROUND)
        for stamp in (*page.stamps, Stamp(tuple(_ruler()), (SIDE_MARGIN, _foot(paper)))):
            _stamp(canvas, stamp)
        heading = Words((SIDE_MARGIN, 13), f"{booklet.title}. {page.heading}", 12, bold=True)
        footer = f"{RULER} mm at true size. Page {number} of {len(booklet.pages)}, {paper.name}."
        for words in (
            heading,
            *page.words,
            Words((SIDE_MARGIN + RULER + 6, _foot(paper)), footer, 8),
        ):
            _write(canvas, words.at, *typeset(words.text, words.bold), words.points / mm)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _foot(paper: Paper) -> float:
    return paper.height - FOOT / 2


def _ruler() -> Iterator[Figure]:
    yield Line(((0, 0), (RULER, 0)), _INK, 0.25)
    for x in range(0, RULER + 1, 5):
        yield Line(((x, 0), (x, -1.5 if x % 10 else -3)), _INK, 0.25)


def _stamp(canvas: Canvas, stamp: Stamp) -> None:
    canvas.saveState()
    canvas.translate(*stamp.at)
    canvas.scale(stamp.scale, stamp.scale)
    canvas.rotate(90 * stamp.quarters)
    if stamp.window:
        left, top, right, bottom = stamp.window
        path = canvas.beginPath()
        path.rect(left, top, right - left, bottom - top)
        canvas.clipPath(path, stroke=0)
    for figure in stamp.art:
        _draw(canvas, figure)
    canvas.restoreState()


def _draw(canvas: Canvas, figure: Figure) -> None:
    if isinstance(figure, Text):
        size, (text, font) = figure.size / CAPITAL_HEIGHT, typeset(figure.text, bold=True)
        x = figure.centre[0] - canvas.stringWidth(text, font, size) / 2
        _write(canvas, (x, figure.centre[1] + figure.size / 2), text, font, size, figure.fill)
        return
    path = canvas.beginPath()
    if isinstance(figure, Circle):
        path.circle(*figure.centre, figure.radius)
    else:
        path.moveTo(*figure.points[0])
        for point in figure.points[1:]:
            path.lineTo(*point)
    if isinstance(figure, Polygon):
        path.close()
    fill = None if isinstance(figure, Line) else figure.fill
    if fill:
        canvas.setFillColor(fill)
    if figure.stroke:
        canvas.setStrokeColor(figure.stroke)
        canvas.setLineWidth(figure.width)
    canvas.drawPath(path, stroke=bool(figure.stroke and figure.width), fill=bool(fill))


def _write(canvas: Canvas, at: Point, text: str, font: str, size: float, fill: str = _INK) -> None:
    canvas.saveState()
    canvas.transform(1, 0, 0, -1, *at)  # or the letters would be upside down
    canvas.setFillColor(fill)
    canvas.setFont(font, size)
    canvas.drawString(0, 0, text)
    canvas.restoreState()
