"""Looking for the shortest repair: over choices of leaders, and for each over budgets of added copies."""

import itertools
import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from deckwright.cards.catalogue.columns import mask_of
from deckwright.validation.repair.model import Model
from deckwright.validation.repair.program import ZERO, OutOfTime, Solution
from deckwright.validation.repair.stock import Task
from deckwright.validation.rules.binding import Check
from deckwright.validation.rules.decklist import DeckList, build_deck
from deckwright.validation.rules.ledger import Ledger, Line
from deckwright.validation.rules.rulebook import Rulebook

# A small budget makes a tight program, and nearly every repair fits in it.
BUDGETS = (100, 10_000)
_MANY_CARDS, _FEW_CARDS = 2_500, 150
_TIE_NODES = 50  # spent on choosing among equal repairs before only their length is pursued

Leaders = Mapping[str, int | None]


class Search:
    """Keeps the best deck that the judge has confirmed. `proved` holds while nothing is left unsettled."""

    def __init__(self, rulebook: Rulebook, task: Task, deadline: float) -> None:
        self.best: DeckList | None = None
        self.proved = True
        self._first_tried: Leaders = {}
        self._rulebook, self._task, self._deadline = rulebook, task, deadline
        self._length = math.inf

    def run(self, options: Mapping[str, Sequence[int | None]]) -> None:
        """Try each choice of leaders, given the rows that may lead each zone."""
        try:
            for leaders in self._choices(options):
                self._check_time()
                self._first_tried = self._first_tried or leaders
                if self._distance(self._led_by(leaders)) < self._length:
                    self._solve(leaders)
        except OutOfTime:
            self.proved = False

    def conflicts(self) -> list[str]:
        """Rules that no deck can keep together, pared down while time allows until each one is needed."""
        leaders = {zone: self._first_tried[zone] for zone in self._rulebook.leader_kinds}
        ledger, checks = self._checks(leaders)
        task = replace(self._task, leaders=leaders)
        try:
            for check in reversed(checks.copy()):
                rest = [each for each in checks if each is not check]
                programs = (Model(ledger, rest, task, budget, self._deadline).program for budget in BUDGETS)
                if all(program.minimise(ZERO, gap=1).bound == math.inf for program in programs):
                    checks = rest
        except OutOfTime:
            pass
        return [check.rule.id for check in checks]

    def _solve(self, leaders: Leaders) -> None:
        ledger, checks = self._checks(leaders)
        task = replace(self._task, leaders=leaders)
        if not self.best and len(rows := np.flatnonzero(task.allowed)) > _MANY_CARDS:
            # Among so many cards, a first try with a few gives something to answer with if time runs out.
            likest = rows[np.argsort(-task.likeness[rows], kind="stable")[:_FEW_CARDS]]
            few = mask_of(np.concatenate([likest, rows[:: len(rows) // _FEW_CARDS]]), len(task.allowed))
            self._try(Model(ledger, checks, replace(task, allowed=few), BUDGETS[0], self._deadline))
        for budget in BUDGETS:
            model = Model(ledger, checks, task, int(min(budget, self._length)), self._deadline)
            self._settle(model)
            self.proved &= model.program.exact
            if self._length - 1 <= budget:
                return

    def _settle(self, model: Model) -> None:
        """Find the model's shortest repair, or prove that it has none shorter than the best so far."""
        program, changes = model.program, model.stock.changes
        if (bound := self._try(model)) == math.inf or bound > self._length - 0.5:
            return
        if self.best:
            program.require(changes, highest=self._length - 1)
        solution = program.minimise(changes, gap=0.9)
        self._offer(model, solution)
        self.proved &= solution.bound == math.inf or solution.bound > self._length - 0.95

    def _try(self, model: Model) -> float:
        """Look briefly for a shorter repair of cards like the deck's, and give the bound on its cost."""
        program, stock = model.program, model.stock
        if self.best:
            program.require(stock.changes, highest=self._length - 1)
        # Every dislike is at most 1, so that all of them together weigh less than half a change.
        weight = 0.5 / (program.bounds(stock.changes)[1] + 1)
        solution = program.minimise(stock.changes + stock.dislike * weight, gap=weight / 50, nodes=_TIE_NODES)
        self._offer(model, solution)
        return solution.bound

    def _offer(self, model: Model, solution: Solution) -> None:
        if solution.values is not None:
            lines = list(model.stock.lines(solution))
            deck = self._deck(lines)
            if (length := self._distance(lines)) < self._length and self._rulebook.judge(deck).legal:
                self.best, self._length = deck, length

    def _choices(self, options: Mapping[str, Sequence[int | None]]) -> Iterator[Leaders]:
        choices = (dict(zip(options, rows, strict=True)) for rows in itertools.product(*options.values()))
        if sum(len(rows) > 1 for rows in options.values()) == 1:
            yield from self._ranked(choices)
        yield from choices

    def _ranked(self, choices: Iterator[Leaders]) -> list[Leaders]:
        """One of each kind of choice, nearest to legal first, for as many as a third of the time allows."""
        stop = time.monotonic() + (self._deadline - time.monotonic()) / 3
        held = {row for row, _, _ in self._task.lines}
        ranks: dict[tuple, tuple[tuple[bool, float], Leaders]] = {}
        for leaders in choices:
            ledger = self._checks(leaders)[0]
            kind = tuple(
                row
                if row is None or row in held
                else (self._rulebook.leader_kinds[zone][row], ledger.kinds[row])
                for zone, row in leaders.items()
                if zone in self._rulebook.leader_kinds
            )
            if kind not in ranks:
                lines = self._led_by(leaders)
                faults = self._rulebook.judge(self._deck(lines)).violations
                misses = (
                    max(each.actual - (each.max or 0), (each.min or 0) - each.actual) for each in faults
                )
                ranks[kind] = ((None in leaders.values(), self._distance(lines) + sum(misses)), leaders)
            if time.monotonic() > stop:
                break
        return [leaders for _, leaders in sorted(ranks.values(), key=lambda pair: pair[0])]

    def _checks(self, leaders: Leaders) -> tuple[Ledger, list[Check]]:
        read = self._rulebook.leader_kinds
        ledger = self._rulebook.ledger({zone: row for zone in read if (row := leaders[zone]) is not None})
        return ledger, [check for check in ledger.checks if check.rule.severity == "error"]

    def _led_by(self, leaders: Leaders) -> list[Line]:
        """The deck with these leaders, and no other change."""
        lines = [line for line in self._task.lines if leaders.get(line[1], line[0]) == line[0]]
        led = {zone for _, zone, _ in lines}
        return lines + [
            (row, zone, 1) for zone, row in leaders.items() if row is not None and zone not in led
        ]

    def _distance(self, lines: Sequence[Line]) -> int:
        changes = Counter({(row, zone): -copies for row, zone, copies in self._task.lines})
        for row, zone, copies in lines:
            changes[row, zone] += copies
        return sum(map(abs, changes.values()))

    def _deck(self, lines: Sequence[Line]) -> DeckList:
        catalogue = self._rulebook.catalogue
        return build_deck(catalogue, [(catalogue.cards[row], zone, copies) for row, zone, copies in lines])

    def _check_time(self) -> None:
        if time.monotonic() >= self._deadline:
            raise OutOfTime


def leader_options(rulebook: Rulebook, task: Task, zone: str) -> list[int | None]:
    """Every card that could lead a zone, most like the deck first, and then no card at all."""
    fits = task.allowed.copy()
    fits[[row for row, place, _ in task.lines if place == zone]] = True
    rows = np.flatnonzero(fits & rulebook.accepts[zone])
    return [*rows[np.argsort(-task.likeness[rows], kind="stable")].tolist(), None]
