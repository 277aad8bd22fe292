"""Pools and restriction lists in words, for pages. Worked out once for each revision of a game."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any
from uuid import UUID

from deckwright.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.core.memo import Memo
from deckwright.core.text import listed
from deckwright.lists.changes import Change, changes_between
from deckwright.lists.shapes import LIST, POOL, Document
from deckwright.lists.versions import HEADING, blank, is_pool
from deckwright.lists.wording import cards_in, entry_texts, general_rules, group_text, overrides_text
from deckwright.rules.choices import list_choice
from validation.documents import document_in, with_documents
from validation.models import CardPool, RestrictionList
from validation.rulebook_cache import today

_REMEMBERED_CHANGES = 300
_MOST_COMING = 4  # each day costs a rulebook


@dataclass(frozen=True)
class Published:
    slug: str
    name: str
    format: str  # its own, which may be an ancestor of the one that it is shown under
    starts_on: date
    notes: str
    summary: list[str]  # what it says beyond single cards
    entries: list[tuple[Card, str]]  # by name
    in_force: bool = False
    offered: bool = False  # a deck may pick it
    groups: Sequence[tuple[str, str, list[Card]]] = ()  # each with its name, its sentence and its cards
    rewritten: Sequence[tuple[Card, str]] = ()  # by name, each with its new values
    document: Document = field(default_factory=dict, repr=False)
    previous: "Published | None" = field(default=None, repr=False, compare=False)  # in its own format
    key: UUID | None = None
    updated_at: datetime | None = None

    @property
    def kind(self) -> str:
        return POOL if is_pool(self.document) else LIST

    @property
    def is_coming(self) -> bool:
        return bool(self.starts_on) and self.starts_on > today()


def lists_of(catalogue: Catalogue) -> dict[str, list[Published]]:
    """Each format's dated restriction lists, inherited ones included, newest first."""
    return _by_format(catalogue, RestrictionList, every_ancestor=True)


def pools_of(catalogue: Catalogue) -> dict[str, list[Published]]:
    """Each format's dated card pools, or those of the nearest format that it extends, newest first."""
    return _by_format(catalogue, CardPool, every_ancestor=False)


def _by_format(catalogue: Catalogue, model: Any, *, every_ancestor: bool) -> dict[str, list[Published]]:
    day = today()
    by_day = catalogue.memo.get((model, "by format"), lambda: Memo(size=1))
    return by_day.get(day, lambda: _as_of(catalogue, model, day, every_ancestor))


def _as_of(catalogue: Catalogue, model: Any, day: date, every_ancestor: bool) -> dict[str, list[Published]]:
    definition = catalogue.definition
    own: dict[str, list[Published]] = defaultdict(list)
    for each in catalogue.memo.get(model, lambda: _published(catalogue, model)):
        current = each.starts_on <= day and not any(newer.in_force for newer in own[each.format])
        own[each.format].append(replace(each, in_force=current))
    found: dict[str, list[Published]] = {}
    for slug in definition.formats:
        found[slug] = []
        for ancestor in definition.lineage(slug):
            found[slug] += own[ancestor]
            replaces = definition.formats[ancestor].pool or any(each.in_force for each in own[ancestor])
            if replaces and not every_ancestor:
                break
        if every_ancestor and (key := list_choice(definition, slug)):
            dated = definition.choices[key].dated
            found[slug] = [
                replace(each, in_force=each.in_force and dated, offered=each.starts_on <= day)
                for each in found[slug]
            ]
        found[slug].sort(key=lambda each: each.starts_on, reverse=True)
    return found


def _published(catalogue: Catalogue, model: Any) -> list[Published]:
    """Newest first in each format."""
    stored = with_documents(model.objects.filter(game_id=catalogue.game_id)).exclude(starts_on=None)
    found: list[Published] = []
    for row in reversed(list(stored)):
        previous = found[-1] if found and found[-1].format == row.format.slug else None
        found.append(in_words(catalogue, row, previous))
    return found[::-1]


def in_words(catalogue: Catalogue, row: CardPool | RestrictionList, previous: Published | None) -> Published:
    document = document_in(catalogue, row)
    parts: dict[str, Any] = {"summary": list(general_rules(catalogue, document)), "entries": []}
    if isinstance(row, CardPool):
        sets = [catalogue.sets[code].name for code in document["sets"]]
        cards = [card.name for card in cards_in(catalogue, document["cards"])]
        named = (("Sets", sorted(sets)), ("Cards", cards))
        parts["summary"][:0] = [f"{what}: {listed(names, most=100)}." for what, names in named if names]
    else:
        texts, overrides = entry_texts(document), document["overrides"]
        parts["entries"] = [(card, texts[card.slug]) for card in cards_in(catalogue, texts)]
        parts["groups"] = [_group(catalogue, group) for group in document["groups"]]
        parts["rewritten"] = [
            (card, overrides_text(catalogue, overrides[card.slug])) for card in cards_in(catalogue, overrides)
        ]
    heading = {key: document[key] for key in HEADING}
    return Published(
        **heading, **parts, document=document, previous=previous, key=row.key, updated_at=row.updated_at
    )


def stored_in_words(catalogue: Catalogue, row: CardPool | RestrictionList) -> Published:
    """One pool or list. A draft is put after the one that is in force."""
    every = (pools_of if isinstance(row, CardPool) else lists_of)(catalogue).get(row.format.slug, [])
    own = [each for each in every if each.format == row.format.slug]
    if found := next((each for each in own if each.key == row.key), None):
        return found
    return in_words(catalogue, row, next((each for each in own if not each.is_coming), None))


def _group(catalogue: Catalogue, group: Document) -> tuple[str, str, list[Card]]:
    cards = [*cards_in(catalogue, group["if_any"]), *cards_in(catalogue, group["cards"])]
    return group["name"], group_text(catalogue, group), cards


def changes_of(catalogue: Catalogue, each: Published) -> list[Change]:
    """What it changes from the one before it in its own format."""
    before = each.previous.document if each.previous else blank(each.kind, each.format)
    key = (each.key, each.updated_at, each.previous and each.previous.key)
    remembered = catalogue.memo.get("list changes", lambda: Memo(_REMEMBERED_CHANGES))
    return remembered.get(key, lambda: changes_between(catalogue, before, each.document))


def coming_days(catalogue: Catalogue, format: str) -> dict[date, list[Published]]:
    """The next days on which a pool or list of a format starts, soonest first."""
    found: dict[date, list[Published]] = defaultdict(list)
    for each in (*lists_of(catalogue).get(format, ()), *pools_of(catalogue).get(format, ())):
        if each.is_coming:
            found[each.starts_on].append(each)
    return dict(sorted(found.items())[:_MOST_COMING])
