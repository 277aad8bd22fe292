"""A match between people and bots, rebuilt from its seed and actions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from pydantic import ValidationError

from deckwright.core.limits import LIMITS
from deckwright.core.problems import Conflict, InputError, Problem
from deckwright.engines.base import IllegalAction, lines_for
from deckwright.engines.pieces import Piece
from deckwright.engines.setup import Setup
from deckwright.engines.state import PLAYERS, Action, Outcome
from deckwright.engines.view import Hint, LogLine, View
from deckwright.matches.bots import BOTS

PERSON, FRIEND = "person", "friend"  # at the screen where the match was started; at a screen of their own
PLAYER_KINDS = (PERSON, *BOTS, FRIEND)
_OUTDATED = "The rules have changed since this match was played, so it stops at action {}."


class Move(NamedTuple):
    """A legal action as a person sees it. `cards` are the ids of the cards that it concerns."""

    id: str
    label: str
    cards: list[int]


class Session:
    """What it shows and takes is for one screen, whose seats are `own`."""

    def __init__(self, setup: Setup, players: Sequence[str], seed: int, actions: Iterable[str] = ()) -> None:
        self.players = players
        self.own: Sequence[int] = self.people
        self.actions: list[str] = []
        self.moves = 0
        self.outdated = False  # today's engine does not play it as it was played
        self._moves_by_seat = Counter[int]()
        self._logs: dict[int, tuple[int, list[LogLine]]] = {}  # by seat: the events read, and its lines
        try:
            self._lay_out(setup, seed)
        except (InputError, ValidationError):
            self._lay_out(setup.on_numbers_alone(), seed)
            self.outdated, actions = True, ()
        self.replay(actions)

    def _lay_out(self, setup: Setup, seed: int) -> None:
        self.setup, self.engine = setup, setup.engine
        self.state = self.engine.set_up(setup.decks, seed)  # its decks were checked when they were frozen

    def replay(self, actions: Iterable[str]) -> None:
        """Go on with actions that were stored."""
        try:
            for id in actions:
                self._apply(self.engine.action_by_id(self.state, id))
        except IllegalAction:
            self.outdated = True

    @property
    def outcome(self) -> Outcome | None:
        if self.outdated:
            return Outcome((), _OUTDATED.format(len(self.actions)))
        if self.state.outcome is None and len(self.actions) >= LIMITS.match_actions:
            return Outcome((), f"The match was stopped unfinished, at {LIMITS.match_actions:,} actions.")
        return self.state.outcome

    @property
    def people(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player == PERSON]

    @property
    def seat(self) -> int:
        """Whose view to show: the one at this screen who must act, or else the first of them."""
        return self.state.active if self.state.active in self.own else self.own[0]

    @property
    def has_secrets(self) -> bool:
        """Whether one person at this screen may see something that another may not."""
        hidden = {frozenset(map(id, self.engine.hidden(self.state, seat))) for seat in self.own}
        return len(hidden) > 1

    @property
    def notes(self) -> list[str]:
        return self.setup.notes_for(self.own) if FRIEND in self.players else self.setup.notes

    def view(self) -> View:
        read, lines = self._logs.get(self.seat, (0, []))
        lines += lines_for(self.seat, self.state.log[read:])
        self._logs[self.seat] = len(self.state.log), lines
        view = self.engine.view(self.state, self.seat, lines.copy())
        return replace(view, prompt=self.outcome.reason) if self.outcome else view

    def legal_moves(self) -> list[Move]:
        """Each id begins with the move's number, so that a repeat can never pass for a new move."""
        return [move for move, _ in self.hinted_moves()]

    def hinted_moves(self) -> list[tuple[Move, Hint]]:
        actions, seat, number = self._own_actions(), self.seat, self._number
        return [
            (
                Move(f"{number}.{action.id}", label, _card_ids(action)),
                self.engine.hint(self.state, seat, action),
            )
            for action, label in zip(actions, self.engine.labels(self.state, seat, actions), strict=True)
        ]

    def blind_pass(self) -> Move | None:
        if (
            self.outcome
            or self.seat != self.state.active
            or not (action := self.engine.blind_pass(self.state))
        ):
            return None
        return Move(f"{self._number}.{action.id}", self.engine.label(self.state, action), [])

    def play(self, move_id: str) -> None:
        """A person's move, and the bots' answers. One that is refused changes nothing."""
        number, dot, action_id = move_id.partition(".")
        if self.outcome:
            raise Conflict(Problem("match_over", f"This match is over. {self.outcome.reason}", "action"))
        if number != str(self._number):
            if dot and number in map(str, range(1, self._number)):
                message = f"That was for move {number}, and the match is now at move {self._number}."
                raise Conflict(Problem("stale_action", message, "action"))
            raise IllegalAction
        seat, verb = self.seat, action_id.partition(":")[0]
        if self.engine.has_rules and seat != self.state.active:
            raise Conflict(Problem("out_of_turn", f"It is {PLAYERS[self.state.active]}’s move.", "action"))
        if not (
            action := next(
                (each for each in self._own_actions() if each.verb == verb and each.id == action_id), None
            )
        ):
            raise IllegalAction
        if sitting := self.engine.hand_over(self.state, seat):
            self._apply(sitting)
        self._apply(action)
        self.let_bots_play()

    def let_bots_play(self) -> None:
        rng = Random(f"{self.state.seed}/{len(self.actions)}")
        while not self.outcome and (bot := BOTS.get(self.players[self.state.active])):
            self._apply(bot(self.engine, self.state, rng))

    @property
    def _number(self) -> int:
        """Where all may act at once, each screen counts its own moves, so that another's makes none stale."""
        return 1 + (
            self.moves if self.engine.has_rules else sum(self._moves_by_seat[seat] for seat in self.own)
        )

    def _own_actions(self) -> list[Action]:
        if self.outcome:
            return []
        sittings = (self.engine.hand_over(self.state, seat) for seat in self.own if seat != self.seat)
        return [*self.engine.actions_of(self.state, self.seat), *filter(None, sittings)]

    def _apply(self, action: Action) -> None:
        seat = self.state.active
        self.moves += self.players[seat] not in BOTS
        self.actions.append(action.id)
        if not self.engine.has_rules:
            is_sitting = any(
                action == self.engine.hand_over(self.state, each) for each in range(self.state.seats)
            )
            self._moves_by_seat[action.target if is_sitting else seat] += 1
        self.engine.apply(self.state, action)


def _card_ids(part: Any) -> list[int]:
    if isinstance(part, Piece):
        return [part.id]
    return [id for each in part if isinstance(each, Piece | tuple) for id in _card_ids(each)]
