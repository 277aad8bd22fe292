"""XLSX, XLS and ODS workbooks."""

import subprocess
import sys
import threading
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

import orjson

from deckwright.core.limits import LIMITS, MB, variable_for
from deckwright.core.problems import Problem, refuse
from deckwright.core.text import listed
from deckwright.sheets import archives
from deckwright.sheets.cell_count import CellCount
from deckwright.sheets.compact import Repeats
from deckwright.sheets.leading_zeros import with_zeros_shown
from deckwright.sheets.parse_cache import ParsedFile, parsed_once
from deckwright.sheets.readings import AUTO, Readings
from deckwright.sheets.shapes import needs_groups
from deckwright.sheets.tables import (
    HEADER_WITHIN,
    Grid,
    Table,
    enforce_size,
    find_header,
    from_grid,
    printable,
)
from deckwright.sheets.workbook_marks import SheetMarks, marks_in

OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_SCRIPT = Path(__file__).with_name("workbook_process.py")
_SECONDS = 120
_BYTES_A_CELL = 100  # in the reader, beside its text
Sheet = dict[str, Any]


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return not _PARTS.isdisjoint(archive.namelist())


def check_parts(archive: zipfile.ZipFile, notes: list[Problem], file: str) -> None:
    """Refuse XML entities, and point out formulas that would read as blank."""
    for marks in marks_in(archive).values():
        notes += _no_result(marks.no_result, file)


def read_workbook(
    content: bytes,
    known: Collection[str],
    notes: list[Problem],
    file: str,
    readings: Readings | None = None,
    held: CellCount | None = None,
    parsed: ParsedFile | None = None,
) -> list[Table]:
    readings, held = readings or Readings(), held or CellCount()

    def sheets_in(hidden_too: list[str]) -> list[Sheet]:
        return parsed_once(parsed, partial(_marked_sheets, content, held, hidden_too), "sheets", hidden_too)

    grids = _grids(sheets_in, notes, file, readings)
    # One sheet that needs the row above its header has the others read theirs too, so that columns match.
    grouped = any(needs_groups(grid, find_header(grid, known)[0], known) for _, grid in grids)
    return [
        from_grid(grid, known, notes, file=file, sheet=sheet, reading=readings.seen[sheet], grouped=grouped)
        for sheet, grid in grids
    ]


def read_grids(content: bytes, notes: list[Problem], file: str) -> list[tuple[str, Grid]]:
    """The name and cells of each sheet that is neither empty nor hidden."""
    return _grids(partial(_sheets_in, content, CellCount()), notes, file, Readings())


def _grids(
    sheets_in: Callable[[list[str]], list[Sheet]], notes: list[Problem], file: str, readings: Readings
) -> list[tuple[str, Grid]]:
    """A hidden sheet is read only when asked for."""
    sheets = sheets_in([])
    hidden = {
        name: readings.of(file, printable(name) or "Sheet", is_hidden=True) not in (AUTO, "skip")
        for name in (sheet["name"] for sheet in sheets if sheet.get("hidden"))
    }
    if wanted := [name for name in hidden if hidden[name]]:
        sheets.clear()
        sheets = sheets_in(wanted)
    if unread := [f"“{printable(name)}”" for name in hidden if not hidden[name]]:
        notes.append(Problem("skipped_sheet", f"Hidden sheets went unread: {listed(unread)}.", file=file))
    grids = []
    for sheet in sheets:
        if sheet.get("hidden") or not (sheet["rows"] or any(sheet["size"])):
            continue
        name = printable(sheet["name"]) or "Sheet"
        if readings.of(file, name) != "skip":
            enforce_size(sheet["size"][0], sheet["size"][1], file)
            notes += _no_result(sheet.get("no_result", []), f"{file} [{name}]")
            notes += _hidden(sheet.get("hidden_rows", []), f"{file} [{name}]")
        grids += [(name, sheet["rows"])] if sheet["rows"] else []
    if not grids:
        raise refuse("empty_file", "This workbook is empty" + (", but for hidden sheets." if unread else "."))
    return grids


def _marked_sheets(content: bytes, held: CellCount, hidden_too: list[str]) -> list[Sheet]:
    """The sheets, with what only the workbook's own XML tells."""
    marks = {}
    if archives.is_zip(content):
        with archives.opened(content) as archive:
            marks = marks_in(archive, held)
            content = with_zeros_shown(archive) or content
    sheets = _sheets_in(content, held, hidden_too)
    for sheet in sheets:
        if (own := marks.get(sheet["name"])) and sheet.get("rows"):
            _fill_merged(sheet["rows"], sheet["left"], own.merged)
            sheet |= {"no_result": own.no_result, "hidden_rows": _hidden_rows(sheet["rows"], own)}
    return sheets


def _sheets_in(content: bytes, held: CellCount, hidden_too: list[str]) -> list[Sheet]:
    """The reader is stopped at the first row that passes a limit."""
    memory = (LIMITS.sheet_cells - held.cells) * _BYTES_A_CELL + LIMITS.sheet_text_bytes - held.text_bytes
    limits = (memory + 200 * MB, LIMITS.sheet_rows + HEADER_WITHIN, LIMITS.sheet_columns)
    command = [sys.executable, "-P", str(_SCRIPT), *map(str, limits)]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as process:
        assert process.stdin and process.stdout
        (timer := threading.Timer(_SECONDS, process.kill)).start()
        try:
            with suppress(OSError), process.stdin:  # a reader that has died takes nothing
                process.stdin.writelines((orjson.dumps(hidden_too), b"\n", content))
            sheets = _printed_sheets(process.stdout, held.copy())
            is_whole = process.wait() == 0
        finally:
            timer.cancel()
            process.kill()
    if not is_whole:
        raise refuse(
            "bad_workbook",
            "This workbook cannot be read: it is damaged, cut short or locked by a password, "
            "or has cells very far from the rest, or holds more than "
            f"{variable_for('sheet_cells')} and {variable_for('sheet_text_bytes')} allow. "
            "Save the cards as a new workbook or as CSV.",
        )
    for sheet in sheets:
        if spans := [(range(start, stop), column) for start, stop, column in sheet.pop("merged", ())]:
            _fill_merged(sheet["rows"], sheet["left"], sorted(spans, key=lambda span: span[0].start))
    return sheets


def _printed_sheets(lines: Iterable[bytes], count: CellCount) -> list[Sheet]:
    sheets: list[Sheet] = []
    repeats = Repeats()
    for line in lines:
        if not line.endswith(b"\n"):  # the reader died
            break
        if isinstance(found := orjson.loads(line), dict):
            sheets.append(found)
            LIMITS.enforce("upload_sheets", len(sheets), "This workbook has {} sheets or more")
            continue
        number, cells = found
        count.add_cells(cells)
        sheets[-1]["rows"].append((number, repeats.texts(cells)))
    return sheets


def _fill_merged(rows: list[tuple[int, list[str]]], left: int, merged: list[tuple[range, int]]) -> None:
    """A cell merged down a column stands for each of its rows."""
    numbers = [number for number, _ in rows]
    filled: dict[int, int] = {}  # by column, the row up to which it is; true spans never overlap
    for span, column in merged:
        first, at = bisect_left(numbers, span.start), column - left
        has_value = numbers[first : first + 1] == [span.start] and 0 <= at < len(rows[first][1])
        if has_value and span.start >= filled.get(at, 0):
            for _, cells in rows[first + 1 : bisect_left(numbers, span.stop)]:
                cells[at] = rows[first][1][at]
            filled[at] = span.stop


def _no_result(cells: list[str], file: str) -> Iterator[Problem]:
    if cells:
        message = (
            f"The formula in {listed(cells)} has an error or no saved result, and reads as blank. "
            "Recalculate the workbook and save it again."
        )
        yield Problem("no_saved_value", message, file=file)


def _hidden_rows(rows: Grid, marks: SheetMarks) -> list[str]:
    spans = marks.hidden_rows
    starts = [span.start for span in spans]
    return [
        f"{number} (“{printable(next(filter(None, cells), ''))[:30]}”)"
        for number, cells in rows
        if (at := bisect_right(starts, number)) and number in spans[at - 1]
    ]


def _hidden(hidden: list[str], file: str) -> Iterator[Problem]:
    """A filter hides rows too, so hiding one does not say that it is no card."""
    if hidden:
        message = f"Hidden rows were read too: {listed(hidden, most=5)}. Delete any that is not a card."
        yield Problem("hidden_rows", message, file=file)
