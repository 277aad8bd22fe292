"""The routes under `matches/`. A visitor's match is open to whoever has its id, unless it has friends."""

from typing import Any

import django_filters
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.cache import add_never_cache_headers
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.idempotency import idempotent
from cards.api.base import actor_of
from cards.catalogue_cache import catalogue_of
from cards.editing import get_game
from cards.models import Game
from config.api.errors import Refusal
from config.api.json import rendered
from config.api.pagination import whole_number
from config.api.views import validated
from decks.filters import StrictBooleanFilter
from deckwright.core.problems import placed
from deckwright.matches.session import Session
from playtest import services
from playtest.api.serializers import (
    JoiningSerializer,
    MatchRevisionSerializer,
    MatchSerializer,
    MatchSummarySerializer,
    NewMatchSerializer,
    PlaySerializer,
    match_as_json,
    summary_of,
)
from playtest.joining import invited_to, join_match
from playtest.models import Match
from playtest.seating import IllegalDeck, unsaved_deck
from playtest.sessions import give_back
from playtest.watching import WATCH

MATCH = OpenApiParameter("id", str, OpenApiParameter.PATH, description="The match's id.")
SEAT_KEY = [
    OpenApiParameter("seat_key", description="In a match with friends: your seat's."),
    OpenApiParameter(
        "Seat-Key", location=OpenApiParameter.HEADER, description="The same, where no proxy logs it."
    ),
]
AT = OpenApiParameter("at", int, description="Replay a finished match up to this many actions.")


class MatchFilter(django_filters.FilterSet):
    game = django_filters.CharFilter("game__slug", help_text="The game's slug.")
    finished = StrictBooleanFilter()

    class Meta:
        model = Match
        fields: list[str] = []


class MatchRoute(GenericAPIView):
    permission_classes = [AllowAny]

    @property
    def seat_key(self) -> str:
        return self.request.headers.get("Seat-Key") or self.request.query_params.get("seat_key", "")

    def opened(self, *, to_write: bool = False) -> Match:
        match = services.get_match(actor_of(self.request), self.kwargs["id"], seat_key=self.seat_key)
        if to_write and match.has_friends and not self.seat_key:
            raise PermissionDenied("In a match with friends, send your `seat_key` with each move.")
        return match

    def answer(self, match: Match, session: Session, status: int = 200) -> Response:
        shown = match_as_json(match, session, self.request.build_absolute_uri("/").rstrip("/"))
        give_back(match, session)
        return Response(shown, status)

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)


class MatchesView(MatchRoute):
    filterset_class = MatchFilter

    def get_queryset(self) -> QuerySet[Match]:
        return Match.objects.listed_for(actor_of(self.request)).select_related("game")

    @extend_schema(
        operation_id="matches_list", summary="Your own matches", responses=MatchSummarySerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        matches = self.paginate_queryset(self.filter_queryset(self.get_queryset())) or []
        summaries = [summary_of(match) for match in matches]
        return self.get_paginated_response(MatchSummarySerializer(summaries, many=True).data)

    @extend_schema(
        operation_id="matches_create",
        summary="Start a match",
        description="It needs no account. An illegal deck gets a 400 that also holds its `verdict`.",
        request=NewMatchSerializer,
        responses={201: MatchSerializer},
        examples=[OpenApiExample("Against a bot", {"game": "my-game", "seed": 7}, request_only=True)],
    )
    @idempotent
    def post(self, request: Request) -> Response:
        actor, given = actor_of(request), validated(NewMatchSerializer, request.data)
        game = get_game(actor, given.pop("game"))
        decks = _choices(game, given.pop("decks", []))
        try:
            match, session = services.start_match(actor=actor, game=game, decks=decks, **given)
        except IllegalDeck as error:
            return Response({**Refusal(error).body, "verdict": error.verdict}, status=400)
        return self.answer(match, session, 201)


def _choices(game: Game, decks: list[Any]) -> list[services.Choice]:
    choices = []
    for seat, deck in enumerate(decks):
        with placed(field=f"decks.{seat}"):
            choices.append(unsaved_deck(catalogue_of(game), deck) if isinstance(deck, dict) else deck)
    return choices


@extend_schema(parameters=[MATCH, *SEAT_KEY])
class MatchView(MatchRoute):
    @extend_schema(
        operation_id="matches_retrieve",
        summary="A match, as the person who must act sees it",
        parameters=[AT],
        responses=MatchSerializer,
    )
    def get(self, request: Request, id: str) -> Response:
        match = self.opened()
        parameters = request.query_params
        at = whole_number(parameters, "at", 0, least=0) if parameters.get("at") else None
        return self.answer(match, services.session_of(match, at))

    @extend_schema(operation_id="matches_destroy", summary="Delete a match", responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        services.delete_match(actor=actor_of(request), match=self.opened())
        return Response(status=204)


@extend_schema(parameters=[MATCH, *SEAT_KEY])
class ActionsView(MatchRoute):
    @extend_schema(
        operation_id="matches_play",
        summary="Play an action, and let the bots answer",
        description="An illegal action gets a 400, a stale or repeated one a 409; nothing changes.",
        request=PlaySerializer,
        responses=MatchSerializer,
        examples=[OpenApiExample("An action", {"action": "1.pass"}, request_only=True)],
    )
    def post(self, request: Request, id: str) -> Response:
        match, move = self.opened(to_write=True), validated(PlaySerializer, request.data)["action"]
        return self.answer(match, services.play_move(actor=actor_of(request), match=match, move=move))


@extend_schema(parameters=[MATCH])
class JoinView(MatchRoute):
    @extend_schema(
        operation_id="matches_join",
        summary="Take a friend's seat, and get its key",
        description="It needs no account. Each invitation works once.",
        request=JoiningSerializer,
        responses=MatchSerializer,
    )
    @idempotent
    def post(self, request: Request, id: str) -> Response:
        actor, given = actor_of(request), validated(JoiningSerializer, request.data)
        game, deck = invited_to(actor, id, given["invitation"])[0].game, given.get("deck")
        try:
            with placed(field="deck"):
                deck = unsaved_deck(catalogue_of(game), deck) if isinstance(deck, dict) else deck
            match = join_match(actor=actor, key=id, invitation=given["invitation"], deck=deck)
        except IllegalDeck as error:
            return Response({**Refusal(error).body, "verdict": error.verdict}, status=400)
        return self.answer(match, services.session_of(match))


class RevisionView(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]
    throttle_classes = []  # it costs less than `health/`, and a club's browsers may share an address

    @extend_schema(
        operation_id="matches_revision",
        summary="Whether a match has changed; cheap enough to ask each second",
        parameters=[MATCH],
        responses=MatchRevisionSerializer,
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        response = rendered({"revision": WATCH.read(id)})
        response.headers["Cache-Control"] = "no-store"
        return response
