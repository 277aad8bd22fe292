"""The engine's interface: setting up, taking turns, and the table."""

from collections.abc import Iterator, Sequence
from random import Random

from deckwright.core.problems import refuse
from deckwright.core.text import fold, listed
from deckwright.definition.base import Section
from deckwright.engines.agimat import bot, choices
from deckwright.engines.agimat.moves import make_move
from deckwright.engines.agimat.ring import FULL, MODES, Foldabot, Sparring, Team, damage_of
from deckwright.engines.agimat.words import VOCABULARY
from deckwright.engines.base import Engine
from deckwright.engines.pieces import Piece, PlayCard, PlayDeck
from deckwright.engines.state import NOBODY, PLAYERS, Action, Outcome
from deckwright.engines.view import Area, CardRow, CardView, Meter, Table, View

ONE_ON_ONE = "sparring"  # every other format is multi sparring
LARGEST_TEAM = 10  # whatever a format allows: a move is chosen among every actor and target
SPECIAL = 6


class Agimat(Engine[Sparring, bot.Sight]):
    class Options(Section):
        empty_armory_stops_special: bool = False
        """With an empty Armory the whole 6 does nothing, not only taking a weapon."""

    vocabulary = VOCABULARY
    zones = ("team",)
    attributes = {"special": "number", "damage": "number", "parts": "number", "subgroup": "choice"}
    stats = {"special": "Special", "damage": "Damage"}
    supply_types = ("weapon", "combiner")
    turn_cap = 2000
    bot_target = 0.6
    pinned_verbs = (choices.ROLL.verb,)
    how_to_play = (
        "Bring the face-up meter of every opposing Foldabot to 0. On your turn, roll the die.",
        "1 is a Basic Attack for 10, and 3 a Fierce Attack for 20. 2 blocks 10 of the next move.",
        "4 folds a Foldabot into its other mode, which has a meter of its own. 5 recharges 10.",
        "On a 6, choose: take a weapon, fire one or all, grab a foe’s, or make a Special Attack.",
        "With a team, touch who acts and then the target. A whole subgroup can combine on sixes, part by "
        "part.",
    )

    @property
    def seats(self) -> range:
        return range(2, 3 if self.format == ONE_ON_ONE else len(PLAYERS) + 1)

    def check_decks(self, decks: Sequence[PlayDeck]) -> None:
        for deck in decks:
            team = deck.zone("team")
            if not 1 <= len(team) <= LARGEST_TEAM or any(card.type != "foldabot" for card in team):
                message = (
                    f"“{deck.name}” must be 1 to {LARGEST_TEAM} Foldabots, and nothing else, to be played."
                )
                raise refuse("unplayable_deck", message)
        if len({len(deck.zone("team")) for deck in decks}) > 1:
            sizes = listed([f"“{deck.name}” has {len(deck.zone('team'))}" for deck in decks])
            raise refuse("unequal_teams", f"Teams must have as many Foldabots as each other: {sizes}.")

    def set_up(self, decks: Sequence[PlayDeck], seed: int) -> Sparring:
        state = Sparring(len(decks), seed)
        state.armory = state.deal([card for card in self.supply if card.type == "weapon"], NOBODY, Piece)
        for seat, deck in enumerate(decks):
            members = state.deal(deck.zone("team"), seat, Foldabot)
            state.teams.append(Team(PLAYERS[seat], members, self._combiners(state, seat, members)))
            state.drawn[seat].update(deck.zone("team"))
        state.first = state.active = self._first_player(state)
        state.say("{} goes first.", PLAYERS[state.first])
        return state

    def _combiners(self, state: Sparring, seat: int, members: list[Foldabot]) -> list[Foldabot]:
        """One for each subgroup that the team has in full."""
        combiners = []
        for subgroup, card in {
            _subgroup(card): card for card in self.supply if card.type == "combiner"
        }.items():
            parts = list({each.card: each for each in members if _subgroup(each.card) == subgroup}.values())
            if subgroup and len(parts) >= max(2, card.numbers["parts"]):
                combiners += state.deal([card], seat, Foldabot)
                combiners[-1].parts = parts
        return combiners

    def _first_player(self, state: Sparring) -> int:
        """By flipping cards one on one, and by the highest roll otherwise; those who tie go again."""
        seats = list(range(state.seats))
        while len(seats) > 1:
            results = {}
            for seat in seats:
                if self.format == ONE_ON_ONE:
                    mode = state.rng.randrange(len(MODES))
                    state.say("{}'s card lands on its {} side.", PLAYERS[seat], MODES[mode])
                    results[seat] = -mode
                else:
                    results[seat] = state.rng.randint(1, 6)
                    state.say("{} rolls {} to go first.", PLAYERS[seat], results[seat])
            seats = [seat for seat in seats if results[seat] == max(results.values())]
        return seats[0]

    def offer(self, state: Sparring) -> list[Action]:
        if state.roll is None:
            return [choices.ROLL]
        if state.roll == SPECIAL and not state.armory and self.options.empty_armory_stops_special:
            return []
        return choices.moves_for(state, state.roll)

    def perform(self, state: Sparring, action: Action) -> None:
        moves = [action]
        if action == choices.ROLL:
            state.roll = state.rng.randint(1, 6)
            state.say("{} rolls {}: {}.", PLAYERS[state.active], state.roll, choices.MOVES[state.roll - 1])
            moves = self.offer(state)
            if len(moves) > 1:
                state.offered = moves
                return
        if moves:
            make_move(state, moves[0])
        else:
            state.say("Nothing can be done with that roll.")
        self._end_turn(state)

    def _end_turn(self, state: Sparring) -> None:
        seat, state.roll = state.next_seat(state.active), None
        if seat == state.active:
            state.outcome = Outcome((seat,), f"{PLAYERS[seat]} wins: no opposing Foldabot is left.")
            state.say("{}", state.outcome.reason)
            return
        state.active = seat
        state.turn += 1
        # The only player who could attack this team has just moved, so its Block is over.
        for each in (*state.teams[seat].members, *state.teams[seat].combiners):
            each.blocking = False

    def label(self, state: Sparring, action: Action) -> str:
        return choices.label(action)

    def prompt(self, state: Sparring) -> str:
        if state.roll is None:
            return (
                "Roll the die: " + ", ".join(f"{n} {move}" for n, move in enumerate(choices.MOVES, 1)) + "."
            )
        target = f" Your target is {PLAYERS[state.next_seat(state.active)]}." * (state.seats > 2)
        return f"You rolled {state.roll}: {choices.MOVES[state.roll - 1]}. Choose your move.{target}"

    def score(self, state: Sparring, view: View) -> list[Meter]:
        return [Meter(each.card.name, each.level, FULL) for each in state.teams[view.seat].fighters()]

    def observe(self, state: Sparring, seat: int) -> bot.Sight:
        return bot.observe(state, seat)

    def advise(self, sight: bot.Sight, actions: Sequence[Action], rng: Random) -> Action:
        return bot.advise(sight, actions) if len(actions) > 1 else actions[0]

    def pieces(self, state: Sparring) -> Iterator[Piece]:
        yield from state.armory
        for team in state.teams:
            for each in (*team.members, *team.combiners):
                yield from (each, *each.weapons)

    def hidden(self, state: Sparring, seat: int) -> list[list[Piece]]:
        return []

    def table(self, state: Sparring, seat: int) -> Table:
        armory = CardRow("Weapons", [self.show(weapon) for weapon in state.armory])
        die = [Meter("Die", state.roll)] if state.roll else []
        return Table([self._area(team) for team in state.teams], [Area("Armory", [armory], die)])

    def _area(self, team: Team) -> Area:
        joined = [part for combiner in team.combiners for part in combiner.joined]
        members = CardRow("Foldabots", [self._foldabot(each, each in joined) for each in team.members])
        combining = [self._combiner(combiner) for combiner in team.combiners if combiner.joined]
        return Area(team.name, [CardRow("Combiner", combining), members] if combining else [members])

    def _foldabot(self, each: Foldabot, joined: bool) -> CardView:
        return self.show(
            each,
            f"{MODES[each.mode].title()} mode" if each.level else "Defeated",
            "Blocking" * each.blocking,
            f"Weapons {damage_of(each.weapons)}" * bool(each.weapons),
            "Combined" * joined,
            "Disconnected" * each.cut_off,
            meters=[Meter(mode.title(), level, FULL) for mode, level in zip(MODES, each.meters, strict=True)],
            attached=each.weapons,
            spent=not each.level,
        )

    def _combiner(self, combiner: Foldabot) -> CardView:
        return self.show(
            combiner,
            "Complete" if combiner.is_formed else "Incomplete",
            "Blocking" * combiner.blocking,
            meters=[
                Meter("Power", combiner.level, FULL),
                Meter("Parts", len(combiner.joined), len(combiner.parts)),
            ],
            spent=not combiner.is_formed,
        )


def _subgroup(card: PlayCard) -> str:
    return fold(card.attributes.get("subgroup", ""))
