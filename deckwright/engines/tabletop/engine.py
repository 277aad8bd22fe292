"""The table behind the engines' interface. Every seat may act at any time.

`state.active` is whoever acted last. The action `sit` names another, so a history says who did what.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from deckwright.core.card import Card
from deckwright.core.problems import refuse
from deckwright.engines.base import Engine, IllegalAction
from deckwright.engines.pieces import Piece, PlayCard, PlayDeck
from deckwright.engines.state import PLAYERS, Action
from deckwright.engines.tabletop import moves, offers, words
from deckwright.engines.tabletop.layout import Layout
from deckwright.engines.tabletop.sight import area_of
from deckwright.engines.tabletop.state import UNDO_STEPS, Side, Spot, Spread, Token
from deckwright.engines.view import Hint, Table
from deckwright.engines.vocabulary import Vocabulary

MOST_SEATS = 4


class Tabletop(Engine[Spread, None]):
    vocabulary = Vocabulary(triggers=(), verbs=())
    Options = Layout
    has_rules = False
    how_to_play = (
        "This table knows no rules: anyone may act at any time, and the log tells what was done.",
        "Touch a card, a pile, your hand’s heading or a score to see what you can do with it.",
        "With a mouse, drag a card to its new place. Hold Shift to put it face down, or under a pile.",
        "With the keyboard, Tab to a card and press Enter. D draws, T turns the chosen card, and U undoes.",
        "Others see only how many cards are in your hand and piles, and the backs of your face-down cards.",
        "Undo takes back your own actions. The log says so, and whether you had seen a hidden card.",
    )

    @property
    def seats(self) -> range:
        return range(1, MOST_SEATS + 1)

    def check_decks(self, decks: Sequence[PlayDeck]) -> None:
        for deck in decks:
            if not any(deck.zones.values()):
                raise refuse("unplayable_deck", f"“{deck.name}” has no cards.")

    def set_up(self, decks: Sequence[PlayDeck], seed: int) -> Spread:
        layout: Layout = self.options
        spread = Spread(len(decks), seed, layout, layout.places_for(decks))
        blanks = [PlayCard(Card("", name), self.vocabulary) for name in layout.tokens]
        for seat, deck in enumerate(decks):
            related = {slug for cards in deck.zones.values() for card in cards for slug in card.related}
            tokens = [*(card for card in self.supply if card.slug in related), *blanks]
            side = Side({}, {}, [start for _, start in layout.scores], tokens)
            for number, place in enumerate(spread.places):
                pieces = spread.deal([card for zone in place.zones for card in deck.zone(zone)], seat, Piece)
                if place.kind == "pile":
                    spread.rng.shuffle(pieces)
                if place.kind == "row":
                    side.rows[number] = [Spot([piece]) for piece in pieces]
                else:
                    side.stacks[number] = pieces
            spread.sides.append(side)
            spread.steps.append(deque(maxlen=UNDO_STEPS))
            spread.say(
                "{} shuffles and draws {}.",
                PLAYERS[seat],
                moves.draw(spread, side, spread.deck, layout.hand_size),
            )
        return spread

    def offer(self, state: Spread) -> list[Action]:
        return [*self._sittings(state), *offers.offer_to(state, state.active)]

    def actions_of(self, state: Spread, seat: int) -> list[Action]:
        return [] if state.outcome else offers.offer_to(state, seat)

    def hand_over(self, state: Spread, seat: int) -> Action | None:
        return next((each for each in self._sittings(state) if each.target == seat), None)

    def _sittings(self, state: Spread) -> list[Action]:
        seats = (seat for seat in range(state.seats) if seat != state.active and seat not in state.conceded)
        return [Action("sit", None, seat) for seat in seats]

    def action_by_id(self, state: Spread, id: str) -> Action:
        """There are hundreds, so this looks only among those with the card that the id names."""
        verb, card, *_ = *id.split(":"), ""
        if state.outcome:
            raise IllegalAction
        if card:
            reach = (each for each in offers.in_reach(state, state.active) if f"c{each[0].id}" == card)
            actions: Any = (
                action for each in reach for action in offers.with_card(state, state.active, *each)
            )
        else:
            actions = self._sittings(state) if verb == "sit" else offers.without_card(state, state.active)
        if found := next((each for each in actions if each.verb == verb and each.id == id), None):
            return found
        raise IllegalAction

    def is_legal(self, state: Spread, action: Action) -> bool:
        try:
            return self.action_by_id(state, action.id) == action
        except IllegalAction:
            return False

    def perform(self, state: Spread, action: Action) -> None:
        moves.perform(state, action)

    def label(self, state: Spread, action: Action) -> str:
        return self.labels(state, state.active, [action])[0]

    def labels(self, state: Spread, seat: int, actions: Sequence[Action]) -> list[str]:
        spots = {spot.piece: spot for spot in state.sides[seat].spots()}
        return [words.label(state, seat, action, spots.get(action.card)) for action in actions]

    def hint(self, state: Spread, seat: int, action: Action) -> Hint:
        return words.hint(state, seat, action)

    def prompt(self, state: Spread) -> str:
        return f"It is {PLAYERS[state.player]}’s turn."

    def prompt_for(self, state: Spread, seat: int) -> tuple[int, str]:
        return state.player, "It is your turn." if seat == state.player else self.prompt(state)

    def table(self, state: Spread, seat: int) -> Table:
        return Table([area_of(state, owner, is_own=owner == seat) for owner in range(state.seats)])

    def observe(self, state: Spread, seat: int) -> None:
        """With no rules there is nothing to weigh."""

    def advise(self, sight: None, actions: Sequence[Action], rng: Random) -> Action:
        return rng.choice(actions)

    def pieces(self, state: Spread) -> Iterator[Piece]:
        in_play = [spot.piece for side in state.sides for spot in side.spots()]
        yield from in_play
        yield from (piece for piece in state.dealt if isinstance(piece, Token) and piece not in in_play)
        for side in state.sides:
            yield from (piece for stack in (side.seen, *side.stacks.values()) for piece in stack)

    def hidden(self, state: Spread, seat: int) -> Iterator[list[Piece]]:
        for owner, side in enumerate(state.sides):
            yield from (side.stacks[place] for place in state.piles)
            if owner != seat:
                yield from (side.stacks[state.hand], side.seen)
                yield from (spot.held for spot in side.spots() if spot.face_down)
