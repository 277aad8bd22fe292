"""A game's sets."""

from typing import Any

import django_filters
from django.db.models import Count, Q, QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import viewsets

from accounts.actors import Actor
from accounts.idempotency import IdempotentCreate
from cards import services
from cards.api.base import MaintainedView, actor_of
from cards.api.serializers import CardSetSerializer
from cards.models import Card, CardSet, Game
from cards.states import sees_hidden


def counted_sets(actor: Actor, game: Game) -> QuerySet[CardSet]:
    shown = Q(printings__card__retired=False)
    if not sees_hidden(actor, game):
        shown &= ~Q(printings__card__in=Card.objects.hidden().values("pk"))
    count = Count("printings__card", distinct=True, filter=shown)
    return game.sets.visible_to(actor).annotate(card_count=count).order_by(*CardSet._meta.ordering or ())


class SetFilter(django_filters.FilterSet):
    name = django_filters.CharFilter(lookup_expr="icontains")

    class Meta:
        model = CardSet
        fields = {"code": ["exact"], "released_on": ["gte", "lte"]}


@extend_schema(tags=["sets"])
@extend_schema_view(
    list=extend_schema(operation_id="sets_list", summary="A game's sets, oldest first"),
    create=extend_schema(operation_id="sets_create", summary="Add a set"),
    retrieve=extend_schema(operation_id="sets_retrieve", summary="One set"),
    update=extend_schema(operation_id="sets_update", summary="Replace a set"),
    partial_update=extend_schema(operation_id="sets_partial_update", summary="Change a set"),
    destroy=extend_schema(operation_id="sets_destroy", summary="Delete an empty set"),
)
class SetViewSet(MaintainedView, IdempotentCreate, viewsets.ModelViewSet):
    queryset = CardSet.objects.none()
    serializer_class = CardSetSerializer
    filter_backends = [DjangoFilterBackend]
    filterset_class = SetFilter
    lookup_field = "code"
    lookup_value_regex = ".+"

    def get_queryset(self) -> QuerySet[CardSet]:
        if getattr(self, "swagger_fake_view", False):
            return self.queryset
        return counted_sets(actor_of(self.request), self.game)

    def perform_create(self, serializer: Any) -> None:
        old = serializer.instance
        values = {name: getattr(old, name, None) for name in ("code", "name", "released_on")}
        saved = services.save_set(
            actor=actor_of(self.request), game=self.game, card_set=old, **values | serializer.validated_data
        )
        serializer.instance = self.get_queryset().get(pk=saved.pk)

    perform_update = perform_create

    def perform_destroy(self, instance: CardSet) -> None:
        services.delete_set(actor=actor_of(self.request), card_set=instance)
