"""A collection as plain data, and the copies that it comes to."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckwright.catalogue import Catalogue
from deckwright.core.card import Card
from deckwright.decklist.copies import copies_of
from deckwright.decklist.deck import DeckList

Copies = NDArray[np.float64]  # by a catalogue's rows


@dataclass
class Holdings:
    sets: dict[str, int] = field(default_factory=dict)  # boxes, by the set's code
    cards: dict[str, int] = field(default_factory=dict)  # copies besides those, by slug
    printings: dict[str, dict[str, int]] = field(default_factory=dict)  # some of those copies, by slug and id

    def add(self, card: Card, copies: int, printing: str = "") -> None:
        if copies:
            self.cards[card.slug] = self.cards.get(card.slug, 0) + copies
        if copies and printing:
            picked = self.printings.setdefault(card.slug, {})
            picked[printing] = picked.get(printing, 0) + copies

    def plus(self, other: "Holdings") -> "Holdings":
        printings = {
            slug: dict(Counter(self.printings.get(slug)) + Counter(other.printings.get(slug)))
            for slug in self.printings | other.printings
        }
        return Holdings(
            dict(Counter(self.sets) + Counter(other.sets)),
            dict(Counter(self.cards) + Counter(other.cards)),
            printings,
        )

    def copies(self, catalogue: Catalogue) -> Copies:
        copies, boxes = np.zeros(len(catalogue)), boxes_of(catalogue) if self.sets else {}
        copies[[catalogue.rows[slug] for slug in self.cards]] = list(self.cards.values())
        for code in self.sets.keys() & boxes.keys():
            copies[boxes[code].rows] += boxes[code].copies * self.sets[code]
        return copies


class Box(NamedTuple):
    rows: NDArray[np.intp]
    copies: Copies
    is_counted: bool  # false where the game does not say, so that it is taken for one of each card


class Shortage(NamedTuple):
    card: Card
    needed: int
    owned: int

    @property
    def missing(self) -> int:
        return self.needed - self.owned


def boxes_of(catalogue: Catalogue) -> Mapping[str, Box]:
    """What one box of each set holds, by its code. A set with no cards has none."""

    def build() -> dict[str, Box]:
        held: defaultdict[str, dict[int, int]] = defaultdict(dict)
        counted: set[str] = set()
        for row, card in enumerate(catalogue.cards):
            by_set: defaultdict[str, list[int]] = defaultdict(list)
            for printing in card.printings:
                if printing.set:
                    by_set[printing.set] += [] if printing.quantity is None else [printing.quantity]
            in_game = copies_of(catalogue.definition, card) if len(by_set) == 1 else None
            for code, quantities in by_set.items():
                held[code][row] = sum(quantities) if quantities else 1 if in_game is None else in_game
                counted.update([code] if quantities or in_game is not None else [])
        return {
            code: Box(
                np.array(list(rows), np.intp), np.array(list(rows.values()), np.float64), code in counted
            )
            for code, rows in held.items()
        }

    return catalogue.original.memo.get("boxes", build)


def shortages(catalogue: Catalogue, deck: DeckList, owned: Copies) -> list[Shortage]:
    """The cards of which a deck needs more than are owned. A zone that does not count needs none."""
    needed: Counter[Card] = Counter()
    for entry in deck.entries:
        needed[entry.card] += entry.quantity * (entry.zone in catalogue.definition.counted_zones)
    found = (Shortage(card, copies, int(owned[catalogue.rows[card.slug]])) for card, copies in needed.items())
    return [each for each in found if each.missing > 0]
