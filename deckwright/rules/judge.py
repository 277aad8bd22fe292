"""One format's rules on one date, and the verdict that they give a deck."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from deckwright.catalogue.names import distinct_name
from deckwright.core.card import Card
from deckwright.core.text import listed
from deckwright.decklist.deck import DeckList
from deckwright.rules.admissions import Admissions
from deckwright.rules.amounts import Check, Overflow
from deckwright.rules.blame import CardNames, at_fault
from deckwright.rules.compiler import ZONE_RULE
from deckwright.rules.evaluator import IndexedEntry, counted
from deckwright.rules.operations import TOLERANCE, shown
from deckwright.rules.readers import WHOLE, Reading, Totals, slack
from deckwright.rules.rule_set import RuleSet
from deckwright.rules.tree import CARD, Rule
from deckwright.rules.verdict import Meter, Verdict, Violation


class RuleText(NamedTuple):
    id: str
    label: str
    text: str
    severity: str


class Judge(RuleSet):
    def judge_stored(self, deck: DeckList) -> Verdict:
        """Like `judge`, but a rule that cannot be checked goes in the verdict, and so spoils no list."""
        if not (faults := (book := self.for_deck(deck)).faults):
            return book._judge(deck)
        reasons = [Violation(rule, 0, None, None, (), fault.message) for fault, rule in faults.items()]
        return Verdict(self.format, reasons, [], [], deck, judged=False)

    def judge(self, deck: DeckList) -> Verdict:
        return self.for_deck(deck)._judge(deck)

    def _judge(self, deck: DeckList) -> Verdict:
        lines = self.lines(deck)
        evaluator = self.evaluator_for(lines, deck.choices)
        totals = evaluator.totals(lines)
        violations = [self.misplaced(line) for line in lines if not self.accepts[line[1]][line[0]]]
        warnings: list[Violation] = []
        meters = []
        for check, read in evaluator.readers:
            if readings := read(totals, None):
                tightest = readings[0] if len(readings) == 1 else min(readings, key=slack)
                if type(check.measure) is Overflow:
                    meters += self._admissions(check).meters(totals)
                    kept = _kept(tightest)
                else:
                    meters.append(meter := self._meter(check, tightest))
                    kept = meter.ok
                if not kept:
                    broken = self.violations(
                        check, [each for each in readings if not _kept(each)], lines, totals
                    )
                    (violations if check.rule.severity == "error" else warnings).extend(broken)
            elif check.members.groups and isinstance(check.when, float) and check.always is None:
                most = shown(check.max) if isinstance(check.max, float) and check.max >= 0 else None
                rule = check.rule
                meters.append(Meter(rule.id, self.wording(rule).label, 0, None, most, True, rule.severity))
        return Verdict(self.format, violations, warnings, meters, deck)

    def described(self, deck: DeckList | None = None) -> list[RuleText]:
        """The format's rules; for a deck, with those of the list that it picks and of its cards."""
        book = self if deck is None else self.for_deck(deck)
        brought = [rule for each in book.brought_by(self.lines(deck or DeckList())) for rule in each.rules]
        return [self.text_of(rule) for rule in (*book.rules, *brought)]

    def text_of(self, rule: Rule) -> RuleText:
        words = self.wording(rule)
        return RuleText(rule.id, words.label, words.text, rule.severity)

    def violations(
        self,
        check: Check,
        readings: Sequence[Reading],
        lines: Sequence[IndexedEntry],
        totals: Totals | None = None,
    ) -> list[Violation]:
        """The readings of one check that break it, put into words. Allowances need the `totals`."""
        if isinstance(check.measure, Overflow):
            assert totals is not None
            return [self._admissions(check).violation(totals)]
        blamed = self._blamed(check, readings, lines)
        return [self._violation(check, *each) for each in zip(readings, blamed, strict=True)]

    def complaint(self, check: Check, reading: Reading, lines: Sequence[IndexedEntry]) -> str:
        """Just a violation's message. The deck's lines are read only if it names cards."""
        return self._message(
            check, reading, self._meter(check, reading), lambda: self._blamed(check, [reading], lines)[0]
        )

    def _blamed(
        self, check: Check, readings: Sequence[Reading], lines: Sequence[IndexedEntry]
    ) -> list[list[Card]]:
        rows, cards = counted(check, [reading[0] for reading in readings], lines), self.catalogue.cards
        leading = {row for row, zone, _ in lines if zone in self.leading_zones}
        return [
            [cards[row] for row in dict.fromkeys(at_fault(check, each, rows[each[0]], lines, leading))]
            for each in readings
        ]

    def _admissions(self, check: Check) -> Admissions:
        return Admissions(check, self.wording(check.rule), self.catalogue)

    def misplaced(self, line: IndexedEntry) -> Violation:
        row, zone, copies = line
        card, definition = self.catalogue.cards[row], self.catalogue.definition
        homes = [definition.zone_label(each) for each in definition.counted_zones if self.accepts[each][row]]
        if homes:
            here, there = definition.zone_label(zone), listed(homes, "or")
            message = f"{card.name} does not belong in {here}; it goes in {there}."
        else:
            message = f"{card.name} cannot be part of a deck."
        return Violation(ZONE_RULE, copies, None, 0, (card.slug,), message, card.name)

    def _violation(self, check: Check, reading: Reading, cards: list[Card]) -> Violation:
        _, _, actual, least, most, _, _, group = meter = self._meter(check, reading)
        message = self._message(check, reading, meter, lambda: cards)
        slugs = tuple([card.slug for card in cards])
        return Violation(check.rule.id, actual, least, most, slugs, message, group)

    def _message(self, check: Check, reading: Reading, meter: Meter, blamed: Callable[[], list[Card]]) -> str:
        catalogue, rule = self.catalogue, check.rule
        _, _, actual, least, most, _, _, group = meter
        subject, is_distinct = group, catalogue.definition.card_key != ("name",)  # a name may not say which
        if is_distinct and (rule.per is CARD or rule.allowances is not None):
            subject = distinct_name(catalogue, catalogue.cards[reading[0]])
        if group and rule.per and rule.per.key in catalogue.definition.values:
            subject = catalogue.label_of(rule.per, group)
        names = CardNames(catalogue, blamed, distinct=is_distinct)
        return self.wording(rule).sentence(actual, least, most, subject, names)

    def _meter(self, check: Check, reading: Reading) -> Meter:
        group, actual, least, most = reading
        rule, groups = check.rule, check.members.groups
        return Meter(
            rule.id,
            (self._wording.get(rule) or self.wording(rule)).label,
            shown(actual) or 0,
            shown(least),
            shown(most),
            _kept(reading),
            rule.severity,
            None if groups is None or group == WHOLE else groups.label(self.catalogue, group),
        )


def _kept(reading: Reading) -> bool:
    _, actual, least, most = reading
    return not (actual - most > TOLERANCE or least - actual > TOLERANCE)
