from django.urls import include, path

from web.browse import card, downloads, every_game, games, home, search

urlpatterns = [
    path("", home.home, name="home"),
    path("search/", every_game.search, name="every-game"),
    path("games/", home.games, name="games"),
    path("games/<slug:game>/", games.game, name="game"),
    path("games/<slug:game>/cards/", search.cards, name="cards"),
    path("games/<slug:game>/cards/<slug:slug>/", card.card, name="card"),
    path("games/<slug:game>/syntax/", search.syntax, name="syntax"),
    path("games/<slug:game>/random/", search.random_card, name="random-card"),
    path("games/<slug:game>/print/", downloads.printed, name="print-cards"),
    path("games/<slug:game>/export/", downloads.exported, name="export-cards"),
    path("", include("web.lists.urls")),
]
