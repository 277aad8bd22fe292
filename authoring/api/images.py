"""A game's icons and card back."""

from typing import Any

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.idempotency import idempotent
from cards.api.base import MaintainedView, actor_of
from cards.catalogue_cache import catalogue_of
from cards.game_images import ListedImage, delete_game_image, listed_images, save_game_images
from config.api.throttling import HeavyThrottle
from config.api.views import validated
from decks.api.files import UploadField
from deckwright.sheets.bundle import Upload
from jobs.api import long_work


class GameImageSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="What the definition calls it.")
    symbols = serializers.ListField(child=serializers.CharField(), help_text="The tokens whose icon it is.")
    is_back = serializers.BooleanField()
    url = serializers.SerializerMethodField(help_text="A PNG; null until one is uploaded.")

    def get_url(self, image: ListedImage) -> str | None:
        return image.url and self.context["request"].build_absolute_uri(image.url)


class GameImageFileSerializer(serializers.Serializer):
    file = UploadField(help_text="A PNG, JPEG, WebP or GIF.")


class GameImageFilesSerializer(serializers.Serializer):
    file = serializers.ListField(
        child=UploadField(),
        allow_empty=False,
        help_text="An image that is called as the definition calls it. Repeat it for several.",
    )


class SavedGameImagesSerializer(serializers.Serializer):
    saved = GameImageSerializer(many=True)


class ImageView(MaintainedView):
    parser_classes = [MultiPartParser]
    serializer_class = GameImageSerializer

    def get_throttles(self) -> Any:
        return super().get_throttles() if self.request.method in SAFE_METHODS else [HeavyThrottle()]

    def save(self, files: list[Any], name: str = "") -> list[ListedImage]:
        uploads = [Upload(file.name, file.read()) for file in files]
        names = save_game_images(actor=actor_of(self.request), game=self.game, uploads=uploads, name=name)
        return [each for each in listed_images(catalogue_of(self.game)) if each.name in names]


@extend_schema(tags=["game images"])
class GameImagesView(ImageView):
    @extend_schema(
        operation_id="game_images_list",
        summary="A game's icons and card back, with those that are missing",
        responses=GameImageSerializer(many=True),
    )
    def get(self, request: Request, game: str) -> Response:
        images: Any = listed_images(self.catalogue)
        return self.get_paginated_response(
            self.get_serializer(self.paginate_queryset(images), many=True).data
        )

    @extend_schema(
        operation_id="game_images_upload",
        summary="Add or replace images by their files' names; all or nothing",
        request=GameImageFilesSerializer,
        responses=SavedGameImagesSerializer,
    )
    @idempotent
    @long_work("Saving images for {view.game.name}")
    def post(self, request: Request, game: str) -> Response:
        saved = self.save(validated(GameImageFilesSerializer, request.data)["file"])
        return Response({"saved": self.get_serializer(saved, many=True).data})


@extend_schema(tags=["game images"])
class GameImageView(ImageView):
    @extend_schema(operation_id="game_images_retrieve", summary="One icon or card back")
    def get(self, request: Request, game: str, name: str) -> Response:
        return self.one_of(listed_images(self.catalogue), name)

    @extend_schema(
        operation_id="game_images_update",
        summary="Add or replace an image that the definition names",
        request=GameImageFileSerializer,
    )
    @long_work("Saving an image for {view.game.name}")
    def put(self, request: Request, game: str, name: str) -> Response:
        return self.one_of(self.save([validated(GameImageFileSerializer, request.data)["file"]], name), name)

    @extend_schema(operation_id="game_images_destroy", summary="Delete an image")
    def delete(self, request: Request, game: str, name: str) -> Response:
        delete_game_image(actor=actor_of(request), game=self.game, name=name)
        return Response(status=204)

    def one_of(self, images: list[ListedImage], name: str) -> Response:
        for image in images:
            if image.name == name:
                return Response(self.get_serializer(image).data)
        raise Http404("There is no such image.")


urlpatterns = [
    path("games/<str:game>/images/", GameImagesView.as_view(), name="game-image-list"),
    path("games/<str:game>/images/<path:name>/", GameImageView.as_view(), name="game-image-detail"),
]
