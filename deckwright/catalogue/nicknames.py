"""Cards by what players call them for short: a nickname that the game declares, or their initials."""

import re
from collections.abc import Iterator

from deckwright.catalogue.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.core.text import fold

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_TITLE_PARTS = re.compile(r"[:,(]| [-–—/]+ ")
_INITIALS = re.compile(r"[^\W_]{2,8}")


def nicknamed(catalogue: Catalogue, folded: str) -> str | None:
    """The name or slug that a nickname stands for."""
    declared = catalogue.memo.get(
        "nicknames", lambda: {fold(short): name for short, name in catalogue.definition.nicknames.items()}
    )
    return declared.get(folded)


def with_initials(catalogue: Catalogue, folded: str) -> list[Card]:
    """`ef` for Ember Fox. A whole name's initials beat those of a part, such as its subtitle."""
    if not _INITIALS.fullmatch(letters := folded.replace(".", "")):
        return []
    whole, parts = catalogue.memo.get("initials", lambda: _indexes(catalogue))
    return whole.get(letters) or parts.get(letters, [])


def _indexes(catalogue: Catalogue) -> tuple[dict[str, list[Card]], dict[str, list[Card]]]:
    whole: dict[str, list[Card]] = {}
    parts: dict[str, list[Card]] = {}
    for card in catalogue.cards_by_name:
        if not card.retired:
            for letters in set(_initials(card.name)):
                whole.setdefault(letters, []).append(card)
            if len(pieces := _TITLE_PARTS.split(card.name)) > 1:
                for letters in {letters for piece in pieces for letters in _initials(piece)}:
                    parts.setdefault(letters, []).append(card)
    return whole, parts


def _initials(name: str) -> Iterator[str]:
    """Of every word, and without the small ones that a title leaves in lower case."""
    firsts = [word[0] for word in _WORD.findall(name)]
    for letters in (firsts, [first for first in firsts if not first.islower()]):
        if len(letters) > 1:
            yield fold("".join(letters))
