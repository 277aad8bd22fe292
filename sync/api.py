"""`changes/?since=`, for cards, sets, lists, pools and one's own decks."""

from typing import Any

import orjson
from django.http import HttpResponse
from django.urls import include, path
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.actors import require_user
from cards.api.base import LANG, GameView, actor_of
from cards.api.extras import for_request, included
from cards.api.serializers import CardSerializer, CardSetSerializer
from config.api.errors import ErrorResponseSerializer, Refusal
from config.api.json import rendered
from config.api.pagination import whole_number
from decks.api.serializers import DeckSerializer
from deckwright.core.limits import LIMITS
from sync import sources
from sync.ledgers import Source, StaleCursor, changes_since
from validation.api.list_serializers import CardPoolSerializer, RestrictionListSerializer
from validation.models import CardPool, RestrictionList

_PARAMETERS = [
    OpenApiParameter("since", description="The last answer's `cursor`. With none, everything is sent."),
    OpenApiParameter("page_size", int, description="The most changes in one answer."),
]
_INCLUDE = OpenApiParameter(
    "include", description="With any of `legalities`, `url` and `images`, each card has all three."
)


def _operation(
    name: str, serializer: type[serializers.Serializer], keys: str, *more: OpenApiParameter
) -> Any:
    fields = {
        name: serializer(many=True, help_text="Those that are new or changed, whole."),
        "deleted": serializers.ListField(child=serializers.CharField(), help_text=f"Gone, by {keys}."),
        "cursor": serializers.CharField(help_text="Send it as `since` next time."),
        "more": serializers.BooleanField(help_text="If so, ask again at once."),
    }
    return extend_schema(
        operation_id=f"sync_{name}",
        summary=f"The {name} that changed since a cursor",
        tags=["sync"],
        parameters=[*_PARAMETERS, *more],
        responses={
            200: inline_serializer(f"Changed{name.title()}", fields),
            410: OpenApiResponse(ErrorResponseSerializer, "The cursor no longer holds; start again."),
        },
    )


def _answer(request: Request, name: str, source: Source, limit: str = "sync_page_size") -> HttpResponse:
    size = whole_number(request.query_params, "page_size", getattr(LIMITS, limit))
    LIMITS.enforce(limit, size, "A page of {} was asked for", field="page_size")
    try:
        changes = changes_since(source, request.query_params.get("since", ""), size)
    except StaleCursor as error:
        refusal = Refusal(error)
        refusal.status_code, refusal.body["type"] = 410, "client_error"
        raise refusal from None
    changed = orjson.Fragment(for_request(request, b"[%b]" % b",".join(changes.changed.values())))
    return rendered(
        {name: changed, "deleted": changes.deleted, "cursor": changes.cursor, "more": changes.more}
    )


class CardsView(GameView):
    @_operation("cards", CardSerializer, "slug: deleted, hidden, or now under another slug", LANG, _INCLUDE)
    def get(self, request: Request, game: str) -> HttpResponse:
        has_extras = bool(included(request, self.catalogue))
        source = sources.Cards(actor_of(request), self.game, self.translated, has_extras=has_extras)
        return _answer(request, "cards", source)


class SetsView(GameView):
    @_operation("sets", CardSetSerializer, "code")
    def get(self, request: Request, game: str) -> HttpResponse:
        return _answer(request, "sets", sources.Sets(actor_of(request), self.game, self.catalogue))


class ListsView(GameView):
    @_operation("lists", RestrictionListSerializer, "`format/slug`")
    def get(self, request: Request, game: str) -> HttpResponse:
        source = sources.Lists(actor_of(request), self.game, self.catalogue, RestrictionList)
        return _answer(request, "lists", source)


class PoolsView(GameView):
    @_operation("pools", CardPoolSerializer, "`format/slug`")
    def get(self, request: Request, game: str) -> HttpResponse:
        return _answer(
            request, "pools", sources.Lists(actor_of(request), self.game, self.catalogue, CardPool)
        )


class DecksView(APIView):
    permission_classes = [IsAuthenticated]

    @_operation("decks", DeckSerializer, "id")
    def get(self, request: Request) -> HttpResponse:
        return _answer(request, "decks", sources.OwnDecks(require_user(actor_of(request))), "page_size")


in_game = [
    path("", CardsView.as_view(), name="changed-cards"),
    path("sets/", SetsView.as_view(), name="changed-sets"),
    path("lists/", ListsView.as_view(), name="changed-lists"),
    path("pools/", PoolsView.as_view(), name="changed-pools"),
]
urlpatterns = [
    path("games/<str:game>/changes/", include(in_game)),
    path("changes/decks/", DecksView.as_view(), name="changed-decks"),
]
