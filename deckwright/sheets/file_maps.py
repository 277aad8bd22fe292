"""Reading a publisher's files through the definition's `files`: each map gives one table."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from deckwright.core.problems import Problem, refuse
from deckwright.core.text import listed
from deckwright.definition.columns import FACES, FileMap
from deckwright.definition.schema import Definition
from deckwright.sheets import sqlite_tables
from deckwright.sheets.cell_count import CellCount
from deckwright.sheets.map_fields import NEEDED, columns_of
from deckwright.sheets.records import Record, cell_reader, records_at
from deckwright.sheets.tables import Table, enforce_size

_ZIP = re.compile(r"\.zip/", re.IGNORECASE)
_OWN_FOLDERS = ("lists", "pools")  # of an exported game, whose files may bear any name


class MappedFiles:
    def __init__(self, definition: Definition, held: CellCount) -> None:
        self.definition = definition
        self._held = held  # of the files
        self._made = CellCount()  # of the tables
        self._records: dict[int, list[Record]] = {}  # by the map's position
        self._separators: dict[int, str] = {}
        self._patterns = [
            (position, pattern.lower().strip("/").split("/"))
            for position, each in enumerate(definition.files)
            for pattern in each.match
        ]

    def matching(self, path: str) -> dict[int, FileMap]:
        """The maps that fit the end of a path. Those that name most folders win, and of those a `skip`."""
        parts = _parts(path)
        fits = [
            (len(pattern), position) for position, pattern in self._patterns if _ends_like(parts, pattern)
        ]
        if not fits or (max(fits)[0] == 1 and len(parts) > 1 and parts[-2] in _OWN_FOLDERS):
            return {}
        maps = {
            position: self.definition.files[position] for depth, position in fits if depth == max(fits)[0]
        }
        return {position: each for position, each in maps.items() if each.rows == "skip"} or maps

    def add_json(self, maps: Mapping[int, FileMap], document: Any, file: str, path: str) -> int:
        """Each `add` gives the number of rows that it found."""
        if not isinstance(document, list):
            return self._add(maps, [Record(document, file, path)])
        enforce_size(len(document), 0, file)
        return self._add(maps, [Record(each, file, path, line) for line, each in enumerate(document, 1)])

    def add_table(self, maps: Mapping[int, FileMap], table: Table, path: str) -> int:
        self._separators |= dict.fromkeys(maps, table.separator)
        rows = zip(table.lines, zip(*table.columns, strict=True), strict=False)
        records = [
            Record(dict(zip(table.headings, row, strict=True)), table.label, path, line) for line, row in rows
        ]
        return self._add(maps, records)

    def add_database(self, maps: Mapping[int, FileMap], content: bytes, file: str, path: str) -> int:
        wanted = [name for each in maps.values() for name in each.tables]
        tables = sqlite_tables.read_database(content, file, wanted, self._held)
        for rows in tables.values():
            for row in rows:
                self._held.add_cells(sqlite_tables.texts_in(row.values()))
        if not all(each.tables for each in maps.values()):
            raise refuse("no_table", "This is a SQLite file, so its map under `files` must name `tables`.")
        if missing := [f"“{name}”" for name in wanted if name not in tables]:
            raise refuse("no_table", f"This has no table {listed(missing, 'or')}.")
        return sum(
            self.add_json(
                {position: each}, sqlite_tables.joined([tables[name] for name in each.tables]), file, path
            )
            for position, each in maps.items()
        )

    def tables(self, problems: list[Problem]) -> Iterator[Table]:
        for position, records in sorted(self._records.items()):
            if records:
                table = self._table(self.definition.files[position], records, problems)
                table.separator = self._separators.get(position, "")
                yield table

    def _add(self, maps: Mapping[int, FileMap], records: list[Record]) -> int:
        rows = 0
        for position, each in maps.items():
            found = records_at(records, each.each, each.separator)
            if each.where or each.unless:
                found = _chosen(found, each)
            if each.rows == "cards" and each.each and records and not _has_key(records, each.each):
                raise refuse(
                    "not_cards", f"This has no “{each.each}”, where the game's map expects its cards."
                )
            self._records.setdefault(position, []).extend(found)
            enforce_size(rows := rows + len(found), 0, found[0].file if found else "")
        return rows

    def _table(self, file_map: FileMap, records: list[Record], problems: list[Problem]) -> Table:
        keys = _keys_in(records)
        columns = {
            name: column.model_copy(update={"headings": tuple(_spelled(column.headings, keys))})
            for name, column in columns_of(self.definition, file_map, keys).items()
        }
        headings = list(dict.fromkeys(heading for each in columns.values() for heading in each.headings))
        file = records[0].file
        enforce_size(len(records), len(headings), file)
        cells = {heading: self._made.column_of(map(cell_reader(heading), records)) for heading in headings}
        # Like a column that a sheet lacks, a key that no row has leaves stored values alone.
        cells = {heading: each for heading, each in cells.items() if heading in keys or any(each)}
        columns = {
            name: column
            for name, column in columns.items()
            if column.default or not cells.keys().isdisjoint(column.headings)
        }
        if missing := [name for name in NEEDED.get(file_map.rows, ()) if name not in columns]:
            message = f"The game reads this as {file_map.rows}, but no column gives their {listed(missing)}."
            problems.append(Problem("missing_column", message, file=file))
        siblings = [each.rows for each in self.definition.files if each.match == file_map.match]
        return Table(
            file,
            list(cells),
            list(cells.values()),
            [each.line for each in records],
            files=[each.file for each in records],
            holds=file_map.rows,
            fields=columns,
            file_map=file_map,
            gives_faces=FACES in siblings or file_map.repeats == FACES,
        )


def ends_like(path: str, pattern: str) -> bool:
    return _ends_like(_parts(path), pattern.lower().strip("/").split("/"))


def _parts(path: str) -> list[str]:
    return _ZIP.sub("/", path).lower().split("/")


def _ends_like(parts: list[str], pattern: list[str]) -> bool:
    return len(pattern) <= len(parts) and all(map(fnmatchcase, reversed(parts), reversed(pattern)))


def _keys_in(records: Sequence[Record]) -> Collection[str]:
    return {key: None for each in records if type(each.value) is dict for key in each.value}


def _spelled(headings: Iterable[str], keys: Collection[str]) -> list[str]:
    """Headings in the case that the file gives them."""
    lowered = {key.lower(): key for key in keys}
    return [each if each in keys else lowered.get(each.lower(), each) for each in headings]


def _chosen(records: list[Record], file_map: FileMap) -> list[Record]:
    keys = _keys_in(records)
    where, unless = (
        dict(zip(_spelled(each, keys), each.values(), strict=True))
        for each in (file_map.where, file_map.unless)
    )
    return [each for each in records if _fits(each, where) and not (unless and _fits(each, unless))]


def _has_key(records: Sequence[Record], path: str) -> bool:
    first = path.partition(".")[0]
    return first == "*" or any(isinstance(each.value, dict) and first in each.value for each in records)


def _fits(record: Record, conditions: Mapping[str, bool | Collection[str]]) -> bool:
    for heading, wanted in conditions.items():
        cell = cell_reader(heading)(record)
        if isinstance(wanted, bool):
            if wanted == (cell in ("", "false")):
                return False
        elif not any(
            fnmatchcase(text.lower(), pattern.lower())
            for text in ([cell] if isinstance(cell, str) else cell)
            for pattern in wanted
        ):
            return False
    return True
