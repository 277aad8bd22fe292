"""New rows that are old cards under another name, and new printings that are old ones under another number.

Decks hold the old ones, so neither is ever assumed: a plan suggests, and a maintainer answers.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA

from deckwright.core.problems import Problem
from deckwright.core.text import fold, nearest
from deckwright.definition.columns import OUTSIDE_ID
from deckwright.drafts.printing_matching import ID, StoredPrinting, Values, place_of
from deckwright.sheets.card_matching import Incoming
from deckwright.sheets.packed_text import unpacked
from deckwright.sheets.references import slugs_in
from deckwright.sheets.stored import StoredCard

ALL = "*"
_MOST_NAME_PAIRS = 1_000_000  # new names times old ones
_LEAST_TEXT = 20  # characters, from which two cards seldom share a text by chance
_LEAST_VALUES = 3
Pairs = list[tuple[Values, StoredPrinting | None]]


@dataclass(frozen=True)
class CardAnswers:
    """What a maintainer says of the cards and printings that a sheet no longer has."""

    same_cards: Mapping[str, str] = field(default_factory=dict)  # a card's slug, and the label of its new row
    renumber: Collection[str] = ()  # ids of printings that move as suggested; `ALL` for each likely one
    retire: Collection[str] = ()  # slugs; `ALL` for each card that has no row


NO_ANSWERS = CardAnswers()


@dataclass(frozen=True)
class Renaming:
    old: StoredCard
    new: Incoming
    reason: str


@dataclass(frozen=True)
class Renumbering:
    card: str  # its name
    slug: str
    printing: str  # its id
    old: str
    new: str
    is_likely: bool
    is_accepted: bool


def row_labels(cards: Iterable[Incoming]) -> dict[Incoming, str]:
    """What an answer calls each card of the files: its name, and `Name #2` for the second of that name."""
    seen: Counter[str] = Counter()
    labels = {}
    for card in cards:
        seen[name := card.values["name"]] += 1
        labels[card] = name if seen[name] == 1 else f"{name} #{seen[name]}"
    return labels


def pair_cards(
    cards: list[Incoming], stored: Sequence[StoredCard], same_cards: Mapping[str, str]
) -> Iterator[Problem]:
    """Make each row that was said to be an old card update that card."""
    if not same_cards:
        return
    rows = {label: card for card, label in row_labels(cards).items()}
    by_slug = {slug: each for each in stored for slug in slugs_in(each.values)}
    holders = {card.stored: card for card in cards if card.stored}
    for slug, label in same_cards.items():
        old, new = by_slug.get(slug), rows.get(label)
        if old is None:
            yield no_such_card(slug, by_slug, "same_card")
        elif new is None:
            message = f"No row is called “{label}”, so it cannot be “{old.values['name']}”."
            yield Problem("unknown_row", message, "same_card", suggestions=nearest(label, rows, 1))
        elif new.stored not in (None, old):
            message = f"“{label}” is already the card {new.stored.values['slug']}, so it cannot be {slug}."
            yield new.rows[0].problem("not_a_new_card", message)
        elif holders.setdefault(old, new) is not new:
            message = f"“{old.values['name']}” still has this row, so it cannot be “{label}” too."
            yield holders[old].rows[0].problem("card_has_row", message)
        else:
            new.stored = old


def no_such_card(slug: str, known: Iterable[str], name: str) -> Problem:
    return Problem(
        "unknown_card", f"No card has the slug “{slug}”.", name, suggestions=nearest(slug, known, 1)
    )


def unknown_printings(given: Iterable[str], known: Collection[str]) -> Iterator[Problem]:
    for key in given:
        if key != ALL and key not in known:
            yield Problem("unknown_printing", f"No printing has the id “{key}”.", "renumber")


def likely_renamings(new: Sequence[Incoming], left: Sequence[StoredCard]) -> list[Renaming]:
    """Each new card with at most one of those that have no row, by the surest sign first."""
    waiting = dict.fromkeys(card for card in new if "slug" not in card.values)
    if not waiting or not left:
        return []
    free, found = dict.fromkeys(left), {}
    shared = {name for each in left for name in each.values} & {name for card in new for name in card.values}
    names = sorted(shared - {"name"})

    def take(card: Incoming, old: StoredCard, reason: str) -> None:
        found[card] = Renaming(old, card, reason)
        del waiting[card], free[old]

    def in_play(values: Values, _: Iterable[Values]) -> list[Hashable]:
        held = [values.get(name) or None for name in names]
        is_telling = values.get("text") or sum(each is not None for each in held) >= _LEAST_VALUES
        return [repr(held)] if is_telling else []

    signs: dict[str, Callable[[Values, Iterable[Values]], list[Hashable]]] = {
        "the same id": lambda _, printings: _marks(printings, f"{OUTSIDE_ID}id"),
        "the same text and values" if "text" in names else "the same values": in_play,
        "the same number": lambda _, printings: _marks(printings, "number"),
        "the same text": lambda values, _: (
            [text] if len(text := unpacked(values.get("text")) or "") >= _LEAST_TEXT else []
        ),
    }
    for reason, marks_of in signs.items():
        olds, news = defaultdict(set), defaultdict(set)
        for old in free if waiting else ():
            for mark in marks_of(old.values, (each.values for each in old.printings)):
                olds[mark].add(old)
        for card in waiting:
            for mark in marks_of(card.values, (row.printing for row in card.rows)):
                news[mark].add(card)
        for mark, (card, *others) in news.items():
            if not others and len(olds[mark]) == 1 and card in waiting and (old := olds[mark].pop()) in free:
                take(card, old, reason)
    by_name = {fold(each.values["name"]): each for each in free}
    choices = list(by_name)
    for card in list(waiting)[: _MOST_NAME_PAIRS // len(left)]:
        name = fold(card.values["name"])
        close = process.extractOne(name, choices, scorer=OSA.distance, score_cutoff=1 + len(name) // 12)
        if close and close[1] and len(name) > 3 and by_name[close[0]] in free:
            take(card, by_name[close[0]], "nearly the same name")
    return [found[card] for card in new if card in found]


def _marks(printings: Iterable[Values], name: str) -> list[Hashable]:
    return [(each.get("set"), each[name]) for each in printings if each.get(name)]


def renumberings(
    card: StoredCard,
    pairs: Pairs,
    candidates: list[StoredPrinting],
    accepted: Collection[str],
    *,
    all_likely: bool,
) -> list[Renumbering]:
    """The card's new printings that may be its old ones. Those that are accepted are paired in `pairs`."""
    new = [place for place, (_, old) in enumerate(pairs) if old is None]
    used = {old for _, old in pairs}
    free = [each for each in candidates if each not in used]
    found = []

    def suggest(place: int, old: StoredPrinting, *, is_likely: bool) -> None:
        given, key = pairs[place][0], old.values[ID]
        is_accepted = key in accepted or (all_likely and is_likely)
        places = (place_label(old.values), place_label(old.values | given))
        found.append(
            Renumbering(card.values["name"], card.values["slug"], key, *places, is_likely, is_accepted)
        )
        pairs[place] = (given, old if is_accepted else None)
        new.remove(place)
        free.remove(old)

    for name in ("set", "number") if new and free else ():
        news, olds = defaultdict(list), defaultdict(list)
        for place in new:
            news[pairs[place][0].get(name)].append(place)
        for each in free:
            olds[each.values.get(name)].append(each)
        for value, places in news.items():
            if len(places) == len(olds[value]) and (value or name == "set"):
                for place, old in zip(places, olds[value], strict=True):
                    suggest(place, old, is_likely=True)
    if len(new) == len(free) == 1:
        suggest(new[0], free[0], is_likely=False)
    return found


def place_label(printing: Values) -> str:
    return " ".join(place_of(printing)).strip()
