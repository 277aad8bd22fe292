"""The one interface of all engines."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from deckwright.core.problems import InputError, Problem
from deckwright.definition.base import Section
from deckwright.definition.values import show_value
from deckwright.engines.pieces import Piece, PlayCard, PlayDeck
from deckwright.engines.state import PLAYERS, Action, Event, Outcome, State
from deckwright.engines.view import CardView, Hint, LogLine, Meter, Stat, Table, View
from deckwright.engines.vocabulary import Vocabulary

S = TypeVar("S", bound=State)
Sight = TypeVar("Sight")


class IllegalAction(InputError):
    def __init__(self, *problems: Problem) -> None:
        default = Problem("illegal_action", "That is not one of the legal actions now.", "action")
        super().__init__(*(problems or [default]))


def lines_for(seat: int, events: Iterable[Event]) -> list[LogLine]:
    return [LogLine(event.turn, event.text) for event in events if event.audience in (None, seat)]


class Engine(ABC, Generic[S, Sight]):
    """One game's rules of play. It keeps nothing of a match: decks, seed and actions give the state."""

    vocabulary: ClassVar[Vocabulary]
    Options: ClassVar[type[Section]] = Section  # the settings under `playtest.options`, with defaults
    zones: ClassVar[tuple[str, ...]] = ()  # that a definition must have
    attributes: ClassVar[Mapping[str, str]] = {}  # that a definition must have, each with its type
    stats: ClassVar[Mapping[str, str]] = {}  # the attributes shown on a card at the table, with labels
    supply_types: ClassVar[tuple[str, ...]] = ()  # the types of card that the game brings, not a deck
    shared_deck: ClassVar[bool] = False  # one deck sets the whole table; `start` gets it once a seat
    turn_cap: ClassVar[int] = 300  # a simulated match that passes it is unfinished
    has_rules: ClassVar[bool] = True  # with none, every seat may act at any time, and no bot plays
    how_to_play: ClassVar[tuple[str, ...]] = ()
    pinned_verbs: ClassVar[tuple[str, ...]] = ()  # those that end a turn or a step
    # What an option was in the matches that were stored before there was that option.
    former_options: ClassVar[Mapping[str, object]] = {}
    bot_target: ClassVar[float] = 0.75  # how often the sensible bot must beat the random one

    def __init__(
        self, options: Any, format: str, supply: Sequence[PlayCard] = (), watched: Sequence[int] = ()
    ) -> None:
        self.options = options
        self.format = format
        self.supply = supply
        # Seats that another person watches. Whether play stops for one of them must not depend on its hand.
        self.watched = watched

    def start(self, decks: Sequence[PlayDeck], seed: int) -> S:
        """A new match, one deck a seat, at its first decision."""
        self.check_decks(decks)
        return self.set_up(decks, seed)

    def legal_actions(self, state: S) -> list[Action]:
        """What `state.active` may do: never empty before the end. Never change the list."""
        if state.offered is None:
            state.offered = [] if state.outcome else self.offer(state)
        return state.offered

    def apply(self, state: S, action: Action) -> S:
        """Play an action, in place. An illegal one is refused and changes nothing."""
        if not self.is_legal(state, action):
            raise IllegalAction
        state.offered = None
        self.perform(state, action)
        return state

    def is_legal(self, state: S, action: Action) -> bool:
        return action in self.legal_actions(state) or action in self.take_backs(state)

    def take_backs(self, state: S) -> list[Action]:
        """Further actions, with which a person drops a move that is half made. No bot is offered them."""
        return []

    def actions_of(self, state: S, seat: int) -> list[Action]:
        """All that a person in this seat may do now."""
        return [*self.legal_actions(state), *self.take_backs(state)] if seat == state.active else []

    def hand_over(self, state: S, seat: int) -> Action | None:
        """The action that makes another seat the active one, where there are no turns to keep."""
        return None

    def blind_pass(self, state: S) -> Action | None:
        """How the active seat declines to answer another's move, which it can do with its cards unseen."""
        return None

    def action_by_id(self, state: S, id: str) -> Action:
        for action in self.actions_of(state, state.active):
            if action.id == id:
                return action
        raise IllegalAction

    def labels(self, state: S, seat: int, actions: Sequence[Action]) -> list[str]:
        return [self.label(state, action) for action in actions]

    def hint(self, state: S, seat: int, action: Action) -> Hint:
        return Hint(pinned=action.verb in self.pinned_verbs)

    def outcome(self, state: S) -> Outcome | None:
        return state.outcome

    def view(self, state: S, seat: int, log: Sequence[LogLine] | None = None) -> View:
        """`log` is the seat's whole log, from a caller that has kept it."""
        active, prompt = (
            self.prompt_for(state, seat) if not state.outcome else (state.active, state.outcome.reason)
        )
        table, log = self.table(state, seat), lines_for(seat, state.log) if log is None else log
        return View(seat, active, state.turn, prompt, table.seats, table.shared, log)

    def prompt_for(self, state: S, seat: int) -> tuple[int, str]:
        """Whom play waits for, and what this seat is told."""
        return state.active, self.prompt(
            state
        ) if seat == state.active else f"Waiting for {PLAYERS[state.active]}."

    def score(self, state: S, view: View) -> Sequence[Meter]:
        """The figures that a seat keeps in sight."""
        return view.seats[view.seat].meters

    def show(
        self,
        piece: Piece,
        *badges: str,
        now: Mapping[str, object] | None = None,
        meters: Sequence[Meter] = (),
        attached: Iterable[Piece] = (),
        spent: bool = False,
    ) -> CardView:
        """A face-up card. Empty badges are dropped; `now` overrides printed stats, by attribute."""
        card = piece.card
        values: dict[str, Any] = {**card.attributes, **(now or {})}
        return CardView(
            piece.id,
            card.slug,
            card.name,
            card.type,
            card.text,
            card.demo,
            stats=[
                Stat(label, show_value(values[key])) for key, label in self.stats.items() if key in values
            ],
            badges=[badge for badge in (*badges, card.text_is_ignored and "Numbers only") if badge],
            meters=meters,
            attached=[each.card.name for each in attached],
            spent=spent,
        )

    @property
    def seats(self) -> range:
        """How many may play this format."""
        return range(2, 3)

    @abstractmethod
    def check_decks(self, decks: Sequence[PlayDeck]) -> None:
        """Raise an InputError if these decks cannot meet. An edited format may have let anything through."""

    @abstractmethod
    def set_up(self, decks: Sequence[PlayDeck], seed: int) -> S: ...

    @abstractmethod
    def offer(self, state: S) -> list[Action]:
        """The active seat's actions, each with its own id, in an order that the seed decides."""

    @abstractmethod
    def perform(self, state: S, action: Action) -> None:
        """Carry out a legal action, and go on to the next decision or the end."""

    @abstractmethod
    def label(self, state: S, action: Action) -> str:
        """A legal action in words, told apart from the others."""

    @abstractmethod
    def prompt(self, state: S) -> str:
        """What the active seat has to decide."""

    @abstractmethod
    def table(self, state: S, seat: int) -> Table: ...

    @abstractmethod
    def observe(self, state: S, seat: int) -> Sight:
        """What a seat may know, in a form that is quick for a bot: it is all that `advise` gets."""

    @abstractmethod
    def advise(self, sight: Sight, actions: Sequence[Action], rng: Random) -> Action:
        """The sensible bot's choice."""

    @abstractmethod
    def pieces(self, state: S) -> Iterable[Piece]:
        """Every piece in every place, those out of the game too. It must equal `state.dealt`."""

    @abstractmethod
    def hidden(self, state: S, seat: int) -> Iterable[list[Any]]:
        """The state's own lists of pieces that a seat may not see."""
