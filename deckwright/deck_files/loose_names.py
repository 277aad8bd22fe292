"""Card names with their punctuation and spacing ignored."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from deckwright.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.core.text import fold

_PUNCTUATION = re.compile(r"[\W_]+")
_MANY = 8  # cards with one key, from which it pays to keep their list


def loose(text: str) -> str:
    """Only a text's letters and digits, folded: `Zar'kesh` and `zar kesh` are one."""
    return _PUNCTUATION.sub("", fold(text))


def loosely_named(catalogue: Catalogue, key: str) -> list[Card]:
    """The cards whose name gives this `loose` key; failing that, those with such a face."""
    hashes, places = catalogue.memo.get("loose names", lambda: _index(catalogue))
    low = bisect_left(hashes, wanted := hash(key))
    if not key or low == len(hashes) or hashes[low] != wanted:
        return []
    rows = places[low : bisect_right(hashes, wanted, low)]

    def find() -> list[Card]:
        cards = [catalogue.cards[row] for row in rows]
        return [card for card in cards if loose(card.name) == key] or cards

    if len(rows) < _MANY:
        return find()
    known: dict[str, list[Card]] = catalogue.memo.get("loose namesakes", dict)
    return known.get(key) or known.setdefault(key, find())


def has_longer_name(catalogue: Catalogue, name: str) -> bool:
    """Whether some card is called this with a subtitle."""
    names = catalogue.folded_names
    for joint in (":", ",", " -", " |", " ("):
        at = bisect_left(names, start := fold(name) + joint)
        if at < len(names) and names[at].startswith(start):
            return True
    return False


def _index(catalogue: Catalogue) -> tuple["array[int]", "array[int]"]:
    """Sorted hashes and their rows, which take 12 bytes a name."""
    pairs = sorted({(hash(key), row) for row, card in enumerate(catalogue.cards) for key in _keys(card)})
    return array("q", (key for key, _ in pairs)), array("i", (row for _, row in pairs))


def _keys(card: Card) -> Iterator[str]:
    names = [card.name, *(face.name for face in card.faces)]
    if card.faces:
        names.append(" ".join(names))
    elif "//" in card.name:
        names += card.name.split("//")
    for name in names:
        yield loose(name)
        if "&" in name:
            yield loose(name.replace("&", "and"))
