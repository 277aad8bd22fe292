"""Cards to add to a deck, each with its reason."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckwright.catalogue import Mask
from deckwright.collection.holdings import Copies
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.decklist.deck import DeckList
from deckwright.decklist.zones import default_zone
from deckwright.repair import suggestible
from deckwright.repair.likeness import likeness
from deckwright.rules.room import RoomFinder
from deckwright.rules.rulebook import Rulebook
from deckwright.usage.played import NO_LEADER
from deckwright.usage.usage import FEWEST_DECKS, Usage, leader_zone

_PRIOR = 0.5  # a card's share counts as this many cards of the deck, so it leads only while the deck is tiny
_LEAST_SCORE = 0.005
_TELLING = 0.3  # from this share of its leader's decks, that is the reason given
_TRIED = 3  # times the number asked for, before all cards' room is worked out at once


class Suggestion(NamedTuple):
    card: Card
    zone: str
    reason: str
    share: float | None  # the one in the reason; None for a card that is only like the deck's


@dataclass(frozen=True)
class Suggestions:
    results: list[Suggestion]
    basis: Literal["decks", "likeness"]
    decks: int  # distinct, public and legal

    @property
    def message(self) -> str:
        if not self.results:
            return "No other card has room in this deck."
        if self.basis == "decks":
            return f"Learnt from {self.decks:,} public legal decks."
        few = (
            "Few public decks are like this one"
            if self.decks >= FEWEST_DECKS
            else "This game has few public decks"
        )
        return f"{few}, so these cards are picked for being like the deck's own."


def suggest(
    rulebook: Rulebook,
    deck: DeckList,
    usage: Usage,
    limit: int,
    *,
    owned: Copies | None = None,
    among: Mask | None = None,
) -> Suggestions:
    """The best first. The deck holds none of them, and has room for each."""
    finder = _Finder(rulebook.for_deck(deck), deck, usage, limit)
    allowed = finder.rulebook.playable & suggestible(rulebook)
    allowed[finder.rows] = False
    for mask in (among, None if owned is None else owned > 0):
        allowed &= True if mask is None else mask
    results = list(finder.learnt(allowed)) if usage.learnt_from >= FEWEST_DECKS else []
    basis: Literal["decks", "likeness"] = "decks" if results else "likeness"
    if len(results) < limit:
        allowed[[rulebook.catalogue.rows[each.card.slug] for each in results]] = False
        results += finder.alike(allowed, limit - len(results))
    return Suggestions(results, basis, usage.learnt_from)


def percent(share: float) -> str:
    """Never rounded to all or none."""
    return f"{min(max(round(100 * share), 1), 99) if 0 < share < 1 else round(100 * share)}%"


class _Finder:
    def __init__(self, rulebook: Rulebook, deck: DeckList, usage: Usage, limit: int) -> None:
        self.rulebook, self._usage, self._limit = rulebook, usage, limit
        counted = rulebook.catalogue.definition.counted_zones
        self._lines = [line for line in rulebook.lines(deck) if line.zone in counted]
        self.rows = [rulebook.catalogue.rows[entry.card.slug] for entry in deck.entries]
        self._room = RoomFinder(rulebook, deck, LIMITS.room_seconds)
        zone = rulebook.catalogue.memo.get(("leader zone", rulebook.format), lambda: leader_zone(rulebook))
        self._leader = usage.leader_of(entry.card for entry in deck.entries if entry.zone == zone)
        if self._leader != NO_LEADER and usage.led_by(self._leader)[0] < FEWEST_DECKS:
            self._leader = NO_LEADER
        self._addable: Mask | None = None

    def learnt(self, allowed: Mask) -> Iterator[Suggestion]:
        usage, pairings = self._usage, self._usage.pairings
        held = np.unique(usage.columns[[row for row, _, _ in self._lines]])
        held = held[(held >= 0) & (held < len(pairings))]
        shares = usage.led_by(self._leader)[1]
        scores = pairings.scores(held) + shares[: len(pairings)] * _PRIOR / (1 + len(held)) ** 2
        scores[(scores < _LEAST_SCORE) | (shares[: len(pairings)] + (self._leader != NO_LEADER) == 0)] = 0
        found = list(self._fitting(usage.by_row(scores) * allowed, self._limit, self._usual_zone))
        columns = usage.columns[[row for row, _ in found]]
        for (row, zone), column, pair in zip(
            found, columns.tolist(), self._pairs(held, columns), strict=True
        ):
            share, whose = (
                shares.item(column),
                "decks" if self._leader == NO_LEADER else "this leader's decks",
            )
            if pair and (self._leader == NO_LEADER or (share < _TELLING and pair[1] > share)):
                share, whose = pair[1], f"decks with {pair[0].name}"
            elif not share:
                share, whose = usage.led_by(NO_LEADER)[1].item(column), "decks"
            yield Suggestion(usage.catalogue.cards[row], zone, f"in {percent(share)} of {whose}", share)

    def _pairs(self, held: NDArray[np.intp], columns: NDArray[np.intp]) -> list[tuple[Card, float] | None]:
        """For each column, the deck's card that speaks most for it, and the part of its decks with both."""
        usage, pairings = self._usage, self._usage.pairings
        places = np.full(len(pairings), -1, dtype=np.int16)
        places[columns] = range(len(columns))
        held = held[pairings.holders[held] >= FEWEST_DECKS]
        places = places.take(pairings.partners[held])
        by, at = np.nonzero(places >= 0)
        sources = held[by]
        shares = pairings.together[sources, at] / pairings.holders[sources]
        strengths = pairings.weights[sources, at] * shares
        order = np.argsort(strengths)
        order = order[strengths[order] > 0]
        best = dict(zip(places[by, at][order].tolist(), order.tolist(), strict=True))  # the last is kept
        cards = usage.catalogue.cards
        return [
            (cards[usage.rows[sources[best[place]]]], shares.item(best[place])) if place in best else None
            for place in range(len(columns))
        ]

    def alike(self, allowed: Mask, count: int) -> Iterator[Suggestion]:
        catalogue = self._usage.catalogue
        scores = (likeness(catalogue, self._lines) + self._usage.shares / 10 + 1e-6) * allowed
        reason = "like the deck's other cards" if self._lines else "legal in this format"
        for row, zone in self._fitting(
            scores, count, lambda row: default_zone(catalogue, catalogue.cards[row])
        ):
            yield Suggestion(catalogue.cards[row], zone, reason, None)

    def _usual_zone(self, row: int) -> str:
        catalogue, zone = self._usage.catalogue, str(self._usage.decks.card_zones[self._usage.columns[row]])
        is_open = zone in self.rulebook.accepts and self.rulebook.accepts[zone][row]
        return zone if is_open else default_zone(catalogue, catalogue.cards[row])

    def _fitting(
        self, scores: NDArray[np.float64], count: int, zone_of: Callable[[int], str]
    ) -> Iterator[tuple[int, str]]:
        """The best rows that have room, with their zones."""
        rows = np.flatnonzero(scores)
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        for part in (rows[: _TRIED * count], rows[_TRIED * count :]):
            if len(part) > _TRIED * self._limit:
                self._addable = self._room.addable(None) if self._addable is None else self._addable
                part = part[self._addable[part]]
            for row in part.tolist():
                if self._room.fits(row, zone := zone_of(row)):
                    yield row, zone
                    if not (count := count - 1):
                        return
