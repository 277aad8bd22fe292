"""The tables of a SQLite file. It is opened as a copy in memory, and none of its own SQL is ever run."""

import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing
from typing import Any

from deckwright.core.limits import LIMITS
from deckwright.core.problems import refuse
from deckwright.sheets.cell_count import CellCount
from deckwright.sheets.tables import enforce_size

SUFFIXES = (".sqlite", ".sqlite3", ".db", ".cdb")
Rows = list[dict[str, Any]]
# Views, virtual tables and computed columns would run what the file's author wrote.
_COLUMNS = "SELECT name FROM pragma_table_xinfo(?) WHERE hidden = 0"
_JOURNAL = slice(18, 20)


def is_sqlite(content: bytes) -> bool:
    return content.startswith(b"SQLite format 3\x00")


def read_database(
    content: bytes, file: str, wanted: Collection[str] = (), held: CellCount | None = None
) -> dict[str, Rows]:
    """Each ordinary table's rows, or only the wanted tables'. Binary cells are blank."""
    image = bytearray(content)
    image[_JOURNAL] = b"\x01\x01"  # a copy in memory cannot use a write-ahead log
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(image)
            for setting in ("query_only = ON", "trusted_schema = OFF", "cell_size_check = ON"):
                database.execute(f"PRAGMA {setting}")
            names = [
                name
                for (name,) in database.execute(
                    "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
                )
                if not name.startswith("sqlite_") and (not wanted or name in wanted)
            ]
            LIMITS.enforce("upload_sheets", len(names), "This holds {} tables")
            return _rows(database, names, file, held.copy() if held else CellCount())
    except (sqlite3.Error, UnicodeDecodeError, MemoryError):
        raise refuse("bad_database", "This SQLite file is damaged or cut short.", file=file) from None


def joined(tables: list[Rows]) -> Rows:
    """The first table's rows, each with the row of every other table that has the same first cell."""
    rows = tables[0]
    for other in tables[1:]:
        by_key = {next(iter(row.values())): row for row in other}
        rows = [row | by_key.get(next(iter(row.values())), {}) for row in rows]
    return rows


def texts_in(row: Iterable[Any]) -> list[str]:
    """A row as it counts against the limits."""
    return [cell if type(cell) is str else "" for cell in row]


def _rows(database: sqlite3.Connection, names: list[str], file: str, count: CellCount) -> dict[str, Rows]:
    tables: dict[str, Rows] = {}
    total = 0
    for name in names:
        columns = [column for (column,) in database.execute(_COLUMNS, [name])]
        enforce_size(0, len(columns), file)
        rows = tables[name] = []
        for row in database.execute(f"SELECT {', '.join(map(_quoted, columns))} FROM {_quoted(name)}"):
            # A column's default is stored once and read for every row, so a small file can hold much.
            count.add_cells(texts_in(row))
            enforce_size(total := total + 1, 0, file)
            rows.append(
                {key: None if type(cell) is bytes else cell for key, cell in zip(columns, row, strict=True)}
            )
    return tables


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
