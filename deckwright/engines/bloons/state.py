"""The field, and the ways in which cards move on it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from deckwright.engines.pieces import Piece, PlayCard
from deckwright.engines.state import PLAYERS, Outcome, State

FIRST_HAND = 5
HAND_LIMIT = 6
ROW = 6


class Stage(StrEnum):
    """The stages in which someone may have to decide. Draw, Earn and Start need no decision."""

    ACTION_1 = "Action 1"
    ATTACK = "Attack"
    ACTION_2 = "Action 2"
    END = "End"
    DISCARD = "Discard"


class Aim(NamedTuple):
    """What an Activated Ability is used on."""

    friend: "Unit | None" = None
    foe: "Unit | None" = None
    fallen: "Unit | None" = None  # in its user's Graveyard


class Unit(Piece):
    """A card, with what happens to it in play."""

    __slots__ = ("aim", "attachments", "attacks_made", "beneath", "placed")

    def __init__(self, id: int, card: PlayCard, owner: int) -> None:
        super().__init__(id, card, owner)
        self.placed = 0  # the turn in which it came into play
        self.attacks_made = 0
        self.attachments: list[Unit] = []
        self.beneath: list[Unit] = []  # the tiers that it was placed on
        self.aim = Aim()


class Attack(NamedTuple):
    attacker: Unit
    target: Unit | None  # None in a direct attack


@dataclass(eq=False)
class Player:
    side: str
    lives: int
    deck: list[Unit]  # the last card is the top one
    cash: int = 0
    hand: list[Unit] = field(default_factory=list)
    fighters: list[Unit] = field(default_factory=list)  # the monkeys or bloons that attack and block
    support: list[Unit] = field(default_factory=list)
    graveyard: list[Unit] = field(default_factory=list)
    destroyed: list[Unit] = field(default_factory=list)  # face down in the Graveyard

    def in_play(self) -> Iterator[Unit]:
        for fighter in self.fighters:
            yield fighter
            yield from fighter.attachments
        yield from self.support


@dataclass(eq=False)
class Game(State):
    players: list[Player] = field(default_factory=list)
    mover: int = 0  # the seat whose turn it is
    stage: Stage = Stage.ACTION_1
    has_placed: bool = False  # in this Action stage
    has_sold: bool = False
    attack: Attack | None = None  # declared, and not yet fought
    chain: list[Unit] = field(default_factory=list)  # abilities yet to resolve, the last first
    answering: bool = False  # the active seat may only use an ability, or pass
    waiting: bool = False  # the mover's opponent wants to answer only attacks and abilities this turn
    resting: bool = False  # the mover's opponent wants to answer nothing more this turn
    has_few_stops: bool = True  # see `offer_answer`

    def power(self, fighter: Unit) -> int:
        own, enemy = self.players[fighter.owner], self.players[1 - fighter.owner]
        power = fighter.card.numbers["power"] + self._bonus(fighter, "power")
        for unit in own.in_play():
            if unit.card.when and unit not in self.chain:
                power += amount(unit.card, "rally")
        for unit in enemy.support:
            if unit.aim.foe is fighter and unit not in self.chain:
                power -= amount(unit.card, "weaken")
        return max(power, 0)

    def attacks_left(self, fighter: Unit) -> int:
        if fighter.placed == self.turn:
            return 0
        return max(1 + self._bonus(fighter, "attacks") - fighter.attacks_made, 0)

    def _bonus(self, fighter: Unit, verb: str) -> int:
        total = amount(fighter.card, verb)
        for unit in fighter.attachments:
            total += amount(unit.card, verb)
        for unit in self.players[fighter.owner].support:
            if unit.aim.friend is fighter and unit not in self.chain:
                total += amount(unit.card, verb)
        return total

    def draw(self, seat: int, count: int) -> int:
        player = self.players[seat]
        count = min(count, len(player.deck))
        for _ in range(count):
            player.hand.append(unit := player.deck.pop())
            self.drawn[seat].add(unit.card)
        return count

    def enter(self, unit: Unit, place: list[Unit]) -> None:
        unit.placed, unit.attacks_made = self.turn, 0
        place.append(unit)

    def lift(self, unit: Unit) -> None:
        """Take a card out of play. Nothing is aimed at it any longer."""
        player = self.players[unit.owner]
        places = (player.fighters, player.support, *(fighter.attachments for fighter in player.fighters))
        next(place for place in places if unit in place).remove(unit)
        unit.aim = Aim()
        for each in (*self.players[0].support, *self.players[1].support):
            if unit in each.aim:
                each.aim = Aim(*(None if aimed is unit else aimed for aimed in each.aim))
        if self.attack and unit in self.attack:
            self.attack = None
            self.say("The attack ends without a battle.")

    def bury(self, unit: Unit, *, for_good: bool = False) -> None:
        """Send a card in play to the Graveyard, with all that lies under it."""
        player = self.players[unit.owner]
        self.lift(unit)
        player.graveyard += unit.beneath + unit.attachments
        unit.beneath, unit.attachments = [], []
        (player.destroyed if for_good else player.graveyard).append(unit)

    def lose_lives(self, seat: int, count: int) -> None:
        if self.outcome or not count:
            return
        player = self.players[seat]
        player.lives = max(player.lives - count, 0)
        self.say("{} loses {}, leaving {}.", PLAYERS[seat], lives(count), player.lives)
        if not player.lives:
            self.outcome = Outcome(
                (1 - seat,), f"{PLAYERS[1 - seat]} wins: {PLAYERS[seat]} has no lives left."
            )


def amount(card: PlayCard, verb: str) -> int:
    """The total of a verb's numbers on a card."""
    total = 0
    for ability in card.abilities:
        for step in ability.steps:
            if step.name == verb:
                total += step.args[0]
    return total


def lives(count: int) -> str:
    return "1 life" if count == 1 else f"{count} lives"


def cost(card: PlayCard) -> int:
    return max(card.numbers["cost"], 0)


def sale_price(card: PlayCard) -> int:
    return (cost(card) + 1) // 2


def or_none(targets: list[Unit]) -> Sequence[Unit | None]:
    """Where there is nothing to aim at, a move is made without a target."""
    return targets if targets else (None,)


def distinct(units: Iterable[Unit]) -> list[Unit]:
    """One copy of each card, so that no two actions mean the same."""
    return list({unit.card: unit for unit in units}.values())
