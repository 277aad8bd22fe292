"""Deck files, printing and faces through the API and their addresses."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from pypdf import PdfReader

from accounts.actors import OPERATOR
from cards.catalogue_cache import open_catalogue
from cards.editing import editing
from cards.face_images import back_url, face_url, png_url
from cards.images import store_image
from cards.models import Printing
from cards.services import save_card
from decks.exports import EXPORTS, PRINTED
from tests.deck_files.invented import DEFINITION
from tests.support import errors_of

CARDS = [{"name": "Golem", "type": "unit"}, {"name": "Séance <Bell>", "type": "spell"}]
GAME = "/api/v1/games/bells"
LIST = "3 Golem\nSideboard\n1 Seance <Bell>"


@pytest.fixture
def game(make_game):
    return make_game(DEFINITION, CARDS)


@pytest.fixture
def deck(game, api_as, user):
    body = {"game": "bells", "name": 'Bo’s "best"/\ndeck', "list": LIST, "visibility": "public"}
    return api_as(user).post("/api/v1/decks/", body).json()


def upload(api, content, name="deck.bin"):
    return api.post(f"{GAME}/read-deck/", {"file": SimpleUploadedFile(name, content)}, format="multipart")


def golem():
    catalogue = open_catalogue(OPERATOR, "bells")
    return catalogue, catalogue.get("golem")


@pytest.mark.parametrize("kind", EXPORTS)
def test_a_saved_deck_exports_and_is_read_back_whatever_the_file_is_called(api, deck, kind):
    response = api.get(f"/api/v1/decks/{deck['id']}/export/", {"as": kind})
    assert response["Content-Disposition"].startswith("attachment; filename*=utf-8''Bo%E2%80%99s")
    if kind in PRINTED:
        assert "Golem" in PdfReader(io.BytesIO(response.content)).pages[0].extract_text()
    else:
        assert upload(api, response.content).json()["cards"] == deck["cards"]
        assert (
            api.post(f"{GAME}/validate/", {"list": response.content.decode()}).json()["cards"]
            == deck["cards"]
        )


def test_a_deck_made_private_can_be_exported_only_by_its_owner(api, api_as, user, other_user, deck):
    address = f"/api/v1/decks/{deck['id']}/"
    api_as(user).patch(address, {"visibility": "private"})
    clients = (api, api_as(other_user), api_as(user))
    assert [client.get(f"{address}export/").status_code for client in clients] == [404, 404, 200]


def test_an_unsaved_deck_exports_as_a_body_that_the_api_takes(api, game):
    exported = api.post(
        f"{GAME}/export-deck/?as=json", {"list": LIST, "name": "Rocks", "format": "duel"}
    ).json()
    assert exported["name"] == "Rocks"
    assert api.post(f"{GAME}/validate/", exported).json()["format"] == "duel"


@pytest.mark.parametrize(
    ("query", "body", "field"),
    [("as=odt", {}, "as"), ("as=pdf&paper=a9", {}, "paper"), ("", {"format": "none"}, "format")],
)
def test_a_bad_choice_names_its_field(api, game, query, body, field):
    assert list(errors_of(api.post(f"{GAME}/export-deck/?{query}", {"list": LIST, **body}))) == [field]


def test_an_upload_names_the_file_and_line_that_cannot_be_read(api, game):
    content = (
        b'<cockatrice_deck>\n<zone name="main">\n<card number="1" name="Golum"/>\n</zone></cockatrice_deck>'
    )
    (error,) = upload(api, content, "mine.cod").json()["errors"]
    assert (error["file"], error["line"], error["suggestions"]) == ("mine.cod", 3, ["Golem"])
    assert upload(api, b"").status_code == 400


def test_a_search_prints_within_the_limit(api, game):
    pages = PdfReader(io.BytesIO(api.get(f"{GAME}/print/?q=type:unit&copies=10").content)).pages
    assert [page.extract_text().count("Unit") for page in pages] == [9, 1]
    assert "Séance" not in pages[0].extract_text()
    for query, code in (("copies=501", "limit_exceeded"), ("q=nothing", "nothing_to_print")):
        assert api.get(f"{GAME}/print/?{query}").json()["errors"][0]["code"] == code


def test_a_public_face_is_cached_until_its_card_changes(client, game):
    address = face_url(*golem())
    response = client.get(address)
    assert response["Content-Type"] == "image/svg+xml"
    assert response["Cache-Control"] == "public, max-age=31536000, s-maxage=3600, immutable"
    assert "Cookie" not in response.get("Vary", "")
    assert client.get(address, HTTP_IF_NONE_MATCH=response["ETag"]).status_code == 304
    save_card(
        actor=OPERATOR, game=game, card=game.cards.get(slug="golem"), given={**CARDS[0], "text": "Smash."}
    )
    assert face_url(*golem()) != address
    assert b"Smash." in client.get(address, HTTP_IF_NONE_MATCH=response["ETag"]).content
    assert client.get("/games/bells/cards/none/face.svg").status_code == 404


def test_a_private_game_shows_and_prints_nothing_to_outsiders(client, api, make_game, user):
    make_game(DEFINITION, CARDS, public=False, maintainer=user)
    addresses = [face_url(*golem()), png_url(*golem()), back_url(golem()[0])]
    answers = [*map(client.get, addresses), api.get(f"{GAME}/print/"), upload(api, b"1 Golem")]
    answers.append(api.post(f"{GAME}/export-deck/", {"list": LIST}))
    assert {answer.status_code for answer in answers} == {404}
    client.force_login(user)
    assert {client.get(address)["Cache-Control"] for address in addresses} == {"private, no-cache"}


def test_a_stored_image_is_used_and_an_outside_one_is_not(client, api, game):
    picture = io.BytesIO()
    Image.new("RGB", (88, 63), "lime").save(picture, "WEBP", lossless=True)
    with editing(OPERATOR, game):
        game.cards.update(revision=game.revision)
        Printing.objects.filter(card__game=game).delete()
        Printing.objects.create(card=game.cards.get(slug="golem"), image=store_image(picture.getvalue()))
        Printing.objects.create(card=game.cards.get(type="spell"), image_url="https://cards.example/a.png")
    catalogue, card = golem()
    assert face_url(catalogue, card).startswith("/media/")
    assert "face.svg" in face_url(catalogue, catalogue.cards[1])
    face = Image.open(io.BytesIO(client.get(png_url(catalogue, card)).content))
    assert (face.size, face.getpixel((315, 20))) == ((630, 880), (0, 255, 0))
    (page,) = PdfReader(io.BytesIO(api.get(f"{GAME}/print/").content)).pages
    assert len(page.images) == 1
    assert "Séance" in page.extract_text()
