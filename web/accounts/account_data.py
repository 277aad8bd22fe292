"""All that an account holds: handing it over, and deleting it."""

from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from accounts.actors import Actor, require_user
from accounts.models import User
from authoring.games import delete_game
from authoring.imports.uploads import release_uploads
from cards.models import Game
from community.members import pass_on_games
from community.personal_data import community_data
from decks.history import as_of_today
from deckwright.core.problems import Conflict
from events.services import events_data, leave_events
from jobs.models import Job
from jobs.queue import forget
from ownership.services import collections_data
from playtest.models import Match
from web.accounts.authored import history_by

_MATCH_FIELDS = ("setup", "players", "seed", "actions", "finished", "created_at", "updated_at")
_SECRETS = ("setup", "seed", "actions")


def data_of(user: User) -> dict[str, Any]:
    """Everything stored about an account, but for the hashes of its password and tokens."""
    decks = user.decks.select_related("game", "format").prefetch_related(
        "revisions", "tags", "game__zone_renames"
    )
    return {
        "account": _fields(user, "username", "email", "first_name", "last_name", "date_joined", "last_login"),
        "tokens": list(user.tokens.values("name", "prefix", "scopes", "expires_at", "created_at")),
        "games": [
            {
                **_fields(game, "slug", "name"),
                "public": game.is_public,
                "owned": game.owner_id == user.pk,
                "definition": game.source,
            }
            for game in user.maintained_games.all()
        ],
        "decks": [
            {
                "id": deck.key,
                "game": deck.game.slug,
                "format": deck.format.slug,
                **_fields(deck, "name", "visibility", "notes", "choices", "created_at", "updated_at"),
                "tags": [tag.name for tag in deck.tags.all()],
                "locked": list(
                    deck.entries.filter(card__in=deck.locked_cards).values_list("card__slug", flat=True)
                )
                if deck.locked_cards
                else [],
                "first_shared_revision": deck.first_shared_revision,
                "revisions": [
                    _fields(
                        revision,
                        "number",
                        "name",
                        "format",
                        "notes",
                        "cards",
                        "choices",
                        "note",
                        "created_at",
                    )
                    for revision in as_of_today(deck, deck.revisions.all())
                ],
            }
            for deck in decks
        ],
        "favourites": list(user.favourites.order_by("pk").values_list("deck__key", flat=True)),
        "collections": collections_data(user),
        **events_data(user),
        **history_by(user),
        "matches": [
            _match(match)
            for match in Match.objects.filter(Q(owner=user) | Q(seats__account=user))
            .distinct()
            .select_related("game")
        ],
        **community_data(user),
    }


def _match(match: Match) -> dict[str, Any]:
    """Until it is over, the rest would show a friend's deck and hand."""
    fields = [
        each for each in _MATCH_FIELDS if match.finished or not match.has_friends or each not in _SECRETS
    ]
    return {"id": match.key, "game": match.game.slug, **_fields(match, *fields)}


def games_kept_alone(user: User) -> QuerySet[Game]:
    """The games that this account maintains with nobody else."""
    own = Game.objects.filter(pk__in=user.maintained_games.values("pk"))
    return own.annotate(keepers=Count("maintainers")).filter(keepers=1).order_by("name")


@transaction.atomic
def delete_account(*, actor: Actor) -> None:
    """Delete an account with its decks, collections, matches, tokens, unpublished events and private games.

    Nothing that others rely on goes: a game that is published, shared with another maintainer or
    holds other players' decks stays. Its longest-standing maintainer becomes its owner; with none, it is in
    the care of the site's staff.
    """
    user = require_user(actor)
    leave_events(user)
    for game in games_kept_alone(user).filter(is_public=False):
        with suppress(Conflict):
            delete_game(actor=user, game=game)
    pass_on_games(user)
    release_uploads(user)
    forget(Job.objects.listed_for(user))
    user.delete()


def _fields(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
