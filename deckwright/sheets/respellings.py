"""Notes on the cells that an export would not give back as they were written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from deckwright.core.problems import Problem
from deckwright.core.text import listed
from deckwright.definition.columns import CARD_FIELDS, OUTSIDE_ID, PRINTING_FIELDS
from deckwright.definition.values import show_value
from deckwright.sheets.card_matching import Incoming
from deckwright.sheets.cells import as_lines, items_of
from deckwright.sheets.layout import ATTRIBUTE, Layout
from deckwright.sheets.packed_text import unpacked
from deckwright.sheets.rows import SheetRow
from deckwright.sheets.tables import Cell

_SHOWN = 4
_LONGEST = 40


@dataclass
class _Changes:
    first: SheetRow
    spellings: dict[str, str] = field(default_factory=dict)


def respellings(cards: Sequence[Incoming]) -> Iterator[Problem]:
    """A note for each column. A file that a map reads is changed on purpose, and gets none."""
    compared: dict[int, list[tuple[str, Sequence[Cell], list[str]]]] = {}
    found: dict[str, _Changes] = {}
    for card in cards:
        for row in card.rows:
            if id(row.layout) not in compared:
                compared[id(row.layout)] = _columns(row.layout)
            for heading, cells, names in compared[id(row.layout)]:
                if not (cell := cells[row.index]):
                    continue
                for name in names:
                    value = card.values[name] if name in card.values else row.printing.get(name)
                    if cell is value or _is_spelled(value := unpacked(value), cell := unpacked(cell)):
                        break
                else:
                    changes = found.get(heading) or found.setdefault(heading, _Changes(row))
                    changes.spellings.setdefault(as_lines(cell), show_value(value))
    for heading, changes in found.items():
        shown = [_in_words(*pair) for pair in islice(changes.spellings.items(), _SHOWN)]
        shown += [""] * (len(changes.spellings) - len(shown))  # the rest are only counted
        message = f"From here on, some cells are kept in another form: {listed(shown, most=_SHOWN)}."
        place = changes.first.layout.table.place(changes.first.index)
        yield Problem("respelled", message, column=heading, **place)


def _columns(layout: Layout) -> list[tuple[str, Sequence[Cell], list[str]]]:
    """Each column with the fields that it fills. Images have notes of their own."""
    fields: dict[int, list[str]] = defaultdict(list)
    for name, sources in () if layout.table.holds else layout.sources.items():
        if name in (*CARD_FIELDS, *PRINTING_FIELDS) or name.startswith((ATTRIBUTE, OUTSIDE_ID)):
            for index, _ in sources:
                fields[index].append(name)
    table = layout.table
    return [
        (table.headings[index], table.columns[index], names)
        for index, names in fields.items()
        if index >= 0 and "image" not in names
    ]


def _is_spelled(value: Any, cell: Cell) -> bool:
    if cell == value:
        return True
    if isinstance(cell, tuple):
        return list(cell) == value or as_lines(cell) == value
    is_array = isinstance(value, list) and cell.startswith('["') and list(items_of(cell)) == value
    # An export writes a list as a JSON array only where an item holds a separator.
    is_exported = is_array and list(items_of(show_value(value))) != value
    return is_exported or show_value(value) == cell


def _in_words(before: str, after: str) -> str:
    """Long texts are shown from near where they part."""
    same = next((at for at, pair in enumerate(zip(before, after, strict=False)) if pair[0] != pair[1]), 0)
    start = same - 10 if same > _LONGEST - 10 else 0

    def quoted(text: str) -> str:
        piece = text[start : start + _LONGEST].replace("\n", "↵")
        return f"“{'…' * bool(start)}{piece}{'…' * (len(text) > start + _LONGEST)}”"

    return f"{quoted(before)} as {quoted(after) if after else 'blank'}"
