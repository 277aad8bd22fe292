"""Rules in plain words, made from the rule wherever its author gave none."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from deckwright.core.text import listed, titled
from deckwright.definition import Definition
from deckwright.query import Fields
from deckwright.query.fields import NAME
from deckwright.query.tree import EVERYTHING, leaves
from deckwright.rules.compiler import PLACEHOLDER
from deckwright.rules.formulas import EXTREMES
from deckwright.rules.phrases import Phrases, is_none, quality_of, reads_only
from deckwright.rules.tree import (
    CARD,
    SAME_CARD,
    Allowance,
    Matches,
    Read,
    Rule,
    Total,
    pieces,
)
from deckwright.rules.verdict import Figure


class Wording(Phrases):
    """One rule's label, its text for a rules page, and the sentence for a deck that breaks it."""

    def __init__(
        self, rule: Rule, definition: Definition, fields: Fields, name_of: Callable[[str], str] = str
    ) -> None:
        super().__init__(rule, definition, fields, name_of)
        self._labels: dict[Allowance, str] = {}
        self._by_card = rule.per in (CARD, NAME, SAME_CARD)
        measure = rule.measure
        self._total = measure if isinstance(measure, Total) else None
        self._cards = self._total.cards if self._total else rule.cards
        self._counts_copies = bool(self._total and self._total.kind == "sum" and self._total.weight == 1.0)

    @cached_property
    def label(self) -> str:
        rule, total = self._rule, self._total
        if not rule.label and (named := self._named(self._cards.query)) and rule.source:
            return named
        if rule.allowances is not None:
            return rule.label or titled(rule.id)
        # A query said back is too long for a label, and the id is the author's own name for it.
        if (
            rule.label
            or not total
            or not (quality_of(self._cards.query, self._fields) or self._cards.query == EVERYTHING)
        ):
            return rule.label or titled(rule.id)
        if self._counts_copies and self._by_card:
            return _capital(f"copies of one {self._one()}")
        each = f" per {rule.per.label}" if rule.per else ""
        if isinstance(total.weight, Read):
            return _capital(
                f"{total.kind if total.kind in EXTREMES else 'total'} {total.weight.field.label}{each}"
            )
        return _capital(self._units(total, None) + each) if total.weight == 1.0 else titled(rule.id)

    @cached_property
    def text(self) -> str:
        rule, total = self._rule, self._total
        if rule.description:
            return rule.description
        if rule.allowances is not None:
            ways = [self._allowed(each) for each in rule.allowances]
            ways += ["what a card in the deck allows"] * bool(self._definition.card_rules)
            return (
                f"A deck may hold only {listed(ways, 'and', most=20) or 'the cards that need no allowance'}."
            )
        only = rule.max if rule.max == rule.min or is_none(rule.min) else rule.min
        if self._counts_copies and rule.max == 0 and not rule.discounts:
            text = f"no {self._noun(self._cards)}"
        else:
            if self._counts_copies and self._by_card:
                what = f"{'copy' if only == 1 else 'copies'} of each {self._one()}"
            else:
                what = self._units(total, only) if total and total.weight == 1.0 else ""
            plain = what and all(isinstance(bound, float) for bound in (rule.min, rule.max))
            text = (
                f"{self._range()} {what}" if plain else f"{what or self._say(rule.measure)}: {self._range()}"
            )
            if rule.per and not (self._counts_copies and self._by_card):
                text += f"{'' if plain and ' where ' not in text else ','} for each {rule.per.label}"
            text += f" ({listed(rule.values, most=20)})" if rule.values else ""
            text += ", after discounts" if rule.discounts else ""
        condition = "" if rule.when == 1.0 else f"when {self._say(rule.when)}: "
        return _capital(f"{f'with {rule.source}: ' if rule.source else ''}{condition}{text}.")

    def allowance_label(self, allowance: Allowance) -> str:
        if allowance not in self._labels:
            self._labels[allowance] = _capital(allowance.label or self._noun(allowance.measure.cards))
        return self._labels[allowance]

    def over_allowance(
        self, allowance: Allowance, actual: Figure, most: Figure, group: str | None, names: Sequence[str]
    ) -> str:
        label = self.allowance_label(allowance)
        if allowance.message:
            facts = {"actual": actual, "min": None, "max": most, "group": group, "label": label}
            return _filled(allowance.message, facts | {"source": allowance.source}, names)
        measure = allowance.measure
        amount = f"{actual} different ones" if measure.field in (CARD, NAME, SAME_CARD) else str(actual)
        if isinstance(measure.weight, Read):
            amount = f"{actual} {measure.weight.field.label} of them"
        elif measure.field and measure.field not in (CARD, NAME, SAME_CARD):
            amount = f"{actual} different values of {measure.field.label}"
        allows = f"{allowance.source} allows" if allowance.source else "the most allowed is"
        return f"{label}: your deck has {amount}{f' of {group}' if group else ''}; {allows} {most}."

    def not_admitted(self, actual: Figure, names: Sequence[str]) -> str:
        rule = self._rule
        if rule.message:
            facts = {"actual": actual, "min": None, "max": 0, "group": listed(names), "label": self.label}
            return _filled(rule.message, facts | {"source": rule.source}, names)
        verb = "is" if len(names) == 1 else "are"
        return f"{listed(names)} {verb} not among the cards that your deck may take."

    def _allowed(self, allowance: Allowance) -> str:
        what = allowance.label or self._units(replace(allowance.measure, weight=1.0), None)
        if not is_none(allowance.max):
            each = f" for each {allowance.per.label}" if allowance.per else ""
            weight = allowance.measure.weight
            unit = f" {weight.field.label}" if isinstance(weight, Read) else ""
            what = f"{what}, up to {self._say(allowance.max)}{unit}{each}"
        return what if allowance.when == 1.0 else f"{what} when {self._say(allowance.when)}"

    def sentence(
        self,
        actual: Figure,
        least: Figure | None,
        most: Figure | None,
        group: str | None,
        names: Sequence[str],
    ) -> str:
        rule = self._rule
        if rule.allowances is not None:
            return self.not_admitted(actual, names)
        if rule.message:
            facts = {"actual": actual, "min": least, "max": most, "group": group, "label": self.label}
            return _filled(rule.message, facts | {"source": rule.source}, names)
        over = most is not None and actual > most
        if over and most == 0 and self._counts_copies and names:
            refusal = f"{listed(names)} {'is' if len(names) == 1 else 'are'} not allowed."
            if rule.source and not rule.description:
                return f"{refusal[:-1]} with {rule.source}."
            if self._is_wordy and not rule.description:
                return f"{refusal[:-1]}: see the rule “{self.label}”."
            plain_ban = reads_only(self._cards.query, NAME) and rule.when == 1.0 and not rule.description
            return refusal if plain_ban and self._is_deck(self._cards.zones) else f"{refusal} {self.text}"
        if least == most:
            bound = f"it needs exactly {most}"
        elif over:
            narrow = (
                self._by_card
                and self._counts_copies
                and self._cards.query != EVERYTHING
                and not self._is_wordy
            )
            bound = f"the most allowed{f' for {self._noun(self._cards)}' if narrow else ''} is {most}"
        else:
            bound = f"it needs at least {least}" if most is None else f"it needs {least} to {most}"
        condition = "" if rule.when == 1.0 or self._is_wordy else f" when {self._say(rule.when)}"
        condition += f" with {rule.source}" if rule.source else ""
        return f"{self._fact(actual, group, names)}; {bound}{condition}."

    @cached_property
    def _is_wordy(self) -> bool:
        """Whether its queries, said back, are more than a player wants to read. Its label then stands in."""
        tests = [piece for piece in pieces(self._rule.when) if isinstance(piece, Matches | Total)]
        queries = [each.query if isinstance(each, Matches) else each.cards.query for each in tests]
        terms = [
            leaf
            for query in (self._cards.query, *queries)
            if not self._named(query)
            for leaf in leaves(query)
        ]
        plain = quality_of(self._cards.query, self._fields) and not queries
        return not plain and len(terms) > (0 if self._rule.label else 2)

    def _fact(self, actual: Figure, group: str | None, names: Sequence[str]) -> str:
        per, total = self._rule.per, self._total
        if self._counts_copies and self._by_card:
            zones = self._cards.zones
            place = "" if self._kind_in(zones) or self._is_deck(zones) else f" in {self._zones(zones)}"
            return f"Your deck has {actual} {'copy' if actual == 1 else 'copies'} of {group}{place}"
        among = f" with {per.label} {group}" if per else ""
        if self._counts_copies and not per and (named := self._named(self._cards.query)):
            return f"Your deck has {actual} {'copy' if actual == 1 else 'copies'} of {named}"
        if self._is_wordy:
            return f"{self.label}: your deck has {actual}{among}"
        if total and total.kind in ("highest", "lowest"):
            return _capital(f"{self._say(total)}{among} is {actual}")
        if total and per and per.kind == "choice" and reads_only(total.cards.query, per):
            total = replace(total, cards=replace(total.cards, query=EVERYTHING))  # the group says it all
        if total and total.weight == 1.0:
            return f"Your deck has {actual} {self._units(total, actual)}{among}"
        if total and isinstance(total.weight, Read):
            noun, field = self._noun(total.cards) + among, total.weight.field.label
            if noun.endswith(" cards") or noun == "cards":
                return f"Your {noun}' {field} totals {actual}"
            return f"The {field} of your {noun} totals {actual}"
        return f"{self.label}{f' for {group}' if per else ''} comes to {actual}"

    def _one(self) -> str:
        """What a rule for each card or name counts the copies of."""
        if self._rule.per is not NAME or self._definition.card_key == ("name",):
            return self._noun(self._cards, 1)
        return "name" if (noun := self._noun(self._cards)) == "cards" else f"name among {noun}"

    def _range(self) -> str:
        least, most = self._rule.min, self._rule.max
        if least == most:
            return f"exactly {self._say(most)}"
        if is_none(least):
            return f"at most {self._say(most)}"
        return f"at least {self._say(least)}" if is_none(most) else f"{self._say(least)} to {self._say(most)}"


def _filled(message: str, facts: Mapping[str, object], names: Sequence[str]) -> str:
    words = {key: "none" if value is None else str(value) for key, value in facts.items()}
    return PLACEHOLDER.sub(lambda match: listed(names) if match[1] == "cards" else words[match[1]], message)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
