"""Looking for the shortest repair: over choices of leaders, and for each over budgets of added copies."""

import itertools
import math
import operator
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from deckwright.catalogue.columns import mask_of
from deckwright.decklist.deck import Choices, DeckList, Entry, build_deck, values_json
from deckwright.repair.leader_choices import LeaderChoices, Leaders, leader_options
from deckwright.repair.loosening import loosened
from deckwright.repair.model import Model
from deckwright.repair.program import ZERO, OutOfTime, Solution
from deckwright.repair.settings import Settings
from deckwright.repair.stock import Task
from deckwright.rules.amounts import Check
from deckwright.rules.caps import plain_caps
from deckwright.rules.evaluator import Evaluator, IndexedEntry, number_kinds
from deckwright.rules.rulebook import Rulebook
from deckwright.rules.situation import Setting
from deckwright.rules.tree import Rule
from deckwright.rules.verdict import Violation

# A small budget makes a tight program, and nearly every repair fits in it.
BUDGETS = (100, 10_000)
_MANY_CARDS, _FEW_CARDS = 2_500, 150
_SETTINGS_RANKED = 64
_UNUSUAL = 0.02  # the most that a card is liked when no like deck plays it
_TIE_NODES = 50  # spent on choosing among equal repairs before only their length is pursued

__all__ = ["BUDGETS", "Leaders", "Search", "leader_options"]


class _Unheeded(Exception):
    """A solution took a card whose own rules were not yet in the program."""


class Search:
    """Keeps the best deck that the judge has confirmed. `proved` holds while nothing is left unsettled."""

    def __init__(self, rulebook: Rulebook, task: Task, deadline: float, deck: DeckList | None = None) -> None:
        """`deck` gives the choices that were made, and the values on its lines."""
        self._given = deck = deck or DeckList()
        self._settings = Settings(rulebook, task, deck.choices)
        self._leader_choices = LeaderChoices(rulebook)
        self._values = rulebook.values_by_row(deck)
        self.best: DeckList | None = None
        self.proved = True
        self.met: list[Rule] = []  # the rules among which `conflicts` has looked
        self._tried: list[tuple[Leaders, Setting]] = []
        self._rulebook, self._task, self._deadline = rulebook, task, deadline
        self._length = math.inf
        self._leaders: Leaders = {}  # of the best deck
        self._setting = Setting()  # likewise
        self._solving = Setting()
        self._warned: set[str] = set()  # the warnings that it gets

    def run(
        self, options: Mapping[str, Sequence[int | None]], kept: frozenset[tuple[int, str]] = frozenset()
    ) -> None:
        """Try each choice of leaders, given the rows that may lead each zone, and those that must stay."""
        self._task = replace(self._task, kept=kept)
        try:
            for leaders in self._choices(options):
                self._check_time()
                if (distance := self._distance(self._led_by(leaders))) < self._length:
                    for forced, setting in self._settings_for(leaders):
                        self._tried.append((leaders, setting))
                        if distance + forced < self._length:
                            self._solve(leaders, setting)
        except OutOfTime:
            self.proved = False
        self.proved &= self._settings.complete

    def follow(self, usual: Mapping[int, Sequence[float]], deadline: float) -> None:
        """Of the repairs as short as the best, with its leaders, take the one whose copies are most usual."""
        assert self.best is not None
        task, self._deadline, self._solving = self._task, deadline, self._setting
        like, held = task.likeness * _UNUSUAL, list({row for row, _, _ in task.lines})
        like[held] = [(task.likeness[row] + usual.get(row, [0])[0]) / 2 for row in held]
        self._task = task = replace(task, likeness=like, usual=usual)
        taken = [row for row, _, _ in self._rulebook.lines(self.best)]
        few = replace(
            task, leaders=self._leaders, allowed=task.allowed & mask_of([*usual, *taken], len(like))
        )
        with suppress(OutOfTime):
            while True:
                with suppress(_Unheeded):
                    model = Model(
                        *self._checks(self._leaders, self._setting), few, int(self._length), deadline
                    )
                    self._try(model, self._length, is_better=True)
                    return

    def heed_warnings(self) -> None:
        """Rid the best deck of each warning in turn, where that takes no more changes and brings no other."""
        evaluator, checks = self._checks(self._leaders, self._setting)
        task = replace(self._task, leaders=self._leaders)
        advice = [check for check in evaluator.checks if check not in checks]
        with suppress(OutOfTime, _Unheeded):
            for check in advice:
                if check.rule.id in self._warned:
                    kept = [each for each in advice if each is check or each.rule.id not in self._warned]
                    model = Model(evaluator, checks + kept, task, int(self._length), self._deadline)
                    self._solving = self._setting
                    self._try(model, longest=self._length)

    def conflicts(self) -> set[str]:
        """Rules that no deck can keep together, whatever leads it. If time runs out, not all are needed."""
        read = self._rulebook.leader_kinds
        tried = {(*(each[zone] for zone in read), setting): (each, setting) for each, setting in self._tried}
        choices = list(tried.values())
        found = set(self._leader_choices.refusing)
        for index, (choice, setting) in enumerate(choices):
            leaders = {zone: choice[zone] for zone in read}
            evaluator, checks = self._checks(leaders, setting)
            task = replace(self._task, leaders=leaders)
            self.met += [check.rule for check in checks]
            try:
                if found and self._is_impossible(evaluator, [c for c in checks if c.rule.id in found], task):
                    continue
                for check in reversed(checks.copy()):
                    rest = [each for each in checks if each is not check]
                    if check.rule.id not in found and self._is_impossible(evaluator, rest, task):
                        checks = rest
            except OutOfTime:
                if index < len(choices) - 1:
                    return {rule.id for rule in self._rulebook.rules if rule.severity == "error"}
            found |= {check.rule.id for check in checks}
        return found

    def _is_impossible(self, evaluator: Evaluator, checks: Sequence[Check], task: Task) -> bool:
        programs = (Model(evaluator, checks, task, budget, self._deadline).program for budget in BUDGETS)
        return all(program.minimise(ZERO, gap=1).bound == math.inf for program in programs)

    def _settings_for(self, leaders: Leaders) -> Iterator[tuple[float, Setting]]:
        """Each with the copies that it forces out of the deck; in batches, with the fewest first."""
        lines = [line for line in self._led_by(leaders) if line[1] not in leaders]
        settings = self._settings.of(self._read(leaders), self._task.kept)
        while batch := list(itertools.islice(settings, _SETTINGS_RANKED)):
            ranked = []
            for setting in batch:
                self._check_time()
                caps = list(plain_caps(self._checks(leaders, setting)[1])) if len(batch) > 1 else []
                over = (
                    [copies - most[row] for zones, most, _ in caps if zone in zones]
                    for row, zone, copies in lines
                )
                ranked.append((sum(max([0, *each]) for each in over), setting))
            yield from sorted(ranked, key=lambda pair: pair[0])

    def _solve(self, leaders: Leaders, setting: Setting) -> None:
        self._solving = setting
        while True:
            with suppress(_Unheeded):
                return self._solve_heeded(leaders)

    def _solve_heeded(self, leaders: Leaders) -> None:
        evaluator, checks = self._checks(leaders, self._solving)
        task = replace(self._task, leaders=leaders)
        placeable = np.logical_or.reduce(
            [evaluator.accepts[zone] for zone in self._rulebook.catalogue.definition.counted_zones]
        )
        rows = np.flatnonzero(task.allowed & placeable)
        # A card counts again for each rule that takes more than a plain cap to hold it.
        by_card = [each.members for each in checks if each.members.groups and not each.is_cap]
        size = len(rows) + sum(np.count_nonzero(members.weights[rows]) for members in by_card)
        if not self.best and len(rows) > _FEW_CARDS and size > _MANY_CARDS:
            # Among so many cards, a first try with a few gives something to answer with if time runs out.
            likest = rows[np.argsort(-task.likeness[rows], kind="stable")[:_FEW_CARDS]]
            few = mask_of(np.concatenate([likest, rows[:: len(rows) // _FEW_CARDS]]), len(task.allowed))
            self._try(
                Model(evaluator, checks, replace(task, allowed=few), BUDGETS[0], self._deadline), math.inf
            )
        if self.best and self._has_none_shorter(evaluator, checks, task):
            return
        for budget in BUDGETS:
            model = Model(evaluator, checks, task, int(min(budget, self._length)), self._deadline)
            self._settle(model)
            self.proved &= model.program.exact
            if self._length - 1 <= budget:
                return

    def _has_none_shorter(self, evaluator: Evaluator, checks: list[Check], task: Task) -> bool:
        """A quick proof that often spares the full program. False settles nothing."""
        held = {row for row, _, _ in self._led_by(task.leaders)} | {row for row, _, _ in task.lines}
        if all(map(operator.is_, loose := loosened(checks, held), checks)):
            return False
        task = replace(task, kinds=number_kinds(evaluator.traits(loose)))
        model = Model(evaluator, loose, task, int(self._length - 1), self._deadline)
        model.program.require(model.stock.changes, highest=self._length - 1)
        return model.program.minimise(ZERO, gap=1).bound == math.inf and model.program.exact

    def _settle(self, model: Model) -> None:
        """Find the model's shortest repair, or prove that it has none shorter than the best so far."""
        program, changes = model.program, model.stock.changes
        if (bound := self._try(model, self._length - 1)) == math.inf or bound > self._length - 0.5:
            return
        if self.best:
            program.require(changes, highest=self._length - 1)
        solution = program.minimise(changes, gap=0.9)
        self._offer(model, solution)
        self.proved &= solution.bound == math.inf or solution.bound > self._length - 0.95

    def _try(self, model: Model, longest: float, *, is_better: bool = False) -> float:
        """Look briefly for a repair of cards like the deck's, and give the bound on its cost."""
        program, stock = model.program, model.stock
        if longest < math.inf:
            program.require(stock.changes, highest=longest)
        # Every dislike is at most 1, so that all of them together weigh less than half a change.
        weight = 0.5 / (program.bounds(stock.changes)[1] + 1)
        solution = program.minimise(stock.changes + stock.dislike * weight, gap=weight / 50, nodes=_TIE_NODES)
        self._offer(model, solution, is_better=is_better)
        return solution.bound

    def _offer(self, model: Model, solution: Solution, *, is_better: bool = False) -> None:
        """`is_better` says that it wins a tie. `heed_warnings` is then left to see to its warnings."""
        if solution.values is not None:
            lines = list(model.stock.lines(solution))
            deck = self._deck(lines, values_json(self._solving.choices))
            verdict, length = self._rulebook.judge(deck), self._distance(lines)
            bearers = {
                row
                for row, zone, _ in lines
                if row in self._rulebook.bearers.rows and zone not in self._rulebook.leader_kinds
            }
            if not verdict.legal and not bearers <= self._settings.heeded:
                self._settings.heeded |= bearers
                raise _Unheeded
            warned = {warning.rule for warning in verdict.warnings}
            wins = (length, -1 if is_better else len(warned)) < (self._length, len(self._warned))
            if verdict.legal and wins:
                self.best, self._length, self._warned = verdict.deck, length, warned
                self._leaders, self._setting = model.leaders, self._solving

    def _choices(self, options: Mapping[str, Sequence[int | None]]) -> Iterator[Leaders]:
        choices = self._leader_choices.extending({}, options)
        if sum(len(rows) > 1 for rows in options.values()) == 1:
            choices, again = itertools.tee(choices)
            yield from (ranked := self._ranked(again))
            choices = (each for each in choices if each not in ranked)
        yield from choices

    def _ranked(self, choices: Iterator[Leaders]) -> list[Leaders]:
        """One of each kind of choice, nearest to legal first, for as many as a third of the time allows.

        Of equal repairs the first is kept, so a zone that may be empty is filled only if that saves a change.
        """
        stop = time.monotonic() + (self._deadline - time.monotonic()) / 3
        held = {row for row, _, _ in self._task.lines}
        ranks: dict[tuple, tuple[tuple[bool, float, int, int], Leaders]] = {}
        for leaders in choices:
            evaluator = self._rulebook.evaluator(self._read(leaders))
            kind = tuple(
                row
                if row is None or row in held
                else (self._rulebook.leader_kinds[zone][row], evaluator.kinds[row])
                for zone, row in leaders.items()
                if zone in self._rulebook.leader_kinds
            )
            if kind not in ranks:
                lines = self._led_by(leaders)
                verdict = self._rulebook.judge(self._deck(lines, self._given.choices))
                distance = self._distance(lines) + sum(map(_miss, verdict.violations))
                empty = {zone for zone, row in leaders.items() if row is None}
                lacks_one = not empty.isdisjoint(self._rulebook.required_zones)
                ranks[kind] = ((lacks_one, distance, len(verdict.warnings), -len(empty)), leaders)
            if time.monotonic() > stop:
                break
        return [leaders for _, leaders in sorted(ranks.values(), key=lambda pair: pair[0])]

    def _read(self, leaders: Leaders) -> dict[str, int]:
        return {zone: row for zone in self._rulebook.leader_kinds if (row := leaders[zone]) is not None}

    def _checks(self, leaders: Leaders, setting: Setting) -> tuple[Evaluator, list[Check]]:
        evaluator = self._rulebook.evaluator(
            self._read(leaders), setting._replace(possible=self._settings.heeded)
        )
        return evaluator, [check for check in evaluator.checks if check.rule.severity == "error"]

    def _led_by(self, leaders: Leaders) -> list[IndexedEntry]:
        """The deck with these leaders, and no other change."""
        lines = [line for line in self._task.lines if leaders.get(line[1], line[0]) == line[0]]
        led = {zone for _, zone, _ in lines}
        return lines + [
            IndexedEntry(row, zone, 1) for zone, row in leaders.items() if row is not None and zone not in led
        ]

    def _distance(self, lines: Sequence[IndexedEntry]) -> int:
        changes = Counter({(row, zone): -copies for row, zone, copies in self._task.lines})
        for row, zone, copies in lines:
            changes[row, zone] += copies
        return sum(map(abs, changes.values()))

    def _deck(self, lines: Sequence[IndexedEntry], choices: Choices) -> DeckList:
        catalogue, values = self._rulebook.catalogue, self._values
        entries = [
            Entry(catalogue.cards[row], zone, copies, (), values.get(row, ())) for row, zone, copies in lines
        ]
        return build_deck(catalogue, entries, choices)

    def _check_time(self) -> None:
        if time.monotonic() >= self._deadline:
            raise OutOfTime


def _miss(violation: Violation) -> float:
    """How far a measure is from the bound that it breaks."""
    _, actual, least, most, *_ = violation
    return actual - most if most is not None and actual > most else (least or 0) - actual
