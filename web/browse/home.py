"""The home page, and the list of games."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import JSONObject
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.actors import Actor
from cards.counts import card_count
from cards.media import size_url
from cards.models import Card, Game, Printing
from community.showcase import showcased_decks
from community.site import site_settings
from config.image_hosts import may_load
from web.browse.games import SHOWN_DECKS, game_page
from web.pages import page

_GAMES_A_PAGE = 24
_FANNED_CARDS = 3


@dataclass(frozen=True)
class _Picture:
    source: str
    drawn: str = ""  # shown if the source fails to load

    def __str__(self) -> str:
        return self.source


@page()
def home(request: HttpRequest) -> HttpResponse:
    if (game_id := site_settings().home_game_id) and (
        game := Game.objects.visible_to(request.user).filter(pk=game_id).first()
    ):
        game.viewer = request.user
        return game_page(request, game)
    return _list(request)


@page()
def games(request: HttpRequest) -> HttpResponse:
    return _list(request)


def _list(request: HttpRequest) -> HttpResponse:
    games = Game.objects.visible_to(request.user).outlined().order_by("-is_featured", "name", "slug")
    shown = Paginator(_with_tiles(games, request.user), _GAMES_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": shown, "tiles": [_tile(game) for game in shown], "decks": showcased_decks(SHOWN_DECKS)}
    return render(request, "browse/home.html", context)


def _with_tiles(games: QuerySet[Game], actor: Actor) -> QuerySet[Game]:
    """Each game's size and a few of its cards, in one query and with no catalogue."""
    cards = Card.objects.revealed().filter(game=OuterRef("pk"), retired=False)
    printings = Printing.objects.revealed().filter(card=OuterRef("pk"))
    image = Subquery(printings.exclude(image="").values("image")[:1])
    outside = Subquery(printings.exclude(image_url="").values("image_url")[:1])
    # Keys are digests, so their order is a shuffle that an index holds.
    faces = cards.order_by("key").values(
        face=JSONObject(slug="slug", demo="demo", image=image, outside=outside)
    )
    fan = {f"face_{place}": Subquery(faces[place : place + 1]) for place in range(_FANNED_CARDS)}
    return games.annotate(card_count=card_count(actor), **fan)


def _tile(game: Game) -> dict[str, Any]:
    faces = [face for place in range(_FANNED_CARDS) if (face := getattr(game, f"face_{place}"))]
    pictures = [_picture(game, face) for face in faces]
    return {"game": game, "pictures": pictures, "demo": any(face["demo"] for face in faces)}


def _picture(game: Game, face: dict[str, Any]) -> _Picture:
    drawn = reverse("card-face", args=[game.slug, face["slug"]])
    source = size_url(face["image"], "small") if face["image"] else face["outside"] or ""
    if not (face["image"] or may_load(source)):
        return _Picture(drawn)
    return _Picture(f"{drawn}?size=small") if game.outline.has_art else _Picture(source, drawn)
