from django.urls import path

from web.play import joining, lobby, simulation, table

urlpatterns = [
    path("games/<slug:game>/play/", lobby.play, name="play"),
    path("matches/<slug:key>/", table.match, name="match"),
    path("matches/<slug:key>/join/<slug:invitation>/", joining.join, name="match-join"),
    path("decks/<slug:key>/simulate/", simulation.simulate, name="deck-simulate"),
]
