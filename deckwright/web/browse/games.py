"""The home page, and each game's own."""

from collections import defaultdict
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from deckwright.cards.catalogue import Catalogue
from deckwright.cards.catalogue.facets import term_for
from deckwright.cards.catalogues import catalogue_of, open_catalogue
from deckwright.cards.editing import get_game
from deckwright.cards.models import Card, Game, Printing
from deckwright.cards.query.fields import SET
from deckwright.decks.models import Deck, Visibility
from deckwright.validation.lists import lists_of
from deckwright.validation.rulebooks import rulebook_for
from deckwright.web.pages import page

_GAMES_A_PAGE = 24
_FANNED_CARDS = 3
_SAMPLE_CARDS = 6
SHOWN_DECKS = 6


@page()
def home(request: HttpRequest) -> HttpResponse:
    shown = Paginator(_with_tiles(Game.objects.visible_to(request.user)), _GAMES_A_PAGE).get_page(
        request.GET.get("page")
    )
    context = {
        "page": shown,
        "tiles": [(game, _fan(game)) for game in shown],
        "decks": Deck.objects.listed_for(AnonymousUser())[:SHOWN_DECKS],
    }
    return render(request, "browse/home.html", context)


@page()
def game(request: HttpRequest, game: str) -> HttpResponse:
    stored = get_game(request.user, game)
    catalogue = catalogue_of(stored)
    counts = catalogue.value_counts(SET)
    context = {
        "catalogue": catalogue,
        "is_public": stored.is_public,
        "sample": catalogue.cards[:: max(1, len(catalogue) // _SAMPLE_CARDS)][:_SAMPLE_CARDS],
        "demo_count": len(catalogue.select("demo:yes"))
        if "demo" not in catalogue.definition.attributes
        else 0,
        "sets": [
            (each, counts.get(SET.key_of(code), (code, 0))[1], term_for(SET, code))
            for code, each in reversed(list(catalogue.sets.items()))
        ],
        "formats": [_format(catalogue, slug) for slug in catalogue.definition.formats],
        "decks": stored.decks.filter(visibility=Visibility.PUBLIC)[:SHOWN_DECKS],
    }
    return render(request, "browse/game.html", context)


@page()
def restriction_list(request: HttpRequest, game: str, format: str, slug: str) -> HttpResponse:
    catalogue = open_catalogue(request.user, game)
    found = next((each for each in lists_of(catalogue).get(format, ()) if each.slug == slug), None)
    if found is None:
        raise Http404("There is no such list.")
    groups = defaultdict(list)
    for card, text in found.entries:
        groups[text].append(card)
    context = {
        "catalogue": catalogue,
        "list": found,
        "format": format,
        "format_name": catalogue.definition.format_name(format),
        "groups": sorted(groups.items()),
    }
    return render(request, "browse/list.html", context)


def _format(catalogue: Catalogue, slug: str) -> dict[str, Any]:
    lists = lists_of(catalogue).get(slug, [])
    return {
        "slug": slug,
        "name": catalogue.definition.format_name(slug),
        "description": catalogue.definition.formats[slug].description,
        "rules": rulebook_for(catalogue, slug).described(),
        "lists": lists,
        "other_lists": [each for each in lists if not each.in_force],
    }


def _with_tiles(games: QuerySet[Game]) -> QuerySet[Game]:
    """Each game's size and first few cards, in one query: the home page should load no catalogue for them."""
    cards = Card.objects.filter(game=OuterRef("pk")).order_by("slug")
    images = Printing.objects.filter(card=OuterRef("pk")).exclude(image="").values("image")[:1]
    size = cards.order_by().values("game").annotate(count=Count("*")).values("count")
    tiles: dict[str, Any] = {"card_count": Coalesce(Subquery(size), 0)}
    for place in range(_FANNED_CARDS):
        tiles[f"slug_{place}"] = Subquery(cards.values("slug")[place : place + 1])
        tiles[f"image_{place}"] = Subquery(cards.values(picture=Subquery(images))[place : place + 1])
    return games.annotate(**tiles)


def _fan(game: Game) -> list[str]:
    cards = [(getattr(game, f"slug_{at}"), getattr(game, f"image_{at}")) for at in range(_FANNED_CARDS)]
    return [
        settings.MEDIA_URL + image if image else reverse("card-face", args=[game.slug, slug])
        for slug, image in cards
        if slug
    ]
