"""What a deck holds, and what it is likely to draw."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import comb
from typing import Any

from deckwright.catalogue import Catalogue, Mask
from deckwright.catalogue.names import named_or_query
from deckwright.catalogue.search import value_order
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Problem, collecting, placed, raise_any
from deckwright.decklist.deck import DeckList, Entry
from deckwright.decklist.zones import require_zone
from deckwright.query.english import describe


@dataclass(frozen=True)
class Count:
    value: Any
    copies: int


@dataclass(frozen=True)
class Counts:
    """Copies by one field's value. A card counts once under each item of a list."""

    field: str
    label: str
    kind: str
    values: list[Count]
    absent: int  # copies with no value
    mean: float | None  # over the copies that have a number; a symbol is not one


@dataclass(frozen=True)
class Want:
    query: str
    description: str
    at_least: int
    copies: int  # in the pile


@dataclass(frozen=True)
class Odds:
    zone: str
    size: int
    drawn: int
    wanted: list[Want]
    chance: Fraction


def counts_by(
    catalogue: Catalogue, deck: DeckList, field: str, zones: Collection[str] | None = None
) -> Counts:
    """The copies in these zones (by default, all that count) under each value of a field, in order."""
    counted = catalogue.fields.require(field)
    chosen = [
        require_zone(catalogue.definition, zone) for zone in zones or catalogue.definition.counted_zones
    ]
    copies: Counter[Any] = Counter()
    spellings: dict[Any, Any] = {}
    absent = 0
    for entry in deck.entries:
        if entry.zone in chosen:
            held = {counted.key_of(value): value for value in counted.values(entry.card)}
            spellings |= held
            copies.update(dict.fromkeys(held, entry.quantity))
            absent += 0 if held else entry.quantity
    values = [Count(spellings[key], number) for key, number in copies.items()]
    values.sort(key=lambda count: value_order(counted, count.value))
    numbers = [count for count in values if counted.kind == "number" and not isinstance(count.value, str)]
    total = sum(count.copies for count in numbers)
    mean = sum(count.value * count.copies for count in numbers) / total if numbers else None
    return Counts(counted.key, counted.label, counted.kind, values, absent, mean)


def draw_zone(catalogue: Catalogue, deck: DeckList, zone: str | None = None) -> str:
    """The zone that cards are drawn from: the one named, or else the fullest that counts."""
    if zone:
        with placed(field="zone"):
            return require_zone(catalogue.definition, zone)
    definition = catalogue.definition
    return max(definition.counted_zones or definition.zones, key=lambda key: _size(deck.in_zone(key)))


def draw_odds(
    catalogue: Catalogue,
    deck: DeckList,
    wanted: Sequence[tuple[str, int]],
    drawn: int,
    zone: str | None = None,
) -> Odds:
    """The exact chance that `drawn` cards hold at least so many matches for every query.

    A card that matches several queries counts for each. No more are drawn than the pile has.
    """
    LIMITS.enforce("odds_queries", len(wanted), "There are {} queries", field="wanted")
    LIMITS.enforce("drawn_cards", drawn, "{} cards would be drawn", field="drawn")
    zone = draw_zone(catalogue, deck, zone)
    pile = deck.in_zone(zone)
    problems: list[Problem] = []
    masks: list[Mask] = []
    wants = []
    for index, (text, at_least) in enumerate(wanted):
        with collecting(problems, field=f"wanted.{index}.query"):
            query = named_or_query(catalogue, text)
            masks.append(catalogue.matching(query))
            matches = [entry for entry in pile if masks[-1][catalogue.rows[entry.card.slug]]]
            wants.append(Want(text, describe(query), at_least, _size(matches)))
    raise_any(problems)
    kinds: Counter[tuple[bool, ...]] = Counter()
    for entry in pile:
        kinds[tuple(bool(mask[catalogue.rows[entry.card.slug]]) for mask in masks)] += entry.quantity
    size = _size(pile)
    drawn = min(drawn, size)
    hands = _hands(kinds, tuple(want.at_least for want in wants), drawn)
    return Odds(zone, size, drawn, wants, Fraction(hands, comb(size, drawn)))


def sample_hand(
    catalogue: Catalogue, deck: DeckList, seed: int, size: int | None = None, zone: str | None = None
) -> list[Card]:
    """The top of the shuffled pile. With the same seed, a larger hand begins with the smaller one."""
    size = catalogue.definition.hand_size if size is None else size
    LIMITS.enforce("drawn_cards", size, "{} cards would be drawn", field="size")
    pile = deck.in_zone(draw_zone(catalogue, deck, zone))
    ends = list(accumulate(entry.quantity for entry in pile))
    total = _size(pile)
    chance = random.Random(seed)
    hand = []
    # Fisher and Yates's shuffle, holding only the places that moved, since a pile may have millions.
    moved: dict[int, int] = {}
    for top in range(min(size, total)):
        place = chance.randrange(top, total)
        hand.append(pile[bisect_right(ends, moved.get(place, place))].card)
        moved[place] = moved.get(top, top)
    return hand


def _hands(kinds: Mapping[tuple[bool, ...], int], needs: tuple[int, ...], drawn: int) -> int:
    """How many hands meet every need, given the copies of each kind: the cards that match the same queries.

    Kinds are dealt one after another. Part-hands with the same needs and draws left are counted together.
    """
    partial = {(needs, drawn): 1}
    steps = 0
    for matches, copies in kinds.items():
        if not any(matches):
            continue
        steps += sum(min(copies, left) + 1 for _, left in partial)
        LIMITS.enforce("odds_steps", steps, "These odds take at least {} steps to work out", field="wanted")
        choices = [comb(copies, taken) for taken in range(min(copies, drawn) + 1)]
        dealt: Counter[tuple[tuple[int, ...], int]] = Counter()
        for (unmet, left), ways in partial.items():
            for taken, choice in enumerate(choices[: left + 1]):
                still = tuple(
                    max(need - taken * match, 0) for need, match in zip(unmet, matches, strict=True)
                )
                if max(still) <= left - taken:
                    dealt[still, left - taken] += ways * choice
        partial = dealt
    others = sum(copies for matches, copies in kinds.items() if not any(matches))
    return sum(ways * comb(others, left) for (unmet, left), ways in partial.items() if not any(unmet))


def _size(entries: Sequence[Entry]) -> int:
    return sum(entry.quantity for entry in entries)
