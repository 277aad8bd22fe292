"""Monsuno's turns, and how its table looks."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any

from deckwright.core.problems import refuse
from deckwright.definition.base import Section
from deckwright.engines.base import Engine
from deckwright.engines.monsuno import bot
from deckwright.engines.monsuno.abilities import VOCABULARY, Stance, resolve
from deckwright.engines.monsuno.combat import fight
from deckwright.engines.monsuno.state import FULL_HAND, Duel, Fighter, Side
from deckwright.engines.pieces import Piece, PlayDeck
from deckwright.engines.state import PLAYERS, Action, in_words
from deckwright.engines.view import Area, CardRow, CardView, Meter, Pile, Table

RECOVER, CANCEL = Action("recover"), Action("cancel")
_STRIKE = (
    "{} attacks {}. Choose your Strike card: it hits first and adds its Damage if it Dominates the other’s "
    "Type, or else if it is faster."
)


class MonsunoOptions(Section):
    return_to_clip: bool = False
    """After Combat, both fighters go back to their Clips."""
    bonuses_at_hit: bool = True
    """More or less damage is worked out as each hit is dealt, and not as the cards are revealed."""
    cancel_launch: bool = True
    """A launch may be cancelled until it is paid."""


class Monsuno(Engine[Duel, bot.Sight]):
    vocabulary = VOCABULARY
    Options = MonsunoOptions
    zones = ("clip", "strike")
    attributes = {
        **dict.fromkeys(("launch", "health", "basic_strike", "speed", "damage"), "number"),
        **dict.fromkeys(("strike_type", "domination"), "choice"),
    }
    stats = {
        "launch": "Launch",
        "speed": "Speed",
        "basic_strike": "Basic Strike",
        "damage": "Damage",
        "strike_type": "Type",
        "domination": "Dominates",
    }
    turn_cap = 400
    former_options = {"bonuses_at_hit": False, "cancel_launch": False}
    pinned_verbs = (RECOVER.verb, CANCEL.verb)
    how_to_play = (
        "Defeat all three of your foe’s Monsunos. On your turn do one thing: launch, attack or recover.",
        "To launch a Monsuno from your Clip, discard cards whose Launch adds up to its own.",
        "A Ready Monsuno on your Battlefield can attack. Each player draws, then picks a Strike card in "
        "secret.",
        "Domination decides who hits first. A card dominates if what it Dominates is the other card’s Type: "
        "one that Dominates Claw beats any Claw card.",
        "If neither card does, or both do, the higher Speed dominates. The attacker adds its Monsuno’s "
        "Speed, and wins a tie.",
        "The dominating Monsuno deals its Basic Strike plus its card’s Damage. The other, if it still "
        "stands, deals only its Basic Strike. Both become Tired.",
        "Recover makes all your Monsunos Ready, and refills your hand to five.",
    )

    def check_decks(self, decks: Sequence[PlayDeck]) -> None:
        for deck in decks:
            if not deck.zone("clip"):
                raise refuse("unplayable_deck", f"“{deck.name}” has no Monsuno in its Clip.")

    def set_up(self, decks: Sequence[PlayDeck], seed: int) -> Duel:
        duel = Duel(len(decks), seed)
        for seat, deck in enumerate(decks):
            side = Side(
                duel.deal(deck.zone("clip"), seat, Fighter), duel.deal(deck.zone("strike"), seat, Piece)
            )
            duel.sides.append(side)
            duel.rng.shuffle(side.deck)
            duel.draw(seat, FULL_HAND)
        duel.first = duel.attacker = duel.active = duel.rng.randrange(2)
        duel.say("Both players shuffle and draw {}. {} goes first.", FULL_HAND, PLAYERS[duel.first])
        return duel

    def offer(self, state: Duel) -> list[Action]:
        side = state.sides[state.active]
        if state.step != "choose":
            one_of_each = {piece.card: piece for piece in side.hand}
            return [Action(state.step, piece) for piece in one_of_each.values()]
        foe = state.sides[1 - state.active]
        launch = _launch_in(side.hand)
        return [
            *(
                Action("launch", each)
                for each in side.clip
                if not each.tired and each.card.numbers["launch"] <= launch
            ),
            *(
                Action("attack", each, target)
                for each in side.battlefield
                if not each.tired
                for target in foe.battlefield or foe.clip
            ),
            RECOVER,
        ]

    def take_backs(self, state: Duel) -> list[Action]:
        return [CANCEL] if state.launching and self.options.cancel_launch else []

    def perform(self, state: Duel, action: Action) -> None:
        side = state.sides[state.active]
        match action.verb:
            case "launch":
                state.step, state.launching = "pay", action.card
                self._launch_if_paid(state, action.card)
            case "pay" if state.launching:
                side.hand.remove(action.card)
                state.paid.append(action.card)
                self._launch_if_paid(state, state.launching)
            case "cancel":
                side.hand += state.paid
                state.say("{} does not launch {} after all.", PLAYERS[state.active], state.launching)
                state.step, state.launching, state.paid = "choose", None, []
            case "attack":
                state.step, state.fighters = "strike", [action.card, action.target]
                state.say("{}'s {} attacks {}. Each player draws.", PLAYERS[state.active], *state.fighters)
                state.draw(state.attacker, 1)
                state.draw(1 - state.attacker, 1)
                self._ask_for_strikes(state, (state.attacker, 1 - state.attacker))
            case "strike":
                side.hand.remove(action.card)
                side.face_down.append(action.card)
                self._ask_for_strikes(state, (1 - state.attacker,) if state.active == state.attacker else ())
            case "recover":
                drawn = state.draw(state.active, FULL_HAND - len(side.hand))
                state.say("{} recovers and draws {}.", PLAYERS[state.active], drawn)
                for fighter in side.standing:
                    fighter.tired = False
                    resolve(state, Stance(fighter), fighter, "recover")
                self._end_turn(state)

    def _launch_if_paid(self, state: Duel, fighter: Fighter) -> None:
        side = state.sides[state.active]
        if state.owed > 0:
            return
        paid = tuple(state.paid)
        side.discards += paid
        side.clip.remove(fighter)
        side.battlefield.append(fighter)
        state.launching, state.paid = None, []
        state.reveal("{} launches {}, discarding {}.", PLAYERS[state.active], fighter, paid)
        stance = Stance(fighter)
        for piece in paid:
            resolve(state, stance, piece, "pay")
        resolve(state, stance, fighter, "launch")
        self._end_turn(state)

    def _ask_for_strikes(self, state: Duel, waiting: Iterable[int]) -> None:
        for seat in waiting:
            if state.sides[seat].hand:
                state.active = seat
                return
        fight(state, return_to_clip=self.options.return_to_clip, bonuses_at_hit=self.options.bonuses_at_hit)
        if not state.outcome:
            self._end_turn(state)

    def _end_turn(self, state: Duel) -> None:
        state.step = "choose"
        state.turn += 1
        state.attacker = state.active = 1 - state.attacker

    def label(self, state: Duel, action: Action) -> str:
        name = in_words(action.card)
        match action.verb:
            case "launch":
                return f"Launch {name} for {action.card.card.numbers['launch']}"
            case "pay":
                return f"Discard {name} for {action.card.card.numbers['launch']} Launch"
            case "attack":
                return f"Attack {in_words(action.target)} with {name}"
            case "strike":
                return f"Play {name} face down"
            case "cancel":
                return "Cancel the launch"
        return "Recover"

    def prompt(self, state: Duel) -> str:
        if state.step == "pay":
            return f"Discard {state.owed} more Launch to launch {in_words(state.launching)}."
        if state.step == "strike":
            return _STRIKE.format(*map(in_words, state.fighters))
        return "Launch a Monsuno, attack with one, or recover."

    def table(self, state: Duel, seat: int) -> Table:
        areas = []
        for owner, side in enumerate(state.sides):
            rows = [
                CardRow("Battlefield", [self._fighter(state, each) for each in side.battlefield]),
                CardRow("Clip", [self._fighter(state, each) for each in side.clip]),
                self._secret("Hand", side.hand, owner == seat),
            ]
            piles = [
                Pile("Deck", len(side.deck)),
                Pile("Discards", len(side.discards), [piece.card.name for piece in side.discards]),
                Pile("Defeated", len(side.defeated), [piece.card.name for piece in side.defeated]),
            ]
            standing = Meter("Monsunos", len(side.standing), len(side.standing) + len(side.defeated))
            areas.append(Area(PLAYERS[owner], rows, [standing], piles))
        if state.step == "strike" and not state.outcome:
            middle = [
                self._secret(f"{PLAYERS[owner]}'s Strike card", side.face_down, owner == seat)
                for owner, side in enumerate(state.sides)
            ]
            return Table(areas, [Area("Combat", middle)])
        if state.paid:
            return Table(
                areas, [Area("Launch", [CardRow("Paid so far", [self.show(each) for each in state.paid])])]
            )
        last = [self.show(piece, PLAYERS[piece.owner]) for piece in state.revealed]
        rows = [CardRow("Strike cards", last)] if last else []
        if state.outcome:
            fallen = [side.defeated[-1] for side in state.sides if not side.standing]
            rows.append(
                CardRow("Defeated", [self.show(each, PLAYERS[each.owner], spent=True) for each in fallen])
            )
        return Table(areas, [Area("Last Combat", rows)] if rows else [])

    def _secret(self, label: str, pieces: list[Piece], own: bool) -> CardRow:
        return (
            CardRow(label, [self.show(piece) for piece in pieces])
            if own
            else CardRow(label, hidden=len(pieces))
        )

    def _fighter(self, state: Duel, fighter: Fighter) -> CardView:
        badges = ["Tired" if fighter.tired else "Ready"]
        if fighter in state.fighters:
            badges.append("Attacking" if fighter.owner == state.attacker else "Defending")
        health = Meter("Health", fighter.health_left, fighter.card.numbers["health"])
        return self.show(fighter, *badges, meters=[health], spent=fighter.tired)

    def observe(self, state: Duel, seat: int) -> bot.Sight:
        attacking = seat == state.attacker
        fighters = state.fighters if attacking else state.fighters[::-1]
        mine, theirs = fighters or (None, None)
        return bot.Sight(state.sides[seat].hand, state.owed, mine, theirs, attacking)

    def advise(self, sight: bot.Sight, actions: Sequence[Action], rng: Random) -> Action:
        return bot.advise(sight, actions)

    def pieces(self, state: Duel) -> Iterator[Piece]:
        yield from state.paid
        for side in state.sides:
            yield from (
                *side.standing,
                *side.defeated,
                *side.deck,
                *side.hand,
                *side.face_down,
                *side.discards,
            )

    def hidden(self, state: Duel, seat: int) -> list[list[Any]]:
        foe = state.sides[1 - seat]
        return [state.sides[seat].deck, foe.deck, foe.hand, foe.face_down]


def _launch_in(hand: Iterable[Piece]) -> int:
    return sum([piece.card.numbers["launch"] for piece in hand])
