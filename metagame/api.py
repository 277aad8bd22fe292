"""Suggestions, shares, and the decks that one can build."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.http import Http404, HttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from cards.api.base import LANG, GameView, actor_of
from cards.figures import vocabulary_for
from config.api.json import rendered
from config.api.pagination import Pagination, whole_number
from decks.api.decks import decks_as_json
from decks.models import Deck
from deckwright.catalogue import Catalogue, Mask
from deckwright.core.card import Card
from deckwright.core.limits import LIMITS
from deckwright.core.problems import placed, refuse
from deckwright.usage.shares import CardShare, metagame
from metagame import serializers
from metagame.advice import suggestions_for
from metagame.buildable import Buildable
from metagame.scopes import read_format, read_scope
from metagame.usage_cache import is_behind, usage_of
from ownership.api import OwnView
from validation.api.deck_input import body_of, flag_in, text_in
from validation.api.verdicts import DeckQuestionView

_FORMAT = OpenApiParameter("format", description="By default, every format.")
_SCOPE = [
    _FORMAT,
    OpenApiParameter("since", date, description="A deck is of the day of its last save, or of its event."),
    OpenApiParameter("until", date),
    OpenApiParameter("events", bool, description="Only the lists of published events."),
    OpenApiParameter("top", int, description="Only lists that placed this well."),
    OpenApiParameter("limit", int, description="The most leaders, and the most cards."),
    LANG,
]
_TREND_LINES = 5


def _named(catalogue: Catalogue, card: Card) -> dict[str, Any]:
    return {"card": card.slug, "name": catalogue.cards[catalogue.rows[card.slug]].name}


def _shares(catalogue: Catalogue, found: Iterable[CardShare]) -> list[dict[str, Any]]:
    return [
        {**_named(catalogue, card), "decks": decks, "share": round(share, 4), "copies": round(copies, 2)}
        for card, decks, share, copies in found
    ]


def _limit(request: Request, default: int) -> int:
    limit = whole_number(request.query_params, "limit", default)
    LIMITS.enforce("page_size", limit, "{} were asked for", field="limit")
    return limit


def _matching(request: Request, catalogue: Catalogue, text: str | None) -> Mask | None:
    with placed(field="q"):
        return catalogue.matching(catalogue.query(text, vocabulary_for(request, catalogue))) if text else None


@extend_schema(tags=["metagame"])
class SuggestView(DeckQuestionView):
    @extend_schema(
        operation_id="suggest",
        summary="Cards to add to a deck, the best first",
        description="The deck holds none of them, and has room for each.",
        parameters=[LANG],
        request=serializers.SuggestInputSerializer,
        responses=serializers.SuggestionsSerializer,
    )
    def post(self, request: Request, game: str) -> HttpResponse:
        (deck, rulebook), body, catalogue = self.submitted(), body_of(request), self.translated
        if type(limit := 10 if body.get("limit") is None else body["limit"]) is not int or limit < 1:
            raise refuse("bad_number", "This must be a whole number from 1 up.", field="limit")
        LIMITS.enforce("page_size", limit, "{} suggestions were asked for", field="limit")
        among = _matching(request, catalogue, text_in(body, "q"))
        found = suggestions_for(request, rulebook, deck, limit, owned=flag_in(body, "owned"), among=among)
        results = [
            {**_named(catalogue, card), "zone": zone, "reason": reason, "share": share and round(share, 4)}
            for card, zone, reason, share in found.results
        ]
        about = {
            "basis": found.basis,
            "decks": found.decks,
            "message": found.message,
            "remarks": deck.remarks,
        }
        return rendered({"results": results, **about})


@extend_schema(tags=["metagame"])
class MetagameView(GameView):
    @extend_schema(
        operation_id="metagame",
        summary="Leaders and cards by their share of public legal decks",
        parameters=[*_SCOPE, OpenApiParameter("q", description="Only cards that match this query.")],
        responses=serializers.MetagameSerializer,
    )
    def get(self, request: Request, game: str) -> Response:
        catalogue, limit = self.translated, _limit(request, 50)
        found = metagame(usage_of(catalogue), read_scope(catalogue, request.query_params))
        rows = found.ranked_rows(_matching(request, catalogue, request.query_params.get("q")))[
            :limit
        ].tolist()
        trend = found.trend(_TREND_LINES)
        series = [
            {
                "cards": [_named(catalogue, card) for card in cards],
                "shares": [round(each, 4) for each in shares],
            }
            for cards, shares in trend.series
        ]
        leaders = [
            {
                "cards": [_named(catalogue, card) for card in cards],
                "decks": n,
                "share": round(share, 4),
                "wins": wins,
            }
            for cards, n, share, wins in found.leaders[:limit]
        ]
        return Response(
            {
                "decks": found.decks,
                "event_decks": found.event_decks,
                "current": not is_behind(catalogue),
                "leaders": leaders,
                "cards": _shares(catalogue, map(found.card, rows)),
                "trend": {**trend._asdict(), "series": series},
            }
        )


@extend_schema(tags=["metagame"])
class CardUsageView(GameView):
    @extend_schema(
        operation_id="cards_usage",
        summary="A card's share of decks, and what it is played with",
        parameters=_SCOPE,
        responses=serializers.CardUsageSerializer,
    )
    def get(self, request: Request, game: str, slug: str) -> Response:
        catalogue, limit = self.translated, _limit(request, 10)
        if not (card := catalogue.get(slug)):
            raise Http404(f"There is no card with the slug “{slug}”.")
        found, row = (
            metagame(usage_of(catalogue), read_scope(catalogue, request.query_params)),
            catalogue.rows[card.slug],
        )
        [own] = _shares(catalogue, [found.card(row)])
        return Response(
            {**own, "of": found.decks, "played_with": _shares(catalogue, found.played_with(row, limit))}
        )


class BuildableView(OwnView):
    queryset = Deck.objects.none()
    pagination_class: Any = Pagination

    @extend_schema(
        operation_id="collection_buildable",
        summary="Public legal decks, those that you lack least of first",
        parameters=[_FORMAT, OpenApiParameter("missing", int, description="The most copies missing.")],
        responses=serializers.BuildableDeckSerializer(many=True),
    )
    def get(self, request: Request, game: str) -> Response:
        actor, asked = actor_of(request), request.query_params
        most = whole_number(asked, "missing", 2**31, least=0)
        page: Any = self.paginate_queryset(
            Buildable(actor, self.catalogue, read_format(self.catalogue, asked), most)
        )
        decks = decks_as_json([deck for deck, _ in page], actor)
        return self.get_paginated_response(
            [{**each, "missing": n} for each, (_, n) in zip(decks, page, strict=True)]
        )


urlpatterns = [
    path("games/<str:game>/suggest/", SuggestView.as_view(), name="suggest"),
    path("games/<str:game>/metagame/", MetagameView.as_view(), name="metagame"),
    path("games/<str:game>/cards/<str:slug>/usage/", CardUsageView.as_view(), name="card-usage"),
    path("games/<str:game>/buildable/", BuildableView.as_view(), name="buildable"),
]
