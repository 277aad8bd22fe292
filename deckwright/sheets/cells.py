"""Turning a column's cells into a field's values. Each distinct cell is read once."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import orjson
import re2

from deckwright.core.dates import read_time, time_text
from deckwright.core.problems import InputError, Problem, refuse
from deckwright.core.states import RETIRED, REVEAL_AT
from deckwright.core.text import fold_label, nearest, slugify
from deckwright.definition.base import SLUG_PATTERN
from deckwright.definition.columns import FACES, FORMER_SLUGS, OUTSIDE_ID, QUANTITY, RELATED, Column
from deckwright.definition.schema import Definition
from deckwright.definition.values import DASHES, LONG_TEXT, parse_number, read_choice, read_flag, read_value
from deckwright.drafts.cards import MOST_FACES, read_language, read_quantity, read_text
from deckwright.drafts.printing_matching import ID
from deckwright.sheets.cell_count import CellCount
from deckwright.sheets.faces import read_faces
from deckwright.sheets.layout import ATTRIBUTE, NO_COLUMN, PLAIN, Layout, Source
from deckwright.sheets.numbers import plain_number, shown_mark
from deckwright.sheets.tables import Cell, Table

_MOST_PROBLEMS = 10_000
_SLUG = re.compile(SLUG_PATTERN)
_WHOLE = re.compile("[0-9]{1,20}")
_FLOAT = re.compile(r"[0-9]{1,15}\.0")
_BETWEEN_ITEMS = re.compile("[,;\n]")


def read_field(
    definition: Definition,
    layout: Layout,
    name: str,
    given_mark: str,
    problems: list[Problem],
    keep: Callable[[Any], Any] = lambda value: value,
    items: CellCount | None = None,
) -> list[Any]:
    """A field's value in each row, None where it is blank or faulty.

    `keep` gives the form in which a value is held, and `items` counts the items of lists.
    """
    items = items or CellCount()
    table, sources = layout.table, layout.sources[name]
    attribute = (
        definition.attributes.get(name.removeprefix(ATTRIBUTE)) if name.startswith(ATTRIBUTE) else None
    )
    is_list = bool(attribute and attribute.type == "list") or name == RELATED
    cells = merged(table, sources, is_list)
    distinct = Counter(cells)
    read = _reader(definition, name, distinct, table.separator, given_mark)
    if name == "number" and ID not in layout.sources and _are_floats(distinct):
        read = _without_point
    values: dict[Cell, Any] = {}
    faults: dict[Cell, tuple[Problem, ...]] = {}
    for cell, rows in distinct.items():
        try:
            value = values[cell] = keep(read(cell)) if cell else None
        except InputError as error:
            values[cell] = None
            if len(faults) < _MOST_PROBLEMS:
                faults[cell] = error.problems
        else:
            if type(value) is list:
                items.add(len(value) * rows)
    if faults:
        heading = layout.heading(name)
        faulty = ((row, cell) for row, cell in enumerate(cells) if cell in faults)
        for row, cell in islice(faulty, max(_MOST_PROBLEMS - len(problems), 1)):
            problems += [replace(each, column=heading, **table.place(row)) for each in faults[cell]]
    return list(map(values.__getitem__, cells))


def _are_floats(cells: Collection[Cell]) -> bool:
    """A program that holds a column as fractions writes the numbers 1 and 2 as `1.0` and `2.0`."""
    pointed = [cell for cell in map(as_lines, cells) if "." in cell]
    return bool(pointed) and all(map(_FLOAT.fullmatch, pointed))


def _without_point(cell: Cell) -> str:
    return read_text("number", as_lines(cell).removesuffix(".0"))


def table_mark(definition: Definition, layout: Layout) -> str:
    """The decimal mark, if all the table's number columns that show one agree."""
    numbers = [ATTRIBUTE + key for key, each in definition.attributes.items() if each.type == "number"]
    indexes = [index for name in numbers for index, _ in layout.sources.get(name, ()) if index >= 0]
    return shown_mark(as_lines(cell) for index in indexes for cell in set(layout.table.columns[index]))


def items_of(cell: Cell, separator: str | None = None) -> tuple[str, ...]:
    """A list cell's items. An item that holds a comma is kept whole by writing the cell as a JSON array."""
    if isinstance(cell, tuple):
        return cell
    if cell.startswith('["'):
        try:
            if all(isinstance(item, str) for item in orjson.loads(cell)):
                return tuple(orjson.loads(cell))
        except orjson.JSONDecodeError:
            pass
    return tuple(
        filter(None, map(str.strip, cell.split(separator) if separator else _BETWEEN_ITEMS.split(cell)))
    )


def as_lines(cell: Cell) -> str:
    return cell if isinstance(cell, str) else "\n".join(cell)


def _reader(
    definition: Definition, name: str, cells: Collection[Cell], separator: str, given_mark: str
) -> Callable[[Cell], Any]:
    if name.startswith(ATTRIBUTE):
        attribute = definition.attributes[name.removeprefix(ATTRIBUTE)]
        if attribute.type == "list":
            return lambda cell: read_value(attribute, items_of(cell))
        if attribute.type == "number":
            mark = given_mark or shown_mark(map(as_lines, cells))
            return lambda cell: read_value(attribute, plain_number(as_lines(cell), mark, separator))
        return lambda cell: read_value(attribute, as_lines(cell))
    if name == "type":
        types = definition.card_types
        return lambda cell: (
            None if types and cell in DASHES else read_choice(read_text(name, as_lines(cell)), types)
        )
    if name in ("demo", RETIRED):
        return lambda cell: (cell not in DASHES and read_flag(as_lines(cell))) or None
    if name == REVEAL_AT:
        return lambda cell: None if cell in DASHES else time_text(read_time(as_lines(cell)))
    if name == "slug":
        return lambda cell: as_slug(read_text(name, as_lines(cell)))
    if name == FORMER_SLUGS:
        return lambda cell: sorted({as_slug(read_text("slug", each)) for each in items_of(cell)}) or None
    if name == FACES:
        return lambda cell: read_faces(definition, cell)
    if name == RELATED:
        return lambda cell: [read_text("name", each) for each in items_of(cell)] or None
    if name == "field":
        return lambda cell: _labelled_field(definition, as_lines(cell))
    if read := _PLAIN_READERS.get(name):
        return lambda cell: read(as_lines(cell))
    width = "set" if name.startswith(OUTSIDE_ID) else "name" if name in ("value", "label") else name
    return lambda cell: read_text(width, as_lines(cell)) or None


def _labelled_field(definition: Definition, text: str) -> str:
    fields = ["type", "set", "rarity", *definition.attributes]
    if (key := text.lower()) not in fields:
        message = f"“{text[:40]}” is not a field whose values have labels."
        raise refuse("unknown_name", message, suggestions=nearest(text[:40], fields, 1))
    return key


def _read_face_number(text: str) -> int:
    if not isinstance(number := parse_number(text), int) or not 1 <= number <= MOST_FACES + 1:
        raise refuse(
            "bad_face", f"“{text[:40]}” is not a face's number: the front is 1, and the next face 2."
        )
    return number


_PLAIN_READERS: dict[str, Callable[[str], Any]] = {
    QUANTITY: lambda text: None if text in DASHES else read_quantity(text),
    "language": read_language,
    "face": _read_face_number,
}


def as_slug(text: str) -> str:
    if slug := text.lower() if _SLUG.fullmatch(text.lower()) else slugify(text)[:200]:
        return slug
    raise refuse("bad_slug", f"“{text}” cannot be a slug, which needs Latin letters or digits.")


def merged(table: Table, sources: list[Source], is_list: bool = False) -> Sequence[Cell]:
    """One field's cells, from all of its columns."""
    columns = [
        _translated(
            table.columns[index] if index >= 0 else ["" if index == NO_COLUMN else table.sheet] * len(table),
            column,
            is_list,
        )
        for index, column in sources
    ]
    cells = columns[0]
    if (join := sources[0][1].join) is not None and not is_list:
        cells = [join.join(map(as_lines, filter(None, row))) for row in zip(*columns, strict=True)]
    elif len(columns) > 1 and is_list:
        cells = [tuple(dict.fromkeys(sum(map(items_of, row), ()))) for row in zip(*columns, strict=True)]
    elif len(columns) > 1:
        cells = [next(filter(None, row), "") for row in zip(*columns, strict=True)]
    default = sources[0][1].default
    return [cell or default for cell in cells] if default else cells


def _translated(cells: Sequence[Cell], column: Column, is_list: bool) -> Sequence[Cell]:
    """Cells after `mask`, `bits`, `pattern`, `replace`, `separator` and `values`, in that order."""
    if column is PLAIN or column.model_fields_set <= {"headings", "default"}:
        return cells
    pattern = column.pattern and re2.compile(column.pattern)
    pieces = re.compile("|".join(map(re.escape, sorted(column.replace, key=len, reverse=True))))
    values = {fold_label(key): value or "" for key, value in column.values.items()}

    def edit(text: str) -> str:
        if pattern:
            text = (found.group(1) or "") if (found := pattern.search(text)) else ""
        if column.replace and len(text) <= LONG_TEXT:
            text = pieces.sub(lambda piece: column.replace[piece[0]], text)
        return text.strip()

    def look_up(text: str) -> str:
        return values.get(fold_label(text), values.get("*", text)) if values and text else text

    def translate(cell: Cell) -> Cell:
        if (column.mask or column.bits) and isinstance(cell, str) and _WHOLE.fullmatch(cell):
            cell = _unpacked(int(cell), column, is_list)
        if column.join is not None and isinstance(cell, tuple) and not is_list:
            cell = column.join.join(cell)
        if not is_list:
            return look_up(edit(as_lines(cell)))
        items = map(edit, cell) if isinstance(cell, tuple) else items_of(edit(cell), column.separator)
        pairs = [(item, look_up(item)) for item in items]
        return tuple(each for item, to in pairs for each in ((item,) if to == item else items_of(to)))

    translations = {cell: translate(cell) for cell in set(cells)}
    return list(map(translations.__getitem__, cells))


def _unpacked(number: int, column: Column, is_list: bool) -> Cell:
    if mask := column.mask:
        number = (number & mask) // (mask & -mask)
    if not column.bits:
        return str(number)
    labels = tuple(label for bit, label in column.bits.items() if number & bit == bit)
    return (labels or "") if is_list else next(iter(labels), "")
