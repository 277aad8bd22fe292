"""What an organiser does."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cards.catalogue_cache import catalogue_of
from cards.editing import get_game
from config.api.views import download
from config.forms import reporting_to
from deckwright.core.limits import LIMITS
from deckwright.core.problems import placed
from events import services
from events.access import get_event, require_organiser
from events.exports import export_event
from events.models import Event
from events.placings import Placings, placings_given, placings_in
from jobs.pages import long_work
from web.events.forms import EventForm, StandingsForm
from web.pages import attempt_of, page, posted, reporting


def _organised(request: HttpRequest, key: str) -> Event:
    require_organiser(request.user, event := get_event(request.user, key))
    return event


@page("GET", "POST")
@login_required
def create(request: HttpRequest, game: str) -> HttpResponse:
    catalogue = catalogue_of(stored := get_game(request.user, game))
    form = EventForm(catalogue.definition, posted(request))
    if form.is_valid():
        with reporting_to(form):
            event = services.create_event(
                actor=request.user, game=stored, attempt=attempt_of(request), **form.given
            )
            messages.success(request, "The event is made. Give players its link.")
            return redirect("event", event.key)
    return render(request, "events/form.html", {"catalogue": catalogue, "form": form})


@page("GET", "POST")
def edit(request: HttpRequest, key: str) -> HttpResponse:
    event = _organised(request, key)
    catalogue = catalogue_of(event.game)
    form = EventForm(
        catalogue.definition, posted(request), initial={**vars(event), "format": event.format.slug}
    )
    if form.is_valid():
        with reporting_to(form):
            services.update_event(actor=request.user, event=event, given=form.given)
            messages.success(request, "The event is saved.")
            return redirect("event", key)
    return render(request, "events/form.html", {"catalogue": catalogue, "form": form, "event": event})


@page("POST")
def publish(request: HttpRequest, key: str) -> HttpResponse:
    event, published = _organised(request, key), bool(request.POST.get("published"))
    services.update_event(actor=request.user, event=event, given={"published": published})
    messages.success(request, "The lists are published." if published else "The lists are hidden again.")
    return redirect("event", key)


@page("GET", "POST")
@long_work("Reading placings", when=lambda request: request.FILES or request.POST.get("file-kept"))
def placings(request: HttpRequest, key: str) -> HttpResponse:
    event, action = _organised(request, key), request.POST.get("action")
    form = StandingsForm(request.POST, request.FILES) if action == "upload" else StandingsForm()
    registrations: list[Any] = list(event.registrations.select_related("player"))
    for each in registrations:
        each.shown = request.POST.get(f"was:{each.key}", str(each.placing or ""))
        each.typed = request.POST.get(each.key, each.shown)
    if action == "enter":
        with reporting(request):
            typed = {each.key: each.typed for each in registrations if each.typed != each.shown}
            return _placed(request, event, placings_given(event, typed), replace=False)
    if form.is_valid():
        given = form.cleaned_data
        with reporting_to(form), placed(field=None):
            content = given["file"].read(LIMITS.deck_file_bytes + 1) if given["file"] else given["pasted"]
            return _placed(
                request, event, placings_in(event, content, skip_unknown=given["skip_unknown"]), replace=True
            )
    context = {
        "catalogue": catalogue_of(event.game),
        "event": event,
        "form": form,
        "registrations": registrations,
    }
    return render(request, "events/placings.html", context)


def _placed(request: HttpRequest, event: Event, found: Placings, *, replace: bool) -> HttpResponse:
    services.set_placings(actor=request.user, event=event, placings=found.by_registration, replace=replace)
    placed_count, players = event.registrations.exclude(placing=None).count(), event.registrations.count()
    messages.success(request, f"Players with a placing: {placed_count:,} of {players:,}.")
    for remark in found.remarks:
        messages.warning(request, remark)
    return redirect("event", event.key)


@page(scope="heavy")
@long_work("Exporting an event’s lists")
def export(request: HttpRequest, key: str) -> HttpResponse:
    asked = request.GET
    file = export_event(
        request.user, get_event(request.user, key), asked.get("as", "csv"), asked.get("paper", "a4")
    )
    return download(file.content, file.content_type, file.filename)


@page("POST")
def delete(request: HttpRequest, key: str) -> HttpResponse:
    services.delete_event(actor=request.user, event=(event := get_event(request.user, key)))
    messages.success(request, f"Deleted “{event.name}”.")
    return redirect("events", event.game.slug)
