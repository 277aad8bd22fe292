"""The table, and the ways in which cards move on it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from deckwright.engines.effects import Clause
from deckwright.engines.pieces import Piece
from deckwright.engines.state import NOBODY, PLAYERS, State

HAND = 5
LINE_UP = 5
CASTLES = 5


class Step(NamedTuple):
    """Something that a card has yet to do."""

    verb: str
    seat: int
    source: Piece
    amount: int = 0
    harm: tuple[Clause, ...] = ()  # what an Attack does to a player who does not avoid it


class Attachment(NamedTuple):
    piece: Piece
    slot: str | None  # None where a card's effect attached it


@dataclass(eq=False)
class Player:
    deck: list[Piece]  # in every pile, the last card is the top one
    hero: Piece | None = None
    hand: list[Piece] = field(default_factory=list)
    discard: list[Piece] = field(default_factory=list)
    locations: list[Piece] = field(default_factory=list)
    defeated: int = 0

    @property
    def lasting(self) -> list[Piece]:
        return [self.hero, *self.locations] if self.hero else self.locations


@dataclass(eq=False)
class Turn:
    seat: int
    power: int = 0
    in_play: list[Piece] = field(default_factory=list)
    borrowed: list[Piece] = field(default_factory=list)  # in play, and bound for the Line-Up
    played: list[Piece] = field(default_factory=list)  # wherever they are now
    locked: list[Piece] = field(default_factory=list)  # placed by Ninjutsu, so not to be gained
    has_attached: bool = False
    has_defeated: bool = False
    is_ending: bool = False


@dataclass(eq=False)
class Game(State):
    players: list[Player] = field(default_factory=list)
    now: Turn = field(default_factory=lambda: Turn(0))
    steps: list[Step] = field(default_factory=list)  # the last is done first
    heroes: list[Piece] = field(default_factory=list)  # those that nobody has taken
    main: list[Piece] = field(default_factory=list)
    line_up: list[Piece] = field(default_factory=list)
    scouted: list[Piece] = field(default_factory=list)  # off the main deck, seen by one player
    kicks: list[Piece] = field(default_factory=list)
    weaknesses: list[Piece] = field(default_factory=list)
    villain: Piece | None = None
    attached: list[Attachment] = field(default_factory=list)
    villains: list[Piece] = field(default_factory=list)  # those still to come
    castles: list[Piece] = field(default_factory=list)  # defeated and flipped
    mega_castle: Piece | None = None  # until its turn comes
    set_aside: list[Piece] = field(default_factory=list)
    destroyed: list[Piece] = field(default_factory=list)
    surcharge_on_effects: bool = True

    @property
    def target(self) -> Piece | None:
        """The Super-Villain, while it still stands."""
        return None if self.now.has_defeated else self.villain

    @property
    def surcharge(self) -> int:
        target = self.target
        if target is None or "stack" not in target.card.when:
            return 0
        return sum(step.args[0] for ability in target.card.when["stack"] for step in ability.steps)

    def slots(self) -> list[str]:
        target = self.target
        return target.card.attributes.get("slots", []) if target else []

    def empty_slots(self) -> list[str]:
        filled = [each.slot for each in self.attached]
        return [slot for slot in self.slots() if slot not in filled]

    def gainable(self, most: int) -> list[Piece]:
        """The Line-Up cards that cost no more than this, and may be bought or gained."""
        locked = self.now.locked
        found = [
            piece for piece in self.line_up if piece.card.numbers["cost"] <= most and piece not in locked
        ]
        return distinct(found) if len(found) > 1 else found

    def attachable(self) -> list[Piece]:
        """One of each card in the Line-Up. A copy placed by Ninjutsu is not like the others."""
        return list({(piece.card, piece in self.now.locked): piece for piece in self.line_up}.values())

    def score(self, seat: int) -> int:
        return sum(piece.card.numbers["vp"] for piece in self.dealt if piece.owner == seat)

    def from_this_turn(self) -> list[int]:
        """The seats in order of play, starting with the one whose turn it is."""
        return [(self.now.seat + step) % self.seats for step in range(self.seats)]

    def draw(self, seat: int, count: int) -> int:
        """Draw as many as there are, shuffling the discards only when a card is needed."""
        player = self.players[seat]
        for drawn in range(count):
            if not player.deck:
                if not player.discard:
                    return drawn
                player.deck, player.discard = player.discard, []
                self.rng.shuffle(player.deck)
            player.hand.append(piece := player.deck.pop())
            self.drawn[seat].add(piece.card)
        return count

    def gain(self, seat: int, piece: Piece) -> None:
        piece.owner = seat
        self.players[seat].discard.append(piece)

    def destroy(self, seat: int, piece: Piece) -> None:
        piece.owner = NOBODY
        self.destroyed.append(piece)
        self.say("{} destroys {}.", PLAYERS[seat], piece)

    def attach(self, piece: Piece, slot: str | None) -> None:
        self.line_up.remove(piece)
        self.attached.append(Attachment(piece, slot))
        self.say("{} attaches {} to {}.", PLAYERS[self.now.seat], piece, self.villain)

    def enter_line_up(self, piece: Piece) -> None:
        piece.owner = NOBODY
        while "line-up" in piece.card.when:
            self.set_aside.append(piece)
            self.say("{} is set aside and replaced.", piece)
            if not self.main:
                return
            piece = self.main.pop()
        self.line_up.append(piece)

    def refill_line_up(self) -> bool:
        """False if the main deck runs out first."""
        while len(self.line_up) < LINE_UP and self.main:
            self.enter_line_up(self.main.pop())
        return len(self.line_up) >= LINE_UP


def distinct(pieces: Iterable[Piece]) -> list[Piece]:
    """One copy of each card, so that no two actions mean the same."""
    return list({piece.card: piece for piece in pieces}.values())


def cost(piece: Piece) -> int:
    return piece.card.numbers["cost"]
