"""The page of an invitation to a match. Opening it takes nothing, as chats fetch links to preview."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from cards.catalogue_cache import catalogue_of
from config.forms import reporting_to
from deckwright.core.problems import placed
from deckwright.engines.registry import engine_named
from playtest.joining import USED, invited_to, join_match
from playtest.models import Match
from playtest.seating import unsaved_deck
from playtest.seats import stored_match
from playtest.services import get_match
from web.pages import attempt_of, page, posted
from web.play.choices import as_choices, offered_decks
from web.play.held_seats import held_seats, hold_seat
from web.play.teaching import teaching


class JoinForm(forms.Form):
    deck = forms.ChoiceField(label="Your deck", required=False)
    pasted = forms.CharField(
        label="Deck list",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "spellcheck": "false", "placeholder": "3 Card Name"}),
        help_text="You play this in place of the deck chosen above.",
    )


@never_cache
@page("GET", "POST")
def join(request: HttpRequest, key: str, invitation: str) -> HttpResponse:
    if seated := _seated_already(request, key):
        return seated
    try:
        match, seat = invited_to(request.user, key, invitation)
    except PermissionDenied:
        return render(request, "play/join.html", {"refusal": USED}, status=403)
    engine, form = engine_named(match.setup["engine_name"]), JoinForm(posted(request), label_suffix="")
    offered = as_choices(offered_decks(request.user, match.game))
    dealt = match.setup["lists"][seat.number]["name"]
    form.fields["deck"] = forms.ChoiceField(
        label="Your deck", choices=[("", f"{dealt}, as dealt"), *offered], required=False
    )
    if form.is_valid():
        with reporting_to(form), suppress(PermissionDenied):
            deck = _brought(match, form.cleaned_data)
            joined = join_match(
                actor=request.user, key=key, invitation=invitation, deck=deck, attempt=attempt_of(request)
            )
            return hold_seat(request, redirect("match", key), joined)
        if not form.errors:  # taken meanwhile, perhaps by this form's first press
            return _seated_already(request, key) or render(
                request, "play/join.html", {"refusal": USED}, status=403
            )
    context = {
        "match": match,
        "seat": seat,
        "form": form,
        "may_bring": not (match.moves or engine.shared_deck),
        **teaching(match.game.definition, engine),
    }
    return render(request, "play/join.html", context, status=400 if form.is_bound else 200)


def _brought(match: Match, given: dict[str, Any]) -> Any:
    if not given["pasted"].strip():
        return given["deck"] or None
    with placed(field="pasted"):
        return unsaved_deck(catalogue_of(match.game), {"list": given["pasted"]})


def _seated_already(request: HttpRequest, key: str) -> HttpResponse | None:
    """A browser has one seat in a match. A form's second press gets the seat that its first took."""
    match, attempt = stored_match(key), attempt_of(request)
    if attempt and (taken := next((each for each in match.seat_list if each.attempt == attempt), None)):
        match.seat = taken.number
        return hold_seat(request, redirect("match", key), match)
    with suppress(Http404):
        if get_match(request.user, key, seat=held_seats(request).get(key)).is_hosted:
            messages.info(request, "That link is for your friend. To try it yourself, use a private window.")
        return redirect("match", key)
    return None
