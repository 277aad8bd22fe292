from django.urls import include, path
from rest_framework.routers import SimpleRouter

from deckwright.validation.api.lists import ListViewSet, PoolViewSet
from deckwright.validation.api.schema import GameSchemaView

router = SimpleRouter()
router.register("pools", PoolViewSet, "pool")
router.register("lists", ListViewSet, "restriction-list")

urlpatterns = [
    path("game-schema/", GameSchemaView.as_view(), name="game-schema"),
    # Not `format`, which the framework takes for a renderer's name.
    path("games/<str:game>/formats/<str:format_slug>/", include(router.urls)),
]
