"""Every page, by the part of the site that it belongs to."""

from django.urls import include, path

urlpatterns = [
    path("", include("deckwright.web.browse.urls")),
    path("", include("deckwright.web.accounts.urls")),
    path("", include("deckwright.web.bring.urls")),
    path("", include("deckwright.web.decks.urls")),
    path("", include("deckwright.web.play.urls")),
    path("", include("deckwright.decks.faces")),
]
