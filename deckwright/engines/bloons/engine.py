"""Bloons behind the engines' interface."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Literal

from pydantic import Field

from deckwright.core.problems import refuse
from deckwright.definition.base import Section
from deckwright.engines.base import Engine
from deckwright.engines.bloons import bot, moves, turns, words
from deckwright.engines.bloons.state import FIRST_HAND, Game, Player, Unit
from deckwright.engines.bloons.table import table
from deckwright.engines.bloons.vocabulary import VOCABULARY
from deckwright.engines.pieces import PlayDeck
from deckwright.engines.state import Action
from deckwright.engines.view import Table


class Bloons(Engine[Game, bot.Sight]):
    class Options(Section):
        lives: int = Field(default=200, ge=1, le=100_000)
        first: Literal["bloons", "monkeys", "random"] = "bloons"
        tiers: Literal["upgrade", "direct"] = "upgrade"
        stops: Literal["few", "all"] = "few"

    vocabulary = VOCABULARY
    zones = ("main",)
    attributes = {"side": "choice", "cost": "number", "power": "number", "tier": "number", "line": "choice"}
    stats = {"cost": "Cost", "power": "Power", "tier": "Tier"}
    former_options = {"stops": "all"}
    pinned_verbs = ("end", "action-2", "pass", "wait", "rest")
    how_to_play = (
        "Monkeys fight bloons, and whoever runs out of lives loses. Each turn you draw a card and earn cash.",
        "In an Action stage you may place one fighter or Support, sell one card, and attach any "
        "Attachments. A monkey of tier 2 or 3 goes on one of its line that is a tier lower.",
        "A fighter can attack from the turn after it is placed. The lower Power falls, and its player "
        "loses the difference in lives. With no enemy fighter left, attack the player.",
        "If you attacked, you get a second Action stage. At the end of the turn, keep at most six cards.",
        "Abilities can be used in either player’s turn, to answer an attack or another Ability.",
    )

    def check_decks(self, decks: Sequence[PlayDeck]) -> None:
        if sorted(map(_sides, decks)) != [["bloons"], ["monkeys"]]:
            raise refuse("unplayable", "A match needs one deck of monkeys and one of bloons.")

    def set_up(self, decks: Sequence[PlayDeck], seed: int) -> Game:
        game = Game(len(decks), seed)
        game.watched, game.has_few_stops = self.watched, self.options.stops == "few"
        for seat, deck in enumerate(decks):
            units = game.deal(deck.zone("main"), seat, Unit)
            game.rng.shuffle(units)
            game.players.append(Player(_sides(deck)[0], self.options.lives, units))
            game.draw(seat, FIRST_HAND)
        sides = [player.side for player in game.players]
        game.first = (
            game.rng.randrange(2) if self.options.first == "random" else sides.index(self.options.first)
        )
        turns.start_turn(game, game.first)
        return game

    def offer(self, state: Game) -> list[Action]:
        return moves.offer(state, direct_tiers=self.options.tiers == "direct")

    def blind_pass(self, state: Game) -> Action | None:
        return moves.PASS if state.answering else None

    def perform(self, state: Game, action: Action) -> None:
        moves.perform(state, action)

    def label(self, state: Game, action: Action) -> str:
        return words.label(state, action)

    def prompt(self, state: Game) -> str:
        return words.prompt(state)

    def table(self, state: Game, seat: int) -> Table:
        return table(state, seat, self.options.lives, self.show)

    def observe(self, state: Game, seat: int) -> bot.Sight:
        return bot.observe(state, seat)

    def advise(self, sight: bot.Sight, actions: Sequence[Action], rng: Random) -> Action:
        return bot.advise(sight, actions, rng)

    def pieces(self, state: Game) -> Iterable[Unit]:
        for player in state.players:
            yield from (*player.deck, *player.hand, *player.in_play(), *player.graveyard, *player.destroyed)
            yield from (unit for fighter in player.fighters for unit in fighter.beneath)

    def hidden(self, state: Game, seat: int) -> Iterable[list[Unit]]:
        return [state.players[0].deck, state.players[1].deck, state.players[1 - seat].hand]


def _sides(deck: PlayDeck) -> list[str]:
    return sorted(
        {str(card.attributes["side"]).lower() for card in deck.zone("main") if "side" in card.attributes}
    )
