"""The quotas on decks. A starter deck is charged to its game's owner."""

from django.db.models import Q, QuerySet

from accounts.models import User
from accounts.quotas import Quota
from decks.models import Deck, Revision


def decks_charged_to(account: User) -> QuerySet[Deck]:
    return Deck.objects.filter(Q(owner=account) | Q(owner=None, game__in=account.owned_games.all()))


def versions_of(decks: QuerySet[Deck]) -> int:
    return Revision.objects.filter(deck__in=decks).count()


DECKS = Quota("account_decks", "decks", "Delete a deck.", lambda account: decks_charged_to(account).count())
VERSIONS = Quota(
    "account_versions",
    "deck versions",
    "Delete earlier versions, in a deck’s history or on the account’s page.",
    lambda account: versions_of(decks_charged_to(account)),
)
FAVOURITES = Quota(
    "account_favourites", "favourites", "Take a deck out of them.", lambda account: account.favourites.count()
)
