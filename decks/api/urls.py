from django.urls import include, path

from decks.api import decks

urlpatterns = [
    path("", include("decks.api.statistics")),
    path("", include("decks.api.files")),
    path("decks/", decks.DecksView.as_view(), name="deck-list"),
    path("decks/<str:id>/", decks.DeckView.as_view(), name="deck-detail"),
    path("decks/<str:id>/copy/", decks.CopyView.as_view(), name="deck-copy"),
    path("decks/<str:id>/favourite/", decks.FavouriteView.as_view(), name="deck-favourite"),
    path("decks/<str:id>/revisions/", decks.RevisionsView.as_view(), name="revision-list"),
    path("decks/<str:id>/revisions/<int:number>/", decks.RevisionView.as_view(), name="revision-detail"),
    path(
        "decks/<str:id>/revisions/<int:number>/restore/", decks.RestoreView.as_view(), name="revision-restore"
    ),
]
