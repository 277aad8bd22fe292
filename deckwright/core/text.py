"""Comparing, ordering and suggesting the words that people type."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from anyascii import anyascii
from rapidfuzz import fuzz, process

_LOOKALIKES = {
    **dict.fromkeys("‘’‚‛ʼ′", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("\u00ad\u200b\ufeff", ""),
    **{"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ħ": "h", "ı": "i"},
}
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
_MARK = re.compile("[\u0300-\u036f]")
# A mark on a Latin or Greek letter is an accent. In other scripts it makes another letter (й, ガ).
_ACCENTS = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+")
_JOINERS = re.compile(r"(?<=[^\W_])[_-](?=[^\W_])")
_FOREIGN_WORD = re.compile(r"[^\W\x00-\x7f]+")
_LINE = re.compile(r".*\n|.+")
_DIGITS = re.compile(r"([0-9]+)")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

NaturalKey = tuple[tuple[int, int, str], ...]


def fold(text: str) -> str:
    """Text without its case, accents, ligatures, curly quotes and extra spacing."""
    if text.isascii():
        return " ".join(text.lower().split())
    text = unicodedata.normalize("NFKD", text.replace("´", "'").replace("™", "")).casefold()
    text = _LOOKALIKE.sub(lambda match: _LOOKALIKES[match[0]], text)
    if _MARK.search(text):
        text = _ACCENTS.sub("", text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold_label(text: str) -> str:
    """Fold a value or heading, so that `sea_king`, `sea-king` and `Sea King` are one."""
    return _JOINERS.sub(" ", fold(text))


def slugify(text: str, separator: str = "-") -> str:
    """The words of a text in ASCII, joined; empty when it has none."""
    spelled = _FOREIGN_WORD.sub(lambda word: anyascii(word[0]).lower(), fold(text))
    return separator.join(re.findall("[a-z0-9]+", spelled.replace("'", "")))


def natural_key(text: str) -> NaturalKey:
    """A key that sorts `2, 2a, 10, 100, P3`."""
    key = []
    for index, part in enumerate(_DIGITS.split(fold(text))):
        if index % 2:
            digits = part.lstrip("0")
            key.append((0, len(digits), digits))
        elif part:
            key.append((1, 0, part))
    return tuple(key)


def nearest(word: str, options: Iterable[str], limit: int = 3) -> tuple[str, ...]:
    """The options that a mistyped word most resembles, best first."""
    found = process.extract(
        word, list(dict.fromkeys(options)), scorer=fuzz.ratio, processor=fold, score_cutoff=55, limit=limit
    )
    return tuple(option for option, score, _ in found if score >= found[0][1] - 10)


def listed(items: Sequence[str], joiner: str = "and", most: int = 8) -> str:
    """`a, b and c`, ending in a count past `most` items. Items with commas are parted by semicolons."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    if len(items) > 2 and any(", " in item for item in items):
        return f"{'; '.join(items[:-1])}; {joiner} {items[-1]}"
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def lines_of(text: str) -> Iterator[str]:
    """Each line with its `\\n`, one at a time, so that a long text is never held twice."""
    return (line[0] for line in _LINE.finditer(text))


def titled(key: str) -> str:
    """A label for a key that has none: `deck_limit` reads `Deck limit`."""
    words = _JOINERS.sub(" ", key)
    return words[:1].upper() + words[1:]


def language_code(text: str) -> str:
    """In the one spelling that is stored: `pt_BR` is `pt-br`."""
    return text.strip().lower().replace("_", "-")


def is_storable(text: str) -> bool:
    """False for NUL and unpaired surrogates, which databases and JSON refuse."""
    return not _UNSTORABLE.search(text)
