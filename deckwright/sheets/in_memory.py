"""Carrying out an import's plan with no database."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import count
from typing import Any

from deckwright.catalogue import CardSet
from deckwright.catalogue.states import Moment
from deckwright.catalogue.supplements import Supplements
from deckwright.core.card import Card, Printing, Ruling, Translation, Value
from deckwright.core.dates import read_time
from deckwright.core.states import RETIRED, REVEAL_AT
from deckwright.definition.columns import OUTSIDE_ID, PRINTING_FIELDS, QUANTITY, RELATED
from deckwright.definition.schema import Definition
from deckwright.drafts.printing_matching import ID, StoredPrinting, laid_over
from deckwright.sheets.layout import ATTRIBUTE, FORMER_SLUGS
from deckwright.sheets.plan import Writes
from deckwright.sheets.stored import LabelKey, Stored, StoredAttachments, as_draft, nested

_TEXTS = [name for name in PRINTING_FIELDS if name != "image"]  # only a site serves images


class HeldAttachments(StoredAttachments):
    def __init__(self) -> None:
        self.by_card: dict[int, dict[int, Ruling]] = {}
        self.words: dict[tuple[int, str], Translation] = {}
        self.labelled: dict[LabelKey, str] = {}
        self.icons: dict[str, bytes] = {}

    def rulings(self) -> Mapping[int, Mapping[int, Ruling]]:
        return self.by_card

    def translations(self, languages: Collection[str]) -> Mapping[tuple[int, str], Translation]:
        return self.words

    def labels(self) -> Mapping[LabelKey, str]:
        return self.labelled

    def icon(self, name: str) -> bytes | None:
        return self.icons.get(name)


class HeldSupplements(Supplements):
    def __init__(self, held: HeldAttachments) -> None:
        self._held = held

    def languages(self) -> list[str]:
        return sorted(
            {language for _, language in self._held.words} | {key[0] for key in self._held.labelled}
        )

    def translations(self, language: str) -> Mapping[int, Translation]:
        return {card: words for (card, each), words in self._held.words.items() if each == language}

    def translated_names(self) -> Iterator[tuple[int, str]]:
        for (card, _), words in self._held.words.items():
            yield from ((card, name) for name in (words.name, *(face.name for face in words.faces)) if name)

    def labels(self, language: str) -> list[tuple[str, str, str]]:
        labels = sorted(self._held.labelled.items())
        return [(field, value, label) for (each, field, value), label in labels if each == language]

    def image(self, name: str) -> bytes | None:
        return self._held.icon(name)


class HeldGame:
    """A game's cards and sets, as an import compares them."""

    def __init__(self) -> None:
        self.attachments = HeldAttachments()
        self.stored = Stored(attachments=self.attachments)
        self._ids = count(1)
        self._now = datetime.now(UTC)  # at which the cards have their states

    def write(self, writes: Writes) -> None:
        sets = {each.id: each for each in self.stored.sets}
        cards = {each.id: each for each in self.stored.cards}
        for each in writes.sets:
            each.id = each.id or next(self._ids)
            sets[each.id] = each
        for card, _ in writes.cards:
            card.id = card.id or next(self._ids)
            card.is_retired = RETIRED in card.values
            cards[card.id] = card
        for pk, retired in writes.retired.items():
            cards[pk].is_retired = retired
            cards[pk].values = laid_over(cards[pk].values, {RETIRED: retired or None})
        for card, printing in writes.printings:
            printing.id = printing.id or next(self._ids)
            owner = cards[card.id]
            owner.printings = list({each.id: each for each in (*owner.printings, printing)}.values())
        for card, ruling_id, ruling in writes.rulings:
            self.attachments.by_card.setdefault(card.id or 0, {})[ruling_id or next(self._ids)] = ruling
        for card, language, words in writes.translations:
            self.attachments.words[card.id or 0, language] = words
        self.attachments.labelled |= writes.labels
        self.attachments.icons |= writes.icons
        today = {
            old: each.values["slug"] for each in cards.values() for old in each.values.get(FORMER_SLUGS, ())
        }
        for card in cards.values() if today else ():
            if RELATED in card.values:
                card.values[RELATED] = sorted(today.get(slug, slug) for slug in card.values[RELATED])
        self.stored = Stored(list(cards.values()), list(sets.values()), attachments=self.attachments)

    def sets(self) -> list[CardSet]:
        """Oldest first, and the undated last."""
        found = [
            replace(CardSet(**each.values), reveal_at=_reveal_at(each.values)) for each in self.stored.sets
        ]
        return sorted(Moment(found, self._now).sets, key=lambda each: each.released_on or date.max)

    def cards(self, definition: Definition) -> Iterator[Card]:
        moment = Moment(self.sets(), self._now)
        ages: dict[str | None, int] = {each.code: age for age, each in enumerate(moment.sets)}
        for stored in self.stored.cards:
            draft, reveal_at = as_draft(stored.values), _reveal_at(stored.values)
            printings = sorted(
                map(_printing, stored.printings), key=lambda each: ages.get(each.set, len(ages))
            )
            yield Card(
                draft.slug,
                draft.name,
                draft.type,
                draft.text,
                _in_order(definition, draft.attributes),
                demo=draft.demo,
                printings=printings,
                id=stored.id or 0,
                former_slugs=stored.values.get(FORMER_SLUGS, ()),
                faces=[
                    replace(face, attributes=_in_order(definition, face.attributes)) for face in draft.faces
                ],
                related=stored.values.get(RELATED, ()),
                state=moment.state_of(stored.is_retired, reveal_at, (each.set for each in printings)),
                retired=stored.is_retired,
                reveal_at=reveal_at,
            )


def _reveal_at(values: Mapping[str, Any]) -> datetime | None:
    return read_time(values[REVEAL_AT]) if REVEAL_AT in values else None


def _in_order(definition: Definition, attributes: Mapping[str, Value]) -> dict[str, Value]:
    return {key: attributes[key] for key in definition.attributes if key in attributes}


def _printing(stored: StoredPrinting) -> Printing:
    values = stored.values
    return Printing(
        **{name: values[name] for name in _TEXTS if name in values},
        outside_ids=dict(sorted(nested(values, OUTSIDE_ID).items())),
        attributes=dict(sorted(nested(values, ATTRIBUTE).items())),
        id=values[ID],
        quantity=values.get(QUANTITY),
    )
