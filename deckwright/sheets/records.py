"""The rows of a publisher's file, and the paths by which a map reads them."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from deckwright.core.limits import LIMITS
from deckwright.sheets.json_tables import json_text
from deckwright.sheets.tables import Cell

_OUTER = "../"
_STEP = re.compile(r"([^.\[]+)(?:\[([^=\]]+)=([^\]]*)\])?")
_SLOT = re.compile(r"\{(?:([^{}|]*)\|)?([^{}|]+)(?:\|([^{}|]*))?\}")
_FOR_EACH = " -> "


@dataclass(slots=True)
class Record:
    value: Any
    file: str  # as problems name it
    path: str  # as patterns see it
    line: int | None = None
    outer: "Record | None" = None
    key: str = ""  # what an object holds it under

    def inner(self, value: Any, key: str = "", line: int | None = None) -> "Record":
        return Record(value, self.file, self.path, self.line or line, self, key)


def records_at(records: Iterable[Record], path: str, separator: str | None) -> list[Record]:
    """What lies at a path in each record: a list's items, an object's values for `*`, or a cell's parts."""
    found = list(records)
    for step in filter(None, path.split(".")):
        inner = (each for record in found for each in _inside(record, step, separator))
        found = list(islice(inner, LIMITS.sheet_rows + 1))
        LIMITS.enforce("sheet_rows", len(found), "This has {} rows or more")
    return found


def _inside(record: Record, step: str, separator: str | None) -> Iterator[Record]:
    if not isinstance(record.value, dict):
        return
    if step == "*":
        for line, (key, value) in enumerate(record.value.items(), 1):
            yield record.inner(value, key, line)
        return
    held = record.value.get(step)
    if separator and isinstance(held, str):
        held = [part for each in held.split(separator) if (part := each.strip())]
    if isinstance(held, list):
        yield from (record.inner(value, line=line) for line, value in enumerate(held, 1))
    elif held not in (None, ""):
        yield record.inner(held)


@lru_cache(maxsize=2048)
def cell_reader(heading: str) -> Callable[[Record], Cell]:
    """A heading is a key, a path, `(file)` or the like, or a template of those."""
    if _SLOT.search(heading):
        return _template_reader(heading)
    if heading.startswith(_OUTER):
        read = cell_reader(heading.removeprefix(_OUTER))
        return lambda record: read(record.outer) if record.outer else ""
    if heading in _SPECIAL:
        return _SPECIAL[heading]
    steps = _STEP.findall(heading)
    is_plain = len(steps) == 1 and not steps[0][1]

    def read_path(record: Record) -> Cell:
        value = record.value
        if type(value) is not dict:
            return ""
        found = value.get(heading) if is_plain or heading in value else _follow(value, steps)
        return "" if found is None else as_cell(found)

    return read_path


def as_cell(value: Any) -> Cell:
    """A list of plain values is a list cell. Anything with more structure is kept as JSON."""
    if type(value) is not list:
        return json_text(value)
    items = [each for item in value for each in (item if type(item) is list else [item])]
    if any(type(item) in (dict, list) for item in items):
        return json_text(value)
    return tuple(filter(None, map(json_text, items))) or ""


def _follow(value: Any, steps: list[tuple[str, str, str]]) -> Any:
    for key, test, wanted in steps:
        if isinstance(value, dict):
            value = value.get(key)
        elif not isinstance(value, list):
            return None
        elif key.isdecimal() and len(key) < 9:
            value = value[int(key)] if int(key) < len(value) else None
        else:
            value = [each[key] for each in value if isinstance(each, dict) and key in each]
        if test and isinstance(value, list):
            value = [each for each in value if isinstance(each, dict) and json_text(each.get(test)) == wanted]
    return value


def _template_reader(heading: str) -> Callable[[Record], Cell]:
    path, _, template = heading.rpartition(_FOR_EACH)

    def filled(record: Record) -> str:
        def slot(match: re.Match[str]) -> str:
            cell = cell_reader(match[2])(record)
            texts.append(text := cell if isinstance(cell, str) else " ".join(cell))
            return text and f"{match[1] or ''}{text}{match[3] or ''}"

        texts: list[str] = []
        whole = _SLOT.sub(slot, template)
        return whole.strip() if any(texts) else ""

    if not path:
        return filled
    return lambda record: tuple(filter(None, map(filled, records_at([record], path, None)))) or ""


_SPECIAL: dict[str, Callable[[Record], Cell]] = {
    "(file)": lambda record: posixpath.splitext(posixpath.basename(record.path))[0],
    "(path)": lambda record: record.path,
    "(key)": lambda record: record.key,
    "(item)": lambda record: as_cell(record.value),
}
