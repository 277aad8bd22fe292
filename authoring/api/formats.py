"""A game's formats, with their rules in plain words."""

from typing import Any, get_args

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.idempotency import idempotent
from authoring.api.games import ObjectField
from authoring.formats import delete_format, save_format
from cards.api.base import MaintainedView, actor_of
from cards.catalogue_cache import catalogue_of
from config.api.views import validated
from deckwright.catalogue import Catalogue
from deckwright.definition.choices import ChoiceKind
from jobs.api import long_work
from validation.api.serializers import OptionValueField
from validation.rulebook_cache import rulebook_for


class RuleTextSerializer(serializers.Serializer):
    id = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    text = serializers.CharField()
    severity = serializers.ChoiceField(["error", "warning"])


class ChoiceOptionSerializer(serializers.Serializer):
    value = OptionValueField()
    label = serializers.CharField()  # type: ignore[assignment]


class DeckChoiceSerializer(serializers.Serializer):
    key = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    description = serializers.CharField(allow_blank=True)
    type = serializers.ChoiceField(get_args(ChoiceKind))
    required = serializers.BooleanField(help_text="A deck that it applies to must make it.")  # type: ignore[assignment]
    always = serializers.BooleanField(help_text="False if only some decks are offered it, by their cards.")
    options = ChoiceOptionSerializer(many=True, help_text="A deck's own cards may offer fewer.")
    min = serializers.IntegerField(help_text="The fewest values in a `list`.")
    max = serializers.IntegerField(help_text="The most values in a `list`.")
    repeats = serializers.BooleanField(help_text="A `list` may hold a value more than once.")


class FormatInputSerializer(serializers.Serializer):
    name = serializers.CharField(required=False, allow_null=True)
    description = serializers.CharField(required=False, allow_blank=True, allow_null=True)
    extends = serializers.CharField(required=False, allow_null=True)
    pool = serializers.CharField(required=False, allow_null=True, help_text="A query for the cards allowed.")
    rules = serializers.ListField(
        child=ObjectField(), required=False, help_text="Its own, as in `game.yaml`."
    )


class NewFormatSerializer(FormatInputSerializer):
    slug = serializers.SlugField(max_length=64)


class FormatSerializer(NewFormatSerializer):
    default = serializers.BooleanField()
    in_words = RuleTextSerializer(many=True, help_text="Every rule in force today, inherited ones included.")
    choices = DeckChoiceSerializer(many=True, help_text="What a deck may send in its `choices`.")


def _as_json(catalogue: Catalogue, slug: str) -> dict[str, Any]:
    definition = catalogue.definition
    format, rulebook = definition.formats[slug], rulebook_for(catalogue, slug)
    return {
        "slug": slug,
        "name": definition.format_name(slug),
        "description": format.description,
        "extends": format.extends,
        "pool": format.pool,
        "rules": [rule.model_dump(mode="json", exclude_unset=True) for rule in format.rules],
        "default": slug == definition.default_format,
        "in_words": RuleTextSerializer(rulebook.described(), many=True).data,
        "choices": [
            offer.as_json()
            | {"always": not (definition.choices[key].when or definition.choices[key].from_cards)}
            for key, offer in rulebook.offers.items()
        ],
    }


@extend_schema(tags=["formats"])
class FormatsView(MaintainedView):
    write_scope = "games"

    @extend_schema(
        operation_id="formats_list", summary="A game's formats", responses=FormatSerializer(many=True)
    )
    def get(self, request: Request, game: str) -> Response:
        slugs: Any = list(self.catalogue.definition.formats)
        page: Any = self.paginate_queryset(slugs)
        return self.get_paginated_response([_as_json(self.catalogue, slug) for slug in page])

    @extend_schema(
        operation_id="formats_create",
        summary="Add a format",
        request=NewFormatSerializer,
        responses={201: FormatSerializer},
    )
    @idempotent
    @long_work("Adding a format to {view.game.name}")
    def post(self, request: Request, game: str) -> Response:
        given = validated(NewFormatSerializer, request.data)
        slug = given.pop("slug")
        save_format(actor=actor_of(request), game=self.game, slug=slug, given=given, new=True)
        return Response(_as_json(catalogue_of(self.game), slug), status=201)


@extend_schema(tags=["formats"])
class FormatView(MaintainedView):
    write_scope = "games"

    @extend_schema(operation_id="formats_retrieve", summary="One format", responses=FormatSerializer)
    def get(self, request: Request, game: str, slug: str) -> Response:
        self._require(slug)
        return Response(_as_json(self.catalogue, slug))

    @extend_schema(
        operation_id="formats_update",
        summary="Replace a format",
        request=FormatInputSerializer,
        responses=FormatSerializer,
    )
    @long_work("Changing a format of {view.game.name}")
    def put(self, request: Request, game: str, slug: str) -> Response:
        return self._save(slug, dict.fromkeys(FormatInputSerializer().fields))

    @extend_schema(
        operation_id="formats_partial_update",
        summary="Change some of a format's keys",
        request=FormatInputSerializer,
        responses=FormatSerializer,
    )
    @long_work("Changing a format of {view.game.name}")
    def patch(self, request: Request, game: str, slug: str) -> Response:
        return self._save(slug, {})

    @extend_schema(operation_id="formats_destroy", summary="Delete an unused format", responses={204: None})
    @long_work("Removing a format of {view.game.name}")
    def delete(self, request: Request, game: str, slug: str) -> Response:
        self._require(slug)
        delete_format(actor=actor_of(request), game=self.game, slug=slug)
        return Response(status=204)

    def _require(self, slug: str) -> None:
        if slug not in self.catalogue.definition.formats:
            raise Http404(f"There is no format “{slug}”.")

    def _save(self, slug: str, defaults: dict[str, Any]) -> Response:
        self._require(slug)
        given = defaults | validated(FormatInputSerializer, self.request.data)
        save_format(actor=actor_of(self.request), game=self.game, slug=slug, given=given)
        return Response(_as_json(catalogue_of(self.game), slug))
