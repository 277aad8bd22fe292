"""Searching cards, and reading and writing one."""

from functools import cached_property
from typing import Any, cast

import orjson
from django.http import Http404, HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.idempotency import idempotent
from cards import models, services
from cards.api.base import LANG, NOT_MODIFIED, MaintainedView, actor_of, cached_by_revision, tagged_by_content
from cards.api.extras import INCLUDE, card_answer, for_request, included, with_extras
from cards.api.serializers import CardPageSerializer, CardSerializer
from cards.catalogue_cache import catalogue_of
from cards.figures import vocabulary_for
from cards.redirects import to_current_slug
from cards.symbols import new_symbols
from config.api.errors import problem_as_json
from config.api.json import rendered
from config.api.pagination import Pagination
from config.api.views import validated
from deckwright.catalogue import Catalogue
from deckwright.catalogue.names import near_misses
from deckwright.catalogue.search import Results, search
from deckwright.core.card import Card
from deckwright.core.problems import refuse
from deckwright.query import describe

SEARCH_PARAMETERS = [
    OpenApiParameter(
        "q",
        description="A query; `syntax/` has this game's fields. Any field is also a plain filter, "
        "as in `cost=3` or `cost__lte=3` (`lt`, `lte`, `gt`, `gte`, `ne`, `exact`, `in`, `isnull`). "
        "`owned` is your copies, and `popularity` the percentage of public decks that hold the card.",
        examples=[
            OpenApiExample("Everything", ""),
            OpenApiExample("Words and fields", "fire text:draw -has:type"),
        ],
    ),
    OpenApiParameter("search", description="Words, each in the name or the text."),
    OpenApiParameter("name", description="The same as `q=name:…`."),
    OpenApiParameter("type", description="The same as `q=type:…`."),
    OpenApiParameter("set", description="The same as `q=set:…`."),
    LANG,
]
ORDERING = OpenApiParameter("ordering", description="Fields, such as `-cost,name`. Absent values come last.")


def search_of(catalogue: Catalogue, request: Request) -> Results:
    return search(catalogue, request.query_params.lists(), vocabulary_for(request, catalogue))


def as_found(request: Request, results: Results, cards: list[Card], extras: tuple[str, ...]) -> bytes:
    """The cards' JSON with commas between, saying which of several printings the search asked for."""
    contents = with_extras(results.catalogue, cards, extras)
    if results.asks_for_printings:
        contents = [
            b'%b,"matched_printing":%b}' % (content[:-1], orjson.dumps(printing.id))
            if (printing := results.printing_for(card)) and len(card.printings) > 1
            else content
            for card, content in zip(cards, contents, strict=True)
        ]
    return for_request(request, b",".join(contents)) if extras else b",".join(contents)


def stored_json(catalogue: Catalogue, slug: str, request: Request | None = None) -> orjson.Fragment:
    """With the request, as a route answers: with its legalities and addresses."""
    if card := catalogue.get(slug):
        return card_answer(request, catalogue, card) if request else orjson.Fragment(card.json)
    raise Http404(f"There is no card with the slug “{slug}”; named/ finds one by name.")


@extend_schema(tags=["cards"])
class CardsView(MaintainedView):
    @extend_schema(
        operation_id="cards_list",
        summary="Search cards",
        parameters=[
            *SEARCH_PARAMETERS,
            ORDERING,
            INCLUDE,
            OpenApiParameter("page", int),
            OpenApiParameter("page_size", int),
        ],
        responses={200: CardPageSerializer, **NOT_MODIFIED},
    )
    @cached_by_revision
    def get(self, request: Request, game: str) -> HttpResponse:
        results, pages = search_of(self.translated, request), Pagination()
        shown = pages.paginate_queryset(results, request)
        cards = b"[%b]" % as_found(request, results, shown, included(request, results.catalogue))
        page = pages.page_of(orjson.Fragment(cards)) | {"description": describe(results.query)}
        return rendered(page | {"suggestions": near} if (near := near_misses(results)) else page)

    @extend_schema(
        operation_id="cards_create",
        summary="Add a card",
        request=CardSerializer,
        responses={201: CardSerializer},
    )
    @idempotent
    def post(self, request: Request, game: str) -> Response:
        saved = _saved(request, self.game, validated(CardSerializer, request.data))
        return Response(saved, status=201)


class OneCardView(MaintainedView):
    @cached_property
    def card(self) -> models.Card:
        if card := self.game.cards.visible_to(actor_of(self.request)).known_as(self.kwargs["slug"]).first():
            return card
        raise Http404(f"There is no card with the slug “{self.kwargs['slug']}”.")


@extend_schema(tags=["cards"])
class CardView(OneCardView):
    serializer_class = CardSerializer

    @extend_schema(
        operation_id="cards_retrieve",
        summary="One card",
        parameters=[LANG],
        responses={
            200: CardSerializer,
            301: OpenApiResponse(description="The card has a new slug."),
            **NOT_MODIFIED,
        },
    )
    def get(self, request: Request, game: str, slug: str) -> HttpResponseBase:
        if (card := self.catalogue.get(slug)) and card.slug != slug:
            return to_current_slug(request._request, card)
        return tagged_by_content(request, stored_json(self.translated, slug, request))

    @extend_schema(operation_id="cards_update", summary="Replace a card; its printings stay unless given")
    def put(self, request: Request, game: str, slug: str) -> Response:
        card = self.card
        given = validated(CardSerializer, request.data)
        attributes = {**dict.fromkeys(card.attributes), **given.get("attributes", {})}
        return self._save(card, {"type": "", "text": "", **given, "attributes": attributes})

    @extend_schema(
        operation_id="cards_partial_update", summary="Change some fields; a null attribute is cleared"
    )
    def patch(self, request: Request, game: str, slug: str) -> Response:
        return self._save(self.card, validated(CardSerializer, request.data, partial=True))

    @extend_schema(operation_id="cards_destroy", summary="Delete a card that no deck uses")
    def delete(self, request: Request, game: str, slug: str) -> Response:
        cards = models.Card.objects.filter(pk=self.card.pk)
        services.delete_cards(actor=actor_of(request), game=self.game, cards=cards)
        return Response(status=204)

    def _save(self, card: models.Card, given: dict[str, Any]) -> Response:
        if "original_name" in (sent := cast(dict, self.request.data)) and (
            language := str(sent.get("lang"))[:24]
        ):
            message = f"This is the card as read in “{language}”. Write that to translations/{language}/."
            raise refuse("is_translation", message, field="lang")
        return Response(_saved(self.request, self.game, given, card))


def _saved(
    request: Request, game: models.Game, given: dict[str, Any], card: models.Card | None = None
) -> Any:
    """Save a card, and give it as stored, with any warnings."""
    symbols = list(new_symbols(catalogue_of(game), given))
    card = services.save_card(actor=actor_of(request), game=game, given=given, card=card)
    saved = stored_json(catalogue_of(game), card.slug, request)
    if warnings := [*card.warnings, *symbols]:
        return {**orjson.loads(orjson.dumps(saved)), "warnings": list(map(problem_as_json, warnings))}
    return saved
