"""Reading a deck against bound rules: add its lines to the tallies, then evaluate each check."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deckwright.cards.catalogue import Mask
from deckwright.validation.rules.binding import Amount, Check, Step, Tally, is_absent, parts
from deckwright.validation.rules.operations import OPERATIONS, TOLERANCE

Line = tuple[int, str, int]  # a card's row, its zone, its copies
Totals = list[dict[Any, float]]  # for each tally, by group; and last, what has been counted once
Reading = tuple[int, float, float, float]  # a group, its measure, its min, its max
Evaluator = Callable[[Totals, int], float]
WHOLE = -1  # the one group of a rule or tally that has none

_Share = tuple[int, int, float]  # a tally's index, a group, a weight
_Shares = tuple[list[_Share], list[tuple[_Share, tuple[int, int, int]]]]  # for each copy; once


class Ledger:
    """A format's checks for one choice of leaders, ready to read any deck."""

    def __init__(self, checks: list[Check], tallies: list[Tally], accepts: Mapping[str, Mask]) -> None:
        self.checks = checks
        self.tallies = tallies
        self.accepts = accepts
        self.readers = [(check, _reader(check)) for check in checks]
        # Outright bans come first: they are the quickest to read, and the plainest reason for a refusal.
        self.ceilings = sorted(
            (
                pair
                for pair in self.readers
                if pair[0].rule.severity == "error" and not is_absent(pair[0].max)
            ),
            key=lambda pair: pair[0].rule.max != 0,
        )
        self._nothing: Totals = [{} for _ in range(len(tallies) + 1)]
        self._shares: dict[str, dict[int, _Shares]] = {zone: {} for zone in accepts}

    def totals(self, lines: Iterable[Line], onto: Totals | None = None) -> Totals:
        """The tallies of some lines, alone or added to those of others."""
        totals = list(map(dict.copy, onto or self._nothing))
        seen, known = totals[-1], self._shares
        for row, zone, copies in lines:
            each_copy, once = known[zone].get(row) or self._share(row, zone)
            for index, group, weight in each_copy:
                total = totals[index]
                total[group] = total.get(group, 0.0) + weight * copies
            for (index, group, weight), token in once:
                if token not in seen:
                    seen[token] = 1
                    totals[index][group] = totals[index].get(group, 0.0) + weight
        return totals

    def counted(self, check: Check, group: int, lines: Iterable[Line]) -> list[int]:
        """The rows that add to a check's measure in one of its groups."""
        tallies = [part for part in parts(check.measure) if isinstance(part, Tally)] or [check.members]
        wanted = {(tally.index, group if tally.groups else WHOLE) for tally in tallies}
        found = []
        for row, zone, _ in lines:
            each_copy, once = self._shares[zone].get(row) or self._share(row, zone)
            if any(share[:2] in wanted for share in (*each_copy, *(share for share, _ in once))):
                found.append(row)
        return list(dict.fromkeys(found))

    @cached_property
    def kinds(self) -> NDArray[np.intp]:
        """By row: a number that cards share when no rule or zone can tell them apart."""
        return number_kinds(self.traits(self.checks))

    def traits(self, checks: Sequence[Check]) -> Iterator[NDArray]:
        """Everything that the zones and some checks read of each card."""
        yield from self.accepts.values()
        amounts = [each for check in checks for each in (check.members, *check.amounts)]
        for part in {id(part): part for part in parts(*amounts)}.values():
            if isinstance(part, np.ndarray):
                yield np.nan_to_num(part, nan=-math.inf)
            elif isinstance(part, Tally):
                yield part.weights
                for groups in filter(None, (part.groups, part.once_for)):
                    yield np.where(part.weights != 0, groups.kinds, 0)

    def _share(self, row: int, zone: str) -> _Shares:
        shares: _Shares = ([], [])
        for tally in self.tallies:
            if zone in tally.zones and (weight := tally.weights.item(row)):
                for group in tally.groups.of(row) if tally.groups else (WHOLE,):
                    share = (tally.index, group, weight)
                    if tally.once_for:
                        shares[1].extend(
                            (share, (tally.index, group, each)) for each in tally.once_for.of(row)
                        )
                    else:
                        shares[0].append(share)
        self._shares[zone][row] = shares
        return shares


def number_kinds(traits: Iterable[NDArray]) -> NDArray[np.intp]:
    """Number the different combinations of some traits, each given by row."""
    table = np.ascontiguousarray(np.column_stack(list(traits)), dtype=np.float64)
    rows = table.view(np.dtype((np.void, table.shape[1] * table.itemsize))).ravel()
    return np.unique(rows, return_inverse=True)[1]


def _reader(check: Check) -> Callable[[Totals], list[Reading]]:
    """A function from a deck's totals to a reading for each group that the check applies to."""
    least, most, gross = map(_evaluator, (check.min, check.max, check.measure))
    discounts = [_evaluator(each) for each in check.discounts]
    when = None if isinstance(check.when, float) else _evaluator(check.when)
    members, groups = check.members.index, check.members.groups
    fixed = (WHOLE,) if groups is None else range(len(groups.labels)) if groups.fixed else None

    if check.is_cap and fixed is None and when is None:
        none = math.nan
        return lambda totals: [
            (group, held, none, most(totals, group)) for group, held in totals[members].items()
        ]

    def read(totals: Totals) -> list[Reading]:
        readings = []
        for group in totals[members] if fixed is None else fixed:
            if when is None or abs(when(totals, group)) > TOLERANCE:
                actual = gross(totals, group)
                for discount in discounts:
                    actual -= discount(totals, group)
                if math.isfinite(actual):
                    readings.append((group, actual, least(totals, group), most(totals, group)))
        return readings

    return read


def _evaluator(amount: Amount) -> Evaluator:
    if isinstance(amount, Tally):
        index = amount.index
        if amount.groups:
            return lambda totals, group: totals[index].get(group, 0.0)
        return lambda totals, _: totals[index].get(WHOLE, 0.0)
    if isinstance(amount, np.ndarray):
        item: Any = amount.item
        return lambda _, group: item(group)
    if not isinstance(amount, Step):
        return lambda _, __: amount
    function = OPERATIONS[amount.operation].on_numbers
    match [_evaluator(each) for each in amount.arguments]:
        case [test, yes, no]:
            return lambda totals, group: (yes if abs(test(totals, group)) > TOLERANCE else no)(totals, group)
        case [left, _] if isinstance(number := amount.arguments[1], float):
            return lambda totals, group: function(left(totals, group), number)
        case [left, right]:
            return lambda totals, group: function(left(totals, group), right(totals, group))
        case evaluators:
            return lambda totals, group: function(evaluators[0](totals, group))
