from django.urls import path

from web.collection import building, counting, files

urlpatterns = [
    path("games/<slug:game>/collection/", counting.sets, name="collection"),
    path("games/<slug:game>/collection/cards/", counting.cards, name="collection-cards"),
    path("games/<slug:game>/collection/count/", counting.count, name="collection-count"),
    path("games/<slug:game>/collection/import/", files.import_file, name="collection-import"),
    path("games/<slug:game>/collection/export/", files.export, name="collection-export"),
    path("games/<slug:game>/collection/decks/", building.buildable, name="collection-decks"),
    path("decks/<slug:key>/buy/", building.buy, name="deck-buy"),
    path("decks/<slug:key>/from-my-cards/", building.from_my_cards, name="deck-from-my-cards"),
]
