"""The one-page list that a player hands in at a tournament."""

import math
from collections.abc import Iterator, Mapping, Sequence

from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import distinct_name
from deckwright.core.problems import refuse
from deckwright.decklist.deck import DeckList
from deckwright.decklist.line_notes import values_note
from deckwright.rendering.face import DEMO_MARK
from deckwright.rendering.palette import INK
from deckwright.rendering.pdf import finished, new_document, paint, paper_size
from deckwright.rendering.shapes import Box, Drawing, Shape
from deckwright.rendering.typesetting import Paragraph, fitted, one_line

_MARGIN, _LIST_TOP, _GUTTER = 42, 190, 18
_ROOMY_ROW, _GOOD_ROW, _TIGHTEST_ROW = 20, 16, 7
_MOST_COLUMNS = 4
_GREY, _RULE, _BAND = "#59636e", "#c8ccd0", "#eceef0"

PrintedLine = tuple[int | None, str, bool]  # copies, words, and whether it heads a zone


def print_decklist(
    catalogue: Catalogue, deck: DeckList, paper: str, choices: Sequence[tuple[str, str]] = ()
) -> bytes:
    """`choices` are the deck's, each as a label and a value in words."""
    if len(pages := draw_decklist(catalogue, deck, paper, choices)) > 1:
        lines, most = len(_lines(catalogue, deck, choices)), _most_lines(paper)
        raise refuse(
            "too_long", f"The list has {lines:,} lines, and one page holds {most}. Export it as text."
        )
    canvas = new_document(deck.name or "Deck list", paper_size(paper))
    paint(canvas, pages[0])
    return finished(canvas)


def draw_decklist(
    catalogue: Catalogue,
    deck: DeckList,
    paper: str,
    choices: Sequence[tuple[str, str]] = (),
    filled: Mapping[str, str] = {},
    remark: str = "",
) -> list[Drawing]:
    """As many pages as it takes. `filled` has what to write on the blanks, by their labels."""
    definition = catalogue.definition
    width, height = paper_size(paper)
    inner = width - 2 * _MARGIN
    format_name = definition.format_name(deck.format or definition.default_format)
    shapes: list[Shape] = [
        one_line(deck.name or "Deck list", _MARGIN, 64, inner, 22, INK, bold=True),
        one_line(f"{definition.name} · {format_name}", _MARGIN, 84, inner, 11, _GREY),
        *_blanks(("Player", "Player ID"), 120, inner, filled),
        *_blanks(("Event", "Date"), 158, inner, filled),
    ]
    if remark:
        shapes.append(one_line(remark, _MARGIN, height - 50, inner, 9, INK, bold=True))
    if any(entry.card.demo for entry in deck.entries):
        shapes.append(one_line(f"† {DEMO_MARK}, not an official one", _MARGIN, height - 38, inner, 8, _GREY))
    lines, most = _lines(catalogue, deck, choices), _most_lines(paper)
    return [
        Drawing(
            width, height, [*shapes, *_columns(lines[start : start + most], inner, height - _LIST_TOP - 60)]
        )
        for start in range(0, len(lines) or 1, most)
    ]


def _most_lines(paper: str) -> int:
    return _MOST_COLUMNS * int((paper_size(paper)[1] - _LIST_TOP - 60) / _TIGHTEST_ROW)


def _lines(catalogue: Catalogue, deck: DeckList, choices: Sequence[tuple[str, str]]) -> list[PrintedLine]:
    heading: list[PrintedLine] = [(None, "Choices", True)] if choices else []
    return [
        *heading,
        *((None, f"{label}: {value}", False) for label, value in choices),
        *_rows(catalogue, deck),
    ]


def _rows(catalogue: Catalogue, deck: DeckList) -> Iterator[PrintedLine]:
    for zone in catalogue.definition.counted_zones:
        if entries := deck.in_zone(zone):
            yield sum(entry.quantity for entry in entries), catalogue.definition.zone_label(zone), True
            for entry in entries:
                name = distinct_name(catalogue, entry.card) + " †" * entry.card.demo
                note = f" ({values_note(catalogue, entry.values)})" if entry.values else ""
                yield entry.quantity, name + note, False


def _blanks(labels: tuple[str, str], y: float, width: float, filled: Mapping[str, str]) -> Iterator[Shape]:
    for label, start, share in zip(labels, (0, 0.68), (0.65, 0.32), strict=True):
        yield Box(_MARGIN + start * width, y, share * width, 0.6, INK)
        if label in filled:
            yield one_line(filled[label], _MARGIN + start * width, y - 4, share * width, 12, INK)
        yield one_line(label, _MARGIN + start * width, y + 10, share * width, 8, _GREY)


def _columns(rows: list[PrintedLine], width: float, height: float) -> Iterator[Shape]:
    count = min(_MOST_COLUMNS, max(1, math.ceil(len(rows) * _GOOD_ROW / height)))
    deep = max(math.ceil(len(rows) / count), int(height / _ROOMY_ROW))
    step, each = height / deep, (width + _GUTTER) / count - _GUTTER
    size = min(10.5, 0.72 * step)
    for index, (copies, words, heads) in enumerate(rows):
        column, place = divmod(index, deep)
        x, top = _MARGIN + column * (each + _GUTTER), _LIST_TOP + place * step
        yield Box(x, top, each, step, _BAND) if heads else Box(x, top + step - 0.3, each, 0.3, _RULE)
        baseline = top + step / 2 + 0.34 * size
        if copies is not None:
            yield one_line(str(copies), x, baseline, 2.2 * size, size, INK, bold=True, align=1)
        name = fitted([Paragraph(words, INK, heads)], each - 3 * size, step, most=size, least=3)
        yield from name.at(x + 3 * size, top + (step - name.height) / 2)
