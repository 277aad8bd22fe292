"""Decks as files, in and out, and cards on paper."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import (
    OpenApiExample,
    OpenApiParameter,
    OpenApiResponse,
    extend_schema,
    extend_schema_field,
)
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import SAFE_METHODS, AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cards.api.base import GameView
from cards.api.cards import ORDERING, SEARCH_PARAMETERS
from cards.catalogue_cache import catalogue_of, is_public_game
from cards.figures import vocabulary_for
from cards.languages import asked_language
from config.api.throttling import HeavyThrottle, Throttle
from config.api.views import download, validated
from decks.api.decks import DECK_ID, DeckBaseView
from decks.exports import CONTENT_TYPES, EXPORT_LABELS, PRINTED, export_deck, print_cards, require_exportable
from decks.models import NAME_LENGTH
from decks.offered import as_offered
from decks.stored import list_of
from deckwright.catalogue import Catalogue
from deckwright.catalogue.search import search
from deckwright.core.limits import LIMITS
from deckwright.deck_files import read_deck_file
from deckwright.decklist.deck import DeckList
from deckwright.definition.deck_files import OWN_KINDS
from deckwright.rendering.pdf import PAPERS
from deckwright.rules.schedule import require_format
from jobs.api import long_work
from validation.api.deck_input import submitted_deck
from validation.api.serializers import ChoicesField, DeckCardsSerializer, EntrySerializer
from validation.api.translated import LANGUAGE, in_asked_language
from validation.rulebook_cache import rulebook_for

_KIND = OpenApiParameter(
    "as",
    enum=list(EXPORT_LABELS),
    default="text",
    description="; ".join(f"`{kind}`: {label}" for kind, label in EXPORT_LABELS.items())
    + f". Those from `{OWN_KINDS[0]}` on are only for a game that declares them.",
)
_PAPER = OpenApiParameter("paper", enum=list(PAPERS), default="a4", description="For a PDF.")
_FILES: dict[Any, Any] = {
    (200, content_type): OpenApiResponse(
        OpenApiTypes.OBJECT if content_type == "application/json" else OpenApiTypes.BINARY, "The file."
    )
    for content_type in CONTENT_TYPES
}


@extend_schema_field(OpenApiTypes.BINARY)
class UploadField(serializers.FileField):
    pass


class DeckUploadSerializer(serializers.Serializer):
    file = UploadField(help_text="Any kind that `export/` writes but a PDF, or another site's or program's.")


class DeckFileSerializer(serializers.Serializer):
    name = serializers.CharField(allow_blank=True)
    format = serializers.CharField(allow_null=True)
    notes = serializers.CharField(allow_blank=True)
    cards = EntrySerializer(many=True)
    choices = ChoicesField()
    remarks = serializers.ListField(child=serializers.CharField(), help_text="What reading passed over.")


class DeckWordsSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=NAME_LENGTH, allow_blank=True, default="")
    notes = serializers.CharField(max_length=LIMITS.deck_notes_length, allow_blank=True, default="")


class UnsavedDeckSerializer(DeckWordsSerializer, DeckCardsSerializer):
    pass


class CopiesSerializer(serializers.Serializer):
    copies = serializers.IntegerField(
        min_value=1,
        required=False,
        help_text="Of each card. By default its count, in a game that has one, or else 1.",
    )


def _is_printed(request: Request) -> bool:
    return request.query_params.get("as") in PRINTED


class Exporting(APIView):
    def get_throttles(self) -> list[Any]:
        return [HeavyThrottle() if _is_printed(self.request) else Throttle()]

    def exported(self, catalogue: Catalogue, deck: DeckList) -> HttpResponse:
        kind, site = self.request.query_params.get("as") or "text", self.request.build_absolute_uri("/")
        shown = asked_language(self.request, catalogue)
        export = export_deck(
            shown, deck, kind, base_url=site, paper=_paper(self.request), is_public=is_public_game(catalogue)
        )
        return download(export.content, export.content_type, export.filename)


class DeckExportView(Exporting, DeckBaseView):
    kept_methods = SAFE_METHODS

    @extend_schema(
        operation_id="decks_export",
        summary="A saved deck as a file",
        tags=["deck files"],
        parameters=[DECK_ID, _KIND, _PAPER],
        responses=_FILES,
    )
    @long_work("Exporting {view.deck.name}", when=_is_printed)
    def get(self, request: Request, id: str) -> HttpResponse:
        require_exportable(self.deck, request.query_params.get("as", ""))
        return self.exported(catalogue_of(self.deck.game), list_of(self.deck))


class UnsavedExportView(Exporting, GameView):
    write_scope = "read"
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="deck_files_export",
        summary="Any deck as a file; nothing is stored",
        tags=["deck files"],
        parameters=[_KIND, _PAPER, LANGUAGE],
        request=UnsavedDeckSerializer,
        responses=_FILES,
        examples=[OpenApiExample("A list", {"name": "Foxes", "list": "3 Ember Fox"}, request_only=True)],
    )
    @long_work("Exporting a deck for {view.game.name}", when=_is_printed)
    def post(self, request: Request, game: str) -> HttpResponse:
        data: Any = request.data
        deck, words = submitted_deck(self.catalogue, data), validated(DeckWordsSerializer, data)
        format = require_format(self.catalogue, deck.format)
        deck = replace(deck, name=words["name"] or deck.name, format=format, notes=words["notes"])
        return self.exported(self.catalogue, deck)


class ReadDeckView(GameView):
    write_scope = "read"
    permission_classes = [AllowAny]
    parser_classes = [MultiPartParser]
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="deck_files_read",
        summary="Read a deck file of any kind; nothing is stored",
        tags=["deck files"],
        parameters=[LANGUAGE],
        request=DeckUploadSerializer,
        responses=DeckFileSerializer,
    )
    def post(self, request: Request, game: str) -> Response:
        catalogue = self.catalogue
        upload = validated(DeckUploadSerializer, request.data)["file"]
        LIMITS.enforce("deck_file_bytes", upload.size, "The deck file has {} bytes", field="file")
        deck = read_deck_file(catalogue, upload.read(), upload.name)
        if deck.choices:
            deck = as_offered(rulebook_for(catalogue, deck.format), deck)
        words = {"name": deck.name, "format": deck.format, "notes": deck.notes, "choices": dict(deck.choices)}
        return Response(
            in_asked_language(request, catalogue, {**words, "cards": deck.as_json(), "remarks": deck.remarks})
        )


class PrintView(GameView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="cards_print",
        summary="A search's cards as print-and-play sheets",
        tags=["deck files"],
        parameters=[*SEARCH_PARAMETERS, ORDERING, _PAPER, CopiesSerializer],
        # Client generators know a file only by the second type.
        responses={
            (200, "application/pdf", "application/octet-stream"): OpenApiResponse(
                OpenApiTypes.BINARY, "The sheets."
            )
        },
    )
    @long_work("Printing cards of {view.game.name}")
    def get(self, request: Request, game: str) -> HttpResponse:
        filters = [(name, values) for name, values in request.query_params.lists() if name != "copies"]
        catalogue = asked_language(request, self.catalogue)
        cards = search(catalogue, filters, vocabulary_for(request, catalogue))
        copies = validated(CopiesSerializer, request.query_params).get("copies")
        export = print_cards(catalogue, cards, _paper(request), copies)
        return download(export.content, export.content_type, export.filename)


def _paper(request: Request) -> str:
    return request.query_params.get("paper", "").lower() or "a4"


urlpatterns = [
    path("decks/<str:id>/export/", DeckExportView.as_view(), name="deck-export"),
    path("games/<str:game>/export-deck/", UnsavedExportView.as_view(), name="export-deck"),
    path("games/<str:game>/read-deck/", ReadDeckView.as_view(), name="read-deck"),
    path("games/<str:game>/print/", PrintView.as_view(), name="print-cards"),
]
