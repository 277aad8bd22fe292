"""An event's page, its lists, and registering a deck."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.actors import require_user
from accounts.models import User
from cards.catalogue_cache import catalogue_of, open_catalogue
from cards.languages import in_language_of
from config.forms import reporting_to
from decks.models import Deck
from decks.offered import choices_in_words
from decks.services import get_deck
from decks.translated import with_cards_of
from deckwright.usage.usage import leader_zone
from events import services
from events.access import can_delete, get_event, get_registration, is_organiser, judged, shown_registrations
from events.exports import EXPORTS
from events.models import Event
from validation.api.deck_input import submitted_deck
from validation.rulebook_cache import rulebook_for
from web.decks.notes import render_notes
from web.decks.sections import size_of, zones_of
from web.decks.verdicts import faults_of, meters_of
from web.events.forms import RegistrationForm
from web.pages import attempt_of, page, posted, reporting

_EVENTS_A_PAGE, _LISTS_A_PAGE, _OFFERED_DECKS = 30, 128, 200


@page()
def of_game(request: HttpRequest, game: str) -> HttpResponse:
    catalogue = in_language_of(request, open_catalogue(request.user, game))
    return _listing(
        request, Event.objects.listed_for(request.user).filter(game=catalogue.game_id), catalogue=catalogue
    )


@page()
@login_required
def own(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    mine = Q(organiser=user) | Q(pk__in=user.registrations.values("event"))
    return _listing(request, Event.objects.visible_to(user).filter(mine))


def _listing(request: HttpRequest, events: QuerySet[Event], **context: Any) -> HttpResponse:
    events = events.annotate(players=Count("registrations")).order_by("-date", "-id")
    shown = Paginator(events.prefetch_related("game", "format", "organiser"), _EVENTS_A_PAGE)
    return render(request, "events/list.html", {**context, "page": shown.get_page(request.GET.get("page"))})


@page("GET", "POST")
@never_cache
def show(request: HttpRequest, key: str) -> HttpResponse:
    event, user = get_event(request.user, key), request.user
    catalogue, mine = (
        in_language_of(request, catalogue_of(event.game)),
        services.own_registration(user, event),
    )
    form = None
    if isinstance(user, User) or request.method == "POST":
        decks = Deck.objects.listed_for(user).filter(owner=require_user(user), game=event.game)
        name = mine.player_name if mine else user.username
        form = RegistrationForm(list(decks[:_OFFERED_DECKS]), posted(request), initial={"player_name": name})
        if form.is_valid():
            with reporting_to(form, lambda field: "pasted" if field in ("list", "cards") else field):
                return _register(request, event, form.cleaned_data)
    shown = shown_registrations(user, event)
    shows_all, players = bool(event.published_at) or is_organiser(user, event), event.registrations.count()
    lists = Paginator(shown if shows_all else shown.none(), _LISTS_A_PAGE).get_page(request.GET.get("page"))
    zone = leader_zone(rulebook_for(catalogue, event.format.slug, event.date))
    rows = [
        {
            **each._asdict(),
            "leaders": [entry.card for entry in with_cards_of(catalogue, each.cards).in_zone(zone or "")],
        }
        for each in judged(event, lists)
    ]
    context = {
        "catalogue": catalogue,
        "event": event,
        "notes": render_notes(event.notes, catalogue),
        "form": form,
        "mine": mine and judged(event, [mine])[0],
        "players": players,
        "shows_all": shows_all,
        "withheld": players - lists.paginator.count if shows_all else 0,
        "page": lists,
        "rows": rows,
        "illegal": sum(not row["verdict"].legal for row in rows),
        "is_organiser": is_organiser(user, event),
        "can_delete": can_delete(user, event),
        "exports": EXPORTS,
        "address": request.build_absolute_uri(request.path),
    }
    return render(request, "events/event.html", context)


def _register(request: HttpRequest, event: Event, given: dict[str, Any]) -> HttpResponse:
    common: dict[str, Any] = {"actor": request.user, "event": event, "player_name": given["player_name"]}
    if given["deck"]:
        made = services.register_stored(deck=get_deck(request.user, given["deck"]), **common)
    else:
        body = {"list": given["pasted"], "format": event.format.slug, "date": event.date.isoformat()}
        cards = submitted_deck(catalogue_of(event.game), body)
        made = services.register(cards=cards, **common)
        for remark in cards.remarks[:5]:
            messages.warning(request, remark)
    if judged(event, [made])[0].verdict.legal:
        messages.success(request, "Your deck is registered, and is legal for this event.")
    else:
        messages.warning(
            request,
            "Your deck is registered, but it is not legal for this event. Mend it, and register again.",
        )
    return redirect("event", event.key)


@page()
@never_cache
def one_list(request: HttpRequest, key: str, registration: str) -> HttpResponse:
    event = get_event(request.user, key)
    found, catalogue, cards, verdict = judged(event, [get_registration(request.user, event, registration)])[0]
    catalogue = in_language_of(request, catalogue)
    cards, faults = with_cards_of(catalogue, cards), faults_of(catalogue, verdict)
    context = {
        "catalogue": catalogue,
        "event": event,
        "registration": found,
        "deck": found.deck,
        "size": size_of(catalogue, cards),
        "zones": [zone for zone in zones_of(catalogue, cards) if zone.copies],
        "verdict": verdict,
        "choices": choices_in_words(rulebook_for(catalogue, cards.format), cards),
        "faults": faults,
        "flagged": {card for fault in faults if fault.tone == "bad" for card in fault.cards},
        "meters": meters_of(verdict, catalogue.definition.choices),
        "can_withdraw": is_organiser(request.user, event) or (found.player == request.user and event.is_open),
    }
    return render(request, "events/registration.html", context)


@page("POST")
def withdraw(request: HttpRequest, key: str, registration: str) -> HttpResponse:
    event = get_event(user := require_user(request.user), key)
    with reporting(request):
        if (
            found := shown_registrations(user, event).filter(key=registration).first()
        ):  # not after a second press
            services.withdraw(actor=user, event=event, registration=found)
            messages.success(request, f"The list of {found.player_name} is withdrawn.")
    return redirect("event", key)


@page("POST")
def copy(request: HttpRequest, key: str, registration: str) -> HttpResponse:
    event = get_event(request.user, key)
    found = get_registration(request.user, event, registration)
    deck = services.copy_list(
        actor=request.user, event=event, registration=found, attempt=attempt_of(request)
    )
    messages.success(request, "Copied to your decks. Only you can see the copy.")
    return redirect("deck", deck.key)
