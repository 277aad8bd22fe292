"""A sheet of names and statuses, as a new or corrected pool or list."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.idempotency import idempotent
from cards.api.base import MaintainedView, actor_of
from cards.catalogue_cache import whole_catalogue
from config.api.errors import ErrorSerializer, problem_as_json
from config.api.throttling import HeavyThrottle
from config.api.views import validated
from decks.api.files import UploadField
from decks.list_previews import MOST_JUDGED, preview_dated
from deckwright.core.problems import Problem, placed, refuse
from jobs.api import long_work
from validation import services
from validation.api.list_serializers import (
    CardPoolSerializer,
    ListChangeSerializer,
    RestrictionListSerializer,
)
from validation.api.lists import FORMAT
from validation.documents import document_of, kind_of
from validation.models import CardPool, RestrictionList
from validation.sheet_edits import require_obeyed, with_sheet
from validation.sheet_text import sheet_text
from validation.status_sheets import read_statuses

_PASSED_ON = ("name", "starts_on", "notes", "point_limit")


class StatusSheetSerializer(serializers.Serializer):
    file = UploadField(required=False, help_text="CSV, XLSX or ODS, or lines of text.")
    text = serializers.CharField(required=False, trim_whitespace=False, help_text="Rows, in place of `file`.")
    slug = serializers.SlugField(
        required=False, help_text="The one to correct. Left out, a new one starts from the one in force."
    )
    name = serializers.CharField(required=False, max_length=200, help_text="A new one needs it.")
    starts_on = serializers.DateField(required=False, help_text="A new one without it is a draft.")
    notes = serializers.CharField(required=False, max_length=10_000)
    point_limit = serializers.IntegerField(required=False, min_value=0, help_text="For a list with points.")
    replace = serializers.BooleanField(
        default=False, help_text="Clear the cards that the sheet does not name."
    )
    dry_run = serializers.BooleanField(default=False, help_text="Answer with the preview and change nothing.")
    revision = serializers.IntegerField(required=False, help_text="With `slug`: a 409 unless it is current.")


class DeckEffectSerializer(serializers.Serializer):
    date = serializers.DateField(source="day")
    total = serializers.IntegerField(help_text="Public decks in the format and in those that extend it.")
    made_illegal = serializers.IntegerField(source="illegal_count")
    made_legal = serializers.IntegerField(source="legal_count")
    unjudged = serializers.IntegerField(
        help_text=f"Those past the newest {MOST_JUDGED:,} that it may affect."
    )


class SheetOutcomeSerializer(serializers.Serializer):
    applied = serializers.BooleanField()
    changes = ListChangeSerializer(many=True)
    decks = DeckEffectSerializer(many=True, help_text="Two days, where a correction moves the start.")
    notes = ErrorSerializer(many=True)


class ListSheetOutcomeSerializer(SheetOutcomeSerializer):
    result = RestrictionListSerializer()


class PoolSheetOutcomeSerializer(SheetOutcomeSerializer):
    result = CardPoolSerializer()


class StatusSheetView(MaintainedView):
    model: Any
    parser_classes = [MultiPartParser]
    throttle_classes = [HeavyThrottle]

    @idempotent
    @long_work("Reading a list for {view.game.name}")
    def post(self, request: Request, game: str, format_slug: str) -> Response:
        actor, model, catalogue = actor_of(request), self.model, whole_catalogue(self.game)
        format = get_object_or_404(self.game.formats, slug=format_slug)
        given, notes = validated(StatusSheetSerializer, request.data), list[Problem]()
        if ("file" in given) == ("text" in given):
            raise refuse("required", "Send the sheet as either `file` or `text`.", field="file")
        if "slug" in given:
            row = get_object_or_404(services.stored_in(self.game, model), format=format, slug=given["slug"])
            document = document_of(row)
        else:
            row, document = model(), services.next_document(format, model, day=given.get("starts_on"))
        document |= {key: given[key] for key in _PASSED_ON if key in given}
        with placed(field="file" if "file" in given else "text"):
            text = sheet_text(given["file"].read(), notes) if "file" in given else given["text"]
            sheet = read_statuses(catalogue, kind_of(model), format.slug, text)
        changed = with_sheet(catalogue, document, sheet, replace=given["replace"])
        document = services.check_dated(self.game, row, changed).document
        with placed(field="file" if "file" in given else "text"):
            require_obeyed(catalogue, document, sheet)
        preview = preview_dated(actor=actor, format=format, row=row, document=document)
        is_new = not row.pk
        if not given["dry_run"]:
            revision = given.get("revision", row.revision)
            row = services.save_dated(actor=actor, game=self.game, row=row, given=document, revision=revision)
        outcome = {
            "applied": not given["dry_run"],
            "result": document | {"revision": row.revision if row.pk else None},
            "changes": ListChangeSerializer(preview.changes, many=True).data,
            "decks": DeckEffectSerializer(preview.effects, many=True).data,
            "notes": [problem_as_json(note) for note in (*notes, *sheet.notes)],
        }
        return Response(outcome, 201 if is_new and row.pk else 200)


def _described(prefix: str, what: str, outcome: Any) -> Any:
    return extend_schema_view(
        post=extend_schema(
            operation_id=f"{prefix}_from_sheet",
            summary=f"Write or correct a {what} from a sheet of names and statuses",
            tags=["formats"],
            parameters=[FORMAT],
            request=StatusSheetSerializer,
            responses={200: outcome, 201: outcome},
        )
    )


@_described("lists", "restriction list", ListSheetOutcomeSerializer)
class ListSheetView(StatusSheetView):
    model = RestrictionList


@_described("pools", "card pool", PoolSheetOutcomeSerializer)
class PoolSheetView(StatusSheetView):
    model = CardPool


urlpatterns = [
    path(
        "games/<str:game>/formats/<str:format_slug>/list-sheet/", ListSheetView.as_view(), name="list-sheet"
    ),
    path(
        "games/<str:game>/formats/<str:format_slug>/pool-sheet/", PoolSheetView.as_view(), name="pool-sheet"
    ),
]
