"""A table of cells, and finding its header in a grid."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem, raise_any, refuse
from deckwright.core.text import is_storable, listed
from deckwright.definition.columns import Column, FileMap
from deckwright.sheets import shapes
from deckwright.sheets.cell_count import Cell as Cell
from deckwright.sheets.headings import EVERY_USUAL, USUAL, likely_names, squash
from deckwright.sheets.readings import AUTO
from deckwright.sheets.shapes import Grid as Grid

HEADER_WITHIN = 40
_MOST_PROBLEMS = 1_000


@dataclass
class Table:
    file: str
    headings: list[str]
    columns: list[Sequence[Cell]]
    lines: Sequence[int | None]
    sheet: str = ""  # its name in a workbook, or its key in a JSON object
    separator: str = ""  # set for delimited text, where numbers are spelled in the writer's language
    files: Sequence[str] = ()  # each row's own file, where one file holds one card
    optional: bool = False  # found in a folder or zip, where not every file is a sheet
    path: str = ""  # the file's, with all the folders that are known
    holds: str = ""  # the kind of its rows, where a map or its own layout says
    fields: dict[str, Column] = field(default_factory=dict)  # with `holds`: how to read each field
    file_map: FileMap | None = None
    gives_faces: bool = False  # its files hold every face of its cards
    reading: str = AUTO  # how its sheet was asked to be read
    seems: str = ""  # `no_header` or `transposed`, where it was not asked to be read so

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def label(self) -> str:
        return f"{self.file} [{self.sheet}]" if self.sheet else self.file

    def place(self, row: int) -> dict[str, Any]:
        return {"file": self.files[row] if self.files else self.label, "line": self.lines[row]}

    def as_plain(self) -> dict[str, Any]:
        """A table that no definition has had a say in, as built-in types."""
        file_map = self.file_map and self.file_map.model_dump(exclude_unset=True)
        return vars(self) | {"file_map": file_map}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Table":
        file_map: Any = plain["file_map"] and FileMap(**plain["file_map"])
        return cls(**plain | {"file_map": file_map})

    def only(self, rows: Sequence[int]) -> "Table":
        return replace(
            self,
            columns=[[column[row] for row in rows] for column in self.columns],
            lines=[self.lines[row] for row in rows],
            files=self.files and [self.files[row] for row in rows],
        )


def find_header(grid: Grid, known: Collection[str]) -> tuple[int, int]:
    """Which row is the header, and how familiar it looks. `known` adds to the usual headings."""
    top = [[cell for cell in cells if cell] for _, cells in grid[:HEADER_WITHIN]]
    widest = max(map(len, top))

    def familiarity(cells: list[str]) -> int:
        cells = [cell for cell in cells[: LIMITS.sheet_columns] if len(cell) <= 200]
        headings = set(map(squash, cells))
        count = sum(heading in EVERY_USUAL or heading in known for heading in headings)
        is_named = any(heading in USUAL["name"] or heading in known for heading in headings)
        return count + 1 if is_named or (len(cells) > 1 and likely_names(cells)) else 0

    # Titles are narrower than the header. Below the first full row, a lone familiar word is a card's value.
    full = next(row for row, cells in enumerate(top) if len(cells) >= 0.8 * widest)
    least = sorted(map(len, top))[len(top) // 2] / 2
    scores = {row: familiarity(cells) for row, cells in enumerate(top[: full + 10]) if len(cells) > least}
    scores = {row: score for row, score in scores.items() if row <= full or score > 2 or widest == 1}
    best = max(scores, key=lambda row: (scores[row], len(top[row]) if row <= full else 0))
    return (best, scores[best]) if scores[best] else (full, 0)


def from_grid(
    grid: Grid,
    known: Collection[str],
    notes: list[Problem],
    *,
    file: str,
    sheet: str = "",
    separator: str = "",
    reading: str = AUTO,
    grouped: bool = False,
) -> Table:
    """`grouped` joins each heading to the one that spans it, even where no two are alike."""
    table = Table(file, [], [], [], sheet, separator, reading=reading)
    if not grid:
        raise refuse("empty_file", "This is empty.", file=table.label)
    if reading == "skip":
        return replace(table, lines=[line for line, _ in grid[1:]])
    grid, start = _with_header(table, grid, known, notes)
    line, header = grid[start]
    body = grid[start + 1 :]
    grouped = grouped or shapes.needs_groups(grid, start, known)
    if grouped and (groups := shapes.group_headings(grid, start)):
        header = [f"{group} {heading}".strip() for group, heading in zip(groups, header, strict=True)]
        start -= 1
    if start:
        message = (
            f"The header is here; {'the row' if start == 1 else f'the {start} rows'} above it went unread."
        )
        notes.append(Problem("above_header", message, file=table.label, line=line))
    width = len(header)
    raise_any(islice(_overflowing(body, width, table.label, separator), _MOST_PROBLEMS))
    enforce_size(len(body), width, table.label)
    padding = [""] * width
    rows = (cells if len(cells) == width else [*cells, *padding][:width] for _, cells in body)
    columns: list[Sequence[str]] = [*zip(*rows, strict=True)] or [()] * width
    if reading == AUTO and not table.seems and (side := shapes.side_table(header, columns, known)):
        headings = listed([f"“{printable(each)[:40]}”" for each in header[side:] if each], most=3)
        message = (
            f"The columns past the gap{f', with {headings},' if headings else ''} seem to be sums or notes "
            "beside the cards, and went unread."
        )
        notes.append(Problem("side_table", message, file=table.label))
        width = side
    used = [index for index in range(width) if header[index] or any(columns[index])]
    table.headings = distinct_headings(header[index] or f"Column {index + 1}" for index in used)
    table.columns = [columns[index] for index in used]
    table.lines = [line for line, _ in body]
    if width < len(header):
        return table.only([row for row, (_, cells) in enumerate(body) if any(cells[:width])])
    return table


def _with_header(table: Table, grid: Grid, known: Collection[str], notes: list[Problem]) -> tuple[Grid, int]:
    """The grid as it is to be read, and the place of its header. An export is read as one in any game."""
    start, _ = find_header(grid, known)
    width = max(len(cells) for _, cells in grid) if table.reading != AUTO else 0
    if table.reading == "no_header" and not shapes.is_plainly_header(grid[start][1], known):
        return [(0, [""] * width), *grid], 0
    if table.reading == "transposed" and not shapes.has_headings_across(grid[start][1], known):
        enforce_size(width, len(grid), table.label)
        message = "Each column was read as a card, so a row's number here is that of a column."
        notes.append(Problem("columns_as_rows", message, file=table.label))
        grid = shapes.transposed(grid)
        return grid, find_header(grid, known)[0]
    if table.reading == AUTO and shapes.seems_transposed(grid, known):
        table.seems = "transposed"
    elif table.reading == AUTO and shapes.seems_headless(grid, start):
        table.seems = "no_header"
    return grid, start


def enforce_size(rows: int, columns: int, file: str) -> None:
    LIMITS.enforce("sheet_rows", rows, "This has {} rows or more", file=file)
    LIMITS.enforce("sheet_columns", columns, "This has {} columns or more", file=file)
    LIMITS.enforce("sheet_cells", rows * columns, "This has {} cells or more", file=file)


def distinct_headings(headings: Iterable[str]) -> list[str]:
    """Headings on one line each, with repeats numbered: `Cost`, `Cost (2)`."""
    seen: Counter[str] = Counter()
    distinct = []
    for given in headings:
        heading = printable(" ".join(given.split())[:150]) or "Column"
        while seen[heading.casefold()]:
            seen[heading.casefold()] += 1
            heading = f"{heading} ({seen[heading.casefold()]})"
        seen[heading.casefold()] += 1
        distinct.append(heading)
    return distinct


def printable(text: str) -> str:
    if text.isprintable() and is_storable(text):
        return text
    return "".join(character for character in text if character.isprintable())


def _overflowing(body: Grid, width: int, file: str, separator: str) -> Iterable[Problem]:
    for line, cells in body:
        if len(cells) > width and any(cells[width:]):
            extra = next(cell for cell in cells[width:] if cell)
            hint = f" Put quotes round any cell that holds a “{separator}”." if separator.strip() else ""
            message = f"This row runs past the header's {width} columns, with “{extra[:40]}”.{hint}"
            yield Problem("too_many_cells", message, file=file, line=line)
