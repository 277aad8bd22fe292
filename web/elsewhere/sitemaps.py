"""The public pages, for search engines."""

from datetime import datetime
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.contrib.sitemaps import Sitemap, views
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from cards.models import Card, Game
from decks.models import Deck
from web.pages import page

_NOT_FOR_ROBOTS = (
    "/accounts/",
    "/admin/",
    "/search/",
    "/matches/",
    "/*/build/",
    "/*/export/",
    "/*/print/",
    "/*/random/",
)


class _Part(Sitemap):
    limit = 2_000


class _Games(_Part):
    def items(self) -> QuerySet[Any, str]:
        return Game.objects.visible_to(AnonymousUser()).order_by("pk").values_list("slug", flat=True)

    def location(self, item: Any) -> str:
        return reverse("game", args=[item])


class _Cards(_Part):
    def items(self) -> QuerySet[Any, tuple[str, str]]:
        public = Card.objects.revealed().filter(game__is_public=True)
        return public.order_by("pk").values_list("game__slug", "slug")

    def location(self, item: Any) -> str:
        return reverse("card", args=item)


class _Decks(_Part):
    def items(self) -> QuerySet[Any, tuple[str, datetime]]:
        return Deck.objects.listed_for(AnonymousUser()).order_by("pk").values_list("key", "updated_at")

    def location(self, item: Any) -> str:
        return reverse("deck", args=item[:1])

    def lastmod(self, item: Any) -> datetime:
        return item[1]

    def get_latest_lastmod(self) -> datetime | None:
        return self.items().aggregate(latest=Max("updated_at"))["latest"]


_PARTS: dict[str, Any] = {"games": _Games, "cards": _Cards, "decks": _Decks}


@page(scope="heavy")
def index(request: HttpRequest) -> HttpResponse:
    return views.index(request, _PARTS, sitemap_url_name="sitemap-part")


@page(scope="heavy")
def part(request: HttpRequest, section: str) -> HttpResponse:
    return views.sitemap(request, _PARTS, section)


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {each}" for each in _NOT_FOR_ROBOTS)]
    lines.append(f"Sitemap: {request.build_absolute_uri(reverse('sitemap'))}")
    return HttpResponse("\n".join(lines) + "\n", "text/plain")
