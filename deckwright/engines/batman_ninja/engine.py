"""Batman Ninja behind the engines' interface."""

from collections.abc import Iterable, Sequence
from random import Random

from deckwright.definition.base import Section
from deckwright.engines.base import Engine
from deckwright.engines.batman_ninja import bot, moves, steps, words
from deckwright.engines.batman_ninja.setup import check_setup, lay_out
from deckwright.engines.batman_ninja.state import Game
from deckwright.engines.batman_ninja.table import table
from deckwright.engines.batman_ninja.vocabulary import VOCABULARY
from deckwright.engines.pieces import Piece, PlayDeck
from deckwright.engines.state import Action
from deckwright.engines.view import Table


class BatmanNinja(Engine[Game, bot.Sight]):
    class Options(Section):
        surcharge_on_effects: bool = True
        """A Line-Up card that costs more to buy also costs more for effects that gain or play it."""

    vocabulary = VOCABULARY
    zones = ("heroes", "villains", "castle", "pack", "main")
    attributes = {
        "cost": "number",
        "power": "number",
        "vp": "number",
        "slots": "list",
        "oversized": "flag",
        "first": "flag",
        "pile": "choice",
        "in_box": "number",
    }
    stats = {"cost": "Cost", "power": "Power", "vp": "VP"}
    supply_types = ("Supply",)
    shared_deck = True
    turn_cap = 600
    former_options = {"surcharge_on_effects": False}
    pinned_verbs = ("play-all", "end", "decline")
    how_to_play = (
        "Everyone starts with the same weak deck, and buys a better one. The most VP at the end wins.",
        "Play the cards in your hand for Power. Spend it on Line-Up cards or Kicks, which go to your discard "
        "pile and come round when you shuffle.",
        "Once a turn, attach a Line-Up card to an empty slot of its type on the Super-Villain. If you can, "
        "you must, before you end the turn.",
        "Pay the Super-Villain’s cost to defeat it. You gain its attached cards, and its Retaliation "
        "strikes.",
        "A card with Ninjutsu does more if you give it up to the Line-Up. Discard a Defense to avoid an "
        "Attack.",
        "When your turn ends you discard everything and draw five. The game ends when the mega-castle "
        "falls or the Line-Up runs out.",
    )

    @property
    def seats(self) -> range:
        return range(2, 6)

    def check_decks(self, decks: Sequence[PlayDeck]) -> None:
        check_setup(decks[0], self.supply, len(decks))

    def set_up(self, decks: Sequence[PlayDeck], seed: int) -> Game:
        game = lay_out(decks[0], self.supply, len(decks), seed)
        game.watched, game.surcharge_on_effects = self.watched, self.options.surcharge_on_effects
        return game

    def offer(self, state: Game) -> list[Action]:
        return steps.choices(state, state.steps[-1]) if state.steps else moves.offer(state)

    def blind_pass(self, state: Game) -> Action | None:
        return steps.DECLINE if state.steps and state.steps[-1].verb == "attack" else None

    def perform(self, state: Game, action: Action) -> None:
        (steps.choose if state.steps else moves.perform)(state, action)
        steps.resolve(state)

    def label(self, state: Game, action: Action) -> str:
        return words.label(state, action)

    def prompt(self, state: Game) -> str:
        return words.prompt(state)

    def table(self, state: Game, seat: int) -> Table:
        return table(state, seat, self.show)

    def observe(self, state: Game, seat: int) -> bot.Sight:
        return bot.observe(state, seat)

    def advise(self, sight: bot.Sight, actions: Sequence[Action], rng: Random) -> Action:
        return bot.advise(sight, actions, rng)

    def pieces(self, state: Game) -> Iterable[Piece]:
        for player in state.players:
            yield from (*player.lasting, *player.deck, *player.hand, *player.discard)
        yield from (*state.now.in_play, *state.now.borrowed, *state.heroes, *state.villains, *state.castles)
        yield from (*state.main, *state.scouted, *state.line_up, *state.kicks, *state.weaknesses)
        yield from (*state.set_aside, *state.destroyed, *(piece for piece, _ in state.attached))
        yield from filter(None, (state.villain, state.mega_castle))

    def hidden(self, state: Game, seat: int) -> Iterable[list[Piece]]:
        yield from (state.main, state.villains, *(player.deck for player in state.players))
        yield from (player.hand for other, player in enumerate(state.players) if other != seat)
        if seat != state.now.seat:
            yield state.scouted
