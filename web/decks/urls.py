from django.urls import path

from web.decks import builder, deck, history, paste, save, search

urlpatterns = [
    path("games/<slug:game>/build/", builder.build, name="build"),
    path("games/<slug:game>/build/step/", builder.step, name="build-step"),
    path("games/<slug:game>/build/paste/", paste.paste, name="build-paste"),
    path("games/<slug:game>/build/save/", save.save, name="build-save"),
    path("games/<slug:game>/build/export/", save.export, name="build-export"),
    path("decks/", search.search, name="decks"),
    path("decks/<slug:key>/", deck.show, name="deck"),
    path("decks/<slug:key>/edit/", builder.edit, name="deck-edit"),
    path("decks/<slug:key>/export/", deck.export, name="deck-export"),
    path("decks/<slug:key>/copy/", deck.copy, name="deck-copy"),
    path("decks/<slug:key>/share/", deck.share, name="deck-share"),
    path("decks/<slug:key>/favourite/", deck.favourite, name="deck-favourite"),
    path("decks/<slug:key>/tags/", deck.tag, name="deck-tags"),
    path("decks/<slug:key>/delete/", deck.delete, name="deck-delete"),
    path("decks/<slug:key>/history/", history.history, name="deck-history"),
    path("decks/<slug:key>/history/<int:number>/restore/", history.restore, name="deck-restore"),
    path("decks/<slug:key>/history/delete/", history.delete_earlier, name="deck-delete-history"),
    path("decks/<slug:key>/compare/", history.compare, name="deck-compare"),
]
