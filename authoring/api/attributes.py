"""Removing an attribute."""

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from authoring.attribute_removal import plan_removal, remove_attribute
from cards.api.base import GameView, actor_of
from config.api.throttling import HeavyThrottle
from jobs.api import long_work


class AttributeUseSerializer(serializers.Serializer):
    key = serializers.CharField()
    card_count = serializers.IntegerField(help_text="Cards that would lose a value.")
    rules = serializers.ListField(child=serializers.CharField(), help_text="They read it, and would go too.")
    obstacles = serializers.ListField(
        child=serializers.CharField(), help_text="Whatever else reads it, and must be changed first."
    )
    warning = serializers.CharField()
    confirmation = serializers.CharField(help_text="For `DELETE`. It holds while the warning stays the same.")


@extend_schema(tags=["games"])
class AttributeView(GameView):
    write_scope = "games"
    permission_classes = [IsAuthenticated]
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="attributes_retrieve",
        summary="What removing an attribute would take with it; for maintainers",
        responses=AttributeUseSerializer,
    )
    def get(self, request: Request, game: str, key: str) -> Response:
        removal = plan_removal(actor=actor_of(request), game=self.game, key=key)
        return Response(AttributeUseSerializer(removal).data)

    @extend_schema(
        operation_id="attributes_destroy",
        summary="Remove an attribute, its values and the rules that read it",
        parameters=[
            OpenApiParameter("confirmation", description="Without it, the answer is 409 and the warning.")
        ],
        responses={204: None},
    )
    @long_work("Removing an attribute of {view.game.name}")
    def delete(self, request: Request, game: str, key: str) -> Response:
        warned = request.query_params.get("confirmation", "")
        remove_attribute(actor=actor_of(request), game=self.game, key=key, warned=warned)
        return Response(status=204)


urlpatterns = [
    path("games/<str:game>/attributes/<str:key>/", AttributeView.as_view(), name="attribute-detail")
]
