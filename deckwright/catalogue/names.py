"""Finding cards by what people call them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from deckwright.catalogue.catalogue import Catalogue
from deckwright.catalogue.nicknames import nicknamed, with_initials
from deckwright.catalogue.other_names import face_names, translated_as, with_outside_id
from deckwright.catalogue.search import Results, name_words, prefix_range
from deckwright.core.card import Card
from deckwright.core.problems import InputError, refuse
from deckwright.core.text import fold, listed, slugify
from deckwright.definition.values import show_value
from deckwright.query.fields import NAME, NUMBER, SET, Field
from deckwright.query.tree import And, Query, Test

_FACES = re.compile(r"\s*/+\s*")
_QUALIFIED = re.compile(r"(.+) \([^()]*\)")
_LONGEST_NAME = 400
_MOST_WORDS = 12  # more are no part of a name, and each would cost a pass over all the names
_MOST_NEAR = 5
_MOST_SUGGESTED = 20  # of the cards that fit one name
_FEWEST_SEARCHES, _SEARCHED_NAMES = 3, 100_000  # for near names, in one input


def candidates(catalogue: Catalogue, reference: str) -> list[Card]:
    """The cards that a slug or name denotes, with no guess at typos.

    The first of these that finds any wins: the slug, the exact name, the folded name, a name as
    `distinct_name` writes it, any face's name, the name in another language, then the slug or an outside
    id in any case, and last a name that the card once had.
    """
    if card := catalogue.get(reference):
        return [card]
    folded = fold(reference)
    if found := _named(catalogue, folded):
        return found if len(found) == 1 else _by_exact_name(catalogue, found).get(reference, found)
    if qualified := _QUALIFIED.fullmatch(folded):
        found = _by_distinct_name(catalogue, qualified[1]).get(folded, [])
    joined = _FACES.sub("/", folded)
    faces = face_names(catalogue)
    if found := found or _by_faces(catalogue).get(joined) or faces.get(folded) or faces.get(joined) or []:
        return found
    if catalogue.language:
        return _in(catalogue, candidates(catalogue.original, reference))
    if found := translated_as(catalogue, folded):
        return found
    if card := catalogue.get(folded):
        return [card]
    return with_outside_id(catalogue, folded) or _once_named(catalogue, folded)


def _once_named(catalogue: Catalogue, folded: str) -> list[Card]:
    """A card that was renamed, or had another merged into it, still has the slug that the old name made."""
    if len(folded) > _LONGEST_NAME or not (card := catalogue.get(slug := slugify(folded))):
        return []
    own = slugify(card.name)
    # `Eel 2` is two Eels, not the namesake whose slug is eel-2.
    is_counted = not folded.endswith(")") and re.fullmatch(
        rf"{re.escape(own)}-x?[0-9]+|[0-9]+x?-{re.escape(own)}", slug
    )
    return [] if slug == own or is_counted else [card]


def _in(catalogue: Catalogue, cards: Iterable[Card]) -> list[Card]:
    """The same cards in a catalogue's language."""
    return [catalogue.cards[catalogue.rows[card.slug]] for card in cards]


def by_spelling(catalogue: Catalogue) -> dict[str, Card]:
    """What `resolve` gives for each slug, and for each exact name that only one card has."""

    def build() -> dict[str, Card]:
        counts = Counter(card.name for card in catalogue.cards)
        named = {card.name: card for card in catalogue.cards if counts[card.name] == 1}
        return named | {slug: card for card in catalogue.cards for slug in (card.slug, *card.former_slugs)}

    return catalogue.memo.get("spellings", build)


class NameResolver:
    """Resolves the names of one input.

    Finding near names takes a pass over all of a game's, so in a large game only the first few misses get it.
    """

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._searches = max(_FEWEST_SEARCHES, _SEARCHED_NAMES // max(len(catalogue), 1))
        self._near: dict[str, tuple[str, ...]] = {}

    def resolve(self, reference: str) -> Card:
        """The one card that a slug or name denotes, or a refusal with the nearest names."""
        found = candidates(self._catalogue, reference)
        if len(found) == 1:
            return found[0]
        raise ambiguous(self._catalogue, reference, found) if found else self.unknown(reference)

    def unknown(self, reference: str) -> InputError:
        if reference not in self._near and len(self._near) < self._searches:
            self._near[reference] = nearest_names(self._catalogue, reference)
        message = f"No card is called “{reference[:_LONGEST_NAME]}”."
        return refuse("unknown_card", message, suggestions=self._near.get(reference, ()))


def resolve(catalogue: Catalogue, reference: str) -> Card:
    """For a name on its own; see `NameResolver`."""
    return NameResolver(catalogue).resolve(reference)


def ambiguous(catalogue: Catalogue, reference: str, cards: list[Card]) -> InputError:
    names = tuple(distinct_name(catalogue, card) for card in cards[:_MOST_SUGGESTED])
    slugs = listed([card.slug for card in cards], "or")
    message = f"“{reference[:_LONGEST_NAME]}” could be {len(cards)} cards; use the slug: {slugs}."
    return refuse("ambiguous_card", message, suggestions=names)


def distinct_name(catalogue: Catalogue, card: Card) -> str:
    """A card's name, with what sets it apart in brackets if others share it: `Snatch (2)`."""
    namesakes = _named(catalogue, fold(card.name))
    if len(namesakes) < 2:
        return card.name
    known = catalogue.memo.get("telling fields", dict)
    if namesakes[0] not in known:
        known[namesakes[0]] = _telling_field(catalogue, namesakes)
    field = known[namesakes[0]]
    return f"{card.name} ({(_mark(field, card) or '-') if field else card.slug})"


def _telling_field(catalogue: Catalogue, namesakes: list[Card]) -> Field | None:
    """The first field of the card key in which each of them has a short value of its own."""
    for field in (catalogue.fields.require(key) for key in catalogue.definition.card_key if key != "name"):
        marks = [fold(_mark(field, each)) for each in namesakes]
        if len(set(marks)) == len(marks) and all(re.fullmatch(r"[^()]{0,20}", mark) for mark in marks):
            return field
    return None


def _mark(field: Field, card: Card) -> str:
    return show_value(list(map(show_value, field.values(card))))


def _by_exact_name(catalogue: Catalogue, namesakes: list[Card]) -> dict[str, list[Card]]:
    return _index(catalogue, "exact names", namesakes, lambda card: card.name)


def _by_distinct_name(catalogue: Catalogue, name: str) -> dict[str, list[Card]]:
    if len(namesakes := _named(catalogue, name)) < 2:
        return {}
    return _index(catalogue, "distinct names", namesakes, lambda card: fold(distinct_name(catalogue, card)))


def _index(
    catalogue: Catalogue, kind: str, namesakes: list[Card], key: Callable[[Card], str]
) -> dict[str, list[Card]]:
    """A card is in one group of namesakes, so all groups can be kept."""
    known: dict[Card, dict[str, list[Card]]] = catalogue.memo.get(kind, dict)
    if namesakes[0] not in known:
        index: dict[str, list[Card]] = {}
        for card in namesakes:
            index.setdefault(key(card), []).append(card)
        known[namesakes[0]] = index
    return known[namesakes[0]]


def closest(catalogue: Catalogue, name: str) -> list[Card]:
    """The best matches for a name that may be partial or mistyped; several only when equally good."""
    folded = fold(name)
    exact = [card for card in _named(catalogue, folded) if card.name == name]
    if found := exact or _named(catalogue, folded) or candidates(catalogue, name):
        return found
    if not folded or len(folded) > _LONGEST_NAME:
        return []
    if (meant := nicknamed(catalogue, folded)) and (found := candidates(catalogue, meant)):
        return found
    found = _nearly_named(catalogue, name, folded)
    # Capitals look like initials, unless they start a word of the one card that they would otherwise find.
    has_capitals = sum(map(str.isupper, name)) > 1 and " " not in folded
    if not found or (has_capitals and not (len(found) == 1 and f" {folded}" in f" {fold(found[0].name)}")):
        return with_initials(catalogue, folded) or found
    return found


def _nearly_named(catalogue: Catalogue, name: str, folded: str) -> list[Card]:
    typos = min(3, len(folded) // 4)
    for allowed in sorted({min(1, typos), typos}):  # most have one, and looking for one is far quicker
        alike = _of_length(catalogue, len(folded) - allowed, len(folded) + allowed)
        if near := process.extract(folded, alike, scorer=OSA.distance, score_cutoff=allowed, limit=None):
            break
    nearest = sorted({each for each, distance, _ in near if distance == near[0][1]})
    mistyped = [card for each in nearest for card in _named(catalogue, each)]
    if not mistyped:
        faces = face_names(catalogue)
        near = process.extract(folded, list(faces), scorer=OSA.distance, score_cutoff=typos, limit=None)
        mistyped = list(
            {card: None for face, distance, _ in near if distance == near[0][1] for card in faces[face]}
        )
    if mistyped and near[0][1] <= 1:
        return mistyped
    partial = _holding_words(catalogue, folded) if folded.count(" ") < _MOST_WORDS else []
    if not mistyped and catalogue.language and not partial:
        return _in(catalogue, closest(catalogue.original, name))
    return list(dict.fromkeys([*mistyped, *partial[:20]]))


def nearest_names(catalogue: Catalogue, name: str, limit: int = 3) -> tuple[str, ...]:
    folded = fold(name[:_LONGEST_NAME])
    similar = process.extract(folded, catalogue.folded_names, scorer=fuzz.ratio, score_cutoff=55, limit=limit)
    cards = [*closest(catalogue, name), *(catalogue.cards_by_name[place] for *_, place in similar)]
    return tuple(dict.fromkeys(card.name for card in cards))[:limit]


def resembles_a_name(catalogue: Catalogue, folded: str, score: float) -> bool:
    """Whether a text and some card's name are this alike, out of 100."""
    share = score / (200 - score)  # of the longer's length, the least that the shorter can have
    names = _of_length(catalogue, len(folded) * share - 1, len(folded) / share + 1)
    return process.extractOne(folded, names, scorer=fuzz.ratio, score_cutoff=score) is not None


def _of_length(catalogue: Catalogue, least: float, most: float) -> list[str]:
    names = catalogue.memo.get("names by length", lambda: sorted(set(catalogue.folded_names), key=len))
    return names[bisect_left(names, least, key=len) : bisect_right(names, most, key=len)]


def near_misses(results: Results) -> tuple[str, ...]:
    """For a search by name that found nothing, the names that it may have meant."""
    words = "" if results else name_words(results.query)
    if not words or _holding_words(results.catalogue, words):  # then the search's other terms are the cause
        return ()
    return nearest_names(results.catalogue, words, _MOST_NEAR)


def complete(catalogue: Catalogue, typed: str, limit: int) -> list[Card]:
    """Cards for what has been typed so far: names that start with it, then names that hold its words."""
    if not (folded := fold(typed)):
        return []
    low, high = prefix_range(catalogue, folded)
    if high - low >= limit and catalogue.unretired is None:
        return catalogue.cards_by_name[low : low + limit]
    return _holding_words(catalogue, folded)[:limit]


def printed_as(catalogue: Catalogue, set_code: str, number: str) -> list[Card]:
    """The cards with a printing of this set and number."""
    wanted = (SET.key_of(set_code), NUMBER.key_of(number))
    query = And((Test(SET, "is", wanted[0]), Test(NUMBER, "is", wanted[1])))
    return [
        card
        for card in Results(catalogue, query, with_retired=True)
        if any((SET.key_of(each.set or ""), NUMBER.key_of(each.number)) == wanted for each in card.printings)
    ]


def named_or_query(catalogue: Catalogue, text: str) -> Query:
    """For a box that takes a name or a search. A card's whole name means that card, and no longer one."""
    folded = fold(text)
    if not (found := _named(catalogue, folded) or face_names(catalogue).get(folded)):
        return catalogue.query(text)
    return Test(NAME, "is", folded, f"“{text.strip() if found[0].faces else found[0].name}”")


def _named(catalogue: Catalogue, folded: str) -> list[Card]:
    names = catalogue.folded_names
    low = bisect_left(names, folded)
    return catalogue.cards_by_name[low : bisect_right(names, folded, low)]


def _holding_words(catalogue: Catalogue, folded: str) -> Results:
    return Results(catalogue, And(tuple(Test(NAME, "contains", word) for word in folded.split())))


def _by_faces(catalogue: Catalogue) -> dict[str, list[Card]]:
    def spellings(name: str) -> Iterator[str]:
        yield _FACES.sub("/", name)
        if "//" in name or " / " in name:
            yield from _FACES.split(name)

    def build() -> dict[str, list[Card]]:
        index: dict[str, list[Card]] = {}
        for name, card in zip(catalogue.folded_names, catalogue.cards_by_name, strict=True):
            if "/" in name:
                for spelling in filter(None, set(spellings(name))):
                    index.setdefault(spelling, []).append(card)
        return index

    return catalogue.memo.get("faces", build)
