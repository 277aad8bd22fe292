"""The cards that a repair may move, as variables. Cards that no rule can tell apart share theirs."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckwright.catalogue import Mask
from deckwright.core.limits import LIMITS
from deckwright.repair.program import Linear, Program, Solution, total, weighted
from deckwright.rules.amounts import Check, Overflow, Tally, parts
from deckwright.rules.caps import plain_caps
from deckwright.rules.evaluator import Evaluator, IndexedEntry, number_kinds
from deckwright.rules.groups import ALONE


@dataclass(frozen=True)
class Task:
    """A deck to repair, and what may be done to it."""

    lines: Sequence[IndexedEntry]
    locked: frozenset[int]
    allowed: Mask  # may be added
    likeness: NDArray[np.float64]
    leaders: Mapping[str, int | None] = field(default_factory=dict)  # the only card that each zone is to hold
    kept: frozenset[tuple[int, str]] = frozenset()  # the rows, with their zones, of which a copy must stay
    kinds: NDArray[np.intp] | None = None  # which cards are alike, where not as the evaluator has it
    owned: "Owned | None" = None
    # By row: how usual a first, second and further copy of a card is in decks like this one, from 0 to 1.
    usual: Mapping[int, Sequence[float]] = field(default_factory=dict)


class Owned(NamedTuple):
    """The most copies of each card that some zones may hold together."""

    zones: tuple[str, ...]
    copies: NDArray[np.float64]

    def covers(self, lines: Sequence[IndexedEntry]) -> bool:
        held: Counter[int] = Counter()
        for row, zone, copies in lines:
            held[row] += copies * (zone in self.zones)
        return all(copies <= self.copies[row] for row, copies in held.items())


@dataclass(eq=False)
class Lot:
    """One card, or several interchangeable ones that the deck does not hold yet."""

    rows: Sequence[int]  # most like the deck first
    caps: list[tuple[tuple[str, ...], int]]  # the most copies of each card, over some zones
    copies: dict[str, Linear] = field(default_factory=dict)  # of all its cards together, by zone
    used: Linear | None = None  # how many of its cards the deck takes, where a rule asks

    def within(self, zones: Sequence[str]) -> list[Linear]:
        return [copies for zone, copies in self.copies.items() if zone in zones]


class Stock:
    def __init__(self, program: Program, evaluator: Evaluator, checks: Sequence[Check], task: Task) -> None:
        self._program, self._task = program, task
        self._tallies = [
            part
            for check in checks
            for part in parts(check.members, *check.amounts)
            if isinstance(part, Tally)
        ]
        self._caps = list(plain_caps(checks))
        kinds = evaluator.kinds if task.kinds is None else task.kinds
        if task.owned:
            self._caps.append((*task.owned, np.ones(len(kinds), dtype=bool)))
            kinds = number_kinds([kinds, task.owned.copies])
        self._held: dict[int, dict[str, int]] = defaultdict(dict)
        for row, zone, copies in task.lines:
            self._held[row][zone] = copies
        self._most = {zone: self._most_in(zone, accepts) for zone, accepts in evaluator.accepts.items()}
        read = {zone for tally in self._tallies for zone in tally.zones}
        self._open = [zone for zone in evaluator.accepts if zone in read and zone not in task.leaders]
        self._moves: list[tuple[float, Linear]] = []  # what counts as changes, with how unwelcome it is
        self._welcome: list[tuple[float, Linear]] = []  # added copies that are usual, with how much
        own = sorted({*self._held, *task.usual, *(row for row in task.leaders.values() if row is not None)})
        self.lots = [self._lot([row]) for row in own]
        for rows in self._interchangeable(kinds, own):
            if self._can_merge(rows[0], checks):
                self.lots.append(self._lot(rows))
            else:
                self.lots += [self._lot([row]) for row in rows]
        self.rows = np.array([lot.rows[0] for lot in self.lots], dtype=np.intp)
        self.changes = total(move for _, move in self._moves)
        self.dislike = weighted(self._moves) - weighted(self._welcome)

    def used(self, lot: Lot) -> Linear:
        """How many different cards the deck takes from a lot of several."""
        if lot.used is None:
            program = self._program
            lot.used = program.variable(0, len(lot.rows))
            program.require(total(lot.copies.values()) - lot.used, lowest=0)
            for zones, cap in lot.caps:
                program.require(total(lot.within(zones)) - lot.used * min(cap, program.budget), highest=0)
        return lot.used

    def lines(self, solution: Solution) -> Iterator[IndexedEntry]:
        """The deck of a solution. A lot's copies are dealt in turn to as few cards as can hold them."""
        for lot in self.lots:
            counts = {zone: count for zone, copies in lot.copies.items() if (count := solution.of(copies))}
            if len(lot.rows) == 1 or not counts:
                yield from (IndexedEntry(lot.rows[0], zone, count) for zone, count in counts.items())
                continue
            needs = [math.ceil(sum(counts.get(zone, 0) for zone in zones) / cap) for zones, cap in lot.caps]
            cards = lot.rows[: max(needs) if lot.used is None else solution.of(lot.used)]
            dealt = [zone for zone, count in counts.items() for _ in range(count)]
            yield from (IndexedEntry(cards[turn % len(cards)], zone, 1) for turn, zone in enumerate(dealt))

    def _most_in(self, zone: str, accepts: Mask) -> NDArray[np.float64]:
        most = np.where(accepts, float(LIMITS.line_copies), 0.0)
        for zones, caps, _ in self._caps:
            most = np.minimum(most, caps) if zone in zones else most
        return most

    def _interchangeable(self, kinds: NDArray[np.intp], own: Sequence[int]) -> Iterator[list[int]]:
        fits = np.zeros(len(kinds), dtype=bool)
        for zone in self._open:
            fits |= self._most[zone] > 0
        fits &= self._task.allowed
        fits[list(own)] = False
        if len(rows := np.flatnonzero(fits)):
            rows = rows[np.lexsort((-self._task.likeness[rows], kinds[rows]))]
            for alike in np.split(rows, np.flatnonzero(np.diff(kinds[rows])) + 1):
                yield alike[: max(self._program.budget, 1)].tolist()

    def _can_merge(self, row: int, checks: Sequence[Check]) -> bool:
        """Whether dealing a lot's copies out in turn keeps every rule that looks at single cards."""
        if any((check.always or not check.is_cap) and _is_alone(check.members, row) for check in checks):
            return False
        for check in checks:
            if isinstance(check.measure, Overflow) and check.members.weights[row]:
                fitting = [each for each in check.measure.allowances if each.fits[row]]
                if any(
                    groups and groups.kinds[row] == ALONE
                    for each in fitting
                    for groups in (each.groups, each.once_for)
                ):
                    return False
        zones = [zone for zone in self._open if self._most[zone][row]]
        if len(zones) == 1:
            return True
        for tally in self._tallies:
            counted = tally.once_for and tally.weights[row] and tally.once_for.kinds[row] == ALONE
            if counted and 0 < len({*zones} & {*tally.zones}) < len(zones):
                return False
        for capped, _ in self._own_caps(row):
            places = [place for place, zone in enumerate(zones) if zone in capped]
            if places and places[-1] - places[0] >= len(places):
                return False
        return True

    def _own_caps(self, row: int) -> list[tuple[tuple[str, ...], int]]:
        return [
            (zones, int(caps[row]))
            for zones, caps, alone in self._caps
            if alone[row] and caps[row] < math.inf
        ]

    def _lot(self, rows: Sequence[int]) -> Lot:
        program, task, row = self._program, self._task, rows[0]
        held, like, lot = self._held.get(row, {}), task.likeness.item(row), Lot(rows, [])
        usual, additions = task.usual.get(row), []
        for zone, most_by_row in self._most.items():
            have, leads = held.get(zone, 0), task.leaders.get(zone) == row
            if not (have or leads or zone in self._open):
                continue
            most = int(most_by_row[row]) if leads or zone not in task.leaders else 0
            copies = Linear({}, have)
            if task.allowed[row] and most > have and (leads or zone in self._open):
                added = program.variable(0, min((most - have) * len(rows), program.budget), spends=True)
                self._moves.append((1 if usual else 1 - like, added))
                additions.append(added)
                copies += added
            if have and row not in task.locked:
                removed = program.variable(max(have - most, 0), have)
                self._moves.append((like, removed))
                copies -= removed
            elif have > most:
                program.require(copies, highest=most)
            if leads or (row, zone) in task.kept:
                program.require(copies, lowest=1)
            if have or copies.terms:
                lot.copies[zone] = copies
                lot.caps.append(((zone,), most))
        for zones, cap in self._own_caps(row):
            if len(within := lot.within(zones)) > 1:
                lot.caps.append((zones, cap))
                program.require(total(within), highest=cap * len(rows))
        if usual and additions:
            self._credit(total(additions), usual[sum(held.values()) :])
        return lot

    def _credit(self, added: Linear, shares: Sequence[float]) -> None:
        """Each further copy is worth no more than the last, so the solver fills these steps in order."""
        steps = [
            (share, self._program.variable(0, count, grain=1)) for share, count in Counter(shares).items()
        ]
        self._program.require(total(step for _, step in steps) - added, highest=0)
        self._welcome += steps


def _is_alone(members: Tally, row: int) -> bool:
    return bool(members.groups and members.weights[row] and members.groups.kinds[row] == ALONE)
