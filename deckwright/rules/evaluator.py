"""Reading a deck against bound rules: add its lines to the tallies, then evaluate each check."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckwright.catalogue import Mask
from deckwright.rules.amounts import Check, Overflow, Tally, is_absent, parts
from deckwright.rules.choices import Offer
from deckwright.rules.groups import ALONE
from deckwright.rules.readers import WHOLE, Computation, Reader, Reading, Totals, reader

__all__ = [
    "WHOLE",
    "Computation",
    "Evaluator",
    "IndexedEntry",
    "Reader",
    "Reading",
    "Totals",
    "counted",
    "number_kinds",
]
_Share = tuple[int, int, float]  # a tally's index, a group, a weight
_Shares = tuple[list[_Share], list[tuple[_Share, tuple[int, int, int]]]]  # for each copy; once


class IndexedEntry(NamedTuple):
    """A deck's entry with its card as a catalogue row, by which every array of the rules is read."""

    row: int
    zone: str
    copies: int


class _Ceiling(NamedTuple):
    """A check with a maximum, and the indexes of the tallies that can move it."""

    check: Check
    read: Reader
    whole: set[int]
    grouped: set[int]

    @classmethod
    def of(cls, check: Check, read: Reader) -> "_Ceiling":
        tallies = [part for part in parts(check.members, *check.amounts) if isinstance(part, Tally)]
        grouped = {tally.index for tally in tallies if tally.groups and tally.groups is check.members.groups}
        return cls(check, read, {tally.index for tally in tallies} - grouped, grouped)


class Evaluator:
    """A format's checks for one situation, ready to read any deck."""

    def __init__(
        self,
        checks: list[Check],
        tallies: list[Tally],
        accepts: Mapping[str, Mask],
        offers: Sequence[Offer] = (),
    ) -> None:
        self.offers = offers  # the choices that apply
        self._extremes = {
            tally.index: max if tally.extreme > 0 else min for tally in tallies if tally.extreme
        }
        self.checks = checks
        self.tallies = tallies
        self.accepts = accepts
        self.readers = [(check, reader(check)) for check in checks]
        self._shares: dict[str, dict[int, _Shares]] = {zone: {} for zone in accepts}

    def totals(self, lines: Iterable[IndexedEntry]) -> Totals:
        totals: Totals = [{} for _ in range(len(self.tallies) + 1)]
        self._add(totals, lines)
        return totals

    def ceilings(self, totals: Totals) -> Iterator[tuple[Check, Reading]]:
        """The readings of the checks that can stop a card."""
        return ((each.check, reading) for each in self._ceilings for reading in each.read(totals, None))

    def ceilings_after(self, totals: Totals, line: IndexedEntry) -> Iterator[tuple[Check, Reading]]:
        """Those readings with one more line, leaving out the ones that it has no part in."""
        totals, moved = self.with_line(totals, line)
        for check, read, whole, grouped in self._ceilings:
            if not whole.isdisjoint(moved):
                groups = None
            elif not grouped.isdisjoint(moved):
                groups = {group for index in grouped for group in moved.get(index, ())}
            else:
                continue
            for reading in read(totals, groups):
                yield check, reading

    def with_line(self, totals: Totals, line: IndexedEntry) -> tuple[Totals, dict[int, list[int]]]:
        """New totals, and by tally the groups that the line adds to."""
        row, zone, _ = line
        each_copy, once = self._shares[zone].get(row) or self._share(row, zone)
        moved: dict[int, list[int]] = {}
        totals = totals.copy()
        for index, group, _ in [*each_copy, *[share for share, _ in once]] if once else each_copy:
            moved.setdefault(index, []).append(group)
            totals[index] = totals[index].copy()
        if once:
            totals[-1] = totals[-1].copy()
        self._add(totals, (line,))
        return totals, moved

    @cached_property
    def _ceilings(self) -> list[_Ceiling]:
        found = [
            _Ceiling.of(check, read)
            for check, read in self.readers
            if check.rule.severity == "error" and not is_absent(check.max)
        ]
        # Outright bans come first: they are the quickest to read, and the plainest reason for a refusal.
        return sorted(found, key=lambda ceiling: ceiling.check.rule.max != 0)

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
                if part.numbers is not None:
                    yield part.numbers
                for groups in filter(None, (part.groups, part.once_for)):
                    yield np.where(part.weights != 0, groups.kinds, 0)
            elif isinstance(part, Overflow):
                for each in part.allowances:
                    yield (fits := each.fits & (part.copies.weights != 0))
                    kinds = [groups.kinds for groups in (each.groups, each.once_for) if groups]
                    yield from (
                        np.where(fits, by_row, 0) for by_row in (*kinds, each.weights) if by_row is not None
                    )

    def _add(self, totals: Totals, lines: Iterable[IndexedEntry]) -> None:
        seen, known = totals[-1], self._shares
        for row, zone, copies in lines:
            each_copy, once = known[zone].get(row) or self._share(row, zone)
            for index, group, weight in each_copy:
                total = totals[index]
                total[group] = total.get(group, 0.0) + weight * copies
            for (index, group, weight), token in once:
                if token not in seen:
                    seen[token] = 1
                    total = totals[index]
                    if index in self._extremes:
                        total[group] = self._extremes[index](total.get(group, weight), weight)
                    else:
                        total[group] = total.get(group, 0.0) + weight

    def _share(self, row: int, zone: str) -> _Shares:
        shares: _Shares = ([], [])
        for tally in self.tallies:
            if zone in tally.zones and (weight := float(tally.weights.item(row))):
                for group in tally.groups.of(row) if tally.groups else (WHOLE,):
                    share = (tally.index, group, weight)
                    if tally.numbers is not None:
                        shares[1].append(
                            ((tally.index, group, tally.numbers.item(row)), (tally.index, group, row))
                        )
                    elif tally.once_for:
                        shares[1].extend(
                            (share, (tally.index, group, each)) for each in tally.once_for.of(row)
                        )
                    else:
                        shares[0].append(share)
        self._shares[zone][row] = shares
        return shares


def counted(check: Check, wanted: Sequence[int], lines: Sequence[IndexedEntry]) -> dict[int, list[int]]:
    """For some of a check's groups, the rows that add to its measure."""
    groups = check.members.groups
    tallies = [part for part in parts(check.measure) if isinstance(part, Tally) and part.groups is groups]
    found: dict[int, list[int]] = {group: [] for group in wanted}
    if groups and groups.members is None and all(groups.kinds.item(group) == ALONE for group in wanted):
        lines = [line for line in lines if line[0] in found]
    for row, zone, _ in lines:
        for tally in tallies or (check.members,):
            if (
                tally.weights.item(row)
                and zone in tally.zones
                and (not tally.once_for or tally.once_for.of(row))
            ):
                for group in groups.of(row) if groups else (WHOLE,):
                    if group in found:
                        found[group].append(row)
    return found


def number_kinds(traits: Iterable[NDArray]) -> NDArray[np.intp]:
    """Number the different combinations of some traits, each given by row."""
    table = np.ascontiguousarray(np.column_stack(list(traits)), dtype=np.float64)
    rows = table.view(np.dtype((np.void, table.shape[1] * table.itemsize))).ravel()
    return np.unique(rows, return_inverse=True)[1]
