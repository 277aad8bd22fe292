"""Which rows are one card, and which stored card that is."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from deckwright.core.problems import Problem
from deckwright.core.text import fold, fold_label, listed, slugify
from deckwright.definition.schema import Definition
from deckwright.sheets.layout import ATTRIBUTE, FORMER_SLUGS
from deckwright.sheets.packed_text import PackedText
from deckwright.sheets.rows import SheetRow, Values
from deckwright.sheets.stored import StoredCard

_MOST_COMPARED = 50  # namesakes compared pair by pair
_MOST_KEY_FIELDS = 2


@dataclass(slots=True, eq=False)
class Incoming:
    """A card as the files give it."""

    values: Values
    rows: list[SheetRow]
    namesakes: int = 1
    stored: StoredCard | None = None

    @property
    def is_bare(self) -> bool:
        return all(value is None for name, value in self.values.items() if name != "name")


def comparable(value: Any) -> Hashable:
    """What two values share when they play alike."""
    if isinstance(value, str | PackedText):
        return fold(str(value)) or None
    if isinstance(value, list):
        return frozenset(map(fold_label, value))
    return None if value is False else value


def key_fields(definition: Definition) -> list[str]:
    """The definition's card key as field names, without the slug, which rows need not have."""
    keys = [key for key in definition.card_key if key != "slug"]
    return [ATTRIBUTE + key if key in definition.attributes else key for key in keys] or ["name"]


def group_rows(definition: Definition, rows: Iterable[SheetRow]) -> list[list[Incoming]]:
    """For each card key, the cards that its rows give: several, where they differ in play."""
    names = key_fields(definition)
    groups: dict[Hashable, list[SheetRow]] = defaultdict(list)
    for row in rows:
        card = row.card
        if "slug" in card and card["slug"] is None:
            del card["slug"]
        if card["name"] is not None:
            key = tuple(comparable(card.get(name)) for name in names)
            groups[key if any(key) else (fold(card["name"]), None)].append(row)
    return [[Incoming(each[0].card, each)] if len(each) == 1 else _split(each) for each in groups.values()]


def key_to_separate(definition: Definition, groups: list[list[Incoming]]) -> tuple[str, ...]:
    """A card key under which rows that differ in play are different cards."""
    key = definition.card_key
    clashes = [group for group in groups if len(group) > 1]
    if not clashes or "slug" in key:
        return key
    options = {
        ATTRIBUTE + name: name
        for is_hidden in (False, True)
        for kinds in (("number",), ("choice", "flag"))
        for name, attribute in definition.attributes.items()
        if attribute.type in kinds and not attribute.per_printing and attribute.hidden == is_hidden
    } | {"type": "type"}
    chosen: list[str] = []

    def cards_under(names: list[str]) -> int:
        return sum(len({_signature(card.values, names) for card in group}) for group in clashes)

    for _ in range(_MOST_KEY_FIELDS):
        chosen.append(max(options, key=lambda name: cards_under([*chosen, name])))
        if cards_under(chosen) == sum(map(len, clashes)):
            return (*key, *(options[name] for name in chosen))
    return (*key, "slug")


def clashes(definition: Definition, groups: list[list[Incoming]], wider: Sequence[str]) -> Iterator[Problem]:
    for first, *others in groups:
        for other in others:
            name = _differences(first.values, other.values)[0]
            message = (
                f"“{other.values['name']}” differs here from {first.rows[0].seen_from(other.rows[0])}, "
                f"but the game tells cards apart by {listed(definition.card_key)}. Make the rows agree, "
                f"rename one, or set `card_key: [{', '.join(wider)}]` in the definition."
            )
            yield other.rows[0].problem("conflicting_rows", message, name)


def match_stored(
    definition: Definition, cards: list[Incoming], stored: Sequence[StoredCard]
) -> list[Problem]:
    """Give each incoming card the stored one that it updates: by any slug, by card key, then by likeness."""
    by_slug = {each.values["slug"]: each for each in stored}
    for card in cards:
        card.stored = by_slug.pop(card.values.get("slug"), None)
    today = {old: each.values["slug"] for each in stored for old in each.values.get(FORMER_SLUGS, ())}
    for card in cards:
        for slug in (card.values.get("slug"), *(card.values.get(FORMER_SLUGS) or ())):
            card.stored = card.stored or by_slug.pop(today.get(slug, slug), None)
    by_slug_only = "slug" in definition.card_key
    for card in cards if by_slug_only and by_slug else ():  # `A_1` was once stored as `a-1`
        if not card.stored and "_" in (slug := card.values.get("slug", "")):
            card.stored = by_slug.pop(slugify(slug), None)
    waiting = [card for card in cards if not card.stored and not (by_slug_only and "slug" in card.values)]
    free = set(by_slug.values())
    if not free:
        return []
    problems = []
    keys = key_fields(definition)
    indexes: dict[tuple[str, ...], dict[Hashable, list[StoredCard]]] = {}

    def holding(values: Values, names: Iterable[str]) -> list[StoredCard]:
        if (names := tuple(names)) not in indexes:
            indexes[names] = defaultdict(list)
            for each in by_slug.values():
                indexes[names][_signature(each.values, names)].append(each)
        return [each for each in indexes[names].get(_signature(values, names), ()) if each in free]

    # A row that gives the whole key chooses first, which may leave one card for a row that does not.
    for card in sorted(waiting, key=lambda each: any(name not in each.values for name in keys)):
        given = [name for name in keys if name in card.values]
        if by_slug_only and card.namesakes > 1:
            found = holding(card.values, sorted(card.values))[:1]
        else:
            found = holding(card.values, given if given == keys else ["name", *given])
            if by_slug_only and len(found) > 1:
                found = _one_alike(card, found)
        if len(found) > 1:
            slugs = listed([each.values["slug"] for each in found], "or")
            message = f"“{card.values['name']}” could be {slugs}. Add a slug column to say which."
            problems.append(card.rows[0].problem("ambiguous_card", message))
        elif found:
            card.stored = found[0]
            free.remove(found[0])
    # In a sheet that holds most of the game, a card that went and a namesake that came are one edited card.
    is_whole = len(free) <= len(stored) / 2
    unmatched: dict[str, list[Incoming]] = defaultdict(list)
    for card in waiting:
        if not card.stored and "slug" not in card.values:
            unmatched[fold(card.values["name"])].append(card)
    for namesakes in unmatched.values():
        _match_alike(namesakes, holding(namesakes[0].values, ["name"]), is_whole or by_slug_only)
    return problems


def _one_alike(card: Incoming, stored: list[StoredCard]) -> list[StoredCard]:
    """The namesakes that a lone row may mean: those in its printings' places, or equal to it, or else all."""
    places = _places(row.printing for row in card.rows)
    placed = [each for each in stored if places & _places(printing.values for printing in each.printings)]
    equal = [each for each in placed or stored if not _differences(card.values, each.values, blank=True)]
    return equal[:1] or placed or ([] if places else stored)


def _match_alike(cards: list[Incoming], stored: list[StoredCard], is_whole: bool) -> None:
    pairs = []
    for card in cards[:_MOST_COMPARED]:
        places = _places(row.printing for row in card.rows)
        for each in stored[:_MOST_COMPARED]:
            old_places = _places(printing.values for printing in each.printings)
            shared = places & old_places
            if any(number for _, number in shared) or (is_whole and (shared or not places or not old_places)):
                pairs.append(
                    (not shared, len(_differences(card.values, each.values, blank=True)), card, each)
                )
    taken = set()
    for *_, card, each in sorted(pairs, key=lambda pair: pair[:2]):
        if not card.stored and each not in taken:
            card.stored = each
            taken.add(each)


def _places(printings: Iterable[Values]) -> set[tuple[str, str]]:
    return {(fold_label(each.get("set") or ""), each.get("number") or "") for each in printings} - {("", "")}


def _split(rows: list[SheetRow]) -> list[Incoming]:
    alike: dict[Hashable, Incoming] = {}
    for row in rows:
        signature = frozenset((name, comparable(value)) for name, value in row.card.items())
        alike.setdefault(signature, Incoming(row.card, [])).rows.append(row)
    cards: list[Incoming] = []
    is_mixed = len({frozenset(card.values) for card in alike.values()}) > 1
    for card in sorted(alike.values(), key=lambda each: each.is_bare):
        # A reprint's row may give the name alone, and files with different columns each a part.
        if cards and card.is_bare:
            cards[0].rows += card.rows
        elif is_mixed and (
            same := next(
                (each for each in cards[:_MOST_COMPARED] if not _differences(each.values, card.values)), None
            )
        ):
            same.values = card.values | same.values
            same.rows += card.rows
        else:
            cards.append(card)
    for card in cards:
        card.namesakes = len(cards)
    return cards


def _signature(values: Values, names: Iterable[str]) -> Hashable:
    return tuple(comparable(values.get(name)) for name in names)


def _differences(one: Values, other: Values, *, blank: bool = False) -> list[str]:
    """The fields of `one` in which `other` differs. One that `other` lacks counts only if `blank`."""
    return [
        name
        for name, value in one.items()
        if (blank or name in other) and comparable(value) != comparable(other.get(name))
    ]
