"""Cards in JSON: lists of objects, objects that hold such lists, and one object a file."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import orjson

from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem, refuse
from deckwright.core.text import lines_of
from deckwright.sheets.cell_count import CellCount
from deckwright.sheets.compact import Repeats
from deckwright.sheets.headings import USUAL, likely_names, squash
from deckwright.sheets.tables import Cell, Table, distinct_headings, enforce_size, from_grid, printable

_OPENING = re.compile(r'\s*(\{\s*["}]|\[\s*([\[{"\]]|$))')
_LISTS_OF_CARDS = ("cards", "data", "results")
_DEEPEST = 3
_LONGEST_KEY = 1_000  # far past where a heading is cut
_CELLS_AN_OBJECT = 4  # by the memory that it takes, even empty
_PIECE = 1_000_000
Record = dict[str, Any]


def looks_like_json(text: str, file: str) -> bool:
    return bool(_OPENING.match(text)) or (file.lower().endswith(".json") and text.lstrip()[:1] in "[{/")


def cells_in(text: str) -> int:
    """How many values a JSON text holds, near enough, without parsing it."""
    text = text.replace("\\\\", "").replace('\\"', "")
    commas = nested = quotes = 0
    for start in range(0, len(text), _PIECE):
        parts = text[start : start + _PIECE].split('"')
        outside = "".join(parts[quotes % 2 :: 2])
        commas += outside.count(",")
        nested += _CELLS_AN_OBJECT * outside.count("{") + outside.count("[")
        quotes += len(parts) - 1
    return max(commas, nested)


def parse_json(text: str, file: str, held: CellCount | None = None) -> Any:
    """One document, or a list of those that stand one a line."""
    count = held.copy() if held else CellCount()
    if count.cells + len(text) * _CELLS_AN_OBJECT > LIMITS.sheet_cells:
        count.add(cells_in(text))
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        message = f"This is not valid JSON, or it is cut short: {error.msg}."
        fault = refuse("bad_json", message, file=file, line=error.lineno)
    try:
        lines = (orjson.loads(line) for line in lines_of(text) if line.strip())
        documents = list(islice(lines, LIMITS.sheet_rows + 1))
    except orjson.JSONDecodeError:
        raise fault from None
    enforce_size(len(documents), 0, file)
    return documents


def is_export(document: Any) -> bool:
    return isinstance(document, dict) and document.keys() == {"game", "sets", "cards"}


def is_one_card(document: Any, known: Collection[str]) -> bool:
    if not isinstance(document, dict) or any(_is_records(document.get(key)) for key in _LISTS_OF_CARDS):
        return False
    keys = [key for key, value in document.items() if isinstance(value, str)]
    return any(squash(key) in USUAL["name"] or squash(key) in known for key in keys) or bool(
        likely_names(keys)
    )


def reads_alike(document: Any) -> bool:
    """Whether a document gives the same tables whichever headings are known."""
    if isinstance(document, dict):
        return not is_one_card(document, set(map(squash, document)))
    return not _is_grid(document)


def read_document(
    document: Any, known: Collection[str], notes: list[Problem], file: str, held: CellCount | None = None
) -> list[Table]:
    count = held.copy() if held else CellCount()
    if _is_grid(document):
        enforce_size(len(document), max(map(len, document)), file)
        rows = [[json_text(cell) for cell in row] for row in document]
        grid = [(number, row) for number, row in enumerate(rows, 1) if any(row)]
        return [from_grid(grid, known, notes, file=file)]
    if isinstance(document, list):
        for number, record in enumerate(document, 1):
            if not isinstance(record, dict):
                raise refuse(
                    "bad_json", f'Item {number} must be an object, such as {{"name": "…"}}.', file=file
                )
        return [from_records(document, file, count=count)]
    if isinstance(document, dict) and (parts := _parts_of(document)):
        LIMITS.enforce("upload_sheets", len(parts), "This holds {} lists")
        return [from_records(records, file, printable(key), count=count) for key, records in parts.items()]
    raise refuse("no_cards", 'This holds no list of cards, such as [{"name": "…"}].', file=file)


def from_records(
    records: Sequence[Record],
    file: str,
    sheet: str = "",
    files: Sequence[str] = (),
    count: CellCount | None = None,
) -> Table:
    """A row for each object, or for each of its `printings`. A key that an object lacks is a blank cell."""
    enforce_size(len(records), 0, file)
    count, numbers, rows = count or CellCount(), [], []
    keys: Record = {}
    for number, record in enumerate(records):
        for row in _rows_of(record):
            numbers.append(number)
            rows.append(row)
            if len(rows) % 1000 == 0 or not row.keys() <= keys.keys():
                keys |= row
                enforce_size(len(rows), len(keys), file)
    enforce_size(len(rows), len(keys), file)
    count.add(len(rows) * len(keys))
    return Table(
        file,
        distinct_headings(keys),
        [_cells(row.get(key) for row in rows) for key in keys],
        [None if files else number + 1 for number in numbers],
        sheet,
        files=files and [files[number] for number in numbers],
    )


def _is_grid(document: Any) -> bool:
    return isinstance(document, list) and bool(document) and all(isinstance(row, list) for row in document)


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _parts_of(document: Record) -> dict[str, list[Record]]:
    """The lists of objects that an object holds, by key."""
    parts = {key: value for key, value in document.items() if _is_records(value)}
    for key in _LISTS_OF_CARDS:
        if isinstance(inner := document.get(key), dict):
            lists = {name: value for name, value in inner.items() if _is_records(value)}
            parts |= lists or ({key: records} if (records := _keyed(inner)) else {})
    return parts or ({"": records} if (records := _keyed(document)) else {})


def _keyed(value: Record) -> list[Record]:
    """Objects by key, where the key is the id or, failing another, the name."""
    if not _is_records(list(value.values())):
        return []
    key = "id" if is_one_card(next(iter(value.values())), ()) else "name"
    return [{key: label, **record} for label, record in value.items()]


def _rows_of(record: Record) -> Iterator[Record]:
    printings = record.get("printings")
    if printings == [] or _is_records(printings):
        card = _flat({key: value for key, value in record.items() if key != "printings"})
        card = dict(zip(card, _cells(card.values()), strict=True))  # once, for all of its rows
        for printing in printings or [{}]:
            yield card | {
                key if "." in key else _path("printing", key[:_LONGEST_KEY]): each
                for key, each in _flat(printing).items()
            }
    else:
        yield _flat(record)


def _flat(record: Record, depth: int = 1) -> Record:
    if depth == _DEEPEST or dict not in map(type, record.values()):
        return record
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict):
            LIMITS.enforce("sheet_columns", len(flat) + len(value), "This has {} columns or more")
            for inner, each in _flat(value, depth + 1).items():
                flat[_path(key[:_LONGEST_KEY], inner[:_LONGEST_KEY])] = each
        else:
            flat[key] = value
    return flat


@lru_cache(maxsize=1024)
def _path(outer: str, inner: str) -> str:
    """One string for all the rows."""
    return f"{outer}.{inner}"


def _cells(values: Iterable[Any]) -> list[Cell]:
    """Equal texts are held once."""
    share = Repeats().value
    return [
        share(value.strip())
        if type(value) is str
        else tuple(filter(None, map(share, map(json_text, value)))) or ""
        if type(value) is list
        else value
        if type(value) is tuple
        else share(json_text(value))
        for value in values
    ]


def json_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    try:
        return "" if value is None else orjson.dumps(value).decode()
    except orjson.JSONEncodeError:
        raise refuse("bad_json", "This JSON is nested too deeply.") from None
