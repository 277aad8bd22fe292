"""From a collection to a deck: which to build, what to buy, and making do."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from cards.catalogue_cache import catalogue_of, open_catalogue
from cards.languages import in_language_of
from decks.services import get_deck
from decks.stored import list_of
from decks.translated import with_cards_of
from deckwright.collection.buying import what_to_buy
from deckwright.collection.holdings import boxes_of, shortages
from deckwright.core.text import listed
from metagame.advice import build_from_collection
from metagame.buildable import Buildable
from metagame.scopes import read_format
from metagame.usage_cache import is_behind
from ownership.stored import owned_copies
from web.collection.counting import overview
from web.pages import attempt_of, page, reporting

_DECKS_A_PAGE = 24


@page()
@login_required
@never_cache
def buildable(request: HttpRequest, game: str) -> HttpResponse:
    catalogue = in_language_of(request, open_catalogue(request.user, game))
    definition, format = catalogue.definition, read_format(catalogue, request.GET)
    found = Buildable(request.user, catalogue, format)
    shown = Paginator(found, _DECKS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        **overview(request, catalogue),
        "page": shown,
        "decks": [deck for deck, _ in shown],
        "missing": {deck.pk: copies for deck, copies in shown},
        "complete": found.complete,
        "is_behind": is_behind(catalogue),
        "format": format,
        "formats": [(slug, definition.format_name(slug)) for slug in definition.formats],
    }
    return render(request, "collection/decks.html", context)


@page(scope="heavy")
@login_required
@never_cache
def buy(request: HttpRequest, key: str) -> HttpResponse:
    deck = get_deck(request.user, key)
    catalogue = in_language_of(request, catalogue_of(deck.game))
    lacking = shortages(
        catalogue, with_cards_of(catalogue, list_of(deck)), owned_copies(request.user, catalogue)
    )
    without = [each for code, each in catalogue.sets.items() if code in request.GET.getlist("without")]
    found = what_to_buy(catalogue, lacking, {each.code for each in without})
    context = {
        "catalogue": catalogue,
        "deck": deck,
        "found": found,
        "without": without,
        "has_uncounted": any(not boxes_of(catalogue)[each.set.code].is_counted for each in found.purchases),
    }
    return render(request, "collection/buy.html", context)


@page("POST", scope="heavy")
def from_my_cards(request: HttpRequest, key: str) -> HttpResponse:
    deck = get_deck(request.user, key)
    with reporting(request):
        made, found = build_from_collection(request, deck, attempt_of(request))
        if found:
            out, added = (
                listed(
                    [
                        f"{abs(each.quantity)} × {each.card.name}"
                        for each in found.changes
                        if each.quantity * sign > 0
                    ]
                )
                for sign in (-1, 1)
            )
            changes = f" Out: {out or 'nothing'}. In: {added or 'nothing'}." * bool(found.changes)
            messages.success(request, f"Saved to your decks. {found.message}{changes}")
        return redirect("deck", made.key)
    return redirect("deck", key)
