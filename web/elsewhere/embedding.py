"""What another site's page can load. It is all as a visitor sees it, whoever is signed in."""

from functools import cache
from pathlib import Path

from django.contrib.auth.models import AnonymousUser
from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from cards.catalogue_cache import catalogue_of
from community.site import site_settings
from config.conditional import tag_for
from config.middleware import page_policy
from decks.models import Deck
from decks.services import get_deck
from decks.stored import with_lists
from decks.translated import with_cards_of
from web.decks.sections import size_of, zones_of
from web.pages import page

WIDTH, HEIGHT = 640, 520


def frame_of(request: HttpRequest, deck: Deck, width: int = WIDTH, height: int = HEIGHT) -> str:
    """The HTML that embeds a deck."""
    return format_html(
        '<iframe src="{}" title="{}" width="{}" height="{}" style="border:0;max-width:100%" '
        'loading="lazy"></iframe>',
        request.build_absolute_uri(reverse("deck-embed", args=[deck.key])),
        deck.name,
        width,
        height,
    )


@xframe_options_exempt
@page()
def embedded_deck(request: HttpRequest, key: str) -> HttpResponse:
    """It has no form and no script, so a page that frames it can trick nobody into anything."""
    context, status = {"this_site": site_settings()}, 200
    try:
        [(deck, cards, verdict)] = with_lists([get_deck(AnonymousUser(), key)])
    except Http404:
        shown, status = {}, 404
    else:
        catalogue = catalogue_of(deck.game)
        if language := request.GET.get("lang"):
            catalogue = catalogue.in_language(language)
        cards = with_cards_of(catalogue, cards)
        zones = [zone for zone in zones_of(catalogue, cards) if zone.copies]
        shown = {"deck": deck, "catalogue": catalogue, "verdict": verdict, "zones": zones}
        shown["size"] = size_of(catalogue, cards)
    policy = page_policy().replace("frame-ancestors 'none'", "frame-ancestors *; script-src 'none'")
    return HttpResponse(
        render_to_string("elsewhere/deck.html", context | shown),
        status=status,
        headers={"Content-Security-Policy": policy, "Cache-Control": "no-cache"},
    )


@require_safe
def previews_script(request: HttpRequest) -> HttpResponse:
    """At an address that other sites can rely on, wherever static files move."""
    headers = {"ETag": tag_for(_script()), "Cache-Control": "public, max-age=3600"}
    return HttpResponse(_script(), "text/javascript; charset=utf-8", headers=headers)


@cache
def _script() -> bytes:
    return Path(str(finders.find("web/previews.js"))).read_bytes()
