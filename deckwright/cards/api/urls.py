from django.urls import include, path
from rest_framework.routers import SimpleRouter

from deckwright.cards.api import finding
from deckwright.cards.api.cards import CardsView, CardView
from deckwright.cards.api.sets import SetViewSet

router = SimpleRouter()
router.register("sets", SetViewSet, "set")

in_game = [
    path("autocomplete/", finding.AutocompleteView.as_view(), name="autocomplete"),
    path("named/", finding.NamedView.as_view(), name="named"),
    path("random/", finding.RandomView.as_view(), name="random"),
    path("lookup/", finding.LookupView.as_view(), name="lookup"),
    path("bulk/", finding.BulkView.as_view(), name="bulk"),
    path("facets/", finding.FacetsView.as_view(), name="facets"),
    path("syntax/", finding.SyntaxView.as_view(), name="syntax"),
    *router.urls,
]

urlpatterns = [
    path("games/<str:game>/cards/<str:slug>/", CardView.as_view(), name="card-detail"),
    path("games/<str:game>/cards/", CardsView.as_view(), name="card-list"),
    path("games/<str:game>/", include(in_game)),
]
