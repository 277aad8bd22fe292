"""A script that reads a workbook from standard input, and prints a line of JSON for each sheet and row.

A line of JSON comes before the workbook, and lists the hidden sheets to read too.

The reader is native code that sizes its memory by a sheet's furthest cell, and aborts when it cannot have
it. In a process of its own, a damaged or hostile file cannot take a server's worker down.
"""

import contextlib
import datetime
import io
import json
import sys
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def as_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        # Spreadsheets show 15 digits; what lies beyond is the noise of binary fractions.
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e16 else f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return str(cell).strip()


def read_sheet(sheet: Any, most_rows: int, most_columns: int) -> dict[str, Any]:
    if sheet.height > most_rows or sheet.width > most_columns or not sheet.start:
        return {"size": (sheet.height, sheet.width), "rows": []}
    spans = sheet.merged_cell_ranges or ()
    merged = [(first + 1, last + 2, column) for (first, column), (last, right) in spans if column == right]
    return {"size": (0, 0), "left": sheet.start[1], "merged": merged, "rows": _filled_rows(sheet)}


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(sheet.iter_rows(), 1):
        if row.count("") < len(row) and any(cells := list(map(as_text, row))):
            yield number, cells


def _print(value: object) -> None:
    sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n")


def main(memory: int, most_rows: int, most_columns: int) -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):  # not every system has these limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    hidden_too = json.loads(sys.stdin.buffer.readline())
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    for index, each in enumerate(workbook.sheets_metadata):
        if each.typ != SheetTypeEnum.WorkSheet:
            continue
        if each.visible != SheetVisibleEnum.Visible and each.name not in hidden_too:
            _print({"name": each.name, "hidden": True})
            continue
        sheet = read_sheet(workbook.get_sheet_by_index(index), most_rows, most_columns)
        _print({**sheet, "name": each.name, "rows": []})
        for row in sheet.pop("rows"):
            _print(row)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
