"""Who sees what of an event, and its lists with their verdicts."""

from collections.abc import Iterable
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404

from accounts.actors import Actor, is_staff
from accounts.models import User
from cards.catalogue_cache import catalogue_of
from cards.editing import can_edit
from decks.models import Deck
from decks.stored import with_lists
from deckwright.catalogue import Catalogue
from deckwright.decklist.deck import DeckList
from deckwright.rules.verdict import Verdict
from events.models import Event, Registration


class JudgedList(NamedTuple):
    registration: Registration
    catalogue: Catalogue
    cards: DeckList
    verdict: Verdict  # as of the event's date


def get_event(actor: Actor, key: str) -> Event:
    events = Event.objects.visible_to(actor).select_related("game", "format", "organiser")
    if event := events.filter(key=key).first():
        event.game.viewer = actor
        return event
    raise Http404("There is no such event.")


def is_organiser(actor: Actor, event: Event) -> bool:
    return isinstance(actor, User) and event.organiser_id == actor.pk


def require_organiser(actor: Actor, event: Event) -> None:
    if not is_organiser(actor, event):
        raise PermissionDenied("Only its organiser may do that to this event.")


def can_delete(actor: Actor, event: Event) -> bool:
    """A published event is on its game's pages and in its figures, so those who keep the game may too."""
    return (
        is_organiser(actor, event)
        or is_staff(actor)
        or (bool(event.published_at) and can_edit(actor, event.game))
    )


def shown_registrations(actor: Actor, event: Event) -> QuerySet[Registration]:
    """One's own; and all, for the organiser or once they are published. None gives away a hidden card."""
    shown = Q(player=actor.pk) if isinstance(actor, User) else Q(pk=0)
    if event.published_at or is_organiser(actor, event):
        shown |= Q(
            deck__in=Deck.objects.filter(registration__event=event).without_spoilers(actor).values("pk")
        )
    return event.registrations.filter(shown).select_related("player", "deck")


def get_registration(actor: Actor, event: Event, key: str) -> Registration:
    if found := shown_registrations(actor, event).filter(key=key).first():
        return found
    raise Http404("This event has no such list, or does not show it yet.")


def judged(event: Event, registrations: Iterable[Registration]) -> list[JudgedList]:
    found = list(registrations)
    for each in found:
        each.deck.game, each.deck.format = event.game, event.format
    lists = with_lists([each.deck for each in found], event.date)
    return [
        JudgedList(each, catalogue_of(deck.game), cards, verdict)
        for each, (deck, cards, verdict) in zip(found, lists, strict=True)
    ]
