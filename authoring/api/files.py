"""Cards in and out as files."""

from dataclasses import asdict
from typing import Any

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.idempotency import idempotent
from authoring.api.import_answers import AnswersSerializer, QuestionsSerializer, questions_as_json
from authoring.exports import CONTENT_TYPES, cards_to_export, export_cards
from authoring.imports.dispatch import ImportOutcome, run_import
from authoring.imports.service import Options, Upload
from authoring.imports.typed_answers import card_answers, column_roles
from cards.api.base import NOT_MODIFIED, GameView, actor_of, cached_by_revision
from cards.api.cards import ORDERING, SEARCH_PARAMETERS
from cards.editing import require_maintainer
from cards.models import Game
from config.api.errors import ErrorSerializer, problem_as_json
from config.api.throttling import HeavyThrottle
from config.api.views import download, validated
from decks.api.files import UploadField
from deckwright.catalogue.search import search
from deckwright.sheets.readings import asked_readings
from jobs.api import long_work

_MOST_LISTED = 1_000
_FILES: dict[Any, Any] = {
    (200, content_type.partition(";")[0]): OpenApiResponse(
        OpenApiTypes.OBJECT if kind == "json" else OpenApiTypes.BINARY, "The file."
    )
    for kind, content_type in CONTENT_TYPES.items()
}


class ImportSerializer(AnswersSerializer):
    file = serializers.ListField(
        child=UploadField(allow_empty_file=True),
        allow_empty=False,
        help_text="Sheets, JSON, images, or a zip of them. Repeat it for several.",
    )
    dry_run = serializers.BooleanField(default=False, help_text="Answer with the plan and change nothing.")
    create = serializers.BooleanField(  # type: ignore[assignment]
        default=False, help_text="Infer a new, private game; or add new columns to one that exists."
    )
    name_column = serializers.CharField(default="", allow_blank=True, max_length=200)
    decimal_mark = serializers.RegexField(r"^[.,]?$", default="", allow_blank=True)
    sheet = serializers.ListField(
        child=serializers.CharField(max_length=320),
        default=list,
        max_length=500,
        help_text="`NAME=HOW`: leave a sheet out (`skip`), put it back (`cards`), or read it with "
        "`no_header`, `transposed` or as is worked out (`auto`). Repeat it for several; it is remembered.",
    )
    no_header = serializers.BooleanField(default=False, help_text="The first row is a card too.")
    transposed = serializers.BooleanField(default=False, help_text="Each column is a card.")


class ImportCountsSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    unchanged = serializers.IntegerField()


class ImportRowsSerializer(serializers.Serializer):
    cards = serializers.IntegerField()
    reprints = serializers.IntegerField(help_text="Further rows of a card, and rows of a printings file.")
    sets = serializers.IntegerField()
    skipped = serializers.IntegerField(help_text="Each has a note that says why.")
    others = serializers.IntegerField(help_text="Faces, related cards, rulings, translations and labels.")


class ImportChangeSerializer(serializers.Serializer):
    kind = serializers.CharField(
        help_text="`card`, `printing`, `set`, `ruling`, `translation`, `label`, `icon` or `definition`."
    )
    action = serializers.CharField(help_text="`added` or `changed`.")
    name = serializers.CharField()
    detail = serializers.CharField(help_text="The change in words, with values before and after.")


class ImportPlanSerializer(QuestionsSerializer):
    applied = serializers.BooleanField()
    rows = ImportRowsSerializer()
    cards = ImportCountsSerializer()
    printings = ImportCountsSerializer()
    sets = ImportCountsSerializer()
    lists = ImportCountsSerializer()
    faces = ImportCountsSerializer()
    related = ImportCountsSerializer()
    rulings = ImportCountsSerializer()
    translations = ImportCountsSerializer()
    labels = ImportCountsSerializer()
    icons = ImportCountsSerializer(help_text="The card back too.")
    changes = ImportChangeSerializer(many=True, help_text=f"The first {_MOST_LISTED:,}.")
    notes = ErrorSerializer(many=True, help_text=f"The first {_MOST_LISTED:,}.")
    problems = ErrorSerializer(many=True, help_text="What would refuse the import; only in a dry run.")
    definition = serializers.CharField(
        allow_null=True, help_text="The game.yaml, where it is new or changes."
    )


@extend_schema(tags=["card files"])
class ImportView(GameView):
    parser_classes = [MultiPartParser]
    throttle_classes = [HeavyThrottle]

    def check_permissions(self, request: Request) -> None:
        """Before the files are read. A game that is not there may be about to be made."""
        super().check_permissions(request)
        actor = actor_of(request)
        if (
            request.method == "POST"
            and Game.objects.visible_to(actor).filter(slug=self.kwargs["game"]).exists()
        ):
            require_maintainer(actor, self.game)

    @extend_schema(
        operation_id="cards_import",
        summary="Add or update cards from files; all or nothing",
        request=ImportSerializer,
        responses={200: ImportPlanSerializer, 201: ImportPlanSerializer},
    )
    @idempotent
    @long_work("Importing cards into {view.kwargs[game]}")
    def post(self, request: Request, game: str) -> Response:
        if "create" not in request.data:
            require_maintainer(actor_of(request), self.game)
        given = validated(ImportSerializer, request.data)
        sheets = asked_readings(given["sheet"], no_header=given["no_header"], transposed=given["transposed"])
        outcome = run_import(
            actor=actor_of(request),
            game=game,
            uploads=[Upload(file.name, file.read()) for file in given["file"]],
            options=Options(
                given["name_column"],
                given["decimal_mark"],
                column_roles(given["column"]),
                answers=card_answers(given["same_card"], given["renumber"], given["retire"]),
                sheets=sheets,
            ),
            create=given["create"],
            dry_run=given["dry_run"],
            based_on=given.get("based_on"),
            release=given["release"],
        )
        return Response(
            _as_json(outcome, given["dry_run"]), 201 if outcome.inferred and outcome.game else 200
        )


@extend_schema(tags=["card files"])
class ExportView(GameView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="cards_export",
        summary="All cards, or a search's, as a sheet, as JSON, or for Cockatrice or OCTGN",
        parameters=[
            OpenApiParameter("as", enum=list(CONTENT_TYPES), default="csv"),
            *SEARCH_PARAMETERS,
            ORDERING,
        ],
        responses={**_FILES, **NOT_MODIFIED},
    )
    @long_work("Exporting the cards of {view.game.name}")
    @cached_by_revision
    def get(self, request: Request, game: str) -> HttpResponse:
        filters = [(name, values) for name, values in request.query_params.lists() if name != "as"]
        kind = request.query_params.get("as") or "csv"
        cards = cards_to_export(search(self.catalogue, filters), request.query_params.get("ordering", ""))
        site = request.build_absolute_uri("/")
        export = export_cards(self.catalogue, kind, cards, base_url=site)
        return download(export.content, export.content_type, export.filename)


def _as_json(outcome: ImportOutcome, is_dry: bool) -> dict[str, Any]:
    plan = outcome.plan
    return {
        "applied": not is_dry,
        "rows": asdict(plan.rows),
        **{kind: asdict(counts) for kind, counts in plan.counts.items()},
        "changes": [
            {"kind": each.kind, "action": each.action, "name": each.name, "detail": each.sentence}
            for each in plan.changes[:_MOST_LISTED]
        ],
        "notes": list(map(problem_as_json, plan.notes[:_MOST_LISTED])),
        "problems": list(map(problem_as_json, plan.problems)),
        "definition": outcome.inferred.text if outcome.inferred else plan.writes.definition,
        **questions_as_json(plan),
    }


urlpatterns = [
    path("games/<str:game>/import/", ImportView.as_view(), name="card-import"),
    path("games/<str:game>/export/", ExportView.as_view(), name="card-export"),
]
