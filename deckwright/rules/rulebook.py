"""All that can be asked of one format on one date: verdicts, room left, and each card's status."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
import orjson

from deckwright.catalogue import Mask
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError, raise_any
from deckwright.decklist.deck import DeckList, Entry
from deckwright.rules.caps import may_go_in, ruled_out
from deckwright.rules.choices import Offer, loose_offer, read_offered
from deckwright.rules.judge import Judge
from deckwright.rules.leaders import zones_read
from deckwright.rules.list_status import BANNED, UNKNOWN, Status
from deckwright.rules.required import lacking
from deckwright.rules.room import Room, RoomFinder


class Rulebook(Judge):
    def choices_for(self, deck: DeckList) -> list[Offer]:
        """The choices that apply to a deck, each with the options that it has there."""
        if not self.offers or self.for_deck(deck).faults:
            return []
        return list(self.for_deck(deck).evaluator_for(self.lines(deck), deck.choices).offers)

    def with_choices(self, deck: DeckList, given: object, *, strict: bool = True) -> DeckList:
        """The deck with a request's `{key: value}`. One that does not apply to the deck is kept, and ignored.

        Unless `strict`, an option that the deck's own cards do not offer is left for the verdict to report.
        """
        definition = self.catalogue.definition
        known = {key: self.offers.get(key) or loose_offer(definition, key) for key in definition.choices}
        deck = replace(deck, choices=read_offered(known, given))
        if deck.choices:
            for offer in self.choices_for(deck):
                try:
                    own = read_offered({offer.key: offer}, {offer.key: deck.choices.get(offer.key)})
                    deck = replace(deck, choices={**deck.choices, **own})
                except InputError:
                    if strict:
                        raise
        return deck

    def required_cards(self, deck: DeckList) -> list[Entry]:
        """The copies to add, of the cards that rules demand by name and the deck lacks."""
        return [] if self.for_deck(deck).faults else lacking(self, deck)

    def room(self, deck: DeckList, card: Card, zone: str | None = None) -> Room:
        """How many more copies a deck may take, and what stops the next."""
        return RoomFinder(self, deck).room(card, zone)

    def rooms(self, deck: DeckList, cards: Iterable[Card], zone: str | None = None) -> list[Room]:
        finder = RoomFinder(self, deck, LIMITS.room_seconds)
        return [finder.room(card, zone) for card in cards]

    def refusals(self, deck: DeckList, cards: Iterable[Card], zone: str | None = None) -> list[str]:
        """Why each card has no room for one more copy, or "" where it has. Quicker than `rooms`."""
        finder = RoomFinder(self, deck)
        return [finder.refusal(card, zone) for card in cards]

    def addable(self, deck: DeckList, zone: str | None = None) -> Mask:
        """The cards with room for one more copy in a zone, by default each card's own."""
        return RoomFinder(self, deck, LIMITS.room_seconds).addable(zone)

    def status(self, card: Card) -> Status:
        if self.faults:
            return UNKNOWN
        row = self.catalogue.rows[card.slug]
        return BANNED if self.banned[row] and not card.retired else self.list_status.status(row)

    def with_status(self, status: str) -> Mask:
        """What `legal:` or `banned:` finds."""
        return self.playable if status == "legal" else self.banned

    @cached_property
    def banned(self) -> Mask:
        """The cards that a list bans, and those of the pool that a rule allows in no deck."""
        raise_any(self.faults)
        zones = {zone: self.accepts[zone] for zone in self.catalogue.definition.counted_zones}
        caps = [rule for rule in self.rules if rule.severity == "error" and rule.allowances is None]
        checks = self.bind({}, only=[rule for rule in caps if not zones_read(rule)]).checks
        forbidden = ruled_out(checks, zones)
        for zone in zones.keys() & self.leader_kinds.keys():
            own = [rule for rule in caps if zones_read(rule) == {zone} and zone in rule.cards.zones]
            kinds, rows = self.leader_kinds[zone], np.flatnonzero(zones[zone])
            for row in rows[np.unique(kinds[rows], return_index=True)[1]].tolist() if own else ():
                if led := self.bind({zone: row}, only=own).checks:  # a leader that its own rules refuse
                    elsewhere = {each: zones[each] for each in zones if each != zone}
                    refused = ruled_out([*checks, *led], {zone: zones[zone]}) & (kinds == kinds[row])
                    forbidden |= refused & ~may_go_in(checks, elsewhere, len(kinds))
        return self.list_status.banned | (forbidden & self.list_status.playable)

    @cached_property
    def playable(self) -> Mask:
        return self.list_status.playable & ~self.banned

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that could change a verdict, except the cards and their `card_marks`."""
        definition, list_status = self.catalogue.definition, self.list_status
        written = definition.as_dict()
        facts: list[object] = [
            [written.get(key) for key in ("card_types", "attributes", "zones", "measures")],
            [written.get("formats", {}).get(slug) for slug in definition.lineage(self.format)],
            sorted(list_status.numbers.items()),
            list_status.points_per_copy,
            *self.faults.values(),
        ]
        if more := [
            written[key] for key in ("same_card", "choices", "line_values", "card_rules") if key in written
        ]:
            facts.append(more)
        if list_status.groups:
            slugs = [card.slug for card in self.catalogue.cards]
            facts.append(
                [
                    [limit, *([slugs[row] for row in each] for each in (rows, others))]
                    for _, rows, limit, others in list_status.groups
                ]
            )
        facts += [
            [slug, (book := self.picking(slug)).fingerprint, book.card_marks()]
            for slug in self.picks
            if self.picked is None
        ]
        if (
            definition.card_rules
            or any(choice.field for choice in definition.choices.values())
            or any(rule.every for rule in self.rules)
        ):
            facts.append(self.catalogue.revision)  # a card that is not in a deck may then change its verdict
        return hashlib.blake2b(orjson.dumps(facts), digest_size=16).hexdigest()

    def card_marks(self) -> dict[str, str]:
        """By slug, the status of each card that the pool leaves out or a list names."""
        list_status = self.list_status
        marked = np.zeros(len(self.catalogue), dtype=bool)
        for by_row in list_status.cards.values():
            marked |= ~np.isnan(by_row)
        marked[list(list_status.overrides)] = True
        return {
            self.catalogue.cards[row].slug: ",".join(
                f"{k}={v}"
                for k, v in (
                    *sorted(list_status.of_row(row).items()),
                    *list_status.overrides.get(row, {}).items(),
                )
            )
            for row in np.flatnonzero(marked).tolist()
        }
