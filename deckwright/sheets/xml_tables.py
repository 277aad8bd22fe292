"""Cards in XML: Cockatrice's card databases and OCTGN's sets."""

import re

from deckwright.core.problems import Problem, refuse
from deckwright.core.safe_xml import parse_xml
from deckwright.sheets.cell_count import CellCount
from deckwright.sheets.cockatrice_reader import CockatriceReader
from deckwright.sheets.octgn_reader import OctgnReader
from deckwright.sheets.tables import Table

XML_SUFFIX = ".xml"
_READERS: dict[str, type[CockatriceReader | OctgnReader]] = {
    "cockatrice_carddatabase": CockatriceReader,
    "set": OctgnReader,
}
_PROLOGUE = re.compile(r"\s*+(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\])?\s*+>)", re.DOTALL | re.I)
_ROOT = re.compile(r"\s*+<([\w:-]{1,60})")
_MOST_HELD = 100_000  # elements outside the cards, which are let go as they are read
_OTHERS = {
    "game": "This is OCTGN's definition of a game. Its cards are in the set.xml files, under Sets.",
    **dict.fromkeys(("deck", "cockatrice_deck"), "This is a deck, not a file of cards."),
}


def root_of(text: str) -> str:
    """The first element's name, without parsing the rest."""
    at = 0
    while skipped := _PROLOGUE.match(text, at):
        at = skipped.end()
    return root[1].lower() if (root := _ROOT.match(text, at)) else ""


def holds_cards(text: str) -> bool:
    return root_of(text) in _READERS


def read_xml_tables(text: str, notes: list[Problem], file: str, held: CellCount | None = None) -> list[Table]:
    if (root := root_of(text)) not in _READERS:
        general = (
            "Of XML and HTML, only Cockatrice's card databases and OCTGN's sets are read. "
            "Save the cards as CSV, XLSX, ODS or JSON."
        )
        raise refuse("not_a_sheet", _OTHERS.get(root, general))
    # The parser makes all of an element's attributes at once, so they are counted before it starts.
    (held.copy() if held else CellCount()).add(text.count("<") // 2 + 2 * text.count("=") + text.count("&"))
    reader = _READERS[root]()
    document = parse_xml(
        text,
        _MOST_HELD,
        lambda: refuse("bad_xml", f"Over {_MOST_HELD:,} elements are not cards."),
        reader.take,
    )
    records = reader.finish(document)
    if not records.cards:
        raise refuse("no_cards", "This holds no cards.")
    tables = records.tables(file)
    notes += [Problem(each.code, each.message, file=file, line=each.line) for each in records.notes]
    return tables
