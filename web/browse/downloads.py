"""A search as a file. The API has these too, but takes no session, so it cannot serve a private game."""

from django.http import HttpRequest, HttpResponse

from authoring.exports import cards_to_export, export_cards
from cards.catalogue_cache import open_catalogue
from cards.languages import in_language_of
from config.api.views import download
from decks.exports import print_cards
from jobs.pages import long_work
from web.browse.search import Search
from web.pages import page


@page(scope="heavy")
@long_work("Printing cards of {game}")
def printed(request: HttpRequest, game: str) -> HttpResponse:
    results = Search.of(request.GET).results(
        in_language_of(request, open_catalogue(request.user, game)), request
    )
    copies = 1 if request.GET.get("print") == "once" else None
    file = print_cards(results.catalogue, results, request.GET.get("paper", "a4"), copies)
    return download(file.content, file.content_type, file.filename)


@page(scope="heavy")
@long_work("Exporting the cards of {game}")
def exported(request: HttpRequest, game: str) -> HttpResponse:
    """The cards that the visitor's search finds, but in their own words, since the file imports back."""
    original = open_catalogue(request.user, game)
    found = Search.of(request.GET).results(in_language_of(request, original), request)
    cards = [
        original.cards[original.rows[card.slug]]
        for card in cards_to_export(found, request.GET.get("ordering", ""))
    ]
    file = export_cards(
        original, request.GET.get("as", "csv"), cards, base_url=request.build_absolute_uri("/")
    )
    return download(file.content, file.content_type, file.filename)
