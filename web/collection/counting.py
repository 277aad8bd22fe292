"""Ticking boxes and counting cards.

A form's field is `set:CODE`, `card:SLUG` or `printing:SLUG:ID`, and `was:` before that name has the number
that the page showed. Only those that differ are saved, so an old page never undoes a newer change.
"""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from accounts.actors import require_user
from accounts.models import User
from cards.catalogue_cache import catalogue_of, open_catalogue
from cards.editing import get_game
from cards.figures import vocabulary_for
from cards.languages import in_language_of
from decks.art import printing_label
from deckwright.catalogue import Catalogue
from deckwright.catalogue.search import Results
from deckwright.collection.holdings import Copies, Holdings, boxes_of
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError
from ownership.exports import EXPORTS
from ownership.given import read_counts
from ownership.services import change_collection, with_counts
from ownership.stored import holdings_of, owned_copies
from web.pages import page

_CARDS_A_PAGE = 50
_MOST_PRINTINGS = 40  # listed for a card, besides those that are owned


def overview(request: HttpRequest, catalogue: Catalogue) -> dict[str, Any]:
    """What each of the collection's pages shows at its head."""
    return {
        "catalogue": catalogue,
        "total": _total(owned_copies(request.user, catalogue)),
        "exports": EXPORTS,
        "limits": LIMITS,
    }


@page()
@login_required
@never_cache
def sets(request: HttpRequest, game: str) -> HttpResponse:
    catalogue = in_language_of(request, open_catalogue(request.user, game))
    boxes, held = boxes_of(catalogue), holdings_of(require_user(request.user), catalogue).sets
    rows = [
        {"set": each, "boxes": held.get(code, 0), "cards": len(box.rows), "copies": int(box.copies.sum())}
        for code, each in catalogue.sets.items()
        if (box := boxes.get(code))
    ]
    uncounted = sum(not box.is_counted for box in boxes.values())
    return render(
        request,
        "collection/sets.html",
        {**overview(request, catalogue), "rows": rows, "uncounted": uncounted},
    )


@page()
@login_required
@never_cache
def cards(request: HttpRequest, game: str) -> HttpResponse:
    catalogue = in_language_of(request, open_catalogue(request.user, game))
    query, show = request.GET.get("q", ""), request.GET.get("show", "")
    context = {**overview(request, catalogue), "query": query, "show": show}
    owned, held = owned_copies(request.user, catalogue), holdings_of(require_user(request.user), catalogue)
    try:
        bound = catalogue.query(query, vocabulary_for(request, catalogue))
        found = Results(
            catalogue, bound, among={"owned": owned > 0, "lacking": owned == 0}.get(show), with_retired=True
        )
        context["page"] = shown = Paginator(found, _CARDS_A_PAGE).get_page(request.GET.get("page"))
        context["rows"] = [_holding(catalogue, card, held, owned) for card in shown]
    except InputError as error:
        context["error"] = error
    return render(request, "collection/cards.html", context)


def card_holding(request: HttpRequest, catalogue: Catalogue, card: Card) -> dict[str, Any]:
    """For a card's page."""
    if not isinstance(request.user, User):
        return {}
    held, owned = holdings_of(request.user, catalogue, card), owned_copies(request.user, catalogue)
    return {"holding": _holding(catalogue, card, held, owned), "limits": LIMITS}


@page("POST")
def count(request: HttpRequest, game: str) -> HttpResponse:
    """A script is answered with the numbers of what it changed, as they are now."""
    user = require_user(request.user)
    catalogue = catalogue_of(stored := get_game(user, game))
    given = read_counts(catalogue, _changed(request.POST))
    held = change_collection(actor=user, game=stored, change=lambda old: with_counts(old, **given))
    if request.headers.get("Accept") == "application/json":
        owned = held.copies(catalogue)
        numbers = {f"set:{code}": held.sets.get(code, 0) for code in given["sets"]}
        for slug in given["cards"] | given["printings"]:
            card, picked = catalogue.cards[catalogue.rows[slug]], held.printings.get(slug, {})
            numbers |= {
                f"card:{slug}": held.cards.get(slug, 0),
                f"owned:{slug}": int(owned[catalogue.rows[slug]]),
            }
            numbers |= {f"printing:{slug}:{id}": picked.get(id, 0) for id in card.printing_ids}
        return JsonResponse({**numbers, "total": _total(owned)})
    messages.success(request, "Your collection is saved.")
    back = request.headers.get("Referer", "")
    return (
        redirect(back)
        if url_has_allowed_host_and_scheme(back, request.get_host())
        else redirect("collection", game)
    )


def _changed(posted: QueryDict) -> dict[str, Any]:
    found: dict[str, Any] = {"sets": {}, "cards": {}, "printings": {}}
    for name in posted:
        kind, _, key = name.partition(":")
        text = posted.get(name, "").strip() or "0"
        if kind in ("set", "card", "printing") and text != posted.get(f"was:{name}"):
            number = int(text) if text.isdecimal() and len(text) < 12 else text
            if kind == "printing":
                slug, _, id = key.partition(":")
                found["printings"].setdefault(slug, {})[id] = number
            else:
                found[f"{kind}s"][key] = number
    return found


def _holding(catalogue: Catalogue, card: Card, held: Holdings, owned: Copies) -> dict[str, Any]:
    picked, printings = held.printings.get(card.slug, {}), card.printings
    return {
        "card": card,
        "singles": held.cards.get(card.slug, 0),
        "owned": int(owned[catalogue.rows[card.slug]]),
        "has_picked": bool(picked),
        "printings": [
            (each.id, printing_label(catalogue, each), picked.get(each.id, 0))
            for place, each in enumerate(reversed(printings) if len(printings) > 1 else ())
            if place < _MOST_PRINTINGS or each.id in picked
        ],
    }


def _total(owned: Copies) -> str:
    copies, different = int(owned.sum()), int((owned > 0).sum())
    if not copies:
        return "You own nothing yet."
    return (
        f"You own {copies:,} cop{'y' if copies == 1 else 'ies'} of {different:,} of the {len(owned):,} cards."
    )
