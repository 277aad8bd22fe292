"""Many decks as a few arrays, whose size follows their lines and not the catalogue."""

from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

NO_LEADER = -1
MOST_LEADERS = 4  # cards that lead one deck together
_ALIKE = 0.85  # of two decks' cards, the part that they share if one is a copy of the other
_COMPARED = 20  # earlier decks for each of a deck's rarest cards
_BITS = 2_048


class PlayedDeck(NamedTuple):
    id: int
    owner: Hashable  # None for a deck that is nobody's
    format: str
    day: date
    lines: Sequence[tuple[int, str, int]]  # a card's id, its zone and its copies
    leaders: Sequence[int] = ()  # their ids
    is_registered: bool = False  # at an event; it then has no page of its own
    placing: int | None = None


@dataclass(frozen=True, eq=False)
class PlayedDecks:
    """Decks, newest first. Cards are known by their column, and the most played come first."""

    card_ids: NDArray[np.int64]  # by column
    card_zones: NDArray[np.str_]  # by column, where decks most often put it
    leader_ids: NDArray[np.int64]  # a row of cards for each leader, filled up with 0
    format_slugs: NDArray[np.str_]
    starts: NDArray[np.int64]  # each deck's first line, and then the end of the last
    columns: NDArray[np.int32]  # by line; a deck has one line for each card
    copies: NDArray[np.int16]
    # By deck:
    ids: NDArray[np.int64]
    formats: NDArray[np.int32]
    days: NDArray[np.datetime64]
    leaders: NDArray[np.int32]
    placings: NDArray[np.int32]  # 0 for none
    is_registered: NDArray[np.bool_]
    is_listed: NDArray[np.bool_]  # it has a public page
    is_distinct: NDArray[np.bool_]  # no copy of a newer deck of its owner's
    is_counted: NDArray[np.bool_]  # nor of one of that month, or for an event's list of that day

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    def keeping(self, ids: NDArray[np.int64]) -> "PlayedDecks":
        """The same arrays, with every other deck left out of all figures."""
        kept = np.isin(self.ids, ids)
        return replace(
            self,
            is_listed=self.is_listed & kept,
            is_distinct=self.is_distinct & kept,
            is_counted=self.is_counted & kept,
        )

    def lines_of(self, decks: NDArray[np.bool_]) -> NDArray[np.bool_] | NDArray[np.int64]:
        """An index of these decks' lines."""
        if len(chosen := np.flatnonzero(decks)) * 8 > len(self):
            return np.repeat(decks, self.sizes)
        sizes = self.sizes[chosen]
        return np.repeat(self.starts[chosen] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())

    def holders(self, decks: NDArray[np.bool_]) -> NDArray[np.int64]:
        """By column, how many of these decks hold the card."""
        return np.bincount(self.columns[self.lines_of(decks)], minlength=len(self.card_ids))

    def holding(self, column: int) -> NDArray[np.bool_]:
        decks = np.zeros(len(self), dtype=bool)
        decks[self.starts.searchsorted(np.flatnonzero(self.columns == column), "right") - 1] = True
        return decks

    def summed(self, by_line: NDArray, dtype: type = np.int32) -> NDArray:
        """By deck, for as many decks as the lines reach. No deck is empty."""
        starts = self.starts[: self.starts.searchsorted(len(by_line))]
        return np.add.reduceat(by_line, starts, dtype=dtype) if len(starts) else np.zeros(0, dtype)


def tabulate(decks: Iterable[PlayedDeck]) -> PlayedDecks:
    """Decks come newest first, and one at a time."""
    cards, copies, starts, facts = array("i"), array("h"), array("q", [0]), []
    numbers: dict[int, int] = {}
    zones: Counter[tuple[int, str]] = Counter()
    formats: dict[str, int] = {}
    leaders: dict[tuple[int, ...], int] = {}
    for deck in decks:
        held: Counter[int] = Counter()
        for card, _, quantity in deck.lines:
            held[card] += quantity
        if held:
            zones.update([line[:2] for line in deck.lines])
            cards.extend([numbers.setdefault(card, len(numbers)) for card in held])
            copies.extend([min(each, 2**15 - 1) for each in held.values()])
            starts.append(len(cards))
            led = tuple(sorted(set(deck.leaders))) if len(deck.leaders) <= MOST_LEADERS else ()
            leader = leaders.setdefault(led, len(leaders)) if led else NO_LEADER
            facts.append(
                (deck._replace(lines=(), leaders=()), formats.setdefault(deck.format, len(formats)), leader)
            )
    order = np.argsort(-np.bincount(cards, minlength=len(numbers)), kind="stable")
    card_ids = np.array(list(numbers), dtype=np.int64)[order]
    columns = np.argsort(order).astype(np.int32)[np.array(cards, dtype=np.int32)]
    usual_zones = {card: zone for (card, zone), _ in reversed(zones.most_common())}
    heads = [deck for deck, _, _ in facts]
    is_registered = np.array([deck.is_registered for deck in heads], dtype=bool)
    is_distinct, is_counted = _originals(heads, columns, starts)
    return PlayedDecks(
        card_ids=card_ids,
        card_zones=np.array([usual_zones[card] for card in card_ids.tolist()], dtype=str),
        leader_ids=np.array(
            [(*each, *[0] * MOST_LEADERS)[:MOST_LEADERS] for each in leaders], dtype=np.int64
        ),
        format_slugs=np.array(list(formats), dtype=str),
        starts=np.array(starts, dtype=np.int64),
        columns=columns,
        copies=np.array(copies, dtype=np.int16),
        ids=np.array([deck.id for deck in heads], dtype=np.int64),
        formats=np.array([format for _, format, _ in facts], dtype=np.int32),
        days=np.array([deck.day for deck in heads], dtype="datetime64[D]"),
        leaders=np.array([leader for _, _, leader in facts], dtype=np.int32),
        placings=np.array([deck.placing or 0 for deck in heads], dtype=np.int32),
        is_registered=is_registered,
        is_listed=~is_registered,
        is_distinct=is_distinct,
        is_counted=is_counted,
    )


def _originals(
    decks: Sequence[PlayedDeck], columns: NDArray[np.int32], starts: Sequence[int]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """`is_distinct` and `is_counted`. An event's list goes before the deck that it was made from."""
    by_owner: defaultdict[Hashable, list[int]] = defaultdict(list)
    for index, deck in enumerate(decks):
        by_owner[deck.owner].append(index)
    is_distinct, is_counted = np.ones(len(decks), dtype=bool), np.ones(len(decks), dtype=bool)
    for own in (own for owner, own in by_owner.items() if owner is not None and len(own) > 1):
        families, seen = _Families(), set[Hashable]()
        for index in sorted(own, key=lambda each: not decks[each].is_registered):
            deck = decks[index]
            family = families.of(index, columns[starts[index] : starts[index + 1]].tolist())
            month, day = (family, deck.format, deck.day.year, deck.day.month), (family, deck.day)
            is_distinct[index], is_counted[index] = (
                family == index,
                (day if deck.is_registered else month) not in seen,
            )
            seen.update((month, day))
    return is_distinct, is_counted


class _Families:
    """Groups one account's decks with their copies.

    Two decks that alike must share one of their rarest cards, so only those are looked up.
    """

    def __init__(self) -> None:
        self._equal: dict[int, int] = {}
        self._with_card: defaultdict[int, deque[tuple[int, int]]] = defaultdict(
            lambda: deque(maxlen=_COMPARED)
        )

    def of(self, index: int, columns: list[int]) -> int:
        """The index of the first deck that this one copies, or else its own."""
        if (whole := hash(frozenset(columns))) in self._equal:
            return self._equal[whole]
        bits = sum({1 << (column % _BITS) for column in columns})  # two rare cards may share one
        rarest = sorted(columns, reverse=True)[: int((1 - _ALIKE) * len(columns)) + 1]
        for column in rarest:
            for first, others in self._with_card[column]:
                if (bits & others).bit_count() >= _ALIKE * (bits | others).bit_count():
                    return first
        for column in rarest:
            self._with_card[column].append((index, bits))
        return self._equal.setdefault(whole, index)
