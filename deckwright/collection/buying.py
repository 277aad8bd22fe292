"""What to buy: the fewest boxes that make up what a deck lacks."""

import math
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from deckwright.catalogue import Catalogue
from deckwright.catalogue.sets import CardSet
from deckwright.collection.holdings import Shortage, boxes_of
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.repair.program import OutOfTime, Program, total, weighted

Offers = Mapping[str, Mapping[int, int]]  # by set: the copies that a box gives of each shortage, by its place


class Purchase(NamedTuple):
    set: CardSet
    boxes: int
    gives: list[tuple[Card, int]]  # no missing copy is listed under two purchases


@dataclass(frozen=True)
class ShoppingList:
    purchases: list[Purchase]
    singles: list[Shortage]  # that no box on offer holds
    optimal: bool

    @property
    def boxes(self) -> int:
        return sum(each.boxes for each in self.purchases)

    @property
    def message(self) -> str:
        cards = "1 card is" if len(self.singles) == 1 else f"{len(self.singles)} cards are"
        singles = f"{cards} in no box on offer."
        if not self.purchases:
            return singles if self.singles else "You own every card of this deck."
        boxes = "1 box completes" if self.boxes == 1 else f"{self.boxes} boxes complete"
        proof = "; no fewer can." if self.optimal else "; fewer may be enough."
        return f"{singles} {boxes} the rest{proof}" if self.singles else f"{boxes} the deck{proof}"


def what_to_buy(
    catalogue: Catalogue, lacking: Sequence[Shortage], without: Collection[str] = ()
) -> ShoppingList:
    """`without` has the codes of sets that are not to be had."""
    deadline = time.monotonic() + LIMITS.repair_seconds
    places = np.full(len(catalogue), -1)
    places[[catalogue.rows[each.card.slug] for each in lacking]] = range(len(lacking))
    offers: dict[str, dict[int, int]] = {}
    for code, box in boxes_of(catalogue).items():
        useful = (places[box.rows] >= 0) & (box.copies > 0)
        if code not in without and code in catalogue.sets and useful.any():
            offers[code] = dict(
                zip(places[box.rows[useful]].tolist(), map(int, box.copies[useful]), strict=True)
            )
    wanted = {place: lacking[place].missing for offer in offers.values() for place in offer}
    bought, optimal = _one_by_one(offers, wanted), False
    with suppress(OutOfTime):
        bought, optimal = _fewest(offers, wanted, bought, deadline)
    purchases, left = [], dict(wanted)
    for code in (code for code in catalogue.sets if bought.get(code)):
        gives = {place: min(left[place], copies * bought[code]) for place, copies in offers[code].items()}
        left |= {place: left[place] - copies for place, copies in gives.items()}
        cards = [(lacking[place].card, copies) for place, copies in sorted(gives.items()) if copies]
        purchases += [Purchase(catalogue.sets[code], bought[code], cards)] if cards else []
    return ShoppingList(
        purchases, [each for place, each in enumerate(lacking) if place not in wanted], optimal
    )


def _one_by_one(offers: Offers, wanted: Mapping[int, int]) -> dict[str, int]:
    """An answer for when the solver runs out of time: the most useful sets first, until nothing lacks."""
    bought, left = {}, dict(wanted)
    for code, offer in sorted(offers.items(), key=lambda pair: -len(pair[1])):
        bought[code] = max(0, *(math.ceil(left[place] / copies) for place, copies in offer.items()))
        left |= {place: left[place] - copies * bought[code] for place, copies in offer.items()}
    return bought


def _fewest(
    offers: Offers, wanted: Mapping[int, int], known: dict[str, int], deadline: float
) -> tuple[dict[str, int], bool]:
    program = Program(most := sum(known.values()), deadline)
    boxes = {code: program.variable(0, most, spends=True) for code in offers}
    for place, missing in wanted.items():
        given = (
            (min(offer[place], missing), boxes[code]) for code, offer in offers.items() if place in offer
        )
        program.require(weighted(given), lowest=missing)
    solution = program.minimise(total(boxes.values()), gap=0.9)
    bought = known if solution.values is None else {code: solution.of(each) for code, each in boxes.items()}
    return bought, solution.bound > sum(bought.values()) - 0.95
