"""Counts, draw odds and sample hands for a deck that is sent, not stored."""

import secrets
from dataclasses import asdict
from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_serializer
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from cards.api.base import GameView
from cards.api.serializers import SuggestionSerializer, suggestion_json
from cards.languages import asked_language
from config.api.throttling import HeavyThrottle
from config.api.views import validated
from decks.translated import with_cards_of
from deckwright.catalogue.facets import facet_fields
from deckwright.core.limits import LIMITS
from deckwright.core.problems import placed
from deckwright.decklist.statistics import counts_by, draw_odds, draw_zone, sample_hand
from deckwright.decklist.zones import require_zone
from validation.api.deck_input import submitted_deck
from validation.api.serializers import DeckInputSerializer
from validation.api.translated import LANGUAGE

_SEEDS = 2**53  # every client can hold these exactly


def _zone() -> serializers.CharField:
    text = "The zone to draw from; by default the fullest that counts."
    return serializers.CharField(required=False, allow_null=True, help_text=text)


class StatisticsQuestion(serializers.Serializer):
    by = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="The fields to count by; by default the type and every attribute but text.",
    )
    zones = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="By default, every zone that counts."
    )


class WantSerializer(serializers.Serializer):
    query = serializers.CharField()
    at_least = serializers.IntegerField(min_value=0, max_value=LIMITS.drawn_cards, default=1)


class OddsQuestion(serializers.Serializer):
    wanted = WantSerializer(
        many=True, allow_empty=False, help_text="All must hold; a card may serve several."
    )
    drawn = serializers.IntegerField(
        min_value=0, required=False, help_text="By default, the game's hand size."
    )
    zone = _zone()


class HandQuestion(serializers.Serializer):
    seed = serializers.IntegerField(
        min_value=0, max_value=_SEEDS - 1, required=False, help_text="By default, a random one."
    )
    size = serializers.IntegerField(
        min_value=0, required=False, help_text="By default, the game's hand size."
    )
    zone = _zone()


class StatisticsInputSerializer(StatisticsQuestion, DeckInputSerializer):
    pass


_ODDS = {"list": "3 Ember Fox\n37 Stone Warden", "wanted": [{"query": "cost<=2", "at_least": 1}], "drawn": 5}


@extend_schema_serializer(examples=[OpenApiExample("A cheap card in five", _ODDS, request_only=True)])
class OddsInputSerializer(OddsQuestion, DeckInputSerializer):
    pass


class HandInputSerializer(HandQuestion, DeckInputSerializer):
    pass


class CountSerializer(serializers.Serializer):
    value = serializers.JSONField()
    copies = serializers.IntegerField()


class CountsSerializer(serializers.Serializer):
    field = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    kind = serializers.CharField()
    values = CountSerializer(many=True, help_text="Numbers in order, then symbols.")
    absent = serializers.IntegerField(help_text="Copies with no value.")
    mean = serializers.FloatField(allow_null=True, help_text="Over the copies that have a number.")


class StatisticsSerializer(serializers.Serializer):
    counts = CountsSerializer(many=True)


class WantedSerializer(serializers.Serializer):
    query = serializers.CharField()
    description = serializers.CharField(help_text="The query, said back in English.")
    at_least = serializers.IntegerField()
    copies = serializers.IntegerField(help_text="Its matches in the zone.")


class OddsSerializer(serializers.Serializer):
    zone = serializers.CharField()
    size = serializers.IntegerField(help_text="The cards in the zone.")
    drawn = serializers.IntegerField(help_text="Never more than `size`.")
    wanted = WantedSerializer(many=True)
    chance = serializers.FloatField(help_text="From 0 to 1.")
    fraction = serializers.CharField(help_text="The same, exactly: `667/1976`.")


class HandSerializer(serializers.Serializer):
    zone = serializers.CharField()
    seed = serializers.IntegerField(help_text="Send it again, with a larger `size`, to draw on.")
    cards = SuggestionSerializer(many=True, help_text="In the order drawn.")


@extend_schema(tags=["statistics"])
class QuestionView(GameView):
    write_scope = "read"
    permission_classes = [AllowAny]

    def asked(self, question: type[serializers.Serializer]) -> dict[str, Any]:
        data: Any = self.request.data
        deck = submitted_deck(self.catalogue, data)
        return {**validated(question, data), "deck": deck}


class StatisticsView(QuestionView):
    @extend_schema(
        operation_id="statistics",
        summary="A deck's curves and counts",
        request=StatisticsInputSerializer,
        responses=StatisticsSerializer,
    )
    def post(self, request: Request, game: str) -> Response:
        catalogue, asked = self.catalogue, self.asked(StatisticsQuestion)
        with placed(field="zones"):
            zones = {require_zone(catalogue.definition, zone) for zone in asked.get("zones", ())}
        with placed(field="by"):
            fields = list(dict.fromkeys(map(catalogue.fields.require, asked.get("by", ()))))
        fields = fields or [field for field in facet_fields(catalogue.fields) if not field.on_printing]
        return Response(
            {"counts": [counts_by(catalogue, asked["deck"], field.key, zones) for field in fields]}
        )


class OddsView(QuestionView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="odds",
        summary="The exact chance of drawing some cards",
        request=OddsInputSerializer,
        responses=OddsSerializer,
    )
    def post(self, request: Request, game: str) -> Response:
        catalogue, asked = self.catalogue, self.asked(OddsQuestion)
        wanted = [(want["query"], want["at_least"]) for want in asked["wanted"]]
        drawn = asked.get("drawn", catalogue.definition.hand_size)
        odds = draw_odds(catalogue, asked["deck"], wanted, drawn, asked.get("zone"))
        fraction = f"{odds.chance.numerator}/{odds.chance.denominator}"
        return Response({**asdict(odds), "chance": float(odds.chance), "fraction": fraction})


class HandView(QuestionView):
    @extend_schema(
        operation_id="hand",
        summary="A sample hand",
        parameters=[LANGUAGE],
        request=HandInputSerializer,
        responses=HandSerializer,
    )
    def post(self, request: Request, game: str) -> Response:
        catalogue, asked = self.catalogue, self.asked(HandQuestion)
        seed = asked.get("seed", secrets.randbelow(_SEEDS))
        zone = draw_zone(catalogue, asked["deck"], asked.get("zone"))
        deck = with_cards_of(asked_language(request, catalogue), asked["deck"])
        hand = sample_hand(catalogue, deck, seed, asked.get("size"), zone)
        cards = [suggestion_json(catalogue, card) for card in hand]
        return Response({"zone": zone, "seed": seed, "cards": cards})


urlpatterns = [
    path("games/<str:game>/statistics/", StatisticsView.as_view(), name="statistics"),
    path("games/<str:game>/odds/", OddsView.as_view(), name="odds"),
    path("games/<str:game>/hand/", HandView.as_view(), name="hand"),
]
