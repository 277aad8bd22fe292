"""The metagame: which leaders and cards a period's decks hold."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckwright.catalogue import Mask
from deckwright.core.card import Card
from deckwright.usage.played import NO_LEADER
from deckwright.usage.usage import Usage

_MOST_POINTS = 16
_STEPS = (1, 3, 12, 60, 600, 12_000)  # months


@dataclass(frozen=True)
class Scope:
    """Which decks to count."""

    format: str = ""
    since: date | None = None
    until: date | None = None
    events: bool = False  # only the lists of published events
    top: int | None = None  # only those that placed this well


class LeaderShare(NamedTuple):
    cards: list[Card]
    decks: int
    share: float
    wins: int  # first places at events


class CardShare(NamedTuple):
    card: Card
    decks: int
    share: float
    copies: float  # the mean, in the decks that hold it


class Trend(NamedTuple):
    months: int  # in each period
    starts: list[date]  # of the periods that have decks
    decks: list[int]
    series: list[tuple[list[Card], list[float]]]  # a leader or a card, and its share in each period


def metagame(usage: Usage, scope: Scope) -> "Metagame":
    return usage.memo.get(scope, lambda: Metagame(usage, _chosen(usage, scope)))


def _chosen(usage: Usage, scope: Scope) -> Mask:
    decks = usage.decks
    chosen = decks.is_counted.copy()
    if scope.format:
        chosen &= (decks.format_slugs == scope.format)[decks.formats]
    if scope.since:
        chosen &= decks.days >= np.datetime64(scope.since)
    if scope.until:
        chosen &= decks.days <= np.datetime64(scope.until)
    if scope.events:
        chosen &= decks.is_registered
    if scope.top:
        chosen &= (decks.placings > 0) & (decks.placings <= min(scope.top, 2**31 - 1))
    return chosen


class Metagame:
    def __init__(self, usage: Usage, chosen: Mask) -> None:
        self._usage, self._chosen = usage, chosen
        self.decks = int(np.count_nonzero(chosen))
        self.event_decks = int(np.count_nonzero(chosen & usage.decks.is_registered))

    @cached_property
    def _counts(self) -> tuple[NDArray, NDArray]:
        """By column: the decks that hold the card, and its copies in them all."""
        decks = self._usage.decks
        lines, size = decks.lines_of(self._chosen), len(decks.card_ids)
        columns = decks.columns[lines].astype(np.intp)
        return np.bincount(columns, minlength=size), np.bincount(columns, decks.copies[lines], size)

    @cached_property
    def _leaders(self) -> list[tuple[int, LeaderShare]]:
        decks = self._usage.decks
        led, size = self._chosen & (decks.leaders != NO_LEADER), len(decks.leader_ids)
        counts = np.bincount(decks.leaders[led], minlength=size)
        wins = np.bincount(decks.leaders[led & (decks.placings == 1)], minlength=size)
        found = [
            (each, LeaderShare(cards, counts.item(each), counts.item(each) / self.decks, wins.item(each)))
            for each in np.flatnonzero(counts).tolist()
            if (cards := self._usage.leader_cards(each))
        ]
        return sorted(found, key=lambda pair: (-pair[1].decks, pair[1].cards[0].name))

    @property
    def leaders(self) -> list[LeaderShare]:
        return [share for _, share in self._leaders]

    def ranked_rows(self, among: Mask | None = None) -> NDArray[np.intp]:
        """The rows of the cards that are played, the most first. Leaders have a list of their own."""
        holders = self._usage.by_row(self._counts[0]) * (True if among is None else among)
        for leader in self.leaders:
            holders[[self._usage.catalogue.rows[card.slug] for card in leader.cards]] -= leader.decks
        rows = np.flatnonzero(holders > 0)
        return rows[np.argsort(-self._usage.by_row(self._counts[0])[rows], kind="stable")]

    def card(self, row: int) -> CardShare:
        column, card = self._usage.columns.item(row), self._usage.catalogue.cards[row]
        if column < 0 or not (decks := self._counts[0].item(column)):
            return CardShare(card, 0, 0.0, 0.0)
        return CardShare(card, decks, decks / self.decks, self._counts[1].item(column) / decks)

    def played_with(self, row: int, limit: int) -> list[CardShare]:
        """The cards that this one's decks hold most beyond what all do. A share is of this one's decks."""
        usage = self._usage
        if not self.card(row).decks:
            return []

        def find() -> list[CardShare]:
            own = Metagame(usage, self._chosen & usage.decks.holding(usage.columns.item(row)))
            shares, usual = (usage.by_row(each._counts[0] / each.decks) for each in (own, self))
            scores = (shares - 0.9 * usual) * (shares > 0)  # a card in every deck still has a list
            scores[row] = 0
            rows = np.flatnonzero(scores > 0)
            return [
                own.card(each) for each in rows[np.argsort(-scores[rows], kind="stable")[:limit]].tolist()
            ]

        return usage.memo.get((self, row, limit), find)

    def trend(self, count: int) -> Trend:
        """The first few leaders over time; in a game with none, the first few cards."""
        return self._usage.memo.get((self, count), lambda: self._trend(count))

    def _trend(self, count: int) -> Trend:
        usage, decks = self._usage, self._usage.decks
        months = decks.days[self._chosen].astype("datetime64[M]").astype(np.int64)
        step = next(each for each in _STEPS if not self.decks or np.ptp(months // each) < _MOST_POINTS)
        periods, places, totals = np.unique(months // step, return_inverse=True, return_counts=True)
        subjects = [(share.cards, decks.leaders == leader) for leader, share in self._leaders[:count]] or [
            ([usage.catalogue.cards[row]], decks.holding(usage.columns.item(row)))
            for row in self.ranked_rows()[:count].tolist()
        ]
        series = [
            (cards, (np.bincount(places, has[self._chosen], len(periods)) / totals).tolist())
            for cards, has in subjects
        ]
        starts = [
            date(max(1970 + each * step // 12, 1), each * step % 12 + 1, 1) for each in periods.tolist()
        ]
        return Trend(step, starts, totals.tolist(), series)
