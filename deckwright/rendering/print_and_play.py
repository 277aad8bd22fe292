"""Print-and-play sheets: cards at their true size, edge to edge, with marks to cut along."""

import hashlib
import io
import math
from collections.abc import Callable, Sequence

from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from deckwright.catalogue import Catalogue
from deckwright.core.card import Card, Printing
from deckwright.rendering.face import DEMO_MARK, draw_face, size_of
from deckwright.rendering.palette import INK, WHITE
from deckwright.rendering.pdf import finished, new_document, paint, paper_size
from deckwright.rendering.pictures import encoded, scanned
from deckwright.rendering.shapes import Box, Drawing, Shape
from deckwright.rendering.typesetting import one_line

_MARGIN = 6 * mm  # what most printers cannot reach, and room for the marks
_MARK, _MARK_GAP, _HAIRLINE = 4 * mm, 0.8 * mm, 0.4
_DOTS_PER_MM = 300 / 25.4


def print_sheets(
    catalogue: Catalogue,
    cards: Sequence[Card | tuple[Card, Printing | None]],
    title: str,
    paper: str,
    image_of: Callable[..., bytes | None],
    progress: Callable[[int], object] = int,
) -> bytes:
    """Every face of each item of `cards`, side by side. A card that comes several times is stored once.

    `image_of` is given what the item holds: a card, or a card and a printing. `progress` is given the
    number of cards done.
    """
    width, height = (side * mm for side in catalogue.definition.card_size)

    def grid(page: tuple[float, float]) -> tuple[int, int]:
        return int((page[0] - 2 * _MARGIN) // width), int((page[1] - 2 * _MARGIN) // height)

    upright = paper_size(paper)
    page = max((upright, (upright[1], upright[0])), key=lambda page: math.prod(grid(page)))
    columns, rows = grid(page)
    left, top = (page[0] - columns * width) / 2, (page[1] - rows * height) / 2
    canvas = new_document(title, page)
    stored: dict[str, list[str]] = {}
    forms = []
    for done, item in enumerate(cards, 1):
        card, printing = item if isinstance(item, tuple) else (item, None)
        if (key := _identity(card, printing)) not in stored:
            image = image_of(*item) if isinstance(item, tuple) else image_of(card)
            stored[key] = _store_faces(canvas, catalogue, card, printing, image)
        forms += stored[key]
        progress(done)
    starts = range(0, len(forms), columns * rows)
    for number, start in enumerate(starts, start=1):
        for place, form in enumerate(forms[start : start + columns * rows]):
            row, column = divmod(place, columns)
            canvas.saveState()
            canvas.translate(left + column * width, page[1] - top - (row + 1) * height)
            canvas.doForm(form)
            canvas.restoreState()
        xs = [left + column * width for column in range(columns + 1)]
        ys = [top + row * height for row in range(rows + 1)]
        caption = f"Sheet {number} of {len(starts)} · Print at 100% (actual size)"
        label = one_line(caption, left + 1.5 * mm, ys[-1] + 3 * mm, width - 3 * mm, 6, INK)
        paint(canvas, Drawing(*page, [*_cut_marks(xs, ys), label]))
        canvas.showPage()
    return finished(canvas)


def _store_faces(
    canvas: Canvas, catalogue: Catalogue, card: Card, printing: Printing | None, image: bytes | None
) -> list[str]:
    """The names of the forms that now hold a card's faces. A scan that cannot be read is passed over."""
    millimetres = catalogue.definition.card_size
    width, height = size_of(catalogue.definition)
    scale = millimetres[0] * mm / width
    art, scan = (image, None) if catalogue.definition.face.art else (None, image)
    pixels = scanned(scan, *(round(side * _DOTS_PER_MM) for side in millimetres)) if scan else None
    names = [f"card{_identity(card, printing)}face{face}" for face in range(1 + len(card.faces))]
    for face, name in enumerate(names):
        canvas.beginForm(name, 0, 0, width * scale, height * scale)
        canvas.scale(scale, scale)
        if face or pixels is None:
            drawing = draw_face(catalogue, card, printing, face, None if face else art)
            canvas.setFillColor(drawing.edge_colour)
            canvas.rect(0, 0, width, height, stroke=0, fill=1)
            paint(canvas, drawing)
        else:
            canvas.drawImage(ImageReader(io.BytesIO(encoded(pixels, "JPEG"))), 0, 0, width, height)
            if card.demo:
                mark = one_line(DEMO_MARK, 0, height - 16, width, 28, WHITE, bold=True, align=0.5)
                paint(canvas, Drawing(width, height, [Box(0, height - 50, width, 50, INK), mark]))
        canvas.endForm()
    return names


def _identity(card: Card, printing: Printing | None) -> str:
    return hashlib.sha256(f"{card.slug} {printing}".encode()).hexdigest()[:16]


def _cut_marks(xs: list[float], ys: list[float]) -> list[Shape]:
    """Lines in the margins, and a small cross at each corner for when the margins have been cut off."""
    half = _HAIRLINE / 2
    marks: list[Shape] = []
    for x in xs:
        marks += [
            Box(x - half, y, _HAIRLINE, _MARK, INK) for y in (ys[0] - _MARK_GAP - _MARK, ys[-1] + _MARK_GAP)
        ]
        for y in ys:
            marks.append(Box(x - half, y - mm, _HAIRLINE, 2 * mm, "#b0b0b0"))
            marks.append(Box(x - mm, y - half, 2 * mm, _HAIRLINE, "#b0b0b0"))
    for y in ys:
        marks += [
            Box(x, y - half, _MARK, _HAIRLINE, INK) for x in (xs[0] - _MARK_GAP - _MARK, xs[-1] + _MARK_GAP)
        ]
    return marks
