"""What the routes under `games/{game}/` share."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseNotModified
from django.http.response import HttpResponseBase
from django.utils.functional import cached_property
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from accounts.actors import Actor
from cards.catalogue_cache import open_catalogue
from cards.editing import get_game, require_maintainer
from cards.figures import READ_FIGURES
from cards.languages import asked_language
from cards.models import Game
from config.api.json import rendered
from config.conditional import holds, tag_for
from deckwright import __version__
from deckwright.catalogue import Catalogue

GAME = OpenApiParameter("game", str, OpenApiParameter.PATH, description="The game's slug.")
LANG = OpenApiParameter(
    "lang", description="A language code. Cards that have a translation are given, and found, in it."
)
NOT_MODIFIED = {304: OpenApiResponse(description="The `If-None-Match` ETag is still current.")}

_DAY = 24 * 60 * 60


def actor_of(request: Any) -> Actor:
    return request.user


@extend_schema(parameters=[GAME])
class GameView(GenericAPIView):
    """A view of one game, which is a 404 to those who may not see it."""

    filter_backends: Any = []

    @cached_property
    def game(self) -> Game:
        return get_game(actor_of(self.request), self.kwargs["game"])

    @cached_property
    def catalogue(self) -> Catalogue:
        return open_catalogue(actor_of(self.request), self.kwargs["game"])

    @property
    def translated(self) -> Catalogue:
        """The catalogue in the language that `?lang=` asks for."""
        return asked_language(self.request._request, self.catalogue)


class MaintainedView(GameView):
    """Only maintainers write, and others are told so before their request is read."""

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if request.method not in SAFE_METHODS:
            require_maintainer(actor_of(request), self.game)


def cached_by_revision(method: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Tag a read with the catalogue's edition, and answer 304 while that stands.

    The date is in the tag because `legal:` changes when a dated list comes into force. Only answers to
    visitors may sit in a shared cache, and every use is checked again, so nothing private or stale is served.
    """

    @wraps(method)
    def conditional(view: GameView, request: Request, **kwargs: Any) -> HttpResponseBase:
        tag, sent = f'W/"{view.catalogue.edition}-{int(time.time()) // _DAY}-{__version__}"', request._request
        response = HttpResponseNotModified() if holds(sent, tag) else method(view, request, **kwargs)
        if READ_FIGURES in sent.META:  # which change while the catalogue stands
            response.headers["Cache-Control"] = "private, no-store"
            return response
        return _tagged(sent, response, tag)

    return conditional


def tagged_by_content(request: Request, data: Any) -> HttpResponseBase:
    """For an answer that is one card, whose tag stands while other cards change."""
    response = rendered(data)
    return _tagged(request._request, response, tag_for(response.content))


def _tagged(request: HttpRequest, response: HttpResponseBase, tag: str) -> HttpResponseBase:
    response.headers["ETag"] = tag
    response.headers["Cache-Control"] = (
        "private, no-cache" if "HTTP_AUTHORIZATION" in request.META else "public, no-cache"
    )
    return response
