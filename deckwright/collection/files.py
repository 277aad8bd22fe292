"""A collection as a file: a collection app's CSV or a list of cards in, and CSV out."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import NameResolver, ambiguous
from deckwright.collection.holdings import Holdings, boxes_of
from deckwright.core.card import Card, Printing
from deckwright.core.encoding import decode
from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError, Problem, collecting, raise_any, refuse
from deckwright.core.safe_csv import write_csv
from deckwright.core.text import fold_label, is_storable, listed, nearest
from deckwright.deck_files.card_lookup import first_fit, literal_fit, spellings
from deckwright.deck_files.csv_columns import Columns
from deckwright.deck_files.csv_reader import body_rows, closed_quotes, line_of, open_table
from deckwright.deck_files.dispatch import letters_in_names, read_deck_file
from deckwright.deck_files.parsed import FileLine, read_quantity
from deckwright.deck_files.printing_lookup import picked_printing, unmet_hint
from deckwright.deck_files.unread_kinds import refuse_unread_file

HEADER = ("Quantity", "Name", "Set", "Number", "Printing ID", "Demo", "Boxes")
_BOXES = HEADER[-1]
_UNMATCHED = ("unknown_card", "ambiguous_card", "unknown_set")
_MOST_PROBLEMS = 50
_MOST_LOOSE = 2_000  # rows that are looked for under a looser spelling, which is slow


@dataclass
class CollectionFile:
    holdings: Holdings = field(default_factory=Holdings)
    remarks: list[str] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)  # the first of the rows that name nothing here
    skipped_rows: int = 0


def read_collection(
    catalogue: Catalogue, content: bytes | str, *, skip_unknown: bool = False
) -> CollectionFile:
    """With `skip_unknown`, a row that names no one card of this game is left out, and reported."""
    LIMITS.enforce("deck_file_bytes", len(content), "The file has {} bytes")
    if isinstance(content, bytes):
        refuse_unread_file(content)
        content = decode(content, letters_in_names(catalogue))
    text = content.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    if not text.strip():
        raise refuse("empty_file", "The file is empty.")
    if not is_storable(text):
        raise refuse("not_text", "The file holds a NUL or another character that is not text.")
    if text.lstrip()[0] in "<{[" or not (table := open_table(text, catalogue)):
        return _from_list(catalogue, text)
    rows, header, columns = table
    reader = _RowReader(catalogue, header, columns, skip_unknown)
    with closed_quotes(rows):
        for count, row in enumerate(body_rows(rows, header), 1):
            LIMITS.enforce("collection_rows", count, "The file has {} rows or more")
            reader.read(row, rows.line_num)
    return reader.finish()


def _from_list(catalogue: Catalogue, text: str) -> CollectionFile:
    deck = read_deck_file(catalogue, text)
    read = CollectionFile(remarks=list(deck.remarks))
    for entry in deck.entries:
        for printing, copies in entry.by_printing():
            read.holdings.add(entry.card, copies, printing.id if printing else "")
    return read


class _RowReader:
    def __init__(self, catalogue: Catalogue, header: list[str], columns: Columns, skip_unknown: bool) -> None:
        self._catalogue, self._columns, self._skip_unknown = catalogue, columns, skip_unknown
        headings = [fold_label(each) for each in header]
        self._boxes = headings.index("boxes") if "boxes" in headings else None
        self._sets = {fold_label(each.name): code for code, each in catalogue.sets.items()}
        self._sets |= {fold_label(code): code for code in catalogue.sets} | {
            each: each for each in catalogue.sets
        }
        self._names, self._read = NameResolver(catalogue), CollectionFile()
        self._problems: list[Problem] = []
        self._loose = self._unplaced = self._guessed = 0

    def read(self, row: list[str], number: int) -> None:
        problems: list[Problem] = []
        with collecting(problems, line=number):
            boxes = "".join(row[self._boxes : self._boxes + 1]) if self._boxes is not None else ""
            if line := line_of(row, self._columns, number):
                self._add_boxes(line, boxes) if boxes else self._add_card(line)
        for problem in problems:
            if self._skip_unknown and problem.code in _UNMATCHED:
                self._read.skipped_rows += 1
                self._read.skipped += [problem] * (len(self._read.skipped) < _MOST_PROBLEMS)
            else:
                self._problems.append(problem)
        if len(self._problems) >= _MOST_PROBLEMS:
            raise InputError(*self._problems)

    def _add_boxes(self, line: FileLine, boxes: str) -> None:
        written = line.plainest.set or line.plainest.name
        if not (code := self._sets.get(written) or self._sets.get(fold_label(written))):
            hints = nearest(written[:100], self._catalogue.sets, 1)
            raise refuse("unknown_set", f"No set is called “{written[:100]}”.", suggestions=hints)
        if count := read_quantity(boxes):
            self._read.holdings.sets[code] = self._read.holdings.sets.get(code, 0) + count

    def _add_card(self, line: FileLine) -> None:
        catalogue, is_known = self._catalogue, literal_fit(self._catalogue, line) is not None
        if line.plainest.quantity == 0 or (line.marked and not is_known):  # the second is a row of totals
            return
        self._loose += not is_known
        if not (fit := first_fit(catalogue, line) if is_known or self._loose <= _MOST_LOOSE else None):
            raise self._names.unknown(line.plainest.name)
        reading, (card, *others) = fit
        if others:
            raise ambiguous(catalogue, reading.name, [card, *others])
        printing = picked_printing(catalogue, card, reading)
        self._unplaced += bool(not printing and unmet_hint(catalogue, card, reading))
        self._guessed += reading.is_guess
        self._read.holdings.add(card, reading.quantity or 1, printing.id if printing else "")

    def finish(self) -> CollectionFile:
        raise_any(self._problems)
        read, columns = self._read, self._columns
        if read.skipped_rows and not (read.holdings.cards or read.holdings.sets):
            raise InputError(Problem("no_cards", "No row names a card of this game."), *read.skipped)
        if "quantity" not in columns.of:
            read.remarks.append("No column is headed “Quantity”, so each row is one copy.")
        if self._unplaced:
            read.remarks.append(
                f"Rows whose printing is unknown here, and count as the card: {self._unplaced:,}."
            )
        if self._guessed:
            read.remarks.append(f"Rows taken for a card whose name is not exactly theirs: {self._guessed:,}.")
        if unread := [f"“{each}”" for each in (*columns.unread, *columns.zones.values()) if each != _BOXES]:
            read.remarks.append(f"Columns that went unread: {listed(unread)}.")
        return read


def write_collection(catalogue: Catalogue, holdings: Holdings, *, open_boxes: bool = False) -> bytes:
    """A box is one row. With `open_boxes` its cards are listed instead, as other programs need."""
    sets = [each for code, each in catalogue.sets.items() if code in holdings.sets]
    boxes = [(None, each.name, each.code, None, None, None, holdings.sets[each.code]) for each in sets]
    if open_boxes:
        holdings, boxes = holdings.plus(_opened(catalogue, holdings.sets)), []
    cards = [
        row
        for card in catalogue.cards
        if card.slug in holdings.cards
        for row in _rows(catalogue, card, holdings)
    ]
    return write_csv([HEADER, *boxes, *cards])


def _opened(catalogue: Catalogue, sets: dict[str, int]) -> Holdings:
    opened, boxes = Holdings(), boxes_of(catalogue)
    for code in sets.keys() & boxes.keys():
        for row, copies in zip(boxes[code].rows.tolist(), boxes[code].copies.tolist(), strict=True):
            card = catalogue.cards[row]
            own = [each for each in card.printings if each.set == code]
            counted = [(each, each.quantity) for each in own if each.quantity is not None]
            for printing, quantity in counted or [(own[0], int(copies))]:
                opened.add(card, quantity * sets[code], printing.id)
    return opened


def _rows(catalogue: Catalogue, card: Card, holdings: Holdings) -> Iterator[tuple[object, ...]]:
    picked, name = holdings.printings.get(card.slug, {}), next(spellings(catalogue, card))
    held = [(each, picked[each.id]) for each in (card.printings if picked else ()) if each.id in picked]
    for printing, copies in (*held, (Printing(), holdings.cards[card.slug] - sum(picked.values()))):
        while copies > 0:  # no row has more than can be read back
            part = min(copies, LIMITS.line_copies)
            yield part, name, printing.set, printing.number, printing.id, "yes" if card.demo else None, None
            copies -= part
