"""A game's releases, and a card's history."""

from functools import cached_property
from typing import Any

from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.idempotency import idempotent
from cards.api.base import MaintainedView, actor_of
from cards.api.cards import OneCardView
from cards.api.release_serializers import (
    CardChangeSerializer,
    HistoryStepSerializer,
    ReleaseSerializer,
    ReleaseWordsSerializer,
    UndoPlanSerializer,
    UndoSerializer,
    plan_json,
    release_json,
)
from cards.editing import require_maintainer
from cards.history.notes import History
from cards.history.releases import publish_edits, save_release
from cards.history.undo import undo_release
from cards.history.undo_plan import UndoPlan, last_change, plan_undo
from cards.models import Release
from config.api.views import validated
from jobs.api import long_work


@extend_schema(tags=["releases"])
class HistoryView(MaintainedView):
    serializer_class: Any = ReleaseSerializer

    @cached_property
    def history(self) -> History:
        return History(actor_of(self.request), self.game)

    @cached_property
    def release(self) -> Release:
        return self.history.release(self.kwargs["number"])

    def written(self, release: Release, status: int = 200) -> Response:
        self.game.refresh_from_db()
        history = History(actor_of(self.request), self.game)
        return Response(release_json(history, history.release(release.number)), status)

    def page_of(self, items: Any) -> Response:
        return self.get_paginated_response(
            self.serializer_class(self.paginate_queryset(items), many=True).data
        )


class ReleasesView(HistoryView):
    @extend_schema(
        operation_id="releases_list", summary="Releases, newest first", responses=ReleaseSerializer(many=True)
    )
    def get(self, request: Request, game: str) -> Response:
        releases = self.paginate_queryset(self.history.releases()) or []
        return self.get_paginated_response([release_json(self.history, each) for each in releases])

    @extend_schema(
        operation_id="releases_create",
        summary="Publish the edits since the last release",
        request=ReleaseWordsSerializer,
        responses={201: ReleaseSerializer},
    )
    @idempotent
    def post(self, request: Request, game: str) -> Response:
        given = validated(ReleaseWordsSerializer, request.data)
        return self.written(publish_edits(actor=actor_of(request), game=self.game, given=given), 201)


class ReleaseView(HistoryView):
    @extend_schema(operation_id="releases_retrieve", summary="One release")
    def get(self, request: Request, game: str, number: int) -> Response:
        return Response(release_json(self.history, self.release))

    @extend_schema(
        operation_id="releases_partial_update",
        summary="Name a release, or change its notes",
        request=ReleaseWordsSerializer,
    )
    def patch(self, request: Request, game: str, number: int) -> Response:
        release, given = self.release, validated(ReleaseWordsSerializer, request.data)
        return self.written(save_release(actor=actor_of(request), release=release, given=given))


class ReleaseChangesView(HistoryView):
    serializer_class = CardChangeSerializer

    @extend_schema(
        operation_id="releases_changes_list",
        summary="What a release did to each card",
        responses=CardChangeSerializer(many=True),
    )
    def get(self, request: Request, game: str, number: int) -> Response:
        return self.page_of(self.history.notes(self.release))


class UndoView(HistoryView):
    permission_classes = [IsAuthenticated]

    @extend_schema(
        operation_id="releases_undo_preview",
        summary="What undoing a release would do, for its maintainers",
        responses=UndoPlanSerializer,
    )
    @long_work("Planning an undo in {view.game.name}")
    def get(self, request: Request, game: str, number: int) -> Response:
        require_maintainer(actor_of(request), self.game)
        is_undone = hasattr(self.release, "undone_by")
        plan = UndoPlan(last_change(self.game), [], [], []) if is_undone else plan_undo(self.release)
        return Response(plan_json(self.history, plan))

    @extend_schema(
        operation_id="releases_undo",
        summary="Undo a release by a new one",
        request=UndoSerializer,
        responses={
            201: ReleaseSerializer,
            200: OpenApiResponse(ReleaseSerializer, "It had been undone already, by this release."),
        },
    )
    @idempotent
    @long_work("Undoing a release of {view.game.name}")
    def post(self, request: Request, game: str, number: int) -> Response:
        release, asked = self.release, validated(UndoSerializer, request.data)
        given: dict[str, Any] = {name: asked.pop(name) for name in ("name", "notes") if name in asked}
        undo, is_new = undo_release(actor=actor_of(request), release=release, given=given, **asked)
        return self.written(undo, 201 if is_new else 200)


class CardHistoryView(HistoryView, OneCardView):
    serializer_class = HistoryStepSerializer

    @extend_schema(
        operation_id="cards_history_list",
        summary="Who changed a card and how, newest first",
        responses=HistoryStepSerializer(many=True),
    )
    def get(self, request: Request, game: str, slug: str) -> Response:
        return self.page_of(self.history.of_card(self.card.pk))
