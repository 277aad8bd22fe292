"""Stored decks and their history."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any

from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.fields import DateTimeField
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.actors import Actor
from accounts.idempotency import idempotent
from cards.api.base import actor_of
from cards.catalogue_cache import catalogue_of
from cards.editing import get_game
from config.api.views import validated
from decks import services
from decks.api import serializers
from decks.filing import favourites_among, set_favourite, tags_of
from decks.filters import DeckFilter, searched_decks
from decks.history import as_of_today
from decks.models import Deck, Revision
from decks.rejudging import must_rejudge
from decks.stored import list_of, with_lists
from deckwright.core.dates import read_date
from deckwright.core.problems import placed, refuse
from deckwright.decklist.deck import DeckList
from jobs.api import long_work
from validation.api.deck_input import (
    body_of,
    lines_sending,
    submitted_cards,
    submitted_deck,
    text_in,
    with_submitted_choices,
)
from validation.api.translated import LANGUAGE, in_asked_language
from validation.rulebook_cache import rulebook_for

DECK_ID = OpenApiParameter("id", str, OpenApiParameter.PATH, description="The deck's id.")
_MOMENT = DateTimeField()


def decks_as_json(decks: Iterable[Deck], reader: Actor | None = None, **options: Any) -> list[dict[str, Any]]:
    decks = list(decks)
    tags, favourites = tags_of(reader, decks), favourites_among(reader, decks)
    return [
        {
            "id": deck.key,
            "game": deck.game.slug,
            "name": deck.name,
            "owner": deck.owner and deck.owner.username,
            "visibility": deck.visibility,
            "hidden": deck.is_hidden,
            "revision": deck.revision,
            "notes": deck.notes,
            "tags": tags.get(deck.pk, []),
            "favourite": deck.pk in favourites,
            "created_at": _MOMENT.to_representation(deck.created_at),
            "updated_at": _MOMENT.to_representation(deck.updated_at),
            **verdict.as_json(),
            "judged": verdict.judged,
        }
        for deck, _, verdict in with_lists(decks, **options)
    ]


def _translated(request: Request, deck: Deck, answer: dict[str, Any]) -> dict[str, Any]:
    return in_asked_language(request, catalogue_of(deck.game), answer)


def _answer(request: Request, deck: Deck, status: int = 200, **options: Any) -> Response:
    return Response(
        _translated(request, deck, decks_as_json([deck], actor_of(request), **options)[0]), status=status
    )


def _saved(request: Request, deck: Deck, sent: DeckList | None, status: int = 200) -> Response:
    answer = _answer(request, deck, status)
    answer.data["remarks"] = sent.remarks if sent else ()
    return answer


def _last_read(request: Request) -> dict[str, Any]:
    return validated(serializers.LastReadSerializer, {**request.query_params.dict(), **body_of(request)})


@extend_schema(tags=["decks"], parameters=[LANGUAGE])
class DecksView(GenericAPIView):
    queryset = Deck.objects.none()
    filterset_class = DeckFilter

    @extend_schema(
        operation_id="decks_list",
        summary="Public decks and your own, newest first",
        responses=serializers.DeckSerializer(many=True),
    )
    @long_work("Finding decks", when=must_rejudge)
    def get(self, request: Request) -> Response:
        decks = searched_decks(actor_of(request), request.query_params).prefetch_related(
            "game", "format", "owner"
        )
        page: Any = self.paginate_queryset(self.filter_queryset(decks))
        answers = zip(page, decks_as_json(page, actor_of(request)), strict=True)
        return self.get_paginated_response([_translated(request, *each) for each in answers])

    @extend_schema(
        operation_id="decks_create",
        summary="Save a deck, legal or not",
        request=serializers.NewDeckSerializer,
        responses={201: serializers.SavedDeckSerializer},
    )
    @idempotent
    def post(self, request: Request) -> Response:
        actor, given = actor_of(request), validated(serializers.DeckFieldsSerializer, request.data)
        if "game" not in given:
            raise refuse("required", "Give the game's slug.", field="game")
        try:
            game = get_game(actor, given["game"])
        except Http404 as error:
            raise refuse("unknown_game", str(error), field="game") from None
        sent = submitted_deck(catalogue_of(game), {"cards": [], **body_of(request)})
        deck = services.create_deck(
            actor=actor,
            game=game,
            name=given.get("name") or sent.name or "Untitled deck",
            cards=sent,
            format=sent.format,
            **{field: given[field] for field in ("visibility", "notes", "tags") if field in given},
        )
        return _saved(request, deck, sent, 201)


@extend_schema(tags=["decks"], parameters=[DECK_ID, LANGUAGE])
class DeckBaseView(GenericAPIView):
    """A view of one deck, which is a 404 to those who may not see it."""

    filter_backends: Any = []
    kept_methods: Sequence[str] = ()  # what its owner may still do once its game is closed to them

    @cached_property
    def deck(self) -> Deck:
        get = services.get_deck_to_read if self.request.method in self.kept_methods else services.get_deck
        return get(actor_of(self.request), self.kwargs["id"])

    def check_permissions(self, request: Request) -> None:
        self.deck  # noqa: B018  (a hidden deck is a 404 before it is a 401)
        super().check_permissions(request)


class DeckView(DeckBaseView):
    kept_methods = (*SAFE_METHODS, "DELETE")

    @extend_schema(
        operation_id="decks_retrieve",
        summary="One deck, with its verdict",
        parameters=[OpenApiParameter("date", date, description="Judge as of this day.")],
        responses=serializers.DeckSerializer,
    )
    def get(self, request: Request, id: str) -> Response:
        with placed(field="date"):
            day = read_date(given) if (given := request.query_params.get("date")) else None
        return _answer(request, self.deck, on=day)

    @extend_schema(
        operation_id="decks_partial_update",
        summary="Change the given fields of a deck",
        request=serializers.DeckChangeSerializer,
        responses=serializers.SavedDeckSerializer,
    )
    def patch(self, request: Request, id: str) -> Response:
        actor, deck = actor_of(request), self.deck
        services.require_owner(actor, deck)
        given = validated(serializers.DeckFieldsSerializer, request.data)
        if given.pop("game", deck.game.slug) != deck.game.slug:
            raise refuse("game_changed", "A deck cannot move to another game.", field="game")
        given = {"revision": None, **given, "format": text_in(body_of(request), "format")}
        body, catalogue, sent = body_of(request), catalogue_of(deck.game), None
        if request.method == "PUT" or body.keys() & {"cards", "list"}:
            sent = submitted_cards(catalogue, body)
            given.update(
                cards=sent,
                format=sent.format,
                clear_art=lines_sending(catalogue, body, "printings"),
                clear_values=lines_sending(catalogue, body, "values"),
            )
        if body.get("choices") is not None or (sent and sent.choices):
            rulebook, stored = rulebook_for(catalogue, given["format"] or deck.format.slug), list_of(deck)
            # A client may send back the choices that it was given, even if the deck's cards now refuse one.
            strict = body.get("choices") != stored.choices
            cards = sent or replace(stored, choices={})
            given["choices"] = with_submitted_choices(rulebook, cards, body, strict=strict).choices
        return _saved(request, services.update_deck(actor=actor, deck=deck, **given), sent)

    @extend_schema(
        operation_id="decks_update",
        summary="Replace a deck's cards, and change the other given fields",
        request=serializers.DeckChangeSerializer,
        responses=serializers.SavedDeckSerializer,
    )
    def put(self, request: Request, id: str) -> Response:
        return self.patch(request, id)

    @extend_schema(
        operation_id="decks_destroy",
        summary="Delete a deck",
        parameters=[serializers.LastReadSerializer],
        responses={204: None},
    )
    def delete(self, request: Request, id: str) -> Response:
        services.delete_deck(actor=actor_of(request), deck=self.deck, **_last_read(request))
        return Response(status=204)


class CopyView(DeckBaseView):
    @extend_schema(
        operation_id="decks_copy",
        summary="Copy a deck to your own",
        request=None,
        responses={201: serializers.DeckSerializer},
    )
    @idempotent
    def post(self, request: Request, id: str) -> Response:
        return _answer(request, services.copy_deck(actor=actor_of(request), deck=self.deck), 201)


class FavouriteView(DeckBaseView):
    kept_methods = ("DELETE",)

    @extend_schema(
        operation_id="decks_favourite",
        summary="Add a deck to your favourites",
        request=None,
        responses={204: None},
    )
    def put(self, request: Request, id: str) -> Response:
        set_favourite(actor=actor_of(request), deck=self.deck, favourite=True)
        return Response(status=204)

    @extend_schema(operation_id="decks_unfavourite", summary="Take it out of them", responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        set_favourite(actor=actor_of(request), deck=self.deck, favourite=False)
        return Response(status=204)


class RevisionsView(DeckBaseView):
    kept_methods = (*SAFE_METHODS, "DELETE")
    queryset = Revision.objects.none()

    @extend_schema(
        operation_id="revisions_list",
        summary="A deck's history, newest first",
        responses=serializers.RevisionSerializer(many=True),
    )
    def get(self, request: Request, id: str) -> Response:
        page = as_of_today(self.deck, self.paginate_queryset(services.shown_revisions(self.deck)) or ())
        versions = serializers.RevisionSerializer(page, many=True).data
        return self.get_paginated_response([_translated(request, self.deck, each) for each in versions])

    @extend_schema(
        operation_id="revisions_destroy",
        summary="Delete every version but the current one",
        parameters=[serializers.LastReadSerializer],
        responses={204: None},
    )
    def delete(self, request: Request, id: str) -> Response:
        services.delete_earlier_versions(actor=actor_of(request), deck=self.deck, **_last_read(request))
        return Response(status=204)


class RevisionView(DeckBaseView):
    kept_methods = SAFE_METHODS

    @extend_schema(
        operation_id="revisions_retrieve",
        summary="One version of a deck",
        responses=serializers.RevisionSerializer,
    )
    def get(self, request: Request, id: str, number: int) -> Response:
        version = serializers.RevisionSerializer(services.get_revision(self.deck, number)).data
        return Response(_translated(request, self.deck, dict(version)))


class RestoreView(DeckBaseView):
    @extend_schema(
        operation_id="revisions_restore",
        summary="Save an earlier version as the newest",
        request=serializers.LastReadSerializer,
        responses=serializers.DeckSerializer,
    )
    @idempotent
    def post(self, request: Request, id: str, number: int) -> Response:
        given = validated(serializers.LastReadSerializer, request.data)
        return _answer(
            request, services.restore_deck(actor=actor_of(request), deck=self.deck, number=number, **given)
        )
