"""What the card pool and restriction lists in force say, and the rules that hold a deck to it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckwright.catalogue import Catalogue, Mask
from deckwright.core.problems import Problem
from deckwright.core.states import HIDDEN, PREVIEW, RETIRED
from deckwright.core.text import listed
from deckwright.query.fields import SLUG, Field
from deckwright.query.tree import Or, Test
from deckwright.rules.operations import ABSENT, shown
from deckwright.rules.tree import CARD, Apply, Formula, Listed, Rule, Selection, Total

CARD_VALUES = ("limit", "restricted", "points")  # read as `listed.limit`; a limit of 0 is a ban
LIST_VALUES = ("point_limit", "restricted_limit")  # read as `list.point_limit`
OUTSIDE_POOL = "outside pool"  # a card value that no formula can name
# Nor can one name the states, which mark cards too. Each has a rule: its severity, label, text and message.
_STATE_RULES = {
    RETIRED: ("error", "Retired cards", "No retired cards.", "is retired, so it is legal in no format."),
    PREVIEW: (
        "warning",
        "Previews",
        "Every card should be released.",
        "is a preview: it is not released yet.",
    ),
    HIDDEN: (
        "warning",
        "Hidden cards",
        "A deck with a hidden card is hidden too.",
        "is not revealed yet, so visitors cannot see a deck that has it.",
    ),
}

StatusKind = Literal[
    "legal", "banned", "limited", "restricted", "points", "not_in_pool", "retired", "unknown"
]


class Status(NamedTuple):
    """A card's status in a format. `legal` is false only where no copy may be played."""

    legal: bool
    kind: StatusKind
    text: str


class CardGroup(NamedTuple):
    """Cards of which a deck may use only so many; with `if_any`, only a deck that has one of those."""

    name: str
    rows: Sequence[int]
    limit: int = 1
    if_any: Sequence[int] = ()


BANNED = Status(False, "banned", "Banned")
UNKNOWN = Status(False, "unknown", "Cannot be checked")


@dataclass(frozen=True)
class ListStatus:
    size: int  # cards in the catalogue
    cards: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)  # by row; NaN where not listed
    numbers: Mapping[str, float] = field(default_factory=dict)
    points_per_copy: bool = False
    faults: Mapping[Problem, str] = field(default_factory=dict)  # the queries that could not be run
    groups: Sequence[CardGroup] = ()
    overrides: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)  # by row
    lacks_pool: bool = False  # the format needs a card pool, and none is in force

    def of_cards(self, key: str) -> NDArray[np.float64]:
        return self.cards[key] if key in self.cards else np.full(self.size, ABSENT)

    def number(self, key: str) -> float:
        return float(self.numbers.get(key, 1 if key == "restricted_limit" else ABSENT))

    def of_row(self, row: int) -> dict[str, int | float]:
        return {
            key: value
            for key, by_row in self.cards.items()
            if (value := shown(by_row[row].item())) is not None
        }

    @property
    def banned(self) -> Mask:
        return self.of_cards("limit") == 0

    @property
    def playable(self) -> Mask:
        return ~self.banned & np.isnan(self.of_cards(OUTSIDE_POOL)) & np.isnan(self.of_cards(RETIRED))

    def status(self, row: int) -> Status:
        values = self.of_row(row)
        if RETIRED in values:
            return Status(False, "retired", "Retired")
        if values.get("limit") == 0:
            return BANNED
        if OUTSIDE_POOL in values:
            return Status(False, "not_in_pool", "Not in the card pool")
        if limit := values.get("limit"):
            return Status(True, "limited", f"Limited to {limit}")
        if values.get("restricted"):
            return Status(True, "restricted", "Restricted")
        if points := values.get("points"):
            each = " a copy" if self.points_per_copy else ""
            return Status(True, "points", f"{points} point{'s' * (points != 1)}{each}")
        if self.lacks_pool:
            return Status(True, "legal", "Legal until a card pool is loaded")
        if any(row in group.rows or row in group.if_any for group in self.groups):
            return Status(True, "restricted", "Not with certain other cards")
        return Status(True, "legal", "Legal, as the list rewrites it" if row in self.overrides else "Legal")

    def rules(self, zones: tuple[str, ...], format_name: str, same: Field = CARD) -> Iterator[Rule]:
        """The built-in rules that have something to hold a deck to. Cards count as one by `same`."""
        name, one = as_message(format_name), None if same is CARD else same
        limit, points = Listed("limit", per_card=True), Listed("points", per_card=True)

        def each_card(id: str, only: Formula, most: Formula, **words: str) -> Rule:
            cards, per = Selection(zones, only=only), same if id == "limited" else CARD
            return Rule(id, cards, Total("sum", cards, grouped=True), ABSENT, most, per=per, **words)  # type: ignore[arg-type]

        if self.lacks_pool:
            text = f"No card pool is loaded for {name}, so cards from every set are allowed."
            yield Rule(
                "no-pool",
                Selection(()),
                0.0,
                1.0,
                ABSENT,
                severity="warning",
                label="Card pool",
                description=text,
                message=text,
            )
        for state, (severity, label, text, message) in _STATE_RULES.items():
            if state in self.cards:
                words = {"label": label, "description": text, "message": f"{{group}} {message}"}
                yield each_card(state, Listed(state, per_card=True), 0.0, severity=severity, **words)
        if OUTSIDE_POOL in self.cards:
            yield each_card(
                "pool",
                Listed(OUTSIDE_POOL, per_card=True),
                0.0,
                label="Cards outside the pool",
                description="Every card must be in the format's card pool.",
                message=f"{{group}} is not in the {name} card pool.",
            )
        if self.banned.any():
            yield each_card(
                "banned",
                Apply("=", (limit, 0.0)),
                0.0,
                label="Banned cards",
                description="No banned cards.",
                message=f"{{group}} is banned in {name}.",
            )
        if (self.of_cards("limit") > 0).any():
            yield each_card(
                "limited",
                Apply(">", (limit, 0.0)),
                limit,
                label="Copies of a limited card",
                description="No more copies of a limited card than its list allows.",
                message=f"{{group}} is limited to {{max}} in {name}; your deck has {{actual}} copies.",
            )
        if "restricted" in self.cards:
            cards = Selection(zones, only=Listed("restricted", per_card=True))
            most = self.number("restricted_limit")
            yield Rule(
                "restricted",
                cards,
                Total("once", cards, field=one),
                ABSENT,
                most,
                label="Restricted cards",
                description=f"At most {shown(most)} of the restricted cards, in as many copies as usual.",
                message="Restricted cards in your deck: {actual} ({cards}); the most allowed is {max}.",
            )
        if "points" in self.cards and "point_limit" in self.numbers:
            most, each = self.number("point_limit"), "copy" if self.points_per_copy else "different card"
            yield Rule(
                "points",
                Selection(zones),
                Total("sum" if self.points_per_copy else "once", Selection(zones), points, one),
                ABSENT,
                most,
                label="List points",
                description=f"At most {shown(most)} points from the points list, paid for each {each}.",
                message="List points in your deck: {actual} ({cards}); the most allowed is {max}.",
            )

    def group_rules(self, catalogue: Catalogue, same: Field) -> Iterator[Rule]:
        """A rule for each group of cards that exclude each other."""

        def selection(rows: Sequence[int]) -> Selection:
            slugs = Or(tuple(Test(SLUG, "is", catalogue.cards[row].slug) for row in rows))
            return Selection(catalogue.definition.counted_zones, slugs)

        def named(rows: Sequence[int], joiner: str) -> str:
            return as_message(listed(list(dict.fromkeys(catalogue.cards[row].name for row in rows)), joiner))

        for group in self.groups:
            cards, others = selection(group.rows), named(group.if_any, "or")
            text = f"at most {group.limit} of" if group.limit else "none of"
            text = f"{f'With {others}, a' if others else 'A'} deck may use {text} {named(group.rows, 'and')}."
            yield Rule(
                "group",
                cards,
                Total("once", cards, field=None if same is CARD else same),
                ABSENT,
                float(group.limit),
                # A group that the deck has no part in needs no meter.
                Apply(">", (Total("sum", selection(group.if_any or group.rows)), 0.0)),
                label=group.name or "Cards that exclude each other",
                description=text,
                message=f"{text} Yours has {{cards}}.",
            )


def as_message(text: str) -> str:
    """Text that can stand in a rule's message, where braces mean something."""
    return text.replace("{", "(").replace("}", ")")
