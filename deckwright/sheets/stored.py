"""What a game holds, in the shape of rows: one flat mapping by field, with no key for a blank."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from deckwright.core.card import Ruling, Translation
from deckwright.definition.columns import FACES, QUANTITY
from deckwright.drafts.cards import CardDraft
from deckwright.drafts.printing_matching import StoredPrinting
from deckwright.rules.written_queries import WrittenQuery
from deckwright.sheets.faces import faces_in, faces_text
from deckwright.sheets.layout import ATTRIBUTE
from deckwright.sheets.packed_text import unpacked


@dataclass(slots=True, eq=False)
class StoredCard:
    values: dict[str, Any]
    key: str = ""
    id: int | None = None
    printings: list[StoredPrinting] = field(default_factory=list)
    is_retired: bool = False


@dataclass(slots=True, eq=False)
class StoredSet:
    values: dict[str, Any]
    id: int | None = None


LabelKey = tuple[str, str, str]  # a language, a field and a value


class StoredAttachments:
    """Read only by an import that brings some. This one is for a game that has none."""

    def rulings(self) -> Mapping[int, Mapping[int, Ruling]]:
        """By the card's id, then by the ruling's."""
        return {}

    def translations(self, languages: Collection[str]) -> Mapping[tuple[int, str], Translation]:
        """By the card's id and the language."""
        return {}

    def labels(self) -> Mapping[LabelKey, str]:
        return {}

    def icon(self, name: str) -> bytes | None:
        return None


@dataclass
class Stored:
    cards: list[StoredCard] = field(default_factory=list)
    sets: list[StoredSet] = field(default_factory=list)
    queries: Iterable[WrittenQuery] = ()  # of its pools and lists
    attachments: StoredAttachments = field(default_factory=StoredAttachments)

    def every_value(self) -> Iterator[object]:
        for card in self.cards:
            yield from card.values.values()
            for printing in card.printings:
                yield from printing.values.values()


def flat(record: Mapping[str, Any]) -> dict[str, Any]:
    """A card's or a printing's fields as row values."""
    values = {}
    for name, value in record.items():
        if isinstance(value, dict):
            values.update({f"{name}.{key}": each for key, each in value.items()})
        elif value or (name == QUANTITY and value == 0):
            values[name] = faces_text(value) if name == FACES else value
    return values


def nested(values: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    """The part of row values that `flat` took from one mapping."""
    start = len(prefix)
    return {name[start:]: value for name, value in values.items() if name[:start] == prefix}


def as_draft(values: Mapping[str, Any]) -> CardDraft:
    get = values.get
    return CardDraft(
        values["name"],
        get("slug", ""),
        get("type", ""),
        unpacked(get("text", "")),
        nested(values, ATTRIBUTE),
        "demo" in values,
        faces_in(get(FACES)),
    )
