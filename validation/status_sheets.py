"""Reading a sheet of card names and statuses: a table with a header, or plain lines."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from deckwright.catalogue import Catalogue, names
from deckwright.core.card import Card
from deckwright.core.problems import InputError, Problem, collecting, placed, raise_any, refuse
from deckwright.core.text import listed
from deckwright.lists.shapes import LARGEST, POOL
from deckwright.rules.schedule import require_format
from deckwright.sheets.delimited import read_delimited
from deckwright.sheets.headings import squash
from deckwright.sheets.tables import HEADER_WITHIN, Table
from validation.sheet_text import NAME_HEADINGS, is_header, within_limit
from validation.status_words import Facts, facts_of, require_facts, usual_facts

_MOST_PROBLEMS = 50
_HEADINGS = {
    "status": ("status", "legality", "restriction", "banstatus", "newstatus", "state", "statut", "estado"),
    "limit": ("limit", "copies", "max", "maxcopies"),
    "points": ("points", "pts"),
    "format": ("format",),
}
_BREAK = re.compile(r"\s*(?:[\t,;|:]|\s[-–—]\s)[\s,;|]*")
_BULLET = re.compile(r"[-*•]\s+")


@dataclass
class StatusSheet:
    facts: dict[str, Facts] = field(default_factory=dict)  # by slug
    rows: dict[str, int | None] = field(default_factory=dict)  # by slug
    notes: list[Problem] = field(default_factory=list)


def read_statuses(catalogue: Catalogue, kind: str, format: str, text: str) -> StatusSheet:
    """Every row's card and what is said of it, or all the rows that cannot be read."""
    text = within_limit(text).replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
    reader, lines = _Reader(catalogue, kind, format), text.split("\n")
    if any(
        is_header(re.split(r"[\t,;|]", line)) and not reader.is_row(line) for line in lines[:HEADER_WITHIN]
    ):
        known = {*NAME_HEADINGS, *(each for headings in _HEADINGS.values() for each in headings)}
        reader.read_table(read_delimited(text.rstrip(" \n") + "\n", known, reader.sheet.notes, ""))
    else:
        reader.read_lines(lines)
    raise_any(reader.problems)
    if not reader.sheet.facts:
        raise refuse("no_cards", "This gives no card a status.")
    return reader.sheet


class _Reader:
    def __init__(self, catalogue: Catalogue, kind: str, format: str) -> None:
        self.catalogue, self.kind, self.format = catalogue, kind, format
        self.sheet, self.problems = StatusSheet(), list[Problem]()
        self._names = names.NameResolver(catalogue)

    def is_row(self, line: str) -> bool:
        """A card may be called what a column is."""
        name, status = self._split(line)
        return (
            bool(names.candidates(self.catalogue, name))
            and facts_of(self.kind, status or "legal") is not None
        )

    def read_lines(self, lines: list[str]) -> None:
        """Lines such as `Ember Fox, banned`, or names alone under headings such as `Banned:`."""
        section, unsaid = None, 0
        for number, line in enumerate(lines, 1):
            if not (line := line.strip().strip(",;|\t ")) or len(self.problems) >= _MOST_PROBLEMS:
                continue
            name, status = self._split(line)
            heading = facts_of(self.kind, re.sub(r"(?i)^#+|\bcards\b", "", line))
            if heading is not None and not names.candidates(self.catalogue, name):
                section = heading
                continue
            unsaid += not status and section is None
            with collecting(self.problems, line=number):
                card = self._names.resolve(name)
                facts = require_facts(self.kind, status) if status else section or usual_facts(self.kind)
                self._keep(card, facts, number)
        self._note_unsaid(unsaid)

    def _split(self, line: str) -> tuple[str, str]:
        """A name may hold a comma, so the longest start of the line that is a card wins."""
        line = line.strip()[:1000]
        line = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
        splits = [(line[: each.start()], line[each.end() :]) for each in _BREAK.finditer(line)][:12]
        splits = [(_unquoted(name), _unquoted(rest)) for name, rest in splits]
        for name, rest in [(line, ""), (_unquoted(line), ""), *reversed(splits)]:
            if name and names.candidates(self.catalogue, name):
                return name, rest
        for first, rest in splits:
            if facts_of(self.kind, rest) is not None:
                return first, rest
            if facts_of(self.kind, first) is not None:  # `Banned: Ember Fox`
                return rest, first
        return _unquoted(line), ""

    def read_table(self, table: Table) -> None:
        columns = self._columns(table)
        blank = elsewhere = 0
        for row, line in enumerate(table.lines):
            cells = {key: str(table.columns[index][row]) for key, index in columns.items()}
            if len(self.problems) >= _MOST_PROBLEMS or cells["name"] == table.headings[columns["name"]]:
                continue

            def at(key: str, line: int | None = line) -> dict[str, object]:
                return {"line": line, "column": table.headings[columns[key]]}

            try:
                if cells.get("format"):
                    with placed(**at("format"), field=None):
                        if require_format(self.catalogue, cells["format"]) != self.format:
                            elsewhere += 1
                            continue
                facts = dict(self._facts(cells, at))
                if not facts:
                    blank += bool(cells["name"])
                    continue
                with placed(**at("name")):
                    if not cells["name"]:
                        raise refuse("required", "This row has no card.")
                    self._keep(self._names.resolve(cells["name"]), facts, line)
            except InputError as error:
                self.problems += error.problems
        self._note_unsaid(len(self.sheet.facts) if columns.keys() <= {"name", "format"} else 0)
        for count, what in ((blank, "with no status"), (elsewhere, "of another format")):
            if count:
                self._note("skipped_rows", f"{count} row{'s' * (count > 1)} {what} went unread.")

    def _columns(self, table: Table) -> dict[str, int]:
        headings = [squash(heading) for heading in table.headings]
        wanted = {"name": NAME_HEADINGS, **_HEADINGS}
        if self.kind == POOL:
            del wanted["limit"], wanted["points"]
        else:
            wanted |= {f"values.{key}": (squash(key),) for key in self.catalogue.definition.list_values}
        columns = {
            key: headings.index(found)
            for key, usual in wanted.items()
            if (found := next((each for each in usual if each in headings), None))
        }
        if "name" not in columns:
            raise refuse("no_cards", "No column is headed “Name”.")
        others = [index for index in range(len(headings)) if index not in columns.values()]
        for index in list(others):
            cells = {str(cell) for cell in table.columns[index] if cell}
            if cells and all(facts_of(self.kind, cell) is not None for cell in cells):
                if "status" in columns or headings[index] in ("out", "rotated", "removed"):
                    continue
                columns["status"] = others.pop(others.index(index))
        unread = listed([f"“{table.headings[index]}”" for index in others])
        if others and self.kind != POOL and columns.keys() <= {"name", "format"}:
            raise refuse("no_status", f"Head the column of statuses “Status”. This sheet has {unread}.")
        if others:
            self._note("unread_columns", f"These columns went unread: {unread}.")
        return columns

    def _facts(
        self, cells: dict[str, str], at: Callable[[str], dict[str, object]]
    ) -> Iterator[tuple[str, object]]:
        said: Facts = {}
        if cells.keys() <= {"name", "format"}:
            said = usual_facts(self.kind) if cells["name"] else {}
        elif cells.get("status"):
            with placed(**at("status")):
                is_pointer = squash(cells["status"]) == "points" and cells.get("points")
                said = require_facts(self.kind, "legal" if is_pointer else cells["status"])
        yield from said.items()
        for key in cells.keys() - {"name", "format", "status"}:
            if cells[key]:
                with placed(**at(key)):
                    number = _number(cells[key], whole=key in ("limit", "points"))
                    if said.get(key) not in (None, number) and squash(cells["status"]) != "limited":
                        raise refuse("repeated", f"{cells[key]} contradicts the status “{cells['status']}”.")
                yield key, number

    def _keep(self, card: Card, facts: Facts, line: int | None) -> None:
        if self.sheet.facts.setdefault(card.slug, facts) != facts:
            raise refuse("repeated", f"Row {self.sheet.rows[card.slug]} gives “{card.name}” another status.")
        self.sheet.rows.setdefault(card.slug, line)

    def _note_unsaid(self, count: int) -> None:
        if count and self.kind != POOL:
            self._note("no_status", f"{count} name{'s' * (count > 1)} with no status: read as banned.")

    def _note(self, code: str, message: str) -> None:
        self.sheet.notes.append(Problem(code, message))


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _number(cell: str, *, whole: bool) -> float:
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}", cell):
        raise refuse(
            "bad_number", f"“{cell}” could be thousands or a fraction. Write it like 1234 or 1.2340."
        )
    with suppress(ValueError):
        number = float(cell.replace(",", ".").replace("−", "-"))
        if abs(number) <= LARGEST and (not whole or (number.is_integer() and number >= 0)):
            return int(number) if number.is_integer() else number
    raise refuse("bad_number", f"“{cell[:40]}” is not a {'whole number, from 0' if whole else 'number'}.")
