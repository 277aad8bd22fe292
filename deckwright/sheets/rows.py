"""The checked rows of a game's tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Any

from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem
from deckwright.core.text import listed, nearest
from deckwright.definition.schema import Definition
from deckwright.drafts.printing_matching import ID, Values
from deckwright.sheets.bundle import Progress, no_progress
from deckwright.sheets.cell_count import CellCount
from deckwright.sheets.cells import as_lines, read_field, table_mark
from deckwright.sheets.compact import Repeats, SharedKeys
from deckwright.sheets.layout import ATTRIBUTE, Layout, on_printing
from deckwright.sheets.packed_text import TextPacker
from deckwright.sheets.sets import SetRow, read_dates, read_sets, united
from deckwright.sheets.table_kinds import Sorted, sort_tables
from deckwright.sheets.tables import Table

_SIGN = re.compile(r"[0-9+-]*[XYZx*?∞]{1,3}[0-9]?")
_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


@dataclass(slots=True)
class SheetRow:
    layout: Layout
    index: int
    card: Values
    printing: Values

    def problem(
        self, code: str, message: str, name: str = "name", suggestions: tuple[str, ...] = ()
    ) -> Problem:
        column = self.layout.heading(name) or self.layout.heading("name")
        return Problem(
            code, message, column=column, suggestions=suggestions, **self.layout.table.place(self.index)
        )

    def seen_from(self, other: "SheetRow") -> str:
        """This row's place, for a message about another."""
        here, there = self.layout.table.place(self.index), other.layout.table.place(other.index)
        parts = [here["file"] != there["file"] and here["file"], here["line"] and f"row {here['line']}"]
        return ", ".join(filter(None, parts)) or "another row"


@dataclass
class SheetRows:
    cards: list[SheetRow] = field(default_factory=list)
    printings: list[SheetRow] = field(
        default_factory=list
    )  # from files of printings; `card` holds whose each is
    sets: list[SetRow] = field(default_factory=list)
    skipped: int = 0
    notes: list[Problem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    attached: dict[str, list[SheetRow]] = field(default_factory=lambda: defaultdict(list))  # by their kind
    related_cells: dict[int, list[str] | None] = field(default_factory=dict)  # by a card row's identity
    layouts: list[Layout] = field(default_factory=list)
    others: int = 0  # rows that are neither cards, printings nor sets


def read_rows(
    definition: Definition,
    tables: Sequence[Table],
    name_column: str = "",
    decimal_mark: str = "",
    progress: Progress = no_progress,
) -> SheetRows:
    return read_layouts(definition, sort_tables(definition, tables, name_column), decimal_mark, progress)


def read_layouts(
    definition: Definition,
    found: Sorted,
    decimal_mark: str = "",
    progress: Progress = no_progress,
    repeats: Repeats | None = None,
    *,
    keeps_cells: bool = True,
) -> SheetRows:
    """Each layout lets go of its cells as its rows are made, or else shares them with the rows."""
    repeats, packer, items = repeats or Repeats(), TextPacker(), CellCount()
    rows = SheetRows(layouts=found.layouts, skipped=found.skipped, notes=found.notes, problems=found.problems)
    symbols = _OddSymbols(definition)
    done, total = 0, sum(len(layout.table) * len(layout.sources) for layout in found.layouts)
    LIMITS.enforce("sheet_cells", total, "The game's fields would take {} cells")
    for layout in found.layouts:
        if layout.kind == "sets":
            rows.sets += read_sets(layout, rows.problems)
            done += len(layout.table) * len(layout.sources)
            continue
        card: dict[str, list[Any]] = {}
        printing: dict[str, list[Any]] = {}
        mark = decimal_mark or table_mark(definition, layout)
        is_attached = layout.kind not in ("cards", "printings")
        for name in layout.sources:
            keep = packer.pack if (layout.kind, name) == ("cards", "text") else repeats.value
            values: list[Any] = (
                read_dates(layout, name, rows.problems)
                if name == "date"
                else read_field(definition, layout, name, mark, rows.problems, keep, items)
            )
            symbols.add(layout, name, values)
            (printing if not is_attached and on_printing(definition, name) else card)[name] = values
            progress("Checking rows", done := done + len(values), total)
        _let_go(layout, card | printing if keeps_cells else None)
        _move_addresses(printing)
        made = map(
            SheetRow, repeat(layout), range(len(layout.table)), _by_row(card, "slug"), _by_row(printing, ID)
        )
        if is_attached:
            rows.attached[layout.kind].extend(made)
            rows.others += len(layout.table)
        else:
            (rows.cards if layout.kind == "cards" else rows.printings).extend(made)
    rows.sets = united(rows.sets)
    rows.notes += [*symbols.notes(), *_unread_columns(definition, found.layouts)]
    return rows


class _OddSymbols:
    """What number columns hold that is neither a number nor a sign like X, and so may be a slip."""

    def __init__(self, definition: Definition) -> None:
        self._numbers = {
            ATTRIBUTE + key for key, each in definition.attributes.items() if each.type == "number"
        }
        self._found: dict[str, tuple[Problem, dict[str, None]]] = {}

    def add(self, layout: Layout, name: str, values: list[Any]) -> None:
        if name not in self._numbers:
            return
        if odd := [
            each for each in dict.fromkeys(values) if isinstance(each, str) and not _SIGN.fullmatch(each)
        ]:
            first = SheetRow(layout, values.index(odd[0]), {}, {}).problem("odd_symbols", "", name)
            self._found.setdefault(name, (first, {}))[1].update(dict.fromkeys(odd))

    def notes(self) -> Iterator[Problem]:
        for first, symbols in self._found.values():
            shown = listed([f"“{symbol}”" for symbol in symbols], most=5)
            yield replace(first, message=f"From here on, kept as written and not as numbers: {shown}.")


def _by_row(columns: dict[str, list[Any]], later: str) -> Iterator[Values]:
    """`later` is the key that a plan adds."""
    keys = SharedKeys([*columns, later])
    rows = zip(*columns.values(), strict=True) if columns else repeat(())
    return (keys.dict_of(zip(columns, row, strict=True)) for row in rows)


def _let_go(layout: Layout, values: dict[str, list[Any]] | None) -> None:
    """Drop the cells that have been read; with `values`, only hold once those that their value spells."""
    columns = list(layout.table.columns)
    fields = Counter(index for sources in layout.sources.values() for index, _ in sources)
    for index in layout.claimed:
        if index >= 0 and (values is None or index not in fields):
            columns[index] = ()
    for name, own in (values or {}).items():
        if (index := layout.sources[name][0][0]) >= 0 and fields[index] == 1:
            pairs = zip(columns[index], own, strict=True)
            columns[index] = [value if value == as_lines(cell) else cell for cell, value in pairs]
    layout.table = replace(layout.table, columns=columns)


def _move_addresses(printing: dict[str, list[Any]]) -> None:
    """An image cell that holds a web address is passed on to clients, and never fetched."""
    images = printing.get("image", [])
    addresses = [image if image and _ADDRESS.match(image) else None for image in images]
    if any(addresses):
        given = printing.get("image_url") or addresses
        printing["image_url"] = [one or other for one, other in zip(given, addresses, strict=True)]
        printing["image"] = [
            None if address else image for image, address in zip(images, addresses, strict=True)
        ]


def _unread_columns(definition: Definition, layouts: list[Layout]) -> Iterator[Problem]:
    files: dict[str, list[str]] = defaultdict(list)
    filled = {name.rpartition(".")[2] for layout in layouts for name in layout.sources}
    for layout in layouts:
        if layout.kind != "sets" and not layout.table.file_map:
            for index in layout.unclaimed:
                if any(layout.table.columns[index]):
                    files[layout.table.headings[index]].append(layout.table.label)
    if files:
        empty = [key for key in definition.attributes if key not in filled]
        close = [each for heading in files for each in nearest(heading, empty, 1)]
        headings = listed([f"“{heading}”" for heading in files], "or", most=30)
        labels = {label for each in files.values() for label in each}
        message = (
            f"The game has no field for {headings}, which went unread. "
            "Map each under `columns` in the definition, or add them all as attributes."
        )
        file = labels.pop() if len(labels) == 1 else None
        yield Problem("unread_columns", message, file=file, suggestions=tuple(dict.fromkeys(close)))
