"""Reports, hiding, and the notices that tell of them."""

from typing import Any

from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.actors import is_staff, require_user
from accounts.idempotency import idempotent
from cards.api.base import GAME, actor_of
from cards.editing import get_game
from community import moderation
from community.models import REASON_LENGTH, Hiding, Notice, Report, ReportStatus
from community.notices import mark_read
from config.api.views import validated
from decks.api.decks import DECK_ID
from decks.services import get_deck
from deckwright.core.problems import refuse


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=REASON_LENGTH)


class NewReportSerializer(ReasonSerializer):
    deck = serializers.CharField(required=False, max_length=100, help_text="A deck's id.")
    game = serializers.CharField(required=False, max_length=100, help_text="With no `deck`, a game's slug.")


class AboutSerializer(ReasonSerializer):
    game = serializers.CharField(source="game.slug")
    deck = serializers.CharField(source="deck.key", allow_null=True, help_text="Null if it is the game.")
    name = serializers.CharField(help_text="The deck's or game's, at the time.")
    created_at = serializers.DateTimeField()


class ReportSerializer(AboutSerializer):
    id = serializers.IntegerField()
    status = serializers.ChoiceField(ReportStatus.values)
    reporter = serializers.SerializerMethodField(help_text="Only staff are told.")

    def get_reporter(self, report: Report) -> str | None:
        return (
            report.reporter.username if report.reporter and is_staff(self.context["request"].user) else None
        )


class HidingSerializer(AboutSerializer):
    by_staff = serializers.BooleanField(help_text="Then only staff may unhide it.")


class StatusSerializer(serializers.Serializer):
    status = serializers.ChoiceField(ReportStatus.values, default="open")


class NoticeSerializer(serializers.ModelSerializer):
    read = serializers.BooleanField(source="is_read")

    class Meta:
        model = Notice
        fields = ["id", "text", "path", "created_at", "read"]


class ReadNoticesSerializer(serializers.Serializer):
    through = serializers.IntegerField(required=False, help_text="The newest that you read; by default, all.")


class OwnView(GenericAPIView):
    permission_classes = [IsAuthenticated]
    filter_backends: Any = []


@extend_schema(tags=["moderation"])
class ReportsView(OwnView):
    serializer_class = ReportSerializer

    @extend_schema(
        operation_id="reports_list",
        summary="The reports that you may answer, oldest first",
        parameters=[OpenApiParameter("status", enum=ReportStatus.values, default="open")],
        responses=ReportSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        asked = validated(StatusSerializer, request.query_params.dict())
        reports = Report.objects.moderated_by(actor_of(request)).filter(**asked)
        page = self.paginate_queryset(reports.select_related("game", "deck", "reporter"))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(
        operation_id="reports_create",
        summary="Report a deck or a game",
        request=NewReportSerializer,
        responses={201: ReportSerializer},
    )
    @idempotent
    def post(self, request: Request) -> Response:
        actor, given = actor_of(request), validated(NewReportSerializer, request.data)
        if (kind := "deck" if "deck" in given else "game") not in given:
            raise refuse("required", "Give a deck's id, or a game's slug.", field="deck")
        try:
            subject = get_deck(actor, given[kind]) if kind == "deck" else get_game(actor, given[kind])
        except Http404 as error:
            raise refuse(f"unknown_{kind}", str(error), field=kind) from None
        made = moderation.report(actor=actor, subject=subject, reason=given["reason"])
        return Response(self.get_serializer(made).data, status=201)


class DismissView(APIView):
    @extend_schema(
        tags=["moderation"],
        operation_id="reports_dismiss",
        summary="Dismiss a report, and the earlier ones of the same thing",
        request=None,
        responses={204: None},
    )
    def post(self, request: Request, id: int) -> Response:
        moderation.dismiss_reports(actor=actor_of(request), report_id=id)
        return Response(status=204)


@extend_schema_view(
    get=extend_schema(
        tags=["moderation"], operation_id="hidden_list", summary="What is hidden, of all you moderate"
    )
)
class HiddenView(OwnView, ListAPIView):
    serializer_class = HidingSerializer
    queryset = Hiding.objects.none()

    def get_queryset(self) -> Any:
        return Hiding.objects.moderated_by(actor_of(self.request)).select_related("game", "deck")


def _subject(request: Request, id: str = "", game: str = "") -> moderation.Subject:
    actor = actor_of(request)
    subject = moderation.deck_to_moderate(actor, id) if id else get_game(actor, game)
    moderation.require_moderator(actor, subject)
    return subject


class HideView(APIView):
    @extend_schema(tags=["moderation"], request=ReasonSerializer, responses={204: None})
    def post(self, request: Request, **address: str) -> Response:
        moderation.hide(
            actor=actor_of(request),
            subject=_subject(request, **address),
            reason=validated(ReasonSerializer, request.data)["reason"],
            origin=request.build_absolute_uri("/"),
        )
        return Response(status=204)


class UnhideView(APIView):
    @extend_schema(tags=["moderation"], request=None, responses={204: None})
    def post(self, request: Request, **address: str) -> Response:
        subject = _subject(request, **address)
        moderation.unhide(actor=actor_of(request), subject=subject, origin=request.build_absolute_uri("/"))
        return Response(status=204)


def _operation(name: str, summary: str, parameter: OpenApiParameter) -> Any:
    return extend_schema_view(post=extend_schema(operation_id=name, summary=summary, parameters=[parameter]))


@_operation("decks_hide", "Hide a deck, and tell its owner why", DECK_ID)
class HideDeckView(HideView):
    pass


@_operation("decks_unhide", "Unhide a deck", DECK_ID)
class UnhideDeckView(UnhideView):
    pass


@_operation("games_hide", "Hide a game, and tell its maintainers why; for staff", GAME)
class HideGameView(HideView):
    pass


@_operation("games_unhide", "Unhide a game; for staff", GAME)
class UnhideGameView(UnhideView):
    pass


@extend_schema_view(
    get=extend_schema(tags=["notices"], operation_id="notices_list", summary="Your notices, newest first")
)
class NoticesView(OwnView, ListAPIView):
    serializer_class = NoticeSerializer
    queryset = Notice.objects.none()

    def get_queryset(self) -> Any:
        return require_user(actor_of(self.request)).notices.all()


class ReadNoticesView(APIView):
    @extend_schema(
        tags=["notices"],
        operation_id="notices_read",
        summary="Mark your notices as read",
        request=ReadNoticesSerializer,
        responses={204: None},
    )
    def post(self, request: Request) -> Response:
        mark_read(actor=actor_of(request), **validated(ReadNoticesSerializer, request.data))
        return Response(status=204)
