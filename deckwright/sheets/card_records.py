"""What another program's card file holds, as the tables that a sheet of it would have."""

from dataclasses import dataclass, field, replace

from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem
from deckwright.core.text import listed
from deckwright.definition.columns import PRINTING_FIELDS, FileMap
from deckwright.sheets.cell_count import CellCount
from deckwright.sheets.headings import USUAL, squash
from deckwright.sheets.json_tables import Record, from_records
from deckwright.sheets.program_cards import DEMO_LINE
from deckwright.sheets.tables import Table

Placed = tuple[int, Record]  # with its line in the file
_OF_PRINTINGS = {heading for name in PRINTING_FIELDS for heading in USUAL[name]}


@dataclass
class CardRecords:
    cards: list[Placed] = field(default_factory=list)  # one for each printing
    sets: list[Placed] = field(default_factory=list)
    faces: list[Placed] = field(default_factory=list)
    related: list[Placed] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    count: CellCount = field(default_factory=CellCount)

    def add_card(self, line: int, record: Record) -> None:
        self.cards.append((line, _with_demo_mark(record)))
        LIMITS.enforce("sheet_rows", len(self.cards), "This has {} rows or more")
        self.count.add(len(record))

    def tables(self, file: str) -> list[Table]:
        faces = [(line, _with_field_names(_with_demo_mark(record))) for line, record in self.faces]
        lost = {key for _, record in faces for key in record if squash(key) in _OF_PRINTINGS and record[key]}
        if lost:
            message = f"Only a card's first face has {listed(sorted(lost))}; the others' went unread."
            self.notes.append(Problem("skipped_column", message))
            faces = [(line, {key: each[key] for key in each if key not in lost}) for line, each in faces]
        parts = {"": self.cards, "Sets": self.sets, "Faces": faces, "Related": self.related}
        tables = [_table(placed, file, sheet) for sheet, placed in parts.items() if placed]
        for table in tables:
            if table.sheet == "Related":  # it may name cards of other files, which is no fault
                table.file_map = FileMap(match=("*",), rows="related")
        return tables


def beside(own: Record, properties: Record, *, prefix: str) -> Record:
    """A card's own fields and its free properties. A property that has a field's name gets the prefix."""
    taken = {squash(key) for key, value in own.items() if value}
    record = dict(own)
    for key, value in properties.items():
        if squash(key) not in taken:
            record[key] = value
        elif value not in own.values():
            record[f"{prefix} {key}"] = value
    return record


def _table(placed: list[Placed], file: str, sheet: str) -> Table:
    used = {key for _, record in placed for key, value in record.items() if value}
    records = [{key: record[key] for key in record if key in used} for _, record in placed]
    return replace(from_records(records, file, sheet), lines=[line for line, _ in placed])


def _with_demo_mark(record: Record) -> Record:
    """Deckwright's own files mark an invented card at the end of its text."""
    for key in ("text", "Text"):
        text, _, last = str(record.get(key, "")).rpartition("\n")
        if last == DEMO_LINE:
            return record | {key: text} | ({} if "card" in record else {"demo": True})
    return record


def _with_field_names(record: Record) -> Record:
    """A table of faces is read by its fields' own names."""
    found = {squash(key): key for key in record}
    names = {
        next((found[each] for each in USUAL[name] if each in found), ""): name for name in ("type", "text")
    }
    return {names.get(key, key): value for key, value in record.items()}
