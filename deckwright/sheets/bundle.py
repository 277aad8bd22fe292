"""Sorting uploaded files, by their content, into tables, images and list files."""

import hashlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any
from zipfile import ZipFile

from deckwright.core.encoding import decode_as
from deckwright.core.file_kinds import unread_kind
from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError, Problem, raise_any, refuse
from deckwright.core.text import listed
from deckwright.definition.columns import FileMap
from deckwright.definition.schema import Definition
from deckwright.sheets import archives, json_tables, leading_zeros, sqlite_tables, workbooks
from deckwright.sheets.cell_count import CellCount
from deckwright.sheets.delimited import read_delimited
from deckwright.sheets.file_maps import MappedFiles
from deckwright.sheets.list_files import LIST_SUFFIXES, list_map_for, open_list_file
from deckwright.sheets.parse_cache import ParseCache, ParsedFile
from deckwright.sheets.readings import Readings
from deckwright.sheets.tables import Table, printable
from deckwright.sheets.xml_tables import XML_SUFFIX, holds_cards, read_xml_tables

SHEET_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".xlsx", ".xlsm", ".xls", ".ods")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif")
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL)
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|!--|html|table|cockatrice_|set[\s>])", re.IGNORECASE)
_ACCENTED = re.compile(r"(?<!\w)[A-Za-z]{0,20}+[^\W\x00-\x7f]\w{0,20}")
_CLUTTER = re.compile(r"(^|/)(\.[^./]|__MACOSX/|~\$|Thumbs\.db$)")
_MOST_PROBLEMS = 10_000

Progress = Callable[[str, int, int], None]  # a stage's name, the work done, and its total


def no_progress(stage: str, done: int, total: int) -> None:
    """For callers with no bar to draw."""


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    optional: bool = False  # found in a folder or zip, where not every file is a sheet
    path: str = ""  # with the folders above `name`, where those are known
    parsed: ParseCache = field(default_factory=ParseCache, compare=False, repr=False)


@dataclass
class Bundle:
    tables: list[Table] = field(default_factory=list)
    images: list[Upload] = field(default_factory=list)
    lists: list[tuple[str, Any]] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    readings: Readings = field(default_factory=Readings)


def is_clutter(path: str) -> bool:
    """Whether a path is one that systems and editors leave in folders."""
    return bool(_CLUTTER.search(path))


def is_wanted(path: str) -> bool:
    """Whether a file that was only found in a folder or zip is worth opening."""
    suffixes = (*SHEET_SUFFIXES, *sqlite_tables.SUFFIXES, *IMAGE_SUFFIXES, *LIST_SUFFIXES)
    return path.lower().endswith((*suffixes, XML_SUFFIX, ".zip"))


def not_read(kind: str) -> str:
    if "archive" in kind:
        return f"This is {kind}, which is not opened. Unpack it, or send a zip."
    if "shortcut" in kind or "pointer" in kind:
        return f"This is only {kind}. Download the sheet itself, as XLSX or CSV."
    if "Numbers" in kind:
        return f"This is {kind}, which is not read. In Numbers, choose File, Export To, and Excel or CSV."
    return f"This is {kind}, which is not read. Put the cards in a sheet, and save it as CSV, XLSX or ODS."


def _is_as_named(upload: Upload) -> bool:
    """Many programs call their files `.db`, `.conf` or `.xml`."""
    if upload.name.lower().endswith(LIST_SUFFIXES):
        return False
    if upload.name.lower().endswith(XML_SUFFIX):
        return holds_cards(decode_as(upload.content)[0])
    return not upload.name.lower().endswith(sqlite_tables.SUFFIXES) or sqlite_tables.is_sqlite(upload.content)


def read_bundle(
    uploads: Sequence[Upload],
    known: Collection[str],
    is_list_file: Callable[[str, Any], bool],
    progress: Progress = no_progress,
    definition: Definition | None = None,
    readings: Readings | None = None,
) -> Bundle:
    """`known` holds squashed headings that mark a header row, beyond the usual ones."""
    reader = _Reader(known, is_list_file, definition)
    reader.bundle.readings = readings or Readings(kept=definition.sheets if definition else None)
    reader.count(len(uploads))
    for done, upload in enumerate(uploads, 1):
        name, path = printable(upload.name), printable(upload.path or upload.name)
        reader.add(Upload(name, upload.content, upload.optional, path, upload.parsed))
        progress("Reading files", done, len(uploads))
    return reader.finish()


def _skips(maps: dict[int, FileMap]) -> bool:
    return any(each.rows == "skip" for each in maps.values())


def _saved(parsed: ParsedFile, upload: Upload, tables: list[Table], notes: list[Problem]) -> list[Table]:
    """Keep the tables of a file that reads alike in any game."""
    plain = {"tables": [table.as_plain() for table in tables], "notes": list(map(astuple, notes))}
    parsed.save(plain, "tables", upload.name)
    return tables


class _Reader:
    def __init__(
        self, known: Collection[str], is_list_file: Callable[[str, Any], bool], definition: Definition | None
    ) -> None:
        self.known, self.is_list_file, self.definition = known, is_list_file, definition
        self.held = CellCount()
        self.mapped = MappedFiles(definition, self.held) if definition and definition.files else None
        self.skipped: list[str] = []
        self.bundle = Bundle()
        self.problems: list[Problem] = []
        self.single_cards: dict[str, list[tuple[Upload, Any]]] = defaultdict(list)
        self.first_with: dict[tuple[object, ...], str] = {}
        self.unread: list[str] = []
        self.found_xml: list[Upload] = []
        self.files = self.workbooks = self.unpacked = self.rows = 0

    def count(self, files: int) -> None:
        self.files += files
        LIMITS.enforce("upload_files", self.files, "There are {} files or more")

    def add(self, upload: Upload, *, zipped: bool = False) -> None:
        if list_map := list_map_for(self.definition, upload.path):
            with self._blaming(upload.name):
                LIMITS.enforce("upload_bytes", len(upload.content), "The file has {} bytes or more")
                self.held.add(upload.content.count(b",") + upload.content.count(b"\n"), len(upload.content))
                opened = open_list_file(list_map, upload.content, upload.name, upload.path, self.bundle.notes)
                self.bundle.lists.append((upload.name, opened))
            return
        if _skips(maps := self._maps_for(upload.path)):
            self.skipped.append(posixpath.basename(upload.name))
            return
        if upload.optional and not (is_wanted(upload.name) and _is_as_named(upload)):
            self.unread.append(upload.name)
            return
        if upload.optional and upload.name.lower().endswith(XML_SUFFIX):
            self.found_xml.append(upload)
            return
        self._read(upload, maps, zipped)

    def _read(self, upload: Upload, maps: dict[int, FileMap], zipped: bool) -> None:
        with self._blaming(upload.name, upload.optional):
            LIMITS.enforce("upload_bytes", len(upload.content), "The file has {} bytes or more")
            if _IMAGE.match(upload.content) or upload.name.lower().endswith(IMAGE_SUFFIXES):
                self.bundle.images.append(upload)
            elif kind := unread_kind(upload.content, upload.name):
                raise refuse("no_cards" if upload.optional else "not_a_sheet", not_read(kind))
            elif not upload.content.strip():
                raise refuse("empty_file", "This file is empty.")
            else:
                self._read_sheets(upload, maps, zipped)
        LIMITS.enforce("sheet_rows", self.rows, "The files have {} rows or more")
        sheets = max(len(self.bundle.tables) + len(self.single_cards), self.workbooks)
        LIMITS.enforce("upload_sheets", sheets, "There are {} sheets or more")

    def _read_sheets(self, upload: Upload, maps: dict[int, FileMap], zipped: bool) -> None:
        parsed = ParsedFile(upload.parsed, hashlib.sha256(upload.content).digest())
        # A map may read a file's own name, so under another name the same content says something else.
        identity = (parsed.digest, *maps, (maps and posixpath.basename(upload.name)) or "")
        if twin := self.first_with.get(identity):
            self._note("repeated_file", f"This is the same as {twin}, and was read once.", upload.name)
            return
        self.first_with[identity] = upload.name
        for table in self._tables(upload, zipped, maps, parsed):
            if self.mapped and maps:
                self._count_cells(table)
                self.rows += self.mapped.add_table(maps, table, upload.path)
            else:
                self._keep([replace(table, path=upload.path)], upload.optional)

    def finish(self) -> Bundle:
        for folder, cards in self.single_cards.items():
            names = [upload.name for upload, _ in cards]
            label = names[0] if len(names) == 1 else posixpath.join(folder, "*.json")
            with self._blaming(label):
                table = json_tables.from_records([card for _, card in cards], label, files=names)
                table.path = cards[0][0].path
                self._keep([table], all(upload.optional for upload, _ in cards))
        if self.mapped:
            with self._blaming(""):
                self.bundle.tables[:0] = self.mapped.tables(self.problems)
        if self.bundle.tables:  # XML beside a sheet is most often made from it
            self.unread += [upload.name for upload in self.found_xml]
        else:
            for upload in self.found_xml:
                self._read(upload, {}, False)
        raise_any(self.problems)
        self.bundle.readings.check_all_used()
        if self.skipped:
            self._note("skipped_file", f"The game's definition skips {listed(self.skipped)}.")
        if self.unread:
            names = [posixpath.basename(name) for name in self.unread]
            self._note("skipped_file", f"Neither sheets nor images, so left out: {listed(names)}.")
        return self.bundle

    def _tables(
        self, upload: Upload, zipped: bool, maps: dict[int, FileMap], parsed: ParsedFile
    ) -> list[Table]:
        content, notes = upload.content, self.bundle.notes
        if not maps and (kept := parsed.load("tables", upload.name)):
            notes += [Problem(*each) for each in kept["notes"]]
            return list(map(Table.from_plain, kept["tables"]))
        if sqlite_tables.is_sqlite(content):
            if self.mapped and maps:
                self.rows += self.mapped.add_database(maps, content, upload.name, upload.path)
                return []
            found = sqlite_tables.read_database(content, upload.name, (), self.held).items()
            tables = [
                json_tables.from_records(rows, upload.name, printable(name)) for name, rows in found if rows
            ]
            return _saved(parsed, upload, tables, [])
        if archives.is_zip(content):
            with archives.opened(content, self.unpacked) as archive:
                self.unpacked += sum(entry.file_size for entry in archive.infolist())
                if not workbooks.is_workbook(archive):
                    if zipped:
                        raise refuse("bad_zip", "A zip inside a zip is not opened. Unpack it first.")
                    self._add_entries(upload, archive)
                    return []
        elif not content.startswith(workbooks.OLD_WORKBOOK):
            return self._text_tables(upload, maps, parsed)
        elif leading_zeros.may_hide_zeros(content):
            message = "A number that its format shows as 007 reads as 7 here. Save as XLSX to keep the zeros."
            self._note("hidden_zeros", message, upload.name)
        self.workbooks += 1  # each costs a process, even one that turns out to be damaged
        readings = self._readings(maps)
        return workbooks.read_workbook(content, self.known, notes, upload.name, readings, self.held, parsed)

    def _add_entries(self, upload: Upload, archive: ZipFile) -> None:
        self.count(len(archive.infolist()))
        for entry in archive.infolist():
            if entry.is_dir() or is_clutter(inner := archives.path_of(entry)):
                continue
            name, path = f"{upload.name}/{inner}", f"{upload.path}/{inner}"
            content = b""
            if list_map_for(self.definition, path) or (is_wanted(name) and not _skips(self._maps_for(path))):
                content = archives.read_entry(archive, entry)
            self.add(Upload(name, content, True, path, upload.parsed), zipped=True)

    def _maps_for(self, path: str) -> dict[int, FileMap]:
        return self.mapped.matching(path) if self.mapped else {}

    def _readings(self, maps: dict[int, FileMap]) -> Readings:
        """A map says for itself how its files are read."""
        return Readings() if maps else self.bundle.readings

    def _text_tables(self, upload: Upload, maps: dict[int, FileMap], parsed: ParsedFile) -> list[Table]:
        notes, first_note = self.bundle.notes, len(self.bundle.notes)
        text, encoding = decode_as(upload.content)
        if not encoding.startswith("utf"):
            words = dict.fromkeys(f"“{each[0]}”" for each in islice(_ACCENTED.finditer(text), 3))
            gives = f", which gives {listed(list(words))}" if words else ""
            message = f"Read as {encoding}{gives}. If letters look wrong, save it as UTF-8."
            self._note("encoding", message, upload.name)
        if _MARKUP.match(text):
            tables = read_xml_tables(text, notes, upload.name, self.held)
            return _saved(parsed, upload, tables, notes[first_note:])
        if not json_tables.looks_like_json(text, upload.name):
            quotes, reading = all(each.quotes for each in maps.values()), self._readings(maps).of(upload.name)
            read = partial(read_delimited, quotes=quotes, reading=reading, held=self.held, parsed=parsed)
            return [read(text, self.known, notes, upload.name)]
        document = json_tables.parse_json(text, upload.name, self.held)
        if self.is_list_file(upload.name, document):
            self._count_document(text)
            self.bundle.lists.append((upload.name, document))
        elif self.mapped and maps and json_tables.is_export(document):
            tables = json_tables.read_document(document, self.known, notes, upload.name, self.held)
            self._keep(tables, upload.optional)
        elif self.mapped and maps:
            self._count_document(text)
            self.rows += self.mapped.add_json(maps, document, upload.name, upload.path)
        elif not json_tables.is_export(document) and json_tables.is_one_card(document, self.known):
            self._count_document(text)
            self.single_cards[posixpath.dirname(upload.name)].append((replace(upload, content=b""), document))
        else:
            del text
            tables = json_tables.read_document(document, self.known, notes, upload.name, self.held)
            is_alike = json_tables.reads_alike(document)
            del document
            return _saved(parsed, upload, tables, notes[first_note:]) if is_alike else tables
        return []

    def _count_document(self, text: str) -> None:
        """A document that is held as it was parsed."""
        self.held.add(json_tables.cells_in(text), len(text))

    def _count_cells(self, table: Table) -> None:
        for column in table.columns:
            self.held.add_cells(column)

    def _keep(self, tables: list[Table], optional: bool) -> None:
        for table in tables:
            self._count_cells(table)
            table.optional = optional
            if not (table.holds or table.files):
                table.reading = self.bundle.readings.of(table.file, table.sheet)
            self.rows += len(table)
        self.bundle.tables += tables

    def _note(self, code: str, message: str, file: str | None = None) -> None:
        self.bundle.notes.append(Problem(code, message, file=file))

    @contextmanager
    def _blaming(self, file: str, optional: bool = False) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if optional and error.problems[0].code == "no_cards":
                self.unread.append(file)
                return
            self.problems += [replace(each, file=each.file or file) for each in error.problems]
            if error.problems[-1].code == "limit_exceeded" or len(self.problems) > _MOST_PROBLEMS:
                # No more is read. The zip around this file, if any, takes the problems back.
                problems, self.problems = self.problems, []
                raise InputError(*problems) from None
