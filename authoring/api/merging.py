"""Merging one card into another."""

from dataclasses import asdict

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.idempotency import idempotent
from authoring.merging import MOST_JUDGED, merge_cards
from cards.api.base import actor_of
from cards.api.cards import OneCardView
from cards.references import card_called
from config.api.errors import ErrorSerializer, problem_as_json
from config.api.throttling import HeavyThrottle
from config.api.views import validated
from deckwright.core.problems import placed
from jobs.api import long_work


class MergeInputSerializer(serializers.Serializer):
    into = serializers.CharField(max_length=400, help_text="The slug or name of the card that stays.")
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would happen.")


class DroppedValueSerializer(serializers.Serializer):
    field = serializers.CharField(help_text="Its label.")
    merged = serializers.CharField()
    kept = serializers.CharField()


class MergeSerializer(serializers.Serializer):
    applied = serializers.BooleanField()
    into = serializers.CharField(help_text="The slug of the card that stays.")
    decks = serializers.IntegerField(help_text="Those that held the merged card.")
    judged = serializers.IntegerField(help_text=f"Decks with either card: the newest {MOST_JUDGED} at most.")
    made_illegal = serializers.IntegerField(help_text="Of those judged.")
    made_legal = serializers.IntegerField(help_text="Of those judged.")
    printings = serializers.IntegerField()
    rulings = serializers.IntegerField()
    translations = serializers.IntegerField()
    related = serializers.IntegerField()
    lists = serializers.ListField(child=serializers.CharField(), help_text="The names of those that had it.")
    pools = serializers.ListField(child=serializers.CharField(), help_text="The names of those that had it.")
    dropped = DroppedValueSerializer(many=True, help_text="The merged card's values that differ.")
    warnings = ErrorSerializer(many=True)


@extend_schema(tags=["cards"])
class MergeView(OneCardView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="cards_merge",
        summary="Merge this card into another, with its decks, printings, rulings and list entries",
        request=MergeInputSerializer,
        responses=MergeSerializer,
    )
    @idempotent
    @long_work("Merging cards of {view.game.name}")
    def post(self, request: Request, game: str, slug: str) -> Response:
        merged, given = self.card, validated(MergeInputSerializer, request.data)
        with placed(field="into"):
            kept = card_called(self.game, given["into"])
        merge = merge_cards(actor=actor_of(request), merged=merged, kept=kept, dry_run=given["dry_run"])
        warnings = list(map(problem_as_json, merge.warnings))
        return Response(
            {"applied": not given["dry_run"], "into": kept.slug, **asdict(merge), "warnings": warnings}
        )


urlpatterns = [path("games/<str:game>/cards/<str:slug>/merge/", MergeView.as_view(), name="card-merge")]
