"""The one door to changing a game: permission, transaction, lock and revision."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import Http404

from accounts.actors import Actor
from cards.history.recording import recording
from cards.models import Card, Game
from deckwright.core.problems import Conflict, InputError, Problem
from deckwright.core.text import nearest
from jobs.running import begin_saving

_DECK_LOCKS = 0x6465  # the first half of an advisory lock's key; the second is the game's id
_ATTEMPTS = 5
T = TypeVar("T")


class PlanOutdated(Exception):
    """The game changed between a plan and its lock. `replanning` catches it."""


def get_game(actor: Actor, slug: str) -> Game:
    games = Game.objects.visible_to(actor)
    if game := games.filter(slug=slug).first():
        game.viewer = actor
        return game
    hint = "".join(
        f" Did you mean “{near}”?" for near in nearest(slug, games.values_list("slug", flat=True), 1)
    )
    raise Http404(f"There is no game “{slug}”.{hint}")


def can_edit(actor: Actor, game: Game) -> bool:
    return (
        not isinstance(actor, AnonymousUser) and Game.objects.editable_by(actor).filter(pk=game.pk).exists()
    )


def require_maintainer(actor: Actor, game: Game) -> None:
    if not can_edit(actor, game):
        raise PermissionDenied(f"Only a maintainer of {game.name} may change it.")


@contextmanager
def editing(actor: Actor, game: Game, *, as_planned: bool = False) -> Iterator[None]:
    """Lock a game, refresh `game` and raise its revision, all undone if the block fails.

    A card whose row or printings change inside must be given `game.revision`: that is how each
    worker finds what to patch in its catalogue. Name it to `remember` first, and the block's end writes its
    history. `as_planned` is for `replanning`.
    """
    with transaction.atomic():
        require_maintainer(actor, game)
        game.viewer, planned = actor, game.revision
        _refresh(game, Game.objects.select_for_update(no_key=True))
        if as_planned and game.revision != planned:
            raise PlanOutdated
        # From the clock, so that no number comes twice, even after a rollback or a restore.
        game.revision = max(game.revision + 1, time.time_ns() // 1000)
        game.save(update_fields=["revision"])
        begin_saving()
        with recording(actor, game):
            yield


def replanning(game: Game, attempt: Callable[[], T]) -> T:
    """Run a write that is too long to work out under the lock, again if the game changes meanwhile.

    `attempt` reads `game` with no lock, and then writes inside `editing` with `as_planned`.
    """
    _refresh(game, Game.objects.all())
    for _ in range(_ATTEMPTS):
        planned = game.revision
        try:
            return attempt()
        except (PlanOutdated, InputError) as error:
            _refresh(game, Game.objects.all())
            # A refusal stands, unless it may have come from reading half of someone else's change.
            if isinstance(error, InputError) and game.revision == planned:
                raise
    message = f"{game.name} kept being changed meanwhile, so nothing was saved. Try again."
    raise Conflict(Problem("conflict", message))


def _refresh(game: Game, games: QuerySet[Game]) -> None:
    try:
        game.refresh_from_db(from_queryset=games)
    except Game.DoesNotExist:
        raise Http404(f"{game.name} has just been deleted.") from None


def hold_for_deck_save(game_id: int) -> None:
    """Until the transaction ends, keep the game, its zones and its formats from going. Saves share this."""
    _lock_decks("pg_advisory_xact_lock_shared", game_id)


def shut_out_deck_saves(game: Game) -> None:
    """Inside `editing`: wait for the saves under way, and hold back others until the transaction ends."""
    _lock_decks("pg_advisory_xact_lock", game.pk)


def _lock_decks(function: str, game_id: int) -> None:
    """SQLite has one writer at a time anyway.

    A lock on the game's row would make saves wait for every import, and is not fair: a steady stream of
    saves could keep a redefinition waiting for ever.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s, %s)", [_DECK_LOCKS, game_id % 2**31])


def touch(game: Game, cards: QuerySet[Card]) -> None:
    """Inside `editing`: mark cards as changed, so that each worker reads them again."""
    Card.objects.filter(pk__in=cards.values("pk")).update(revision=game.revision)
