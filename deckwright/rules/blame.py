"""Which of the cards that a broken rule counts are at fault."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import distinct_name
from deckwright.core.card import Card
from deckwright.rules.amounts import Amount, Check, Step, Tally, parts
from deckwright.rules.evaluator import IndexedEntry
from deckwright.rules.groups import Groups
from deckwright.rules.operations import TOLERANCE
from deckwright.rules.readers import Reading


class CardNames(Sequence[str]):
    """The cards at fault, found and named only when asked for: a message gives a few names, or none."""

    def __init__(self, catalogue: Catalogue, find: Callable[[], list[Card]], *, distinct: bool) -> None:
        self._catalogue, self._find, self._distinct = catalogue, find, distinct

    @cached_property
    def _cards(self) -> list[Card]:
        return self._find()

    def __len__(self) -> int:
        return len(self._cards)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        card = self._cards[index]
        return distinct_name(self._catalogue, card) if self._distinct else card.name


def at_fault(
    check: Check,
    reading: Reading,
    rows: Sequence[int],
    lines: Sequence[IndexedEntry],
    leading: Collection[int],
) -> Sequence[int]:
    """All of a total's cards; but of too many values, too wide a range or repeats, just the odd ones."""
    (_, actual, least, most), measure = reading, check.measure
    copies: Counter[int] = Counter()
    counted = set(rows)
    if isinstance(measure, Tally) and measure.numbers is not None:
        return [
            row
            for row in rows
            if (n := measure.numbers.item(row)) - most > TOLERANCE or least - n > TOLERANCE
        ] or rows
    if not actual > most:
        return rows
    if isinstance(measure, Tally) and (values := measure.once_for) and values.members is not None:
        for row, _, count in lines:
            if row in counted:
                copies.update(dict.fromkeys(values.of(row), count))
        bounding = {zone for part in parts(check.max) if isinstance(part, Tally) for zone in part.zones}
        if not bounding.issuperset(measure.zones):  # the bound comes from some of the deck's own cards
            leading = {*leading, *(row for row, zone, _ in lines if zone in bounding)}
        led = {value for row in leading for value in values.of(row)}
        rarest = sorted(copies, key=lambda value: (value in led, copies[value]))
        odd = set(rarest[: math.ceil(actual - most - TOLERANCE)])
        return [row for row in rows if odd.intersection(values.of(row))]
    if values := _repeats_of(measure):
        for row, zone, count in lines:
            if row in counted and zone in check.members.zones:
                copies.update(dict.fromkeys(values.of(row), count))
        return [row for row in rows if any(copies[value] > 1 for value in values.of(row))] or rows
    ends = [part for part in parts(measure) if isinstance(part, Tally)]
    if len(ends) == 2 and ends[0].extreme * ends[1].extreme < 0 and (numbers := ends[0].numbers) is not None:
        for row, _, count in lines:
            if row in counted:
                copies[row] += count
        own, counts = numbers[list(copies)], np.array(list(copies.values()))
        windows = ((own >= low) & (own - low <= most + TOLERANCE) for low in dict.fromkeys(own.tolist()))
        usual = set(compress(copies, max(windows, key=lambda window: counts[window].sum(), default=())))
        return [row for row in rows if row not in usual] or rows
    return rows


def _repeats_of(measure: Amount) -> Groups | None:
    """The field's groups, if the measure is `copies - distinct(field)`."""
    match measure:
        case Step("-", (Tally(once_for=None, extreme=0), Tally(once_for=groups))):
            return groups
    return None
