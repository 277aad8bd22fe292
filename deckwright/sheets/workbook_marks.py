"""What the workbook reader does not report: hidden rows and, in ODS, merged cells and errors."""

import contextlib
import html
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from deckwright.core.problems import refuse
from deckwright.sheets.archives import read_small_part, xml_pieces
from deckwright.sheets.cell_count import CellCount

# A cell that holds an error, or a formula with no result; only a text result may be empty.
_NO_RESULT = re.compile(
    rb'<c r="([A-Z]{1,3}[0-9]{1,7})"(?:[^<>]{0,99} t="e"|(?![^<>]{0,99} t="str")[^<>]{0,99}>'
    rb"<f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>)"
)
_HIDDEN_ROW = re.compile(rb'<row (?=[^<>]{0,300}?hidden="(?:1|true)")[^<>]{0,300}?\br="([0-9]{1,7})"')
_SHEET = re.compile(rb'<sheet (?=[^<>]{0,400}?\bname="([^"]*)")[^<>]{0,400}?:id="([^"]*)"')
_RELATION = re.compile(rb'<Relationship (?=[^<>]*?Id="([^"]*)")[^<>]*?Target="(?:/xl/)?([^"]*)"')
_ODS_SIGNS = re.compile(rb'number-rows-spanned="(?!1")|table:visibility=|table:formula=')
# Filled cells, and the marks that take as much memory. A blank cell closes itself, and takes none.
_COUNTED = (
    b"</c>",
    b":c>",
    b"</table:table-cell>",
    b"<mergeCell ",
    b"-spanned=",
    b":visibility=",
    b"hidden=",
)
_ERROR = re.compile(r"#[A-Z/0]{3,12}[!?]?|Err:\d+")


@dataclass
class SheetMarks:
    """Rows count from 1, and columns from 0."""

    hidden_rows: list[range] = field(default_factory=list)  # in order
    no_result: list[str] = field(default_factory=list)  # cells, as `B2`
    merged: list[tuple[range, int]] = field(default_factory=list)  # down one column


def marks_in(archive: zipfile.ZipFile, held: CellCount | None = None) -> dict[str, SheetMarks]:
    """By sheet. XML entities are refused, and so are too many cells, before the reader has loaded them."""
    count = held.copy() if held else CellCount()
    of_parts: dict[str, SheetMarks] = {}
    sheets: list[tuple[bytes, bytes]] = []
    targets: dict[bytes, bytes] = {}
    found: dict[str, SheetMarks] = {}
    for entry in archive.infolist():
        if not entry.filename.endswith((".xml", ".rels")):
            continue
        has_signs = False
        for piece in _checked(xml_pieces(archive, entry), count):
            has_signs = has_signs or (entry.filename == "content.xml" and bool(_ODS_SIGNS.search(piece)))
            if entry.filename.startswith("xl/worksheets/"):
                _add_marks(of_parts.setdefault(entry.filename, SheetMarks()), piece)
        if has_signs:
            found = _OpenDocument().read(xml_pieces(archive, entry))
        elif entry.filename == "xl/workbook.xml":
            sheets = _SHEET.findall(read_small_part(archive, entry))
        elif entry.filename == "xl/_rels/workbook.xml.rels":
            targets = dict(_RELATION.findall(read_small_part(archive, entry)))
    for each in of_parts.values():
        each.hidden_rows.sort(key=lambda rows: rows.start)
    for name, relation in sheets:
        if marks := of_parts.get(f"xl/{targets.get(relation, b'').decode(errors='replace')}"):
            found[html.unescape(name.decode(errors="replace"))] = marks
    return found


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _checked(pieces: Iterable[bytes], count: CellCount) -> Iterator[bytes]:
    end = b""
    for piece in pieces:
        if b"<!ENTITY" in piece or b"<!ENTITY" in end + piece[:8]:
            raise _entities()
        count.add(max(map(piece.count, _COUNTED)))
        end = (end + piece[-8:])[-8:]
        yield piece


def _add_marks(marks: SheetMarks, piece: bytes) -> None:
    if b"hidden=" in piece:
        marks.hidden_rows += [range(row, row + 1) for row in map(int, _HIDDEN_ROW.findall(piece))]
    if b"<f" in piece or b't="e"' in piece:
        marks.no_result += [cell.decode() for cell in _NO_RESULT.findall(piece)]


def _entities() -> Exception:
    return refuse("xml_entities", "This workbook declares XML entities, which are not allowed.")


class _OpenDocument:
    def __init__(self) -> None:
        self.sheets: dict[str, SheetMarks] = defaultdict(SheetMarks)
        self.marks = SheetMarks()
        self.rows, self.column = range(1, 1), 0
        self.groups: list[bool] = []  # whether each open group of rows is folded
        self.formula = ""  # the place of an open cell whose formula has no number for a result

    def read(self, pieces: Iterable[bytes]) -> dict[str, SheetMarks]:
        def no_entities(*_: object) -> None:
            raise _entities()

        parser = expat.ParserCreate()
        parser.buffer_text, parser.EntityDeclHandler = True, no_entities
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        with contextlib.suppress(expat.ExpatError, ValueError, LookupError):  # the reader reports damage
            for piece in pieces:
                parser.Parse(piece)
            parser.Parse(b"", True)
        return self.sheets

    def _start(self, tag: str, given: dict[str, str]) -> None:
        def count(name: str) -> int:
            return min(max(int(given.get(f"table:number-{name}", "1")), 1), 2**24)

        if tag in ("table:table-cell", "table:covered-table-cell"):
            if count("rows-spanned") > 1 and count("columns-spanned") == 1:
                rows = range(self.rows.start, self.rows.start + count("rows-spanned"))
                self.marks.merged.append((rows, self.column))
            self.formula = ""
            if given.get("calcext:value-type") == "error":
                self.marks.no_result.append(self._place())
            elif "table:formula" in given and not given.get("office:string-value"):
                self.formula = "" if "office:value" in given else self._place()
            self.column += count("columns-repeated")
        elif tag == "table:table-row":
            self.rows, self.column = range(self.rows.stop, self.rows.stop + count("rows-repeated")), 0
            if given.get("table:visibility", "visible") != "visible" or self.groups[-1:] == [True]:
                self.marks.hidden_rows.append(self.rows)
        elif tag == "table:table-row-group":
            self.groups.append(given.get("table:display") == "false" or self.groups[-1:] == [True])
        elif tag == "table:table":
            self.marks, self.rows = self.sheets[given.get("table:name", "")], range(1, 1)

    def _end(self, tag: str) -> None:
        if tag == "table:table-row-group":
            self.groups.pop()

    def _text(self, text: str) -> None:
        if self.formula and _ERROR.fullmatch(text.strip()):
            self.marks.no_result.append(self.formula)

    def _place(self) -> str:
        return f"{column_letters(self.column)}{self.rows.start}"
