"""Every change to an event. Each locks its row first, so no list slips in once it has closed."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404
from django.utils import timezone

from accounts.actors import Actor, require_user
from accounts.models import User
from accounts.quotas import Quota
from cards.bulk.deleting import delete_rows
from cards.catalogue_cache import catalogue_of
from cards.editing import get_game
from cards.models import Game
from decks.legality_cache import locked_rulebook
from decks.models import NAME_LENGTH, REGISTERED, Deck
from decks.saving import save_version, tidy_name
from decks.services import create_deck, key_for, refuse_hidden
from decks.stored import list_of
from deckwright.core.limits import LIMITS
from deckwright.core.problems import Conflict, Problem, refuse
from deckwright.core.states import HIDDEN
from deckwright.core.text import fold, is_storable
from deckwright.decklist.deck import DeckList
from deckwright.rules.schedule import require_format
from events.access import can_delete, is_organiser, judged, require_organiser, shown_registrations
from events.models import PLAYER_LENGTH, Event, Registration

EVENTS = Quota("account_events", "events", "Delete an event.", lambda account: account.events.count())
_YEARS = range(1900, 2200)


@transaction.atomic
def create_event(
    *,
    actor: Actor,
    game: Game,
    name: str,
    date: date,
    deadline: datetime,
    format: str | None = None,
    notes: str = "",
    attempt: str = "",
) -> Event:
    """A request that comes twice has one `attempt`, and gets the event that it made the first time."""
    game, organiser = get_game(actor, game.slug), require_user(actor)
    event = Event(game=game, organiser=organiser, name=name, date=date, deadline=deadline, notes=notes)
    event.format = game.formats.get(slug=require_format(catalogue_of(game), format))
    _check(event)
    locked_rulebook(event.format)  # so that the format stays, and the second request waits for the first
    if attempt:
        event.key = key_for("event", organiser, game, attempt)
        if made := game.events.filter(key=event.key).first():
            return made
    EVENTS.charge(actor, organiser)
    event.save()
    return event


@transaction.atomic
def update_event(*, actor: Actor, event: Event, given: Mapping[str, Any]) -> Event:
    """`given` may have `name`, `notes`, `date`, `deadline`, `format` and `published`."""
    require_organiser(actor, event)
    _lock(event)
    for field in given.keys() & {"name", "notes", "date", "deadline"}:
        setattr(event, field, given[field])
    if (
        given.get("format")
        and (slug := require_format(catalogue_of(event.game), given["format"])) != event.format.slug
    ):
        event.format = event.game.formats.get(slug=slug)
        _lists(event).update(format=event.format, was_legal=None)
    if "published" in given:
        event.published_at = (event.published_at or timezone.now()) if given["published"] else None
    _check(event)
    event.save()
    return event


@transaction.atomic
def delete_event(*, actor: Actor, event: Event) -> None:
    if not can_delete(actor, event):
        raise PermissionDenied("Only its organiser may delete this event.")
    _lock(event)
    delete_rows(Deck.objects.filter(pk__in=list(_lists(event).values_list("pk", flat=True))))
    event.delete()


def register_stored(*, actor: Actor, event: Event, deck: Deck, player_name: str = "") -> Registration:
    """`deck` is one that the actor has opened. Its notes stay behind."""
    if deck.game_id != event.game_id:
        raise refuse("other_game", f"That deck is for {deck.game.name}, not {event.game.name}.", field="deck")
    refuse_hidden(deck, "registered")
    return register(actor=actor, event=event, cards=list_of(deck), player_name=player_name)


@transaction.atomic
def register(*, actor: Actor, event: Event, cards: DeckList, player_name: str = "") -> Registration:
    """Freeze a deck as the actor's list, in place of any earlier one. An illegal one is taken, and marked."""
    player = require_user(actor)
    if not cards.entries:
        raise refuse("no_cards", "That deck has no cards.", field="deck")
    if hidden := next((each.card for each in cards.entries if each.card.state == HIDDEN), None):
        raise refuse(
            "hidden_card", f"{hidden.name} is still hidden, so it cannot be registered.", field="deck"
        )
    _lock(event)
    _require_open(event)
    registration = event.registrations.filter(player=player).select_related("deck").first()
    if registration is None:
        LIMITS.enforce("event_players", event.registrations.count() + 1, "The event would have {} players")
        deck = Deck(owner=player, game=event.game, visibility=REGISTERED)
        registration = Registration(event=event, player=player, player_name=player.username, deck=deck)
    registration.player_name = _free_name(registration, player_name or registration.player_name)
    deck, before = registration.deck, registration.deck.revision
    deck.name, deck.choices = tidy_name(cards.name)[:NAME_LENGTH] or "Untitled deck", dict(cards.choices)
    registration.deck = save_version(
        actor, deck, event.format, cards, "Registered", cards.entries, cards.entries
    )
    if deck.revision != before:
        deck.revisions.filter(number__lt=deck.revision).delete()
        registration.registered_at = timezone.now()
    registration.save()
    event.save(update_fields=["updated_at"])
    return registration


@transaction.atomic
def withdraw(*, actor: Actor, event: Event, registration: Registration) -> None:
    """A player may until the deadline, and the organiser at any time."""
    if not is_organiser(actor, event) and registration.player != actor:
        raise PermissionDenied("Only its player or the organiser may withdraw this list.")
    _lock(event)
    if not is_organiser(actor, event):
        _require_open(event)
    Deck.objects.filter(pk=registration.deck_id).delete()
    event.save(update_fields=["updated_at"])


@transaction.atomic
def set_placings(
    *, actor: Actor, event: Event, placings: Mapping[int, int | None], replace: bool = False
) -> None:
    """By registration. Players may tie. With `replace`, those left out lose theirs."""
    require_organiser(actor, event)
    _lock(event)
    changed = []
    for each in event.registrations.only("placing", "event"):
        if (placing := placings.get(each.pk, None if replace else each.placing)) != each.placing:
            each.placing = placing
            changed.append(each)
    if changed:
        Registration.objects.bulk_update(changed, ["placing"], 500)
        event.save(update_fields=["updated_at"])


def copy_list(*, actor: Actor, event: Event, registration: Registration, attempt: str = "") -> Deck:
    """A list that the actor may see, as a private deck of their own."""
    cards = judged(event, [registration])[0].cards
    note = f"Copied from {registration.player_name}’s list at “{event.name}”"[:300]
    return create_deck(
        actor=actor,
        game=event.game,
        name=cards.name,
        cards=cards,
        format=cards.format,
        note=note,
        attempt=attempt,
    )


def leave_events(user: User) -> None:
    """Before an account is deleted. A published event stays, with no organiser."""
    for event in user.events.filter(published_at=None).select_related("game"):
        delete_event(actor=user, event=event)


def events_data(user: User) -> dict[str, Any]:
    """For an account's own download. A registration's cards are among its decks."""
    fields = ("key", "name", "notes", "date", "deadline", "published_at", "game__slug", "format__slug")
    played = ("event__key", "event__name", "deck__key", "player_name", "placing", "registered_at")
    return {
        "events": _renamed(user.events.values(*fields)),
        "registrations": _renamed(user.registrations.values(*played)),
    }


def own_registration(actor: Actor, event: Event) -> Registration | None:
    return (
        shown_registrations(actor, event).filter(player=actor.pk).first() if isinstance(actor, User) else None
    )


def _renamed(rows: Any) -> list[dict[str, Any]]:
    names = {"key": "id", "event__name": "event_name"}
    return [{names.get(key, key.partition("__")[0]): value for key, value in row.items()} for row in rows]


def _lists(event: Event) -> Any:
    return Deck.objects.filter(pk__in=event.registrations.values("deck"))


def _lock(event: Event) -> None:
    """Refresh it too."""
    game = event.game
    locked_rulebook(event.format)  # in the order that a deck's save takes its locks
    try:
        event.refresh_from_db(from_queryset=Event.objects.select_for_update(no_key=True))
    except Event.DoesNotExist:
        raise Http404("There is no such event.") from None
    event.game = game


def _require_open(event: Event) -> None:
    if not event.is_open:
        why = (
            "its lists are published"
            if event.published_at
            else f"the deadline was {event.deadline:%Y-%m-%d %H:%M} UTC"
        )
        raise Conflict(Problem("registration_closed", f"Registration for this event is closed: {why}."))


def _free_name(registration: Registration, name: str) -> str:
    name = tidy_name(name)
    if not 0 < len(name) <= PLAYER_LENGTH or not is_storable(name):
        raise refuse(
            "bad_name", f"A player needs a name of 1 to {PLAYER_LENGTH} characters.", field="player_name"
        )
    others = registration.event.registrations.exclude(player=registration.player)
    if fold(name) in map(fold, others.values_list("player_name", flat=True)):
        message = f"Someone has registered as “{name}”. Add what tells you apart."
        raise refuse("duplicate_name", message, field="player_name")
    return name


def _check(event: Event) -> None:
    event.name = tidy_name(event.name)
    if not 0 < len(event.name) <= NAME_LENGTH:
        raise refuse("bad_name", f"An event needs a name of 1 to {NAME_LENGTH} characters.", field="name")
    LIMITS.enforce("deck_notes_length", len(event.notes), "The notes have {} characters", field="notes")
    for field in ("name", "notes"):
        if not is_storable(getattr(event, field)):
            raise refuse("null_byte", "This holds a NUL or another character that is not text.", field=field)
    for field in ("date", "deadline"):
        if getattr(event, field).year not in _YEARS:
            raise refuse("bad_date", f"The year must be from {_YEARS[0]} to {_YEARS[-1]}.", field=field)
