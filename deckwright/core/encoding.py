"""Text from bytes, whatever editor saved them."""

import codecs
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from charset_normalizer import from_bytes

from deckwright.core.problems import refuse

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What Windows and old Macs save Latin scripts in, commonest first, with the letters of their languages.
_ALPHABETS = {
    "cp1252": ("àâæçéèêëîïôœùûü", "äöüßé", "áéíóúüñàèìòù", "áâãàçéêíóôõú", "åäöæøé", "áéíóúýþðæö"),
    "cp1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýžäľĺôŕ", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
    "cp1254": ("çğıİöşüâ",),
    "mac_roman": ("àâæçéèêëîïôœùûü", "äöüßé", "áéíóúüñàèìòù"),
}
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp932", "gb18030", "big5", "cp949", "cp1255", "cp1256"]
_PUNCTUATION = "‘’“”„–—…•«»€£°×©®™¡¿·½\xa0"
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_HIGH_RUNS = re.compile(rb"[\x80-\xff]{3,}|(?:[\x81-\x83][\x40-\x7e]){2,}")
_ODD = re.compile(r"(?<=[a-z])[À-ÖØ-Þ]|(?<=[A-Za-z])[“„–—…•«€£°©¡¿½](?=[a-z])")
_FENCE = re.compile(r"```\w*(?=\n)")
_SAMPLE = 500_000


def decode(content: bytes) -> str:
    """The text of a file, with `\\n` for every line ending. Binary content is refused."""
    return decode_as(content)[0]


def decode_as(content: bytes) -> tuple[str, str]:
    """The text of a file, and the encoding that it was found to have."""
    for encoding in _encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        head = text[:2000]
        if "\x00" not in text and len(_CONTROL.findall(head)) <= 1 + len(head) // 50:
            return _unfenced(text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")), encoding
        break
    raise refuse("not_text", "This is not a text file, or it is cut short. Save it as UTF-8.")


def _unfenced(text: str) -> str:
    """Text without the Markdown code fence that it was copied with. Its lines keep their numbers."""
    if (fence := _FENCE.match(text)) and text.rstrip().endswith("\n```"):
        return text.rstrip()[fence.end() : -3]
    return text


def _encodings(content: bytes) -> Iterator[str]:
    if marked := [encoding for mark, encoding in _MARKS if content.startswith(mark)]:
        yield marked[0]
        return
    head = content[:200]
    for zeros, others, encoding in (
        (head[1::2], head[::2], "utf-16-le"),
        (head[::2], head[1::2], "utf-16-be"),
    ):
        if zeros.count(0) > len(zeros) / 2 and 0 not in others:
            yield encoding
    yield "utf-8"
    # Damaged UTF-8 would read as another encoding with every accent wrong.
    lenient = content.decode(errors="replace")
    damaged = lenient.count("\ufffd")
    if len(lenient) - len(lenient.encode("ascii", "ignore")) - damaged > damaged:
        line = lenient.count("\n", 0, lenient.index("\ufffd")) + 1
        raise refuse("not_text", "This is UTF-8 with a damaged character, or it is cut short.", line=line)
    sample = content[:_SAMPLE].rpartition(b"\n")[0] if len(content) > _SAMPLE else content
    high = len(sample) - len(sample.decode("ascii", "ignore"))
    in_runs = sum(map(len, _HIGH_RUNS.findall(sample)))
    if in_runs > high / 2 and (best := from_bytes(sample, cp_isolation=_OTHER_SCRIPTS).best()):
        yield best.encoding
    yield from sorted(_ALPHABETS, key=lambda encoding: _oddness(sample, encoding))


def _oddness(sample: bytes, encoding: str) -> float:
    """How unlike one language's writing the text is. Detectors that count letters need far longer samples."""
    text = sample.decode(encoding, errors="replace")
    counts = Counter(re.findall(r"[^\x00-\x7f]", text))
    strangers = min(
        sum(
            count * (0.3 if unicodedata.category(character) in ("Ll", "Lu") else 1)
            for character, count in counts.items()
            if character not in _PUNCTUATION and character not in letters + letters.upper()
        )
        for letters in _ALPHABETS[encoding]
    )
    # Western text borrows names from many languages, so another reading must be clearly better.
    handicap = 0 if encoding == "cp1252" else 0.35 + counts.total() / 10
    return strangers + len(_ODD.findall(text)) + handicap
