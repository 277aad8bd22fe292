"""Numbers that a cell's format shows as `007` or `AB-007`. The workbook reader sees only the 7."""

import html
import io
import re
import zipfile
from collections.abc import Callable
from functools import partial

from deckwright.core.limits import LIMITS
from deckwright.sheets.archives import read_small_part, xml_pieces

_WORDS = r'(?:"[^"]*"|\\.|[-/ ])*'
_PADDING = re.compile(rf"({_WORDS})#*(00+)({_WORDS})")
_FORMAT = re.compile(rb'<numFmt (?=[^<>]*?numFmtId="(\d+)")[^<>]*?formatCode="([^"]{1,60})"')
_STYLE = re.compile(rb'<xf\b(?:[^<>]*?numFmtId="(\d+)")?')
_XLSX_CELL = re.compile(
    rb'<c (r="\w+") s="(\d+)"(?: t="n")?>(?:<f[^<>]*(?:/>|>[^<]*</f>))?<v>(\d{1,15})(?:\.0)?</v>'
)
_ODS_CELL = re.compile(
    rb'office:value-type="float" office:value="\d+"'
    rb"(?=[^<>]{0,200}>\s*<text:p>[^<\d]{0,40}(?<![.,])0\d+[^<\d]{0,40}</text:p>)"
)
# An XLS record that declares a format, up to the zeros at the end of its text.
_XLS_FORMAT = re.compile(rb'\x1e\x04.\x00.\x00.\x00\x00(?:"[^"]{1,40}")?00+[^ -~]', re.DOTALL)


def with_zeros_shown(archive: zipfile.ZipFile) -> bytes | None:
    """A copy of an XLSX or ODS workbook in which those cells hold text; None if it has none."""
    entries = {entry.filename: entry for entry in archive.infolist()}
    edits: dict[str, Callable[[bytes], bytes]] = {}
    if (styles := entries.get("xl/styles.xml")) and (formats := _paddings(read_small_part(archive, styles))):
        as_text = partial(_XLSX_CELL.sub, partial(_as_text, formats))
        edits = {name: as_text for name in entries if name.startswith("xl/worksheets/")}
    if (content := entries.get("content.xml")) and any(map(_ODS_CELL.search, xml_pieces(archive, content))):
        edits["content.xml"] = partial(_ODS_CELL.sub, b'office:value-type="string"')
    if not edits:
        return None
    size = 0
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name, entry in entries.items():
            with copy.open(name, "w") as part:
                for piece in map(edits.get(name, bytes), xml_pieces(archive, entry)):
                    size += part.write(piece)
                    LIMITS.enforce(
                        "unpacked_bytes", size, "With its numbers written out, this takes {} bytes"
                    )
    return output.getvalue()


def may_hide_zeros(old_workbook: bytes) -> bool:
    """Whether an XLS workbook declares such a format. Which cells have it cannot be told."""
    return bool(_XLS_FORMAT.search(old_workbook))


def _paddings(styles: bytes) -> dict[bytes, tuple[str, int, str]]:
    """By the number of each style that pads: the text before the digits, their count, and the text after."""
    found = {}
    for number, code in _FORMAT.findall(styles):
        if match := _PADDING.fullmatch(html.unescape(code.decode(errors="replace"))):
            before, after = (re.sub(r'"|\\(.)', r"\1", words) for words in match.group(1, 3))
            found[number] = (before, len(match[2]), after)
    of_cells = styles.partition(b"<cellXfs")[2].partition(b"</cellXfs>")[0]
    return {b"%d" % at: found[each] for at, each in enumerate(_STYLE.findall(of_cells)) if each in found}


def _as_text(formats: dict[bytes, tuple[str, int, str]], cell: re.Match[bytes]) -> bytes:
    if cell[2] not in formats:
        return cell[0]
    before, digits, after = formats[cell[2]]
    shown = html.escape(before + cell[3].decode().zfill(digits) + after, quote=False)
    return b'<c %s t="inlineStr"><is><t>%s</t></is>' % (cell[1], shown.encode())
