"""Cards as files. The API has these too, but takes no session, so it cannot serve a private game's page."""

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from deckwright.cards.catalogues import open_catalogue
from deckwright.decks.exports import print_cards
from deckwright.web.browse.search import Search
from deckwright.web.pages import page


@page(scope="heavy")
def printed(request: HttpRequest, game: str) -> HttpResponse:
    catalogue = open_catalogue(request.user, game)
    file = print_cards(catalogue, Search.of(request).results(catalogue), request.GET.get("paper", "a4"))
    return _download(file.content, file.content_type, file.filename)


@page(scope="heavy")
def exported(request: HttpRequest, game: str) -> HttpResponse:
    from deckwright.authoring.exporting import export_cards

    file = export_cards(open_catalogue(request.user, game), request.GET.get("as", "csv"))
    return _download(file.content, file.content_type, file.filename)


def _download(content: bytes, content_type: str, filename: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})
