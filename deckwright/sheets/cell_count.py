"""Counting an import's cells and their text, so that a reader stops before it has spent the memory."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain, islice

from deckwright.core.limits import LIMITS

Cell = str | tuple[str, ...]  # trimmed; a JSON array is a tuple
_EMPTY = "".__sizeof__()
_BYTES_AN_ITEM = 32  # of a list cell, beside its text
_BATCH = 100
_TOO_LONG = "A cell has {} characters"


@dataclass
class CellCount:
    """What has been read so far. A reader counts on a copy, since not all that it reads is kept."""

    cells: int = 0
    text_bytes: int = 0

    def copy(self) -> "CellCount":
        return CellCount(self.cells, self.text_bytes)

    def add(self, cells: int = 0, text_bytes: int = 0) -> None:
        self.cells += cells
        self.text_bytes += text_bytes
        LIMITS.enforce("sheet_cells", self.cells, "There are {} cells or more")
        LIMITS.enforce("sheet_text_bytes", self.text_bytes, "The cells hold {} bytes of text or more")

    def add_cells(self, cells: Collection[Cell]) -> None:
        self.add(len(cells))
        if lists := [cell for cell in cells if type(cell) is tuple]:
            self.add(text_bytes=_BYTES_AN_ITEM * sum(map(len, lists)))
            LIMITS.enforce("cell_length", max(sum(map(len, each)) for each in lists), _TOO_LONG)
            cells = [*(cell for cell in cells if type(cell) is str), *chain.from_iterable(lists)]
        LIMITS.enforce("cell_length", max(map(len, cells), default=0), _TOO_LONG)
        self.add(text_bytes=sum(map(str.__sizeof__, cells)) - _EMPTY * len(cells))

    def column_of(self, cells: Iterable[Cell]) -> list[Cell]:
        """Cells that are counted as they are made."""
        column: list[Cell] = []
        pending = iter(cells)
        while batch := list(islice(pending, _BATCH)):
            self.add_cells(batch)
            column += batch
        return column
