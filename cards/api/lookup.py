"""Finding cards by name or by chance, in bulk, and counted by value."""

import random
from collections.abc import Iterator
from typing import Any

import orjson
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from cards.api import serializers
from cards.api.base import LANG, NOT_MODIFIED, GameView, cached_by_revision, tagged_by_content
from cards.api.cards import SEARCH_PARAMETERS, as_found, search_of
from cards.api.extras import EXTRAS, INCLUDE, card_answer, for_request, included, with_extras
from config.api.errors import NoMatch
from config.api.json import rendered
from config.api.pagination import whole_number
from config.api.throttling import HeavyThrottle
from config.api.views import validated
from config.compression import accepts_gzip, gzipped
from deckwright.catalogue import Catalogue, names
from deckwright.catalogue.facets import facets
from deckwright.catalogue.other_names import with_outside_id
from deckwright.catalogue.syntax import syntax_of
from deckwright.core.card import Card
from deckwright.core.dates import today
from deckwright.core.limits import LIMITS
from deckwright.core.memo import Memo
from deckwright.core.problems import Problem, placed, refuse
from deckwright.core.text import fold
from deckwright.query.parser import check_text

_BULK_CHUNK = 500
_KEPT_BULKS = 2


@extend_schema(tags=["cards"])
class FindingView(GameView):
    write_scope = "read"
    permission_classes = [AllowAny]
    pagination_class = None

    def text(self, name: str) -> str:
        text = self.request.query_params.get(name, "")
        with placed(field=name):
            check_text(text)
        return text


class AutocompleteView(FindingView):
    @extend_schema(
        operation_id="cards_autocomplete",
        summary="Names as you type",
        parameters=[OpenApiParameter("q"), OpenApiParameter("limit", int, default=20), LANG],
        responses={200: serializers.CompletionsSerializer, **NOT_MODIFIED},
    )
    @cached_by_revision
    def get(self, request: Request, game: str) -> HttpResponse:
        limit = whole_number(request.query_params, "limit", 20)
        LIMITS.enforce("page_size", limit, "{} names were asked for", field="limit")
        catalogue = self.translated
        cards = names.complete(catalogue, self.text("q"), limit)
        results = [serializers.suggestion_json(catalogue, card) for card in cards]
        return rendered({"count": len(results), "next": None, "previous": None, "results": results})


class NamedView(FindingView):
    @extend_schema(
        operation_id="cards_named",
        summary="One card by name, nickname or initials, typos forgiven",
        description="A name that fits several cards equally well gets a 400 that lists them.",
        parameters=[OpenApiParameter("name", required=True), LANG],
        responses={200: serializers.CardSerializer, **NOT_MODIFIED},
    )
    def get(self, request: Request, game: str) -> HttpResponseBase:
        catalogue = self.translated
        if not (name := self.text("name").strip()):
            raise refuse("required", "Give the card's name.", field="name")
        found = names.closest(catalogue, name)
        if not found:
            suggestions = names.nearest_names(catalogue, name)
            raise NoMatch(
                Problem("not_found", f"No card is called “{name}”.", "name", suggestions=suggestions)
            )
        if len(found) > 1:
            shown = found[: LIMITS.page_size]
            suggestions = tuple(names.distinct_name(catalogue, card) for card in shown)
            raise refuse(
                "ambiguous_card", f"“{name}” fits several cards.", field="name", suggestions=suggestions
            )
        return tagged_by_content(request, card_answer(request, catalogue, found[0]))


class RandomView(FindingView):
    @extend_schema(
        operation_id="cards_random",
        summary="A random match for a search",
        parameters=SEARCH_PARAMETERS,
        responses=serializers.CardSerializer,
    )
    def get(self, request: Request, game: str) -> Response:
        if not (results := search_of(self.translated, request)):
            raise Http404("No card matches.")
        return Response(
            orjson.Fragment(as_found(request, results, [random.choice(results)], EXTRAS)),
            headers={"Cache-Control": "no-store"},
        )


class LookupView(FindingView):
    @extend_schema(
        operation_id="cards_lookup_names",
        summary="Many cards at once, by name or slug",
        parameters=[
            OpenApiParameter("name", many=True, explode=True, description="A name or slug; repeat it."),
            LANG,
        ],
        responses={200: serializers.LookupResultSerializer, **NOT_MODIFIED},
    )
    @cached_by_revision
    def get(self, request: Request, game: str) -> Response:
        return self._look_up(self.translated, request.query_params.getlist("name"), "name")

    @extend_schema(
        operation_id="cards_lookup",
        summary="Many cards at once",
        parameters=[LANG],
        request=serializers.LookupSerializer,
        responses=serializers.LookupResultSerializer,
    )
    def post(self, request: Request, game: str) -> Response:
        return self._look_up(
            self.translated, validated(serializers.LookupSerializer, request.data)["cards"], "cards"
        )

    def _look_up(self, catalogue: Catalogue, identifiers: list[Any], field: str) -> Response:
        LIMITS.enforce("lookup_size", len(identifiers), "{} cards were asked for", field=field)
        results, missing = [], []
        for index, identifier in enumerate(identifiers):
            with placed(field=f"{field}.{index}"):
                found = _identified(catalogue, identifier)
            if len(found) == 1:
                results.append(card_answer(self.request, catalogue, found[0]))
            else:
                slugs = [card.slug for card in found[: LIMITS.page_size]]
                missing.append({"index": index, "identifier": identifier, "candidates": slugs})
        return Response({"results": results, "missing": missing})


class BulkView(FindingView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="cards_bulk",
        summary="The whole catalogue",
        description="One JSON array, gzipped for clients that accept it. `changes/` keeps a copy in step.",
        parameters=[LANG, INCLUDE],
        responses={200: serializers.CardSerializer(many=True), **NOT_MODIFIED},
    )
    @cached_by_revision
    def get(self, request: Request, game: str) -> StreamingHttpResponse:
        catalogue = self.translated
        extras = included(request, catalogue)
        chunks = _json_array(request, catalogue, extras)
        if not accepts_gzip(request._request):
            return StreamingHttpResponse(chunks, content_type="application/json")
        kept = catalogue.memo.get("bulk", lambda: Memo(_KEPT_BULKS))
        packed = kept.get(
            extras and (extras, today(), request.get_host(), request.scheme),
            lambda: b"".join(gzipped(chunks)),
        )
        headers = {"Content-Encoding": "gzip", "Content-Length": str(len(packed))}
        return StreamingHttpResponse([packed], content_type="application/json", headers=headers)


class FacetsView(FindingView):
    @extend_schema(
        operation_id="cards_facets",
        summary="Counts per value for a search",
        parameters=[
            *SEARCH_PARAMETERS,
            OpenApiParameter("fields", description="Which fields, as `type,cost`."),
        ],
        responses={200: serializers.FacetsSerializer, **NOT_MODIFIED},
    )
    @cached_by_revision
    def get(self, request: Request, game: str) -> Response:
        results = search_of(self.translated, request)
        with placed(field="fields"):
            asked = filter(None, map(str.strip, self.text("fields").split(",")))
            counted = facets(results, list(dict.fromkeys(map(self.translated.fields.require, asked))))
        return Response({"count": len(results), "facets": counted})


class SyntaxView(FindingView):
    @extend_schema(
        operation_id="cards_syntax",
        summary="This game's search reference",
        responses={200: serializers.SyntaxSerializer, **NOT_MODIFIED},
    )
    @cached_by_revision
    def get(self, request: Request, game: str) -> Response:
        return Response(syntax_of(self.translated))


def _identified(catalogue: Catalogue, identifier: Any) -> list[Card]:
    match identifier:
        case {"set": str(code), "number": str() | int() as number}:
            return names.printed_as(catalogue, code, str(number))
        case {"slug": str(slug)}:
            return [card] if (card := catalogue.get(slug) or catalogue.get(slug.lower())) else []
        case {"outside_id": str() | int() as id}:
            return with_outside_id(catalogue, fold(str(id)))
        case str(name) | {"name": str(name)}:
            return names.candidates(catalogue, name)
    raise refuse(
        "bad_identifier", "This must be a name, a slug, an outside id, or an object with `set` and `number`."
    )


def _json_array(request: Request, catalogue: Catalogue, extras: tuple[str, ...]) -> Iterator[bytes]:
    cards = catalogue.cards_by_name
    if extras:  # so that the lists are read now, and not by whichever thread sends the stream
        with_extras(catalogue, cards[:1], extras)

    def chunks() -> Iterator[bytes]:
        yield b"["
        for start in range(0, len(cards), _BULK_CHUNK):
            contents = with_extras(catalogue, cards[start : start + _BULK_CHUNK], extras)
            yield (b"," if start else b"") + for_request(request, b",".join(contents))
        yield b"]"

    return chunks()
