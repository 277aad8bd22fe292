"""oEmbed, by which a blog or a forum turns a deck's link into the deck."""

from contextlib import suppress
from urllib.parse import urlsplit

from django.contrib.auth.models import AnonymousUser
from django.http import Http404
from django.urls import Resolver404, path, resolve
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from community.site import site_settings
from config.api.errors import SOMETIMES
from config.api.pagination import whole_number
from decks.services import get_deck
from deckwright.core.problems import refuse
from web.elsewhere.embedding import HEIGHT, WIDTH, frame_of


class EmbeddingSerializer(serializers.Serializer):
    version = serializers.CharField()
    type = serializers.CharField(help_text="Always `rich`.")
    title = serializers.CharField()
    author_name = serializers.CharField(required=False, style=SOMETIMES)
    provider_name = serializers.CharField()
    provider_url = serializers.CharField()
    html = serializers.CharField()
    width = serializers.IntegerField()
    height = serializers.IntegerField()


class OEmbedView(APIView):
    @extend_schema(
        operation_id="decks_oembed",
        summary="The HTML that embeds a public or unlisted deck",
        tags=["decks"],
        parameters=[
            OpenApiParameter("url", required=True, description="The deck's page. It is read, never fetched."),
            OpenApiParameter("maxwidth", int),
            OpenApiParameter("maxheight", int),
            OpenApiParameter("format", enum=["json"]),
        ],
        responses=EmbeddingSerializer,
    )
    def get(self, request: Request) -> Response:
        asked = request.query_params
        if (asked.get("format") or "json") != "json":
            raise refuse("unknown_format", "The only format is json.", field="format")
        if not asked.get("url"):
            raise refuse("required", "Give the address of a deck’s page.", field="url")
        width = min(WIDTH, whole_number(asked, "maxwidth", WIDTH))
        height = min(HEIGHT, whole_number(asked, "maxheight", HEIGHT))
        deck = get_deck(AnonymousUser(), _deck_key(asked["url"], request.get_host()))
        return Response(
            {
                "version": "1.0",
                "type": "rich",
                "title": deck.name,
                **({"author_name": deck.owner.username} if deck.owner else {}),
                "provider_name": site_settings().name,
                "provider_url": request.build_absolute_uri("/"),
                "html": frame_of(request._request, deck, width, height),
                "width": width,
                "height": height,
            }
        )


def _deck_key(url: str, host: str) -> str:
    with suppress(ValueError, Resolver404):
        address = urlsplit(url)
        match = resolve(address.path.rstrip("/") + "/")
        if address.netloc.lower() in ("", host.lower()) and match.view_name in ("deck", "deck-embed"):
            return match.kwargs["key"]
    raise Http404("That is not the address of a deck on this site.")


urlpatterns = [path("oembed/", OEmbedView.as_view(), name="oembed")]
