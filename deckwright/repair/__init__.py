"""Repair: the fewest added and removed copies that make a deck legal, derived from its rules."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from deckwright.catalogue import Mask
from deckwright.catalogue.columns import mask_of
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import placed
from deckwright.core.text import listed
from deckwright.decklist.deck import DeckList, Entry, build_deck, changes_to
from deckwright.query import Vocabulary
from deckwright.repair.likeness import likeness
from deckwright.repair.search import Search, leader_options
from deckwright.repair.stock import Owned, Task
from deckwright.rules.card_rules import bearing
from deckwright.rules.choices import in_format
from deckwright.rules.compiler import ZONE_RULE
from deckwright.rules.evaluator import IndexedEntry
from deckwright.rules.formulas import Formulas
from deckwright.rules.judge import RuleText
from deckwright.rules.leaders import single_zones
from deckwright.rules.rulebook import Rulebook

_ZONE_TEXT = RuleText(ZONE_RULE, "Zones", "Every card must be in a zone that accepts it.", "error")
_FOR_HABITS = 0.2  # of the time, kept for choosing among equally short repairs


class Habits(Protocol):
    """What people play, by a catalogue's rows."""

    @property
    def shares(self) -> NDArray[np.float64]:
        """Of all decks, the part that holds each card."""

    def usual_copies(self, lines: Sequence[IndexedEntry], allowed: Mask) -> Mapping[int, Sequence[float]]:
        """Of the decks most like these lines, the part that holds one copy of a card, two, and so on."""


@dataclass(frozen=True)
class Repair:
    """Where none was `found`, the deck is unchanged, and `conflicts` is empty only if time ran out."""

    deck: DeckList
    found: bool
    optimal: bool
    changes: list[Entry] = field(default_factory=list)  # removals first, as negative quantities
    conflicts: list[RuleText] = field(default_factory=list)
    chosen: dict[str, str] = field(default_factory=dict)  # the choices that it made, as labels
    is_from_collection: bool = False

    @property
    def message(self) -> str:
        if self.conflicts:
            means = "change within your collection" if self.is_from_collection else "allowed change"
            labels = listed([f"“{rule.label}”" for rule in self.conflicts])
            together = " together" if len(self.conflicts) > 1 else ""
            return f"No repair exists: no {means} can satisfy {labels}{together}."
        if not self.found:
            return "No repair was found in the time allowed."
        chosen = listed([f"{value} for {label}" for label, value in self.chosen.items()])
        own = " from your cards" if self.is_from_collection else ""
        if not (count := sum(abs(change.quantity) for change in self.changes)):
            return (
                f"Choosing {chosen} makes the deck legal." if chosen else f"The deck is already legal{own}."
            )
        changes = "1 change makes" if count == 1 else f"{count} changes make"
        legal = f"{changes} the deck legal{own}{f', with {chosen}' if chosen else ''}"
        return f"{legal}{'' if self.optimal else '; fewer may be enough'}."

    def as_json(self) -> dict[str, Any]:
        return {
            "found": self.found,
            "optimal": self.optimal,
            "message": self.message,
            "changes": DeckList(tuple(self.changes)).as_json(),
            "cards": self.deck.as_json(),
            "choices": dict(self.deck.choices),
            "conflicts": [
                {"rule": rule.id, "label": rule.label, "text": rule.text} for rule in self.conflicts
            ],
        }


def repair(
    rulebook: Rulebook,
    deck: DeckList,
    *,
    locked: Collection[Card] = (),
    additions: str = "",
    seconds: float | None = None,
    owned: NDArray[np.float64] | None = None,
    habits: Habits | None = None,
    vocabulary: Vocabulary | None = None,
) -> Repair:
    """`locked` cards keep their counts, and only cards that match `additions` are added.

    With `owned`, the copies of each row, the deck ends with no more than that of any card but the locked.
    """
    seconds = LIMITS.repair_seconds if seconds is None else seconds
    deadline, catalogue = time.monotonic() + seconds, rulebook.catalogue
    with placed(field="additions"):
        allowed = catalogue.matching(catalogue.query(additions, vocabulary)) & suggestible(rulebook)
    lines, locked_rows = rulebook.lines(deck), frozenset(catalogue.rows[card.slug] for card in locked)
    allowed[list(locked_rows)] = False
    within = None
    if owned is not None:
        within = Owned(catalogue.definition.counted_zones, owned.copy())
        within.copies[list(locked_rows)] = np.inf
        allowed &= owned > 0
    if rulebook.judge(deck).legal and (within is None or within.covers(lines)):
        found = Repair(deck, found=True, optimal=True)
    else:
        rulebook = rulebook.for_deck(deck)
        task = Task(lines, locked_rows, allowed, _liking(rulebook, deck, habits), owned=within)
        found = _searched(rulebook, deck, task, habits, deadline, seconds * _FOR_HABITS if habits else 0)
    return replace(found, is_from_collection=owned is not None)


def suggestible(rulebook: Rulebook) -> Mask:
    """All cards but those whose rules say that only a player may put them in a deck."""
    catalogue, definition = rulebook.catalogue, rulebook.catalogue.definition

    def build() -> Mask:
        mask = np.ones(len(catalogue), dtype=bool)
        for entry in definition.card_rules:
            if not entry.suggested and in_format(definition, entry.formats, rulebook.format):
                mask &= ~catalogue.matching_rule(bearing(Formulas(definition, catalogue.fields), entry))
        return mask

    return catalogue.memo.get(("suggestible", rulebook.format), build)


def _liking(rulebook: Rulebook, deck: DeckList, habits: Habits | None) -> NDArray[np.float64]:
    catalogue, lines = rulebook.catalogue, rulebook.lines(deck)
    like = likeness(catalogue, lines)
    others = ~mask_of([row for row, _, _ in lines], len(catalogue))
    if habits:  # which, among other things, picks a leader that people play
        like[others] = (0.9 * like + 0.07 * habits.shares / max(habits.shares.max(initial=0), 1e-9))[others]
    like[rulebook.bearers.mask & others] /= 4  # a card that brings rules of its own is a last resort
    like[[catalogue.rows[entry.card.slug] for entry in rulebook.required_cards(deck)]] = 1
    return like


def _searched(
    rulebook: Rulebook, deck: DeckList, task: Task, habits: Habits | None, deadline: float, spare: float
) -> Repair:
    catalogue, lines = rulebook.catalogue, task.lines
    anyone = {zone: leader_options(rulebook, task, zone) for zone in rulebook.leader_kinds}
    incumbents = _incumbents(rulebook, task)
    zones = catalogue.definition.zones
    kept = frozenset(
        (row, zone) for row, zone, _ in lines if zones[zone].several and rulebook.accepts[zone][row]
    )
    search = Search(rulebook, task, deadline - spare, deck)
    search.run(anyone | incumbents, kept)
    if (incumbents or kept) and not search.best and search.proved:
        search.run(anyone)
    if search.best:
        if habits:
            leaders = [line for line in rulebook.lines(search.best) if line.zone in anyone]
            known = [*leaders, *(line for line in lines if line.zone not in anyone)]
            search.follow(habits.usual_copies(known, task.allowed & rulebook.playable), deadline)
        search.heed_warnings()
        return _found(rulebook, deck, search.best, optimal=search.proved)
    if not search.proved:
        return Repair(deck, found=False, optimal=False)
    ids = search.conflicts()
    met = {rule.id: rule for rule in reversed(search.met)}
    rules = {
        rule.id: met.get(rule.id, rule)
        for rule in (*rulebook.rules, *search.met)
        if rule.id and rule.id in ids
    }
    return Repair(deck, False, False, conflicts=list(map(rulebook.text_of, rules.values())) or [_ZONE_TEXT])


def _found(rulebook: Rulebook, deck: DeckList, best: DeckList, *, optimal: bool) -> Repair:
    """The copies that stay keep their art and values, and the deck keeps each choice that can stay."""
    counts = [
        replace(each, printings=(), values=() if deck.copies(each.card, each.zone) else each.values)
        for each in changes_to(deck, best)
        if each.quantity
    ]
    choices, chosen = dict(deck.choices), {}
    for offer in rulebook.choices_for(best):
        if (value := best.choices.get(offer.key)) != choices.get(offer.key):
            choices[offer.key], chosen[offer.label] = value, offer.label_of(value) or "none"
    repaired = replace(
        deck,
        entries=build_deck(rulebook.catalogue, [*deck.entries, *counts]).entries,
        choices={key: value for key, value in choices.items() if value is not None},
    )
    return Repair(
        repaired, True, optimal, sorted(counts, key=lambda change: change.quantity > 0), chosen=chosen
    )


def _incumbents(rulebook: Rulebook, task: Task) -> dict[str, list[int | None]]:
    """The deck's leaders: the cards in a zone that rules read, and the card of a zone that holds one."""
    found: dict[str, list[int | None]] = {}
    for row, zone, _ in sorted(task.lines, key=lambda line: -task.likeness[line[0]]):
        if rulebook.accepts[zone][row]:
            found.setdefault(zone, []).append(row)
    single = single_zones(rulebook.rules)
    return {
        zone: rows
        for zone, rows in found.items()
        if zone in rulebook.leader_kinds or (zone in single and len(rows) == 1)
    }
