"""The engine's interface, and the table as a seat sees it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from deckwright.core.problems import refuse
from deckwright.engines.base import Engine
from deckwright.engines.pieces import PlayDeck
from deckwright.engines.state import PLAYERS, Action
from deckwright.engines.vanguard import bot, wording
from deckwright.engines.vanguard.asking import PASS
from deckwright.engines.vanguard.board import BEHIND, LOSING_DAMAGE, VANGUARD, Fight, FightOver, Side
from deckwright.engines.vanguard.cards import Copy, face_of
from deckwright.engines.vanguard.measures import critical_of, powers, totals
from deckwright.engines.vanguard.turns import whole_fight
from deckwright.engines.vanguard.words import VOCABULARY
from deckwright.engines.view import Area, CardRow, CardView, Meter, Pile, Table

SMALLEST_DECK = 12  # a first vanguard, a hand, a whole mulligan and a card left over


class Vanguard(Engine[Fight, bot.Sight]):
    vocabulary = VOCABULARY
    zones = ("main", "ride")
    attributes = {
        **dict.fromkeys(("grade", "power", "shield", "critical"), "number"),
        **dict.fromkeys(("order_type", "trigger", "skill"), "choice"),
        "persona_ride": "flag",
    }
    stats = {"grade": "Grade", "power": "Power", "shield": "Shield"}
    supply_types = ("ticket",)
    turn_cap = 100
    pinned_verbs = (PASS.verb,)
    how_to_play = (
        "Deal six damage to your opponent’s vanguard, the unit in the middle of their front row.",
        "Each turn, draw, and ride once: put a unit of the same grade or one higher on your vanguard.",
        "Then call units, up to your vanguard’s grade, to the other circles. You may play one order a turn.",
        "Attack with front-row units; a unit with Boost behind one adds its Power. An attack hits if its "
        "Power is at least the defender’s. The very first turn has no attack.",
        "When attacked, guard with cards from your hand: each adds its Shield.",
        "An attacking vanguard makes a drive check, and each damage is a check too. A revealed trigger gives "
        "10,000 Power, and its own effect.",
    )

    def check_decks(self, decks: Sequence[PlayDeck]) -> None:
        for deck in decks:
            faces = [face_of(card) for zone in self.zones for card in deck.zone(zone)]
            if any(face.is_ticket for face in faces):
                raise refuse("unplayable_deck", f"“{deck.name}” holds a ticket; only abilities make those.")
            if not any(face.is_unit and face.grade == 0 for face in faces):
                raise refuse("unplayable_deck", f"“{deck.name}” has no grade 0 unit to start with.")
            if len(deck.zone("main")) < SMALLEST_DECK:
                message = f"“{deck.name}” needs at least {SMALLEST_DECK} cards in its main deck to be played."
                raise refuse("unplayable_deck", message)

    def set_up(self, decks: Sequence[PlayDeck], seed: int) -> Fight:
        fight = Fight(len(decks), seed, {card.key: card for card in self.supply})
        for seat, deck in enumerate(decks):
            main, ride = (fight.deal(deck.zone(zone), seat, Copy) for zone in self.zones)
            line = [copy for copy in ride if copy.card.type != "crest"]
            crests = [copy for copy in ride if copy.card.type == "crest"]
            fight.sides.append(Side(seat, PLAYERS[seat], main, line, crests, may_assist=not line))
        fight.first = fight.player = fight.rng.randrange(len(decks))
        fight.flow = whole_fight(fight)
        fight.question = next(fight.flow)
        return fight

    def offer(self, state: Fight) -> list[Action]:
        return state.question.offer()

    def perform(self, state: Fight, action: Action) -> None:
        with suppress(FightOver):
            state.question = state.flow.send(action)

    def label(self, state: Fight, action: Action) -> str:
        return wording.label(state, action)

    def prompt(self, state: Fight) -> str:
        return wording.prompt(state)

    def observe(self, state: Fight, seat: int) -> bot.Sight:
        return bot.observe(state, seat)

    def advise(self, sight: bot.Sight, actions: Sequence[Action], rng: Random) -> Action:
        return bot.advise(sight, actions)

    def pieces(self, state: Fight) -> Iterator[Copy]:
        for side in state.sides:
            yield from side.deck + side.ride_deck + side.crests + side.hand + side.looking + side.in_play()
            yield from side.soul + side.drop + side.damage + side.guardians + side.revealed
            yield from side.removed + side.ceased

    def hidden(self, state: Fight, seat: int) -> list[list[Copy]]:
        rival = state.sides[1 - seat]
        return [state.sides[seat].deck, rival.deck, rival.hand, rival.ride_deck, rival.looking]

    def table(self, state: Fight, seat: int) -> Table:
        shared = []
        if state.battle and not state.outcome:
            attack, defence = totals(state, state.battle)
            meters = [Meter("Attack", attack), Meter("Defence", defence)]
            meters.append(Meter("Critical", critical_of(state.battle.attacker)))
            shared.append(Area("Battle", meters=meters))
        return Table([self._area(state, side, side.seat == seat) for side in state.sides], shared)

    def _area(self, fight: Fight, side: Side, own: bool) -> Area:
        def row(label: str, copies: list[Copy], seen: bool = True) -> CardRow:
            return (
                CardRow(label, list(map(self._card, copies))) if seen else CardRow(label, hidden=len(copies))
            )

        def pile(label: str, copies: list[Copy], seen: bool = True) -> Pile:
            return Pile(label, len(copies), [copy.card.name for copy in copies] if seen else ())

        now = powers(fight, side)
        circles = [self._unit(fight, side, unit, now[unit]) if unit else None for unit in side.circles]
        if not own:  # seen from across the table, the opponent's left is on the right
            circles = circles[:BEHIND][::-1] + circles[BEHIND:][::-1]
        rows = [
            side.revealed and row("Revealed", side.revealed),
            side.guardians and row("Guardians", side.guardians),
            CardRow("Front row", circles[:BEHIND], lined_up=True),
            CardRow("Back row", circles[BEHIND:], lined_up=True),
            side.orders and row("Order area", side.orders),
            side.looking and row("Looking at", side.looking, own),
            row("Hand", side.hand, own),
        ]
        piles = [
            pile("Deck", side.deck, seen=False),
            side.ride_deck and pile("Ride deck", side.ride_deck, own),
            pile("Soul", side.soul),
            pile("Face-up damage", [copy for copy in side.damage if not copy.face_down]),
            pile("Drop zone", side.drop),
            side.removed and pile("Removed", side.removed),
            side.crests and pile("Crest", side.crests),
        ]
        damage = Meter("Damage", len(side.damage), LOSING_DAMAGE)
        return Area(side.name, [each for each in rows if each], [damage], [each for each in piles if each])

    def _card(self, copy: Copy) -> CardView:
        face = copy.face
        return self.show(
            copy,
            face.order and f"{face.order.title()} {copy.card.type}",
            face.trigger and f"{face.trigger.title()} trigger",
            copy.card.attributes.get("skill", "") * face.is_unit,
            "Sentinel" * face.sentinel,
            "Persona Ride" * face.persona_ride,
        )

    def _unit(self, fight: Fight, side: Side, unit: Copy, power: int) -> CardView:
        battle = fight.battle
        roles = (
            {battle.attacker: "Attacking", battle.booster: "Boosting", battle.target: "Attacked"}
            if battle
            else {}
        )
        return self.show(
            unit,
            "Vanguard" * (unit is side.circles[VANGUARD]),
            roles.get(unit, "Rested" * unit.rested),
            unit.card.attributes.get("skill", "") * (unit not in roles),
            f"Critical {critical_of(unit)}" * (critical_of(unit) != 1),
            now={"power": power},
            spent=unit.rested and unit not in roles,
        )
