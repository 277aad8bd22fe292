"""Who sits in a match with friends: invitations, seat keys, and whom a match opens for."""

import secrets

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils.crypto import constant_time_compare

from accounts.actors import Actor
from accounts.models import User
from accounts.tokens import digest_of
from cards.models import Game
from deckwright.matches.session import FRIEND, PERSON
from playtest.models import Match, Seat


def new_secret() -> str:
    return secrets.token_hex(20)


def lay_seats(match: Match) -> None:
    """For a new match: one for whoever started it, whose key is then on the match, and one a friend."""
    match.seat_key = new_secret()
    own = Seat(number=match.players.index(PERSON), key_digest=digest_of(match.seat_key), account=match.owner)
    invited = [
        Seat(number=at, invitation=new_secret()) for at, kind in enumerate(match.players) if kind == FRIEND
    ]
    for seat in (own, *invited):
        seat.match = match
    Seat.objects.bulk_create([own, *invited])


def stored_match(key: str) -> Match:
    """Whoever asks. Its game is there without its definition."""
    found = Match.objects.select_related("game").defer("game__source").filter(key=key).order_by()
    if match := next(iter(found), None):
        return match
    raise Http404("There is no such match.")


def require_open(match: Match, actor: Actor) -> None:
    """A friend need not see the game: it is enough that whoever invited them still does."""
    viewer = (match.owner or AnonymousUser()) if match.has_friends and not match.game.is_public else actor
    if not (match.game.is_public or Game.objects.visible_to(viewer).filter(pk=match.game_id).exists()):
        raise Http404("There is no such match.")


def take_seat(match: Match, actor: Actor, *, seat_key: str = "", number: int | None = None) -> None:
    """Note on the match which seat the asker has: by its key, by a browser's word, or by their account."""
    seats = match.seat_list
    if seat_key:
        digest = digest_of(seat_key)
        if not (
            seat := next((each for each in seats if constant_time_compare(each.key_digest, digest)), None)
        ):
            raise PermissionDenied("That is not the key of any seat in this match.")
    else:
        account = actor.pk if isinstance(actor, User) else 0
        seat = next((each for each in seats if each.account_id == account), None) or next(
            (each for each in seats if each.number == number), None
        )
        if seat is None:
            raise Http404("You have no seat in this match. Ask for an invitation, or send your `seat_key`.")
    match.seat = seat.number


def invited_seat(match: Match, invitation: str) -> Seat | None:
    digest = digest_of(invitation)
    waiting = (seat for seat in match.seat_list if seat.invitation)
    return next((seat for seat in waiting if constant_time_compare(digest_of(seat.invitation), digest)), None)


def open_invitations(match: Match) -> list[Seat]:
    """Only whoever started the match is told of them."""
    return [seat for seat in match.seat_list if seat.invitation] if match.is_hosted else []
