"""Games: browse them, and define your own."""

from typing import Any

import django_filters
from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_field, extend_schema_serializer
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.actors import Actor
from accounts.idempotency import idempotent
from authoring import games
from cards.api.base import MaintainedView, actor_of
from cards.counts import card_count
from cards.models import Game
from cards.supplements import StoredSupplements
from community.site import feature_game, require_staff
from config.api.errors import ErrorSerializer, problem_as_json
from config.api.views import validated
from deckwright.core.problems import refuse
from deckwright.definition.source import read_definition, to_yaml
from jobs.api import long_work
from validation.services import uncheckable_rules

_EXAMPLE = "format_version: 1\nslug: my-game\nname: My Game\nattributes:\n  cost: {type: number}\n"


@extend_schema_field({"type": "object", "additionalProperties": {}})
class ObjectField(serializers.DictField):
    pass


class GameSerializer(serializers.ModelSerializer):
    description = serializers.CharField(source="outline.description", allow_blank=True)
    public = serializers.BooleanField(source="is_public")
    maintainers = serializers.SlugRelatedField[Any]("username", many=True, read_only=True)
    owner = serializers.SlugRelatedField[Any]("username", read_only=True, allow_null=True)
    featured = serializers.BooleanField(source="is_featured", help_text="It leads the list of games.")
    hidden = serializers.BooleanField(source="is_hidden", help_text="Staff keep it from being published.")
    card_count = serializers.IntegerField()
    formats = serializers.ListField(
        source="outline.formats", child=serializers.CharField(), help_text="The first is the default."
    )

    class Meta:
        model = Game
        fields = ["slug", "name", "description", "public", "maintainers", "revision", "card_count", "formats"]
        fields += ["owner", "featured", "hidden"]


class GameDetailSerializer(GameSerializer):
    definition = ObjectField(source="definition.as_dict", help_text="`game.yaml`, as data.")
    yaml = serializers.CharField(source="source", help_text="`game.yaml`, as written.")
    languages = serializers.ListField(
        child=serializers.CharField(),
        help_text="The cards' own, and then those that they are translated into.",
    )
    warnings = ErrorSerializer(many=True, help_text="Rules that cannot be checked on the game's cards.")

    class Meta(GameSerializer.Meta):
        fields = [*GameSerializer.Meta.fields, "definition", "yaml", "languages", "warnings"]


@extend_schema_serializer(examples=[OpenApiExample("A small game", {"yaml": _EXAMPLE}, request_only=True)])
class GameInputSerializer(serializers.Serializer):
    yaml = serializers.CharField(required=False, trim_whitespace=False, help_text="The text of `game.yaml`.")
    definition = ObjectField(
        required=False, help_text="The same as data, read only if `yaml` is absent or unchanged."
    )
    name = serializers.CharField(required=False, max_length=200, help_text="Changes the definition's `name`.")
    description = serializers.CharField(
        required=False, allow_blank=True, help_text="Changes the definition's."
    )
    slug = serializers.CharField(
        required=False, max_length=64, help_text="With `name`, enough for a new game. It cannot change."
    )
    public = serializers.BooleanField(required=False, help_text="A game is private at first.")
    featured = serializers.BooleanField(required=False, help_text="Only staff change this.")
    convert = serializers.BooleanField(
        required=False, help_text="Let an attribute's new type change values for good, such as `007` to 7."
    )
    remove_attributes = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        max_length=500,
        help_text="Confirms that these attributes, which the new definition drops, take their values along.",
    )


class GameFilter(django_filters.FilterSet):
    name = django_filters.CharFilter(lookup_expr="icontains")
    maintainer = django_filters.CharFilter("maintainers__username", "iexact")
    featured = django_filters.BooleanFilter("is_featured")

    class Meta:
        model = Game
        fields = ["slug"]


def _counted(games: QuerySet[Game], actor: Actor) -> QuerySet[Game]:
    return (
        games.annotate(card_count=card_count(actor)).select_related("owner").prefetch_related("maintainers")
    )


def _answer(game: Game, status: int = 200) -> Response:
    counted: Any = _counted(Game.objects.all(), game.viewer or AnonymousUser()).get(pk=game.pk)
    counted.viewer = game.viewer
    counted.languages = [counted.definition.language, *StoredSupplements(game.pk).languages()]
    counted.warnings = list(map(problem_as_json, uncheckable_rules(counted)))
    return Response(GameDetailSerializer(counted).data, status=status)


def _text_of(given: dict[str, Any], game: Game | None = None) -> str | None:
    """The definition that a request asks for. A client may send back what it read, one part changed."""
    text = None
    if "yaml" in given and not (game and given["yaml"] == game.source):
        text = given["yaml"]
    elif "definition" in given and not (game and given["definition"] == game.definition.as_dict()):
        text = to_yaml(given["definition"])
    keys = {key: given[key] for key in ("slug", "name", "description") if key in given}
    if not game:
        return to_yaml({"format_version": 1, **keys}) if text is None and keys else text
    if changed := {key: value for key, value in keys.items() if value != getattr(game.definition, key)}:
        text = read_definition(text or game.source).edited(lambda document: document.update(changed))
    return text


@extend_schema(tags=["games"])
class GamesView(GenericAPIView):
    write_scope = "games"
    queryset = Game.objects.none()
    filterset_class = GameFilter

    @extend_schema(operation_id="games_list", summary="Games", responses=GameSerializer(many=True))
    def get(self, request: Request) -> Response:
        visible = Game.objects.visible_to(actor_of(request)).outlined()
        page = self.paginate_queryset(self.filter_queryset(_counted(visible, actor_of(request))))
        return self.get_paginated_response(GameSerializer(page, many=True).data)

    @extend_schema(
        operation_id="games_create",
        summary="Define a game, and become its maintainer",
        request=GameInputSerializer,
        responses={201: GameDetailSerializer},
    )
    @idempotent
    @long_work("Creating a game")
    def post(self, request: Request) -> Response:
        given = validated(GameInputSerializer, request.data)
        if (text := _text_of(given)) is None:
            raise refuse("required", "Send `yaml`, `definition`, or a `slug` and a `name`.", field="yaml")
        actor = actor_of(request)
        if featured := given.get("featured", False):
            require_staff(actor)
        game = games.create_game(actor=actor, text=text, public=given.get("public", False))
        feature_game(actor=actor, game=game, featured=featured)
        return _answer(game, 201)


@extend_schema(tags=["games"])
class GameDetailView(MaintainedView):
    write_scope = "games"

    @extend_schema(operation_id="games_retrieve", summary="One game", responses=GameDetailSerializer)
    def get(self, request: Request, game: str) -> Response:
        return _answer(self.game)

    @extend_schema(
        operation_id="games_partial_update",
        summary="Change a game's definition, or publish it",
        request=GameInputSerializer,
        responses=GameDetailSerializer,
    )
    @long_work("Changing {view.game.name}")
    def patch(self, request: Request, game: str) -> Response:
        actor = actor_of(request)
        given = validated(GameInputSerializer, request.data)
        text = _text_of(given, self.game)
        public, convert = given.get("public"), given.get("convert", False)
        if (featured := given.get("featured", self.game.is_featured)) != self.game.is_featured:
            require_staff(actor)
        updated = games.update_game(
            actor=actor,
            game=self.game,
            text=text,
            public=public,
            convert=convert,
            remove_attributes=given.get("remove_attributes", ()),
        )
        if "featured" in given:
            feature_game(actor=actor, game=updated, featured=featured)
        return _answer(updated)

    @extend_schema(
        operation_id="games_update",
        summary="The same as PATCH",
        request=GameInputSerializer,
        responses=GameDetailSerializer,
    )
    @long_work("Changing {view.game.name}")
    def put(self, request: Request, game: str) -> Response:
        return self.patch(request, game)

    @extend_schema(
        operation_id="games_destroy",
        summary="Delete a game that holds nobody else's decks",
        responses={204: None},
    )
    @long_work("Deleting {view.game.name}")
    def delete(self, request: Request, game: str) -> Response:
        games.delete_game(actor=actor_of(request), game=self.game)
        return Response(status=204)
