"""One format's compiled rules on one date, and the evaluator that they give for each kind of deck."""

import copy
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, Self

import numpy as np

from deckwright.catalogue import Catalogue
from deckwright.core.memo import Memo
from deckwright.core.problems import raise_any
from deckwright.decklist.deck import Choices, DeckList, LineValues, line_values
from deckwright.decklist.line_values import still_valid
from deckwright.decklist.zones import accepted
from deckwright.query.fields import Field
from deckwright.query.tree import Or, Query, Test
from deckwright.rules.binding import Binder
from deckwright.rules.card_rules import Bearers, Brought
from deckwright.rules.card_view import CardView
from deckwright.rules.choices import ListPick, Offer, choice_rule, in_format, list_choice, offer_of
from deckwright.rules.compiler import compile_format
from deckwright.rules.english import Wording
from deckwright.rules.evaluator import Evaluator, IndexedEntry
from deckwright.rules.formulas import Formulas
from deckwright.rules.leaders import leader_kinds, one_leader_rule, required_zones, single_zones, unions_read
from deckwright.rules.list_status import ListStatus
from deckwright.rules.operations import ABSENT
from deckwright.rules.situation import Setting, Situation, Union
from deckwright.rules.tree import CARD, SAME_CARD, Apply, Rule, Selection, Total
from deckwright.rules.written_queries import in_card_rules, in_rules, in_zones, too_slow

_EVALUATOR_CARDS = 250_000  # evaluators kept, times the cards that each covers
_FEW_FORMATS = 12  # in a game with more, each keeps fewer
_VARIED = 3  # so many times more, where each deck's own cards bring rules
_VIEWS = 64  # kept for decks with values on their lines
_PLAIN = Setting()


class RuleSet:
    """A deck that picks a list, or has values on its lines, is read by a copy: see `for_deck`."""

    def __init__(
        self,
        catalogue: Catalogue,
        format: str,
        list_status: ListStatus | None = None,
        picks: Mapping[str, ListPick] | None = None,
    ) -> None:
        definition = catalogue.definition
        self.catalogue, self.format = catalogue, format
        self.list_status = list_status or ListStatus(len(catalogue))
        self.picks = picks or {}  # the lists that a deck may pick
        self.picked: str | None = None
        self._list_choice = list_choice(definition, format)
        self.offers: dict[str, Offer] = {
            key: offer_of(catalogue, key, self.picks)
            for key, choice in definition.choices.items()
            if in_format(definition, choice.formats, format)
        }
        formulas = Formulas(definition, catalogue.fields)
        self._conditions = {
            key: formulas.read(definition.choices[key].when or "true", formulas.deck)
            for key in self.offers
            if not definition.choices[key].from_cards
        }
        written = [
            *(choice_rule(self.offers[key], when) for key, when in self._conditions.items()),
            *catalogue.memo.get(
                ("rules", format), lambda: compile_format(definition, catalogue.fields, format)
            ),
        ]
        self.leader_kinds = catalogue.memo.get(("leaders", format), lambda: leader_kinds(catalogue, written))
        self.leading_zones = {
            *self.leader_kinds,
            *(key for key, zone in definition.zones.items() if zone.several),
        }
        self.required_zones, self._unions = required_zones(written), unions_read(written, self.leader_kinds)
        same = SAME_CARD if definition.same_card else CARD
        built_in = [
            *(one_leader_rule(zone) for zone in self.leader_kinds if zone not in single_zones(written)),
            *self.list_status.rules(definition.counted_zones, definition.format_name(format), same),
            *self.list_status.group_rules(catalogue, same),
        ]
        taken = {rule.id for rule in written}
        self.rules: list[Rule] = [
            *written,
            *(replace(rule, id=f"{rule.id}:built-in") if rule.id in taken else rule for rule in built_in),
        ]
        self.accepts = {zone: accepted(catalogue, zone) for zone in definition.zones}
        self._is_plain = not (definition.card_rules or self.offers or self._unions)
        self._wording: dict[Rule, Wording] = {}
        cards = max(len(catalogue), 1000) * math.ceil(len(definition.formats) / _FEW_FORMATS)
        kept = max(4, _EVALUATOR_CARDS // cards) * (_VARIED if definition.card_rules else 1)
        self._evaluators, self._copies = Memo(size=kept), Memo(size=_VIEWS)
        self._root, self._picked = self, Memo(size=_VIEWS)
        self._see(CardView(catalogue), self.list_status.overrides)
        queries = [
            *in_zones(definition, catalogue.fields),
            *in_rules(written),
            *catalogue.memo.get(
                "card rule queries", lambda: list(in_card_rules(definition, catalogue.fields))
            ),
        ]
        # Why no deck can be judged, with each rule's id. Usually empty.
        self.faults = {**too_slow(catalogue, queries), **self.list_status.faults}

    def for_deck(self, deck: DeckList) -> Self:
        """These rules with the list that a deck picks, and its cards as its lines' values make them."""
        book: Any = self._root
        if (
            self._list_choice
            and isinstance(slug := deck.choices.get(self._list_choice), str)
            and slug in self.picks
        ):
            book = book.picking(slug)
        if self.catalogue.definition.line_values and (values := tuple(self.values_by_row(deck).items())):
            return book._copies.get(values, lambda: book._with_values(values))
        return book

    def picking(self, slug: str) -> Self:
        def build() -> Any:
            book = type(self)(self.catalogue, self.format, self.picks[slug].status(), self.picks)
            book.picked, book._root, book._evaluators = slug, root, root._evaluators
            return book

        root = self._root
        return root._picked.get(slug, build)

    def values_by_row(self, deck: DeckList) -> dict[int, LineValues]:
        """A card has the values of its first line that gives any, in every zone."""
        known, found = self.catalogue.definition.line_values, dict[int, LineValues]()
        for entry in deck.entries:
            if entry.values and (values := tuple(each for each in entry.values if each[0] in known)):
                found.setdefault(self.catalogue.rows[entry.card.slug], values)
        return found

    def wording(self, rule: Rule) -> Wording:
        if rule not in self._wording:
            self._wording[rule] = Wording(
                rule, self.catalogue.definition, self.catalogue.fields, self._name_of
            )
        return self._wording[rule]

    def lines(self, deck: DeckList) -> list[IndexedEntry]:
        rows = self.catalogue.rows
        return [IndexedEntry(rows[entry.card.slug], entry.zone, entry.quantity) for entry in deck.entries]

    def leaders(self, lines: Sequence[IndexedEntry]) -> dict[str, int]:
        """The row of each leader zone's card, where the zone has just one."""
        found = {}
        for zone in self.leader_kinds:
            if len(rows := {row for row, place, _ in lines if place == zone}) == 1:
                found[zone] = rows.pop()
        return found

    def brought_by(self, lines: Iterable[IndexedEntry]) -> list[Brought]:
        bearers = self.bearers
        found = (
            each
            for row, zone, _ in lines
            if row in bearers.rows
            for each in bearers.brought(row)
            if zone in each.zones
        )
        return list(dict.fromkeys(found))

    def unions_read(self, brought: Iterable[Brought]) -> list[tuple[str, Field]]:
        own = [each for one in brought for each in one.unions if each[0] not in self.leader_kinds]
        return list(dict.fromkeys([*self._unions, *own])) if own else self._unions

    def keys_of(self, row: int, field: Field) -> frozenset[Any]:
        return frozenset(map(field.key_of, field.values(self.cards.card(row))))

    def setting(self, lines: Sequence[IndexedEntry], choices: Choices | None = None) -> Setting:
        """A zone that may be empty is read as it is. Rules wait for one that lacks a required leader."""
        bearers = tuple([(row, zone) for row, zone, _ in lines if row in self.bearers.rows])
        unions = tuple(
            (
                zone,
                field,
                frozenset().union(*(self.keys_of(line[0], field) for line in lines if line[1] == zone)),
            )
            for zone, field in self.unions_read(self.brought_by(IndexedEntry(*each, 1) for each in bearers))
        )
        filled = {line[1] for line in lines}
        leaderless = (self.leader_kinds.keys() & filled) - self.leaders(lines).keys()
        awaited = (self.required_zones - filled) | leaderless
        made = {key: value for key, value in (choices or {}).items() if key in self.offers}
        return Setting(frozenset(awaited), line_values(made), unions, bearers)

    def evaluator_for(self, lines: Sequence[IndexedEntry], choices: Choices | None = None) -> Evaluator:
        leaders = self.leaders(lines)
        is_plain = self._is_plain and len(leaders) == len(self.leader_kinds)
        return self.evaluator(leaders, _PLAIN if is_plain else self.setting(lines, choices))

    def evaluator(self, leaders: Mapping[str, int], setting: Setting = _PLAIN) -> Evaluator:
        kinds = self.leader_kinds
        key = (self.cards, setting, *[(zone, kinds[zone].item(row)) for zone, row in leaders.items()])
        return self._evaluators.get(key, lambda: self.bind(leaders, setting))

    def bind(
        self, leaders: Mapping[str, int], setting: Setting = _PLAIN, only: Sequence[Rule] | None = None
    ) -> Evaluator:
        """A new evaluator of all the rules, or of `only` some."""
        raise_any(self.faults)
        cards = {zone: self.cards.card(row) for zone, row in leaders.items()}
        awaited = setting.awaited | (self.required_zones & self.leader_kinds.keys()) - leaders.keys()
        situation = Situation(self.cards, cards, self.leader_kinds, awaited, setting.unions)
        binder = Binder(self.catalogue, self.list_status, cards, {}, situation)
        self._bring(situation, setting)
        offers = self._choose(situation, binder, dict(setting.choices))
        if only is not None:
            situation.rules.clear()
        rules = [*self.rules, *self._pins(setting.unions if setting.pinned else ())] if only is None else only
        return Evaluator(binder.checks(rules), binder.tallies, self.accepts, offers)

    def _bring(self, situation: Situation, setting: Setting) -> None:
        certain = self.brought_by(IndexedEntry(row, zone, 1) for row, zone in setting.bearers)
        situation.brought += [(each, 1.0) for each in certain]
        situation.rules += [(rule, 1.0) for each in certain for rule in each.rules]
        for row in sorted(setting.possible | setting.lenient):
            for each in self.bearers.brought(row):
                if each not in certain and not self.leader_kinds.keys() >= set(each.zones):
                    situation.brought.append((each, presence := Apply(">", (each.presence, 0.0))))
                    situation.rules += [(rule, presence) for rule in each.rules if row in setting.possible]

    def _choose(self, situation: Situation, binder: Binder, made: Choices) -> list[Offer]:
        """Give the situation the choices that apply, in order, since a condition may read earlier ones."""
        applying = []
        for key, declared in self.offers.items():
            offers = [
                (offer, test) for each, test in situation.brought for offer in each.offers if offer.key == key
            ]
            if key in self._conditions and binder.holds(self._conditions[key]):
                offers = [(declared, 1.0)]
            if not offers:
                continue
            applying.append(offers[0][0])
            is_certain = offers[0][1] == 1.0
            if key in made:
                situation.choices[key] = made[key]
                if not is_certain:  # then the decks in question are those with a card that offers it
                    offered = reduce(
                        lambda one, other: Apply("or", (one, other)), [test for _, test in offers]
                    )
                    situation.rules.append((Rule("", Selection(()), offered, 1.0, ABSENT), 1.0))
            elif declared.required and is_certain:
                situation.missing.add(key)
        return applying

    def _pins(self, unions: Iterable[Union]) -> Iterator[Rule]:
        """Rules that hold a zone's cards to just these values."""
        for zone, field, keys in unions:
            others = Or(tuple(Test(field, "is", key) for key in self.cards.keys(field) - keys))
            bounds: list[tuple[Query, float, float]] = [
                (others, ABSENT, 0.0),
                *((Test(field, "is", key), 1.0, ABSENT) for key in sorted(keys, key=str)),
            ]
            for query, least, most in bounds:
                yield Rule("", cards := Selection((zone,), query), Total("sum", cards), least, most)

    def _with_values(self, values: Sequence[tuple[int, LineValues]]) -> Self:
        book = copy.copy(self)
        book._see(self.cards, {row: still_valid(self.catalogue, each) for row, each in values})
        return book

    def _see(self, cards: CardView, overrides: Mapping[int, Mapping[str, Any]]) -> None:
        self.cards = cards.with_overrides(overrides)
        self.bearers = Bearers(self.cards, self.format)
        if overrides:  # an overridden leader is like no other
            rows = np.arange(len(self.catalogue))
            apart = np.isin(rows, list(overrides))
            self.leader_kinds = {
                zone: np.where(apart, -1 - rows, kinds) for zone, kinds in self.leader_kinds.items()
            }

    def _name_of(self, slug: str) -> str:
        return card.name if (card := self.catalogue.get(slug)) else slug
