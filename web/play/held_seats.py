"""The matches that a browser has a seat in. They are in a signed cookie, so no key is in any address."""

from typing import TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase

from cards.models import Game
from playtest.models import Match

Response = TypeVar("Response", bound=HttpResponseBase)

_COOKIE = "seats"
_MOST = 60
_YEAR = 365 * 24 * 60 * 60


def held_seats(request: HttpRequest) -> dict[str, int]:
    """By each match's key, oldest first."""
    held = request.get_signed_cookie(_COOKIE, default="", salt=_COOKIE) or ""
    return {each[:-1]: int(each[-1]) for each in held.split(".") if each}


def hold_seat(request: HttpRequest, response: Response, match: Match) -> Response:
    """An account's own seat is left out, so that signing out gives it up."""
    number, account = match.own_seats[0], request.user.pk
    holders = [seat.account_id for seat in match.seat_list if seat.number == number] or [match.owner_id]
    if account is None or account not in holders:
        others = [f"{key}{seat}" for key, seat in held_seats(request).items() if key != match.key]
        response.set_signed_cookie(
            _COOKIE,
            ".".join([*others, f"{match.key}{number}"][-_MOST:]),
            salt=_COOKIE,
            max_age=_YEAR,
            httponly=True,
            samesite="Lax",
            secure=request.is_secure(),
        )
    return response


def own_matches(request: HttpRequest, game: Game) -> QuerySet[Match]:
    held = Match.objects.filter(key__in=list(held_seats(request)))
    return (held | Match.objects.listed_for(request.user)).filter(game=game)
