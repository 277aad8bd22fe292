"""Retiring cards, hiding them until a time, and who sees hidden ones."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from accounts.actors import Actor
from cards.card_reader import query_rows
from cards.editing import editing
from cards.history.recording import remember
from cards.models import Card, Game
from cards.models.cards import games_unveiled_to
from deckwright.catalogue import CardSet
from deckwright.catalogue.states import Moment
from deckwright.core.dates import read_time
from deckwright.core.problems import Problem, collecting, raise_any
from deckwright.core.states import State
from deckwright.definition.values import as_text, read_flag

_NEXT_REVEALS = """
    SELECT MIN(reveal_at) FROM cards_card WHERE reveal_at > %s
    UNION ALL SELECT MIN(reveal_at) FROM cards_cardset WHERE reveal_at > %s
"""


def sees_hidden(actor: Actor, game: Game) -> bool:
    return games_unveiled_to(actor).filter(pk=game.pk).exists()


def next_reveal() -> object:
    """For caches: when the site's next hidden card or set shows, if any does. Plain SQL, for its speed."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    return min((time for (time,) in query_rows(_NEXT_REVEALS, [now, now]) if time), default=None)


def state_of(card: Card) -> State:
    """A stored card's state just now, with no catalogue. For many, prefetch `printings__set`."""
    held = [printing.set for printing in card.printings.all()]
    sets = [CardSet(each.code, each.name, each.released_on, each.reveal_at) for each in held if each]
    codes = [each.code if each else None for each in held]
    return Moment(sets, timezone.now()).state_of(card.retired, card.reveal_at, codes)


def read_state(given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `retired` and `reveal_at` that are given, checked."""
    problems: list[Problem] = []
    state: dict[str, Any] = {}
    if "retired" in given:
        with collecting(problems, field="retired"):
            state["retired"] = read_flag(as_text(given["retired"] or False) or "no")
    if "reveal_at" in given:
        with collecting(problems, field="reveal_at"):
            state["reveal_at"] = read_time(str(given["reveal_at"])) if given["reveal_at"] else None
    raise_any(problems)
    return state


def set_retired(*, actor: Actor, game: Game, cards: QuerySet[Card], retired: bool) -> int:
    """Retire cards, or bring them back. Gives the number that changed."""
    return _set(actor, game, cards, retired=retired)


def set_reveal_time(*, actor: Actor, game: Game, cards: QuerySet[Card], reveal_at: datetime | None) -> int:
    """Hide cards until a time; None shows them now, unless their sets are hidden."""
    return _set(actor, game, cards, reveal_at=reveal_at)


def _set(actor: Actor, game: Game, cards: QuerySet[Card], **state: Any) -> int:
    with editing(actor, game):
        changing = game.cards.filter(pk__in=cards.values("pk")).exclude(**state)
        remember(game, changing.values_list("pk", flat=True))
        return changing.update(revision=game.revision, **state)
