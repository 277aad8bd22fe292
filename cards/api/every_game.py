"""The route that searches every game."""

from typing import Any

from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView

from cards.api.base import actor_of
from cards.every_game import search_every_game
from cards.models import Card
from config.api.throttling import HeavyThrottle


class FoundCardSerializer(serializers.Serializer):
    game = serializers.CharField(source="game.slug")
    game_name = serializers.CharField(source="game.name")
    slug = serializers.CharField()
    name = serializers.CharField()
    type = serializers.CharField(allow_blank=True)
    text = serializers.CharField(allow_blank=True)
    demo = serializers.BooleanField(help_text="An invented demonstration card.")
    url = serializers.SerializerMethodField(help_text="Its page.")
    api_url = serializers.SerializerMethodField(help_text="The whole card.")

    def get_url(self, card: Card) -> str:
        return self.context["request"].origin + reverse("card", args=[card.game.slug, card.slug])

    def get_api_url(self, card: Card) -> str:
        return self.context["request"].origin + reverse("api:card-detail", args=[card.game.slug, card.slug])


@extend_schema_view(
    get=extend_schema(
        tags=["cards"],
        operation_id="cards_search_every_game",
        summary="Search the cards of every game",
        parameters=[
            OpenApiParameter(
                "q",
                required=True,
                description="Words of a name; also `name:`, `text:`, `type:` and `game:`, with `or` and `-`.",
            )
        ],
    )
)
class EveryGameView(ListAPIView):
    queryset = Card.objects.none()
    serializer_class = FoundCardSerializer
    filter_backends: Any = []
    throttle_classes = [HeavyThrottle]

    def filter_queryset(self, queryset: Any) -> Any:
        return search_every_game(actor_of(self.request), self.request.query_params.get("q", ""))
