"""CSV, TSV and Lackey sheets."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError, Problem, refuse
from deckwright.core.safe_csv import unguard
from deckwright.core.text import lines_of
from deckwright.sheets.cell_count import CellCount
from deckwright.sheets.compact import Repeats
from deckwright.sheets.headings import squash
from deckwright.sheets.parse_cache import ParsedFile, parsed_once
from deckwright.sheets.readings import AUTO
from deckwright.sheets.tables import HEADER_WITHIN, Grid, Table, enforce_size, find_header, from_grid

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^\w"\n])"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE = 100_000
_PADDED_QUOTE = re.compile(r'" +(?=[,;\t|\n])')


def read_delimited(
    text: str,
    known: Collection[str],
    notes: list[Problem],
    file: str,
    *,
    quotes: bool = True,
    reading: str = AUTO,
    held: CellCount | None = None,
    parsed: ParsedFile | None = None,
) -> Table:
    if not text.strip(f'{_SEPARATORS}" \n'):
        raise refuse("empty_file", "This is empty.")
    if reading == "skip":
        enforce_size(lines := text.strip().count("\n"), 0, file)
        return Table(file, [], [], [None] * lines, reading=reading)
    separators = _SEPARATORS
    if declared := _DECLARED.match(text):
        separators, text = declared[1], text[declared.end() - 1 :]
    fits = {each: _fit(text[:_SAMPLE], each, known) for each in separators}
    separator = max(fits, key=fits.__getitem__)
    try:
        read = partial(_grid, text, separator, file, held or CellCount(), quotes=quotes)
        grid = parsed_once(parsed, read, "grid", separator, quotes)
        _check_whole(grid, text, file)
        return from_grid(grid, known, notes, file=file, separator=separator, reading=reading)
    except InputError as error:
        if error.problems[0].code in ("limit_exceeded", "empty_file"):
            raise
        problems = _by_line(error.problems, text, separator) if quotes else error.problems
        if fits[separator][0] or reading != AUTO:
            raise InputError(*problems) from None
        message = "This does not look like a sheet of cards: no header row has a name column."
        raise InputError(Problem("no_cards", message, file=file), problems[0]) from None


def _by_line(problems: Sequence[Problem], text: str, separator: str) -> list[Problem]:
    """A fault in the text itself is mended in an editor, which counts each line of a cell."""
    reader = csv.reader(lines_of(text), delimiter=separator, skipinitialspace=True)
    starts = [0, 1]  # by row
    with suppress(csv.Error):
        starts.extend(reader.line_num + 1 for _ in islice(reader, max(each.line or 0 for each in problems)))
    return [
        replace(each, line=starts[each.line], message=f"{each.message} (Spreadsheet row {each.line}.)")
        if each.line and each.line < len(starts) and starts[each.line] != each.line
        else each
        for each in problems
    ]


def _fit(sample: str, separator: str, known: Collection[str]) -> tuple[int, bool, float, int]:
    """How well a separator divides the first rows: familiar headings count most, then even rows."""
    try:
        grid = list(islice(_cells(sample, separator, "", strict=False), HEADER_WITHIN))
    except InputError:
        grid = []
    if not grid:
        return 0, False, 0, 0
    start, familiar = find_header(grid, known)
    width = len(grid[start][1])
    even = sum(len(cells) == width for _, cells in grid[start:]) / len(grid[start:])
    return familiar, width > 1 and even > 0.5, even, width


def _grid(text: str, separator: str, file: str, held: CellCount, *, quotes: bool) -> Grid:
    if not quotes:
        return _limited(_cells(text, separator, file, quoting=csv.QUOTE_NONE), file, held)
    return _tabbed(text, file, held) if separator == "\t" else _quoted(text, separator, file, held)


def _quoted(text: str, separator: str, file: str, held: CellCount) -> Grid:
    try:
        return _limited(_cells(text, separator, file), file, held)
    except InputError as error:
        if error.problems[0].code == "limit_exceeded" or not _PADDED_QUOTE.search(text):
            raise
    # Spaces after a closing quote are harmless; any other fault still shows once they are gone.
    for _ in _cells(_PADDED_QUOTE.sub('"', text), separator, file):
        pass
    return _limited(_cells(text, separator, file, strict=False), file, held)


def _tabbed(text: str, file: str, held: CellCount) -> Grid:
    """Spreadsheets quote cells in tabbed text, and Lackey and most scripts never do."""
    first = [squash(cell) for cell in text[:200].split("\t")[:3]]
    is_lackey = first == ["name", "set", "imagefile"] and not text.startswith('"')
    bare = _limited(_cells(text, "\t", file, quoting=csv.QUOTE_NONE), file, held)
    if '"' not in text:
        return bare
    try:
        quoted = _quoted(text, "\t", file, held)
    except InputError:
        if text.startswith('"') or (_unevenness(bare) and not is_lackey):
            raise
        return bare
    if _unevenness(quoted) == _unevenness(bare):
        return bare if is_lackey or len(quoted) < len(bare) > 1 < len(bare[0][1]) else quoted
    return min(quoted, bare, key=_unevenness)


def _unevenness(grid: Grid) -> int:
    """How many rows have text past the usual width, or stop short of it."""
    widths = sorted(len(cells) for _, cells in grid[:1000])
    width = max(widths[len(widths) // 2], len(grid[0][1])) if grid else 0
    return sum(len(cells) < width or any(cells[width:]) for _, cells in grid[1:])


def _limited(rows: Iterator[tuple[int, list[str]]], file: str, held: CellCount) -> Grid:
    grid: list[tuple[int, list[str]]] = []
    count, repeats = held.copy(), Repeats()
    for row in islice(rows, LIMITS.sheet_rows + HEADER_WITHIN + 1):
        if len(cells := row[1]) > LIMITS.sheet_columns:
            while not cells[-1]:
                cells.pop()
            enforce_size(0, len(cells), file)
        if grid:  # the header's cells are not the table's
            count.add(len(cells))
        grid.append((row[0], repeats.texts(cells)))
    enforce_size(len(grid) - HEADER_WITHIN, 0, file)
    return grid


def _cells(
    text: str, separator: str, file: str, *, strict: bool = True, quoting: int = csv.QUOTE_MINIMAL
) -> Iterator[tuple[int, list[str]]]:
    """Rows numbered as a spreadsheet shows them: a cell of several lines is still one row."""
    number = separators = 0

    def lines() -> Iterator[str]:
        """The reader makes all of a row's cells at once, so its separators are counted first."""
        nonlocal separators
        for line in lines_of(text):
            separators += line.count(separator)
            if separators > max(LIMITS.sheet_cells, LIMITS.cell_length):
                enforce_size(0, separators, file)
            yield line

    csv.field_size_limit(max(LIMITS.cell_length, csv.field_size_limit()))
    reader = csv.reader(
        lines(),
        delimiter=separator,
        strict=strict,
        skipinitialspace=True,
        quoting=quoting,  # type: ignore[arg-type]
    )
    guarded = "'" in text
    try:
        for number, row in enumerate(reader, 1):
            separators = 0
            if any(cells := [cell.strip() for cell in row]):
                yield number, [unguard(c) if c[:1] == "'" else c for c in cells] if guarded else cells
    except csv.Error as error:
        if "expected after" in str(error):
            cause = 'A quoted cell goes on after its closing quote. Write a quote inside a cell as "".'
        elif "field limit" in str(error):
            what = "A cell that starts here has too many characters, or lacks its closing quote"
            cause = LIMITS.exceeded("cell_length", what).problems[0].message
        else:
            cause = (
                "A quoted cell that starts here never ends, so a quote is missing or the file is cut short."
            )
        raise refuse("bad_quotes", cause, file=file, line=number + 1) from None


def _check_whole(grid: Grid, text: str, file: str) -> None:
    if len(grid) < 4 or text.endswith("\n"):
        return
    widths = {len(cells) for _, cells in grid[-20:-1]}
    line, last = grid[-1]
    if len(widths) == 1 and len(last) < min(widths):
        message = (
            "The file stops in the middle of this row. If it is not cut short, end it with a line break."
        )
        raise refuse("cut_short", message, file=file, line=line)
