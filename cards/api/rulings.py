"""A card's rulings."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, viewsets

from accounts.idempotency import IdempotentCreate
from cards.api.base import actor_of
from cards.api.cards import OneCardView
from cards.models import Ruling
from cards.rulings import delete_ruling, save_ruling


class RulingSerializer(serializers.ModelSerializer):
    class Meta:
        model = Ruling
        fields = ["id", "date", "source", "text"]


@extend_schema(tags=["rulings"])
@extend_schema_view(
    list=extend_schema(operation_id="rulings_list", summary="A card's rulings, oldest first"),
    create=extend_schema(operation_id="rulings_create", summary="Add a ruling"),
    retrieve=extend_schema(operation_id="rulings_retrieve", summary="One ruling"),
    update=extend_schema(operation_id="rulings_update", summary="Replace a ruling"),
    partial_update=extend_schema(operation_id="rulings_partial_update", summary="Change a ruling"),
    destroy=extend_schema(operation_id="rulings_destroy", summary="Delete a ruling"),
)
class RulingViewSet(OneCardView, IdempotentCreate, viewsets.ModelViewSet):
    queryset = Ruling.objects.none()
    serializer_class = RulingSerializer
    lookup_url_kwarg = "id"
    lookup_value_regex = "[0-9]{1,18}"

    def get_queryset(self) -> QuerySet[Ruling]:
        return self.queryset if getattr(self, "swagger_fake_view", False) else self.card.rulings.all()

    def perform_create(self, serializer: Any) -> None:
        blanks = {} if serializer.partial else {"date": None, "source": ""}
        given = blanks | serializer.validated_data
        serializer.instance = save_ruling(
            actor=actor_of(self.request), card=self.card, given=given, ruling=serializer.instance
        )

    perform_update = perform_create

    def perform_destroy(self, instance: Ruling) -> None:
        delete_ruling(actor=actor_of(self.request), ruling=instance)
