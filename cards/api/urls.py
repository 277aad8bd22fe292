from django.urls import include, path
from rest_framework.routers import SimpleRouter

from cards.api import lookup, releases, translations
from cards.api.cards import CardsView, CardView
from cards.api.every_game import EveryGameView
from cards.api.game_document import GameDocumentView
from cards.api.rulings import RulingViewSet
from cards.api.sets import SetViewSet

router = SimpleRouter()
router.register("sets", SetViewSet, "set")

card_router = SimpleRouter()
card_router.register("rulings", RulingViewSet, "ruling")

in_card = [
    path("history/", releases.CardHistoryView.as_view(), name="card-history-list"),
    path("translations/", translations.TranslationsView.as_view(), name="translation-list"),
    path("translations/<str:language>/", translations.TranslationView.as_view(), name="translation-detail"),
    *card_router.urls,
]

in_game = [
    path("cards/<str:slug>/", include(in_card)),
    path("labels/<str:language>/", translations.LabelsView.as_view(), name="labels"),
    path("autocomplete/", lookup.AutocompleteView.as_view(), name="autocomplete"),
    path("named/", lookup.NamedView.as_view(), name="named"),
    path("random/", lookup.RandomView.as_view(), name="random"),
    path("lookup/", lookup.LookupView.as_view(), name="lookup"),
    path("bulk/", lookup.BulkView.as_view(), name="bulk"),
    path("facets/", lookup.FacetsView.as_view(), name="facets"),
    path("syntax/", lookup.SyntaxView.as_view(), name="syntax"),
    path("openapi/", GameDocumentView.as_view(), name="game-openapi"),
    path("releases/", releases.ReleasesView.as_view(), name="release-list"),
    path("releases/<int:number>/", releases.ReleaseView.as_view(), name="release-detail"),
    path("releases/<int:number>/changes/", releases.ReleaseChangesView.as_view(), name="release-changes"),
    path("releases/<int:number>/undo/", releases.UndoView.as_view(), name="release-undoing"),
    *router.urls,
]

urlpatterns = [
    path("games/<str:game>/cards/<str:slug>/", CardView.as_view(), name="card-detail"),
    path("games/<str:game>/cards/", CardsView.as_view(), name="card-list"),
    path("games/<str:game>/", include(in_game)),
    path("cards/", EveryGameView.as_view(), name="every-game-cards"),
]
