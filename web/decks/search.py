"""Finding public decks, and one's own."""

from contextlib import suppress
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.actors import require_user
from cards.catalogue_cache import open_catalogue
from cards.languages import in_language_of
from cards.models import Game
from decks.filing import tag_counts
from decks.filters import DeckFilter, cards_meant, searched_decks
from decks.models import Visibility
from decks.rejudging import must_rejudge
from deckwright.catalogue import names
from deckwright.core.problems import InputError
from jobs.pages import long_work
from web.pages import page
from web.suggestions import explained

_DECKS_A_PAGE = 24
_COMPLETIONS = 8
_LONGEST_NAME = 400
_ORDERINGS = {"": "Last changed", "-created_at": "Newest", "name": "Name"}


@page()
@long_work("Judging decks by today’s rules", when=must_rejudge)
def search(request: HttpRequest) -> HttpResponse:
    asked = request.GET
    mine, favourites = bool(asked.get("mine")), bool(asked.get("favourite"))
    if (mine or favourites) and not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path())
    context: dict[str, Any] = {
        "mine": mine,
        "favourites": favourites,
        "tags": tag_counts(require_user(request.user), asked.get("game", "")) if mine else (),
        "games": Game.objects.visible_to(request.user).values_list("slug", "name"),
        "orderings": _ORDERINGS,
    }
    if game := asked.get("game"):
        catalogue = context["catalogue"] = in_language_of(request, open_catalogue(request.user, game))
        definition = catalogue.definition
        context["formats"] = [(slug, definition.format_name(slug)) for slug in definition.formats]
        typed = asked.get("card", "")[:_LONGEST_NAME]
        with suppress(InputError):  # the filter reports it
            context["cards"] = cards_meant(catalogue, typed) if typed.strip() else []
        context["completions"] = [
            (names.distinct_name(catalogue, card), card.demo)
            for card in names.complete(catalogue, typed, _COMPLETIONS)
        ]
    decks = searched_decks(request.user, asked)
    if mine or not favourites:
        decks = decks.filter(owner=request.user.pk) if mine else decks.filter(visibility=Visibility.PUBLIC)
    chosen = DeckFilter(asked, queryset=decks, request=request)
    errors = [f"{name.capitalize()}: {error}" for name, found in chosen.errors.items() for error in found]
    try:
        if not errors:
            context["page"] = Paginator(chosen.qs, _DECKS_A_PAGE).get_page(asked.get("page"))
    except InputError as error:
        errors = [explained(catalogue, each) if game else each.detail for each in error.problems]
    return render(request, "decks/search.html", {**context, "asked": asked, "errors": errors})
