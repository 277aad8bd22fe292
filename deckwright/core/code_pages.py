"""Which code page a text that is not Unicode was saved in.

Each reading is priced in bits, by how unlikely it is as writing in one language, and the cheapest wins.
Detectors that count pairs of letters need far more text than a short sheet or deck list has.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import chain, islice, pairwise

# What Windows and old Macs save Latin scripts in, with the letters of their languages.
_LATIN = {
    "cp1252": ("àâæçéèêëîïôœùûü", "äöüßé", "áéíóúüñàèìòù", "áâãàçéêíóôõú", "åäöæøé", "áéíóúýþðæö"),
    "cp1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
    "cp1254": ("çğıİöşüâ",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž"),
    "mac_roman": ("àâæçéèêëîïôœùûü", "äöüßé", "áéíóúüñàèìòù"),
}
_COMMONEST_FIRST = {
    "cp1251": "оаеинтрслвкпмдуяіызьбгчйжхцшюфщэъїєёј",
    "cp1253": "αοετινσρηκπμςλυίόάέγδήωχύθφώβξζψϊ",
    "cp1255": "יוהלמתרשאבנדםעקחפסכןטגצזךףץ",
    "cp1256": "اليمورتنةدعبهسفحكقجأصخطإشىضزغذئثءآظؤ",
}
# These keep their everyday characters in ranges of their own: first code, last code, least second byte, bits.
_EVERYDAY = {
    "cp932": ((0x8140, 0x8396, 0x40, 8), (0x889F, 0x9872, 0x40, 12), (0xA6, 0xDF, 0, 8)),
    "gbk": ((0xA1A1, 0xA3FE, 0xA1, 10), (0xB0A1, 0xD7F9, 0xA1, 11.5)),
    "big5": ((0xA140, 0xA1FE, 0x40, 10), (0xA440, 0xC67E, 0x40, 12.5)),
    "cp949": ((0xA1A1, 0xA1FE, 0xA1, 10), (0xB0A1, 0xC8FE, 0xA1, 11)),
}
_PUNCTUATION = "‘’“”„–—…•«»€£°×©®™¡¿·½№،ºª\xa0"
_ASCII_BITS, _PUNCTUATION_BITS, _ACCENT_BITS, _ODD_BITS, _STRANGE_BITS = 5, 6, 7, 10, 17

_PIECE = re.compile(rb"[\x40-\x7e]?[\x80-\xff][\x40-\xff]{0,200}")
_MOST_PIECES = 2_000
_ODD_IN_LATIN = re.compile(
    r"""(?<=[A-Za-z])([“„–•«»€°™¡¿½](?=[a-z]) | [—…][a-z]\b) | [£©®](?=[a-z])  # a sign inside a word
    | [^\W\x00-\x7f]{4} | (?<!\w)[^\W\x00-\x7f]{2,3}(?!\w)  # nothing but accented letters
    | õ(?!e) | ì(?=[a-z]) | è(?=[aeiouy])  # where the languages that have these never put them""",
    re.VERBOSE,
)
_ODD_IN_OTHERS = re.compile(
    r"""(?<=[A-Za-z])[^\W\x00-\x7f] | (?<=[^\W\x00-\x7f])[A-Za-z]  # two scripts in one word
    | [ςםןךףץة](?=\w)  # a letter that only ends words""",
    re.VERBOSE,
)


def likeliest_first(content: bytes, expected: Collection[str] = ()) -> list[str]:
    """`expected` holds characters that the text may well have, whatever their language."""
    pieces = {piece[0] for piece in islice(_PIECE.finditer(content), _MOST_PIECES)}
    sample = b" ".join(sorted(pieces))
    pages = (*_LATIN, *_COMMONEST_FIRST, *_EVERYDAY)
    return sorted(pages, key=lambda page: _bits(sample.decode(page, errors="replace"), page, expected))


def _bits(text: str, page: str, expected: Collection[str]) -> float:
    counts = Counter(re.findall(r"[^\x00-\x7f]", text))
    letters = Counter({each: count for each, count in counts.items() if each not in _PUNCTUATION})
    oddities = sum(one.islower() and other.isupper() for one, other in pairwise(text))
    if page in _LATIN:
        bits = letters.total() * _ACCENT_BITS + _foreign_bits(text, page)
        bits += (counts.total() - letters.total()) * _PUNCTUATION_BITS
        oddities += len(_ODD_IN_LATIN.findall(text)) + sum(n for each, n in letters.items() if _is_sign(each))
    else:
        price = _wide_bits if page in _EVERYDAY else _letter_bits
        bits = sum(count * price(each, page) for each, count in counts.items())
        oddities += len(_ODD_IN_OTHERS.findall(text))
    if all(each in expected for each in letters):
        oddities -= letters.total()
    rarity = {"cp1252": 0, "cp1250": 4, "cp1251": 4.5, "big5": 8}.get(page, 5)
    return rarity + bits + oddities * _ODD_BITS + (len(text) - counts.total()) * _ASCII_BITS


def _is_sign(character: str) -> bool:
    return unicodedata.category(character) not in ("Ll", "Lu")


def _foreign_bits(text: str, page: str) -> float:
    """A word keeps to one language's letters, and so does most of a text, though it may borrow names."""

    def strangers(accents: list[str]) -> int:
        return min(
            sum(each not in letters and each.lower() not in letters for each in accents)
            for letters in _LATIN[page]
        )

    words = [[each for each in word if not each.isascii() and not _is_sign(each)] for word in text.split()]
    accents = list(chain.from_iterable(words))
    # Western text borrows the most, so another reading must be clearly better.
    handicap = 0 if page == "cp1252" else len(accents) / 4
    return 5 * sum(map(strangers, words)) + 1.5 * strangers(accents) + handicap


def _letter_bits(character: str, page: str) -> float:
    if character in _PUNCTUATION:
        return _PUNCTUATION_BITS
    if (rank := _COMMONEST_FIRST[page].find(character.lower())) < 0:
        return _STRANGE_BITS
    return math.log2(10) + rank / 7 + character.isupper()


def _wide_bits(character: str, page: str) -> float:
    code = int.from_bytes(character.encode(page, errors="ignore"))
    for first, last, least, bits in _EVERYDAY[page]:
        if first <= code <= last and code % 256 >= least:
            return bits
    return _STRANGE_BITS + 3
