"""A format's card pools and restriction lists."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.idempotency import idempotent
from cards.api.base import GameView, actor_of
from config.api.views import validated
from deckwright.catalogue import Catalogue
from deckwright.core.problems import Conflict
from validation import services
from validation.api.list_serializers import (
    CardPoolSerializer,
    ListChangeSerializer,
    ListChangesSerializer,
    RestrictionListSerializer,
    RevisionSerializer,
)
from validation.documents import document_in, document_of
from validation.models import CardPool, Format, RestrictionList
from validation.published import changes_of, stored_in_words

FORMAT = OpenApiParameter("format_slug", str, OpenApiParameter.PATH, description="The format's slug.")
_RETRIES = 3


def _operations(prefix: str, what: str) -> Any:
    summaries = {
        "list": f"A format's own {what}s, newest first; drafts only for maintainers",
        "create": f"Add a {what}",
        "retrieve": f"One {what}",
        "update": f"Replace a {what}",
        "partial_update": f"Change some keys of a {what}",
        "destroy": f"Delete a {what}",
        "changes": f"What a {what} changes from the one before it",
    }
    more: dict[str, dict[str, Any]] = {
        "destroy": {"parameters": [FORMAT, RevisionSerializer]},
        "changes": {"responses": ListChangesSerializer},
    }
    return extend_schema_view(
        **{
            name: extend_schema(
                operation_id=f"{prefix}_{name}",
                summary=summary,
                tags=["formats"],
                **{"parameters": [FORMAT], **more.get(name, {})},
            )
            for name, summary in summaries.items()
        }
    )


class DatedViewSet(GameView, viewsets.GenericViewSet):
    queryset: QuerySet[Any]
    lookup_field = "slug"

    @cached_property
    def own_format(self) -> Format:
        return get_object_or_404(self.game.formats, slug=self.kwargs["format_slug"])

    def get_queryset(self) -> QuerySet[Any]:
        if getattr(self, "swagger_fake_view", False):
            return self.queryset
        rows: Any = services.stored_in(self.game, self.queryset.model)
        return rows.filter(format=self.own_format).visible_to(actor_of(self.request))

    def list(self, request: Request, **path: str) -> Response:
        page = self.paginate_queryset(self.get_queryset()) or []
        return self.get_paginated_response([dated_as_json(self.catalogue, row) for row in page])

    def retrieve(self, request: Request, **path: str) -> Response:
        return Response(dated_as_json(self.catalogue, self.get_object()))

    @action(detail=True)
    def changes(self, request: Request, **path: str) -> Response:
        shown = stored_in_words(self.catalogue, self.get_object())
        changes = ListChangeSerializer(changes_of(self.catalogue, shown), many=True).data
        return Response({"previous": shown.previous and shown.previous.slug, "changes": changes})

    @idempotent
    def create(self, request: Request, **path: str) -> Response:
        return Response(self._save(self.queryset.model(), {}), status.HTTP_201_CREATED)

    def update(self, request: Request, **path: str) -> Response:
        row = self.get_object()
        return Response(self._save(row, {"slug": row.slug}, self._revision(request.data)))

    def partial_update(self, request: Request, **path: str) -> Response:
        row, sent = self.get_object(), self._revision(request.data)
        for _ in range(_RETRIES if sent is None else 0):
            try:
                return Response(self._save(row, document_of(row), row.revision))
            except Conflict:  # the keys left out were changed a moment ago, and must keep that change
                row = self.get_object()
        return Response(self._save(row, document_of(row), row.revision if sent is None else sent))

    def destroy(self, request: Request, **path: str) -> Response:
        row, revision = self.get_object(), self._revision(request.query_params)
        services.delete_dated(actor=actor_of(request), row=row, revision=revision)
        return Response(status=status.HTTP_204_NO_CONTENT)

    def _revision(self, sent: Any) -> int | None:
        return validated(RevisionSerializer, sent)["revision"] if isinstance(sent, dict) else None

    def _save(self, row: Any, kept: dict[str, Any], revision: int | None = None) -> dict[str, Any]:
        body, format, actor = self.request.data, self.own_format.slug, actor_of(self.request)
        given = {**kept, **body, "format": format} if isinstance(body, dict) else body
        saved = services.save_dated(actor=actor, game=self.game, row=row, given=given, revision=revision)
        return document_of(saved) | {"revision": saved.revision}


def dated_as_json(catalogue: Catalogue, row: CardPool | RestrictionList) -> dict[str, Any]:
    return document_in(catalogue, row) | {"revision": row.revision}


@_operations("pools", "card pool")
class PoolViewSet(DatedViewSet):
    queryset = CardPool.objects.none()
    serializer_class = CardPoolSerializer


@_operations("lists", "restriction list")
class ListViewSet(DatedViewSet):
    queryset = RestrictionList.objects.none()
    serializer_class = RestrictionListSerializer
