"""A friend takes a seat."""

from dataclasses import asdict

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from accounts.actors import Actor
from accounts.models import User
from accounts.tokens import digest_of
from deckwright.core.problems import Conflict, Problem
from deckwright.engines.setup import Setup
from deckwright.matches.session import Session
from playtest.models import Match, Seat
from playtest.seating import reseat
from playtest.seats import invited_seat, new_secret, require_open, stored_match
from playtest.services import Choice, chosen_decks

_TRIES = 5
USED = "This invitation has been used, or is not for this match. Each works once."


def invited_to(actor: Actor, key: str, invitation: str) -> tuple[Match, Seat]:
    require_open(match := stored_match(key), actor)
    if seat := invited_seat(match, invitation):
        return match, seat
    raise PermissionDenied(USED)


def join_match(*, actor: Actor, key: str, invitation: str, deck: Choice = None, attempt: str = "") -> Match:
    """The match, with the new seat's key on it. A deck can be brought until someone has moved."""
    for _ in range(_TRIES):
        match, seat = invited_to(actor, key, invitation)
        changes = _with_deck(actor, match, seat.number, deck) if deck is not None else {}
        changes |= {"revision": match.revision + 1, "updated_at": timezone.now()}
        seat.invitation, seat.attempt, match.seat_key = "", attempt, new_secret()
        seat.key_digest = digest_of(match.seat_key)
        # One account with two seats could tell them apart only by their keys.
        if isinstance(actor, User) and all(each.account_id != actor.pk for each in match.seat_list):
            seat.account = actor
        with transaction.atomic():
            if Match.objects.filter(pk=match.pk, revision=match.revision).update(**changes):
                seat.save()
                vars(match).update(changes)
                match.seat = seat.number
                return match
    raise Conflict(Problem("conflict", "The match kept changing meanwhile. Try again."))


def _with_deck(actor: Actor, match: Match, seat: int, deck: Choice) -> dict[str, object]:
    if match.moves:
        message = "Play has begun, so this seat keeps the deck that it was dealt. Join without a deck."
        raise Conflict(Problem("match_begun", message, "deck"))
    [cards] = chosen_decks(actor, match.game, [deck])
    assert cards is not None
    setup = reseat(match.game, Setup(**match.setup), seat, cards)
    session = Session(setup, match.players, match.seed)
    session.let_bots_play()
    return {"setup": asdict(setup), "actions": session.actions, "finished": session.outcome is not None}
