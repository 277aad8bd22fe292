"""One's own collection, and what a deck lacks of it."""

from typing import Any

from django.http import Http404, HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.actors import require_user
from accounts.idempotency import idempotent
from cards.api.base import GameView, actor_of
from cards.catalogue_cache import catalogue_of
from config.api.errors import problem_as_json
from config.api.throttling import HeavyThrottle
from config.api.views import download, validated
from decks.services import get_deck
from decks.stored import list_of
from deckwright.catalogue import Catalogue
from deckwright.collection.buying import what_to_buy
from deckwright.collection.holdings import Holdings, Shortage, shortages
from deckwright.core.limits import LIMITS
from deckwright.core.problems import placed, refuse
from jobs.api import long_work
from ownership import serializers
from ownership.exports import EXPORTS, export_collection
from ownership.given import read_counts, set_code
from ownership.services import change_collection, import_collection, with_counts
from ownership.stored import holdings_of, owned_copies, revision_of
from validation.api.deck_input import body_of, submitted_cards, text_in


@extend_schema(tags=["collections"])
class OwnView(GameView):
    permission_classes = [IsAuthenticated]

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.catalogue  # noqa: B018  (a private game is a 404 before the request is read)

    pagination_class = None

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Response:
        response.headers["Cache-Control"] = "private, no-store"
        return super().finalize_response(request, response, *args, **kwargs)

    def shown(self, holdings: Holdings, revision: int | None = None) -> dict[str, Any]:
        catalogue = catalogue_of(self.game)
        revision = revision_of(actor_of(self.request), catalogue) if revision is None else revision
        return {**vars(holdings), "copies": int(holdings.copies(catalogue).sum()), "revision": revision}


class CollectionView(OwnView):
    @extend_schema(
        operation_id="collection_retrieve",
        summary="Your collection",
        responses=serializers.CollectionSerializer,
    )
    def get(self, request: Request, game: str) -> Response:
        user, catalogue = require_user(actor_of(request)), catalogue_of(self.game)
        revision = revision_of(user, catalogue)  # first, so that it is never newer than the numbers
        return Response(self.shown(holdings_of(user, catalogue), revision))

    @extend_schema(
        operation_id="collection_update",
        summary="Replace your collection",
        description="A card that stays keeps its `printings`, unless those are sent.",
        request=serializers.CollectionChangeSerializer,
        responses=serializers.CollectionSerializer,
    )
    def put(self, request: Request, game: str) -> Response:
        if not (given := read_counts(catalogue_of(self.game), body_of(request))):
            raise refuse("required", "Send `sets` or `cards`; `{}` empties one.", field="sets")

        def replaced(old: Holdings) -> Holdings:
            new = with_counts(Holdings(), **given)
            return new if "printings" in given else Holdings(new.sets, new.cards, old.printings)

        return self._saved(replaced)

    @extend_schema(
        operation_id="collection_partial_update",
        summary="Set the given numbers; 0 takes one out",
        request=serializers.CollectionChangeSerializer,
        responses=serializers.CollectionSerializer,
    )
    def patch(self, request: Request, game: str) -> Response:
        given = read_counts(catalogue_of(self.game), body_of(request))
        return self._saved(lambda old: with_counts(old, **given))

    def _saved(self, change: Any) -> Response:
        seen = validated(serializers.CollectionRevisionSerializer, self.request.data)
        return Response(
            self.shown(change_collection(actor=actor_of(self.request), game=self.game, change=change, **seen))
        )


class ImportView(OwnView):
    parser_classes = [MultiPartParser]
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="collection_import",
        summary="Read your collection from a file; all or nothing",
        request=serializers.CollectionImportSerializer,
        responses=serializers.ImportedCollectionSerializer,
    )
    @idempotent
    @long_work("Importing a collection of {view.game.name}")
    def post(self, request: Request, game: str) -> Response:
        given = validated(serializers.CollectionImportSerializer, request.data)
        upload = given.pop("file")
        with placed(file=upload.name):
            content = upload.read(LIMITS.deck_file_bytes + 1)
            done = import_collection(actor=actor_of(request), game=self.game, content=content, **given)
        skipped = {
            "skipped_rows": done.file.skipped_rows,
            "skipped": list(map(problem_as_json, done.file.skipped)),
        }
        return Response({**self.shown(done.holdings), "remarks": done.file.remarks, **skipped})


class ExportView(OwnView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="collection_export",
        summary="Your collection as CSV",
        parameters=[
            OpenApiParameter(
                "as",
                enum=list(EXPORTS),
                description="`csv` has a row for each box, and `cards` lists what is in them instead.",
            )
        ],
        responses={(200, "text/csv"): OpenApiResponse(OpenApiTypes.BINARY, "The file.")},
    )
    def get(self, request: Request, game: str) -> HttpResponse:
        file = export_collection(
            actor_of(request), catalogue_of(self.game), request.query_params.get("as") or "csv"
        )
        return download(file.content, file.content_type, file.filename)


class LackingView(OwnView):
    write_scope = "read"

    def lacking(self) -> tuple[Catalogue, list[Shortage]]:
        actor, body, catalogue = actor_of(self.request), body_of(self.request), self.catalogue
        if key := text_in(body, "deck"):
            if (deck := get_deck(actor, key)).game_id != catalogue.game_id:
                raise Http404("This game has no such deck.")
            cards, catalogue = list_of(deck), catalogue_of(deck.game)
        else:
            cards = submitted_cards(catalogue, body)
        return catalogue, shortages(catalogue, cards, owned_copies(actor, catalogue))


class MissingView(LackingView):
    @extend_schema(
        operation_id="collection_missing",
        summary="The copies of a deck that you do not own",
        request=serializers.WantedDeckSerializer,
        responses=serializers.MissingSerializer,
    )
    def post(self, request: Request, game: str) -> Response:
        _, lacking = self.lacking()
        return Response({"missing": sum(each.missing for each in lacking), "cards": _as_json(lacking)})


class BuyView(LackingView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        operation_id="collection_buy",
        summary="The fewest boxes that complete a deck",
        request=serializers.BuyInputSerializer,
        responses=serializers.ShoppingListSerializer,
    )
    def post(self, request: Request, game: str) -> Response:
        catalogue, lacking = self.lacking()
        without = body_of(request).get("without") or []
        with placed(field="without"):
            if not isinstance(without, list) or not all(isinstance(each, str) for each in without):
                raise refuse("not_a_list", "This must be a list of sets' codes.")
            found = what_to_buy(catalogue, lacking, {set_code(catalogue, each) for each in set(without)})
        purchases = [
            {
                "set": each.set.code,
                "name": each.set.name,
                "boxes": each.boxes,
                "cards": [{"card": card.slug, "name": card.name, "quantity": n} for card, n in each.gives],
            }
            for each in found.purchases
        ]
        figures = {"message": found.message, "boxes": found.boxes, "optimal": found.optimal}
        return Response({**figures, "purchases": purchases, "singles": _as_json(found.singles)})


def _as_json(lacking: list[Shortage]) -> list[dict[str, Any]]:
    return [
        {"card": card.slug, "name": card.name, "needed": needed, "owned": owned, "missing": needed - owned}
        for card, needed, owned in lacking
    ]


urlpatterns = [
    path("games/<str:game>/collection/", CollectionView.as_view(), name="collection"),
    path("games/<str:game>/collection/import/", ImportView.as_view(), name="collection-import"),
    path("games/<str:game>/collection/export/", ExportView.as_view(), name="collection-export"),
    path("games/<str:game>/missing/", MissingView.as_view(), name="missing"),
    path("games/<str:game>/buy/", BuyView.as_view(), name="buy"),
]
