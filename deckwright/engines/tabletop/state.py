"""What lies on the table. A place goes by its number, which is the same for every seat."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from deckwright.engines.pieces import Piece, PlayCard
from deckwright.engines.state import State
from deckwright.engines.tabletop.layout import Layout, Place

UNDO_STEPS = 30


class Token(Piece):
    """It ceases to exist when it leaves the rows."""

    __slots__ = ()


class Spot(NamedTuple):
    """A card in a row, with how it lies."""

    held: list[Piece]  # just the one; a list, as `Engine.hidden` gives lists
    face_down: bool = False
    turned: bool = False
    face: int = 0
    counters: tuple[tuple[int, int], ...] = ()  # each kind's number in the layout, and how many

    @property
    def piece(self) -> Piece:
        return self.held[0]


class Look(NamedTuple):
    """A look into a pile or the discards."""

    place: int
    is_search: bool
    raised: int = 0  # cards put on top of the pile meanwhile; the rest go back beneath those


@dataclass(eq=False)
class Side:
    stacks: dict[int, list[Piece]]  # piles, the hand and discards; the top is the end
    rows: dict[int, list[Spot]]
    scores: list[int]
    tokens: list[PlayCard]  # that it can make
    look: Look | None = None
    seen: list[Piece] = field(default_factory=list)  # out of the pile that is being looked into
    stamp: int = 0  # equal only for the same side as it was

    def copy(self) -> "Side":
        return replace(
            self,
            stacks={place: pieces.copy() for place, pieces in self.stacks.items()},
            rows={place: spots.copy() for place, spots in self.rows.items()},
            scores=self.scores.copy(),
            seen=self.seen.copy(),
        )

    def spots(self) -> Iterator[Spot]:
        for spots in self.rows.values():
            yield from spots


class Step(NamedTuple):
    """An action that can be undone, while the sides that it changed are as it left them."""

    words: str
    before: dict[int, Side]
    stamp: int
    has_shown: bool  # its player saw a card that is secret again once it is undone


@dataclass(eq=False)
class Spread(State):
    layout: Layout
    places: list[Place]
    sides: list[Side] = field(default_factory=list)
    player: int = 0  # whose turn it is, which stops nobody from acting
    conceded: list[int] = field(default_factory=list)
    steps: list[deque[Step]] = field(default_factory=list)  # by seat
    clock: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.piles, self.rows, self.discards, hands = (
            [number for number, place in enumerate(self.places) if place.kind == kind]
            for kind in ("pile", "row", "discards", "hand")
        )
        self.deck, self.hand = self.piles[0], hands[0]
        self.home_row = next(number for number in self.rows if not self.places[number].zones)

    def undoable(self, seat: int) -> Step | None:
        step = self.steps[seat][-1] if self.steps[seat] else None
        return step if step and all(self.sides[each].stamp == step.stamp for each in step.before) else None
