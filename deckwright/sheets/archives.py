"""Reading zip files within the limits. Nothing is ever unpacked onto the disk."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from deckwright.core.limits import LIMITS, MB
from deckwright.core.problems import refuse
from deckwright.sheets.tables import printable

_OUTSIDE = re.compile(r"^(/|[A-Za-z]:)|(^|/)\.\.(/|$)")
# What zipfile and its decompressors raise for damaged, encrypted or unsupported entries.
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)
_ENTRIES_A_FILE = 10
_PIECE = MB


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


@contextmanager
def opened(content: bytes, already: int = 0) -> Iterator[zipfile.ZipFile]:
    """An archive whose entries stay inside it and, with `already` bytes from others, within the limit."""
    # Opening lists every entry. Workbooks inside may show theirs too, so this count is only a first check.
    if content.count(b"PK\x01\x02") > _ENTRIES_A_FILE * LIMITS.upload_files:
        raise LIMITS.exceeded("upload_files", "This holds too many files")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = archive.infolist()
            size = already + sum(entry.file_size for entry in entries)
            LIMITS.enforce("unpacked_bytes", size, "This unpacks to {} bytes")
            for entry in entries:
                if _OUTSIDE.search(path := path_of(entry)):
                    raise refuse("bad_zip", f"The entry “{path}” points outside the zip's own folder.")
                # Other methods unpack a whole block before its size can be checked.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise refuse("bad_zip", "This zip uses an unusual compression. Save it as a plain zip.")
            yield archive
    except _FAULTS:
        raise refuse(
            "bad_zip", "This zip or workbook is damaged, cut short or locked by a password."
        ) from None


def path_of(entry: zipfile.ZipInfo) -> str:
    return printable(entry.filename.replace("\\", "/"))


def read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """No more is unpacked than the entry's declared size, nor than shows it to be too large for a file."""
    with archive.open(entry) as file:
        return file.read(min(entry.file_size, LIMITS.upload_bytes) + 1)


def xml_pieces(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    """A workbook's part, a little at a time. It is cut after a row, or else before a tag."""
    rest = b""
    with archive.open(entry) as file:
        while more := file.read(_PIECE):
            piece = rest + more
            row_end = piece.rfind(b"row>")
            cut = row_end + len(b"row>") if row_end >= 0 else max(piece.rfind(b"<"), 0)
            if len(piece) - cut > 2 * _PIECE:
                cut = len(piece)
            yield piece[:cut]
            rest = piece[cut:]
    yield rest


def read_small_part(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """A part that only describes a workbook, and so is no larger than a file may be."""
    LIMITS.enforce("upload_bytes", entry.file_size, "A part of this workbook has {} bytes")
    return read_entry(archive, entry)
