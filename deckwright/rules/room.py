"""Room left: the copies that a deck can take before it goes over a maximum, or further over one.

A minimum never stops a card, since a deck in the making is short of most of them.
"""

import math
import time
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from deckwright.catalogue import Mask
from deckwright.catalogue.columns import mask_of
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.memo import Memo
from deckwright.decklist.deck import DeckList
from deckwright.decklist.zones import default_zone
from deckwright.rules.amounts import Check, Overflow, Tally
from deckwright.rules.compiler import ZONE_RULE
from deckwright.rules.evaluator import Evaluator, IndexedEntry, Reading, Totals
from deckwright.rules.judge import Judge
from deckwright.rules.operations import TOLERANCE, shown

# Where a bound moves with the deck, a count that is too many may be followed by one that is not.
# So many counts are then tried one by one before the search starts to stride.
_ONE_BY_ONE = 64
_MOST_TOTALS = 32  # kept for the other rules that a leader, or a card's own, would bring


class Room(NamedTuple):
    copies: int | None  # None where no rule ever stops the card
    rule: str | None
    message: str


class RoomFinder:
    """Asks the judge's own evaluator about the deck with more copies, so the two cannot disagree."""

    def __init__(self, judge: Judge, deck: DeckList, seconds: float = math.inf) -> None:
        self._deadline = time.thread_time() + seconds
        self._judge = judge = judge.for_deck(deck)
        self._lines, self._choices = judge.lines(deck), deck.choices
        self._evaluator = evaluator = judge.evaluator_for(self._lines, deck.choices)
        self._leaders, self._setting = judge.leaders(self._lines), judge.setting(self._lines, deck.choices)
        self._leading = judge.leading_zones | {zone for zone, _, _ in self._setting.unions}
        self._totals = evaluator.totals(self._lines)
        self._held = {row for row, _, _ in self._lines}
        self._over = {
            (check.rule, group): actual - most
            for check, (group, actual, _, most) in evaluator.ceilings(self._totals)
            if actual > most
        }
        self._steady = all(
            isinstance(check.measure, Tally) and check.is_fixed and not check.discounts
            for check in evaluator.checks
        )
        self._stops: dict[tuple[int, str], int | None] = {}
        self._fitting: set[tuple[int, str]] = set()
        self._rules_with, self._other_totals = Memo(size=1), Memo(size=_MOST_TOTALS)

    def room(self, card: Card, zone: str | None) -> Room:
        row, zone = self._place(card, zone)
        if not self._judge.accepts[zone][row]:
            return Room(0, ZONE_RULE, self._judge.misplaced(IndexedEntry(row, zone, 1)).message)
        if (key := self._kind(row, zone)) not in self._stops:
            self._stops[key] = self._first_stop(row, zone)
        stop = self._stops[key]
        return Room(None, None, "") if stop is None else self._stopped(IndexedEntry(row, zone, stop))

    def refusal(self, card: Card, zone: str | None) -> str:
        row, zone = self._place(card, zone)
        if not self._judge.accepts[zone][row]:
            return self._judge.misplaced(IndexedEntry(row, zone, 1)).message
        if (kind := self._kind(row, zone)) in self._fitting:
            return ""
        if not (message := self._stopped(IndexedEntry(row, zone, 1)).message):
            self._fitting.add(kind)
        return message

    def fits(self, row: int, zone: str) -> bool:
        """Whether there is room for one more copy. Quicker than `refusal`, as it finds no words."""
        if not self._judge.accepts[zone][row]:
            return False
        if (kind := self._kind(row, zone)) not in self._fitting and self._excess(IndexedEntry(row, zone, 1)):
            return False
        self._fitting.add(kind)
        return True

    def addable(self, zone: str | None) -> Mask:
        judge, catalogue = self._judge, self._judge.catalogue
        apart = mask_of(list(self._held), len(catalogue))
        for unled in judge.leader_kinds.keys() - {line[1] for line in self._lines}:
            apart |= judge.accepts[unled]  # a first leader brings rules of its own, so each is tried
        for several in self._leading - judge.leader_kinds.keys():
            if zone in (None, several):
                apart |= judge.accepts[several]
        apart |= judge.bearers.mask
        kinds = np.where(apart, len(catalogue) + np.arange(len(catalogue)), self._evaluator.kinds)
        _, firsts, inverse = np.unique(kinds, return_index=True, return_inverse=True)
        fits = []
        for row in firsts.tolist():
            place = zone or default_zone(catalogue, catalogue.cards[row])
            fits.append(judge.accepts[place][row] and not self._excess(IndexedEntry(row, place, 1)))
        return np.array(fits, dtype=bool)[inverse]

    def _place(self, card: Card, zone: str | None) -> tuple[int, str]:
        catalogue = self._judge.catalogue
        return catalogue.rows[card.slug], zone or default_zone(catalogue, card)

    def _kind(self, row: int, zone: str) -> tuple[int, str]:
        """Equal for cards that must have the same room."""
        alone = row in self._held or zone in self._leading or row in self._judge.bearers.rows
        return -1 - row if alone else self._evaluator.kinds.item(row), zone

    def _stopped(self, line: IndexedEntry) -> Room:
        """What stops a line whose last copy is the first that may not fit."""
        if not (excess := self._excess(line)):
            return Room(None, None, "")
        check, reading, evaluator = excess
        lines = [*self._lines, line]
        if isinstance(check.measure, Overflow):
            totals, _ = evaluator.with_line(self._totals_under(evaluator), line)
            message, none_allowed = self._judge.violations(check, [reading], lines, totals)[0].message, False
        else:
            message, none_allowed = self._judge.complaint(check, reading, lines), shown(reading[3]) == 0
        return Room(
            line[2] - 1, check.rule.id, message if none_allowed else f"With {line[2]} more: {message}"
        )

    def _first_stop(self, row: int, zone: str) -> int | None:
        fits, tried = 0, 1
        while not self._excess(IndexedEntry(row, zone, tried)):
            if tried >= LIMITS.line_copies:
                return None
            step = (
                tried if (self._steady and row not in self._judge.bearers.rows) or tried >= _ONE_BY_ONE else 1
            )
            fits, tried = tried, min(tried + step, LIMITS.line_copies)
        while tried - fits > 1:
            middle = (fits + tried) // 2
            fits, tried = (fits, middle) if self._excess(IndexedEntry(row, zone, middle)) else (middle, tried)
        return tried

    def _excess(self, line: IndexedEntry) -> tuple[Check, Reading, Evaluator] | None:
        """The first maximum that one more line would take the deck over, or further over."""
        if self._deadline < math.inf and time.thread_time() > self._deadline:
            raise LIMITS.exceeded("room_seconds", "Finding the room in this deck takes too many seconds")
        for evaluator, readings in self._readings(line):
            for check, reading in readings:
                group, actual, _, most = reading
                if actual > most and actual - most > self._over.get((check.rule, group), 0.0) + TOLERANCE:
                    return check, reading, evaluator
        return None

    def _readings(self, line: IndexedEntry) -> Iterator[tuple[Evaluator, Iterator[tuple[Check, Reading]]]]:
        row, zone, _ = line
        keeps_rules, other = True, None
        if zone in self._leading or row in self._judge.bearers.rows:
            keeps_rules, other = self._rules_with.get((row, zone), lambda: self._changed_rules(line))
        if keeps_rules:
            yield self._evaluator, self._evaluator.ceilings_after(self._totals, line)
        if other:
            yield other, other.ceilings(other.with_line(self._totals_under(other), line)[0])

    def _changed_rules(self, line: IndexedEntry) -> tuple[bool, Evaluator | None]:
        """With any copies of a line's card: whether the deck's evaluator still holds, and any other one."""
        judge, brought = self._judge, self._judge.brought_by([line])
        lines = [*(self._lines if any(each.unions for each in brought) else self._deciding), line]
        if line.zone in self._leading or not all(each.only_restricts for each in brought):
            return False, judge.evaluator_for(lines, self._choices)
        if not brought:
            return True, None
        # Binding just its own rules is far quicker than binding all again.
        own = [rule for each in brought for rule in each.rules]
        return True, judge.bind(self._leaders, judge.setting(lines, self._choices), only=own)

    @cached_property
    def _deciding(self) -> list[IndexedEntry]:
        """The lines that decide which rules hold: leaders, cards with rules, and one of each filled zone."""
        bearers, lasts = self._judge.bearers.rows, {line.zone: line for line in self._lines}
        return [
            line
            for line in self._lines
            if line.zone in self._leading or line.row in bearers or line is lasts[line.zone]
        ]

    def _totals_under(self, evaluator: Evaluator) -> Totals:
        return self._other_totals.get(evaluator, lambda: evaluator.totals(self._lines))
