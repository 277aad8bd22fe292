"""Reading a deck kept in a spreadsheet or a collection app, and saved as CSV or TSV."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import candidates
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem, collecting, raise_any, refuse
from deckwright.core.safe_csv import unguard
from deckwright.core.text import fold_label, listed
from deckwright.deck_files.csv_columns import Columns, columns_in
from deckwright.deck_files.parsed import FileLine, Hint, Interpretation, ParsedDeck, Settings, read_quantity

OWN_HEADER = ("Quantity", "Name", "Zone", "Type", "Set", "Number", "Demo")
_POINT_ZERO = re.compile(r"^(\d+)[.,]0\Z")
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
_LONGEST_HINT, _MOST_HINTS = 100, 12
_YES = ("true", "yes", "y", "x", "wahr", "ja", "vrai", "oui", "si", "verdadero", "✓", "✔")
_NO = ("", "0", "false", "no", "n", "-", "falsch", "nein", "faux", "non", "falso", "normal", "regular")


def read_table(text: str, catalogue: Catalogue | None = None) -> ParsedDeck | None:
    """None for a text with no header row, which is then a plain list."""
    if not (table := open_table(text, catalogue)):
        return None
    with closed_quotes(table[0]):
        return _listing(*table)


def open_table(text: str, catalogue: Catalogue | None = None) -> tuple[Any, list[str], Columns] | None:
    """A reader of the rows under the header, the header, and what its columns hold."""
    for separator in _SEPARATORS:
        rows = _rows(text, separator)
        try:
            for header in islice(rows, _ROWS_ABOVE_HEADER):
                if columns := columns_in(header, catalogue):
                    break
            else:
                continue
        except csv.Error:
            continue
        if columns.of.keys().isdisjoint(("name", "id", "number")):
            raise refuse("no_name_column", "No column is headed “Name” or “Card”.", line=rows.line_num)
        return rows, header, columns
    if catalogue is not None:
        _refuse_unknown_headings(catalogue, text)
    return None


@contextmanager
def closed_quotes(rows: Any) -> Iterator[None]:
    try:
        yield
    except csv.Error:
        raise refuse("bad_csv", "A cell's quotes never close.", line=rows.line_num) from None


def body_rows(rows: Any, header: list[str]) -> Iterator[list[str]]:
    """Without blank rows and repeats of the header."""
    headings = [cell.strip().lower() for cell in header]
    for written in filter(any, rows):
        row = [unguard(cell.strip()) for cell in written[: len(header)]]
        if [cell.lower() for cell in row] != headings:
            yield row


def line_of(row: list[str], columns: Columns, number: int, *, is_own: bool = False) -> FileLine | None:
    """None for a row with nothing in the columns that are read."""
    cells = {key: row[at] for key, at in columns.of.items() if at < len(row) and key != "choices"}
    if not any(cell.strip("-: ") for cell in cells.values()):
        return None
    return _line(cells, number, is_own, tuple(islice(_hints(dict(enumerate(row)), columns), _MOST_HINTS)))


def _rows(text: str, separator: str) -> Any:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _listing(rows: Any, header: list[str], columns: Columns) -> ParsedDeck:
    listing = ParsedDeck("csv")
    is_own = tuple(header[: len(OWN_HEADER)]) == OWN_HEADER
    problems: list[Problem] = []
    for row in body_rows(rows, header):
        held = dict(enumerate(row))
        choices = held.get(columns.of.get("choices", -1), "")
        if choices and all(choices != each.given for each in listing.choices[-1:]):
            listing.choices.append(Settings(choices, rows.line_num))
        with collecting(problems, line=rows.line_num):
            if line := line_of(row, columns, rows.line_num, is_own=is_own):
                listing.lines += [line] if line.marked else _by_zone(line, held, columns)
        size = max(len(listing.lines) + len(problems), len(listing.choices))
        LIMITS.enforce("deck_lines", size, "The deck has at least {} lines")
    raise_any(problems)
    if "quantity" not in columns.of and not all(line.counted and line.section for line in listing.lines):
        listing.remarks.append("No column is headed “Quantity”, so each row is one copy.")
    if columns.unread:
        listing.remarks.append(
            f"Columns that went unread: {listed([f'“{each}”' for each in columns.unread])}."
        )
    return listing


def _line(cells: dict[str, str], number: int, is_own: bool, hints: tuple[Hint, ...]) -> FileLine:
    name, count, zone = (cells.get(key, "") for key in ("name", "quantity", "zone"))
    if any(fold_label(cell).rstrip(":") in ("total", "sum") for cell in (name, count)):
        quantity = read_quantity(count) if count.isdecimal() else None
        return FileLine(number, (Interpretation(name, quantity), Interpretation(name)), zone, marked=True)
    set = cells.get("set", "")
    # A program that keeps a column as fractions writes the number 16 as `16.0`.
    collected, id = (_POINT_ZERO.sub(r"\1", cells.get(key, "")) for key in ("number", "id"))
    if "name" not in cells:
        name = id or f"{set} {collected}".strip()
    reading = Interpretation(
        name,
        read_quantity(count) if count else None,
        set,
        collected,
        id,
        printing=cells.get("printing", ""),
        must_name_one=is_own,
        hints=hints,
    )
    must_be_card = bool(cells.get("name") and (set or collected or id))
    heading = "" if count or must_be_card else name
    return FileLine(
        number, (reading,), zone, heading, must_be_card=must_be_card, values=cells.get("values", "")
    )


def _hints(row: dict[int, str], columns: Columns) -> Iterator[Hint]:
    for at in columns.tags:
        yield from (Hint(tag[:_LONGEST_HINT], "tag") for tag in [row.get(at, "")] if tag)
    for at in columns.finishes:
        if (finish := row.get(at, "")[:_LONGEST_HINT]).lower() not in _NO:
            yield Hint("foil" if finish.lower() in (*_YES, "1") else finish, "tag")
    for at, key in columns.attributes.items():
        if 0 < len(value := row.get(at, "")) < _LONGEST_HINT:
            yield Hint(f"{key}={value}", "column")


def _by_zone(line: FileLine, row: dict[int, str], columns: Columns) -> list[FileLine]:
    """A tick in a zone's column moves the row there. A number is further copies in that zone."""
    marks = {zone: mark for at, zone in columns.zones.items() if (mark := row.get(at, "").lower()) not in _NO}
    if ticked := [zone for zone, mark in marks.items() if mark in _YES]:
        return [replace(line, section=ticked[-1])]
    counted = [
        replace(
            line, readings=(replace(line.plainest, quantity=read_quantity(mark)),), section=zone, heading=""
        )
        for zone, mark in marks.items()
    ]
    if line.counted and counted:
        message = f"The row has copies under both “Quantity” and “{counted[0].section}”."
        advice = "Write “true” to move the row there, or head the quantity “Main” to count both."
        if line.plainest.quantity and [each.plainest.quantity for each in counted] != [
            line.plainest.quantity
        ]:
            raise refuse("bad_quantity", f"{message} {advice}")
    has_counts = any(fold_label(zone).startswith("main") for zone in columns.zones.values())
    return counted or [line] * (line.counted or not has_counts)


def _refuse_unknown_headings(catalogue: Catalogue, text: str) -> None:
    """A table of three or more columns, with cards in one of them but in none of its first row."""
    for separator in _SEPARATORS:
        try:
            header, *rows = list(islice(filter(any, _rows(text, separator)), _ROWS_ABOVE_HEADER)) or [[]]
        except csv.Error:
            continue
        header = [cell.strip() for cell in header]
        if not 2 < len(header) <= LIMITS.sheet_columns or any(len(row) != len(header) for row in rows):
            continue
        if not rows or not all(header[:3]) or any(each[:1].isdecimal() for each in header):
            continue
        with_cards = [
            any(candidates(catalogue, cell.strip()[:200]) for cell in row) for row in (header, rows[0])
        ]
        if with_cards == [False, True]:
            shown = listed([f"“{cell[:40]}”" for cell in header if cell])
            message = f"The headings {shown} are not known. Head the columns “Name”, “Quantity” and “Set”."
            raise refuse("no_name_column", message, line=1)
