"""Icons and card backs, through the API, the Manage page and the admin."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from deckwright.core.limits import LIMITS
from deckwright.drafts.game_images import settle_game_image
from tests.pictures import png

DEFINITION = """\
format_version: 1
slug: gulls
name: Gulls
symbols:
  "[coin]": {name: coin, icon: icons/coin.png}
  "[up]": {name: up, icon: ../up.png}
face: {back: back.jpg}
"""
IMAGES = "/api/v1/games/gulls/images/"
SVG = b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def file(name, content=None):
    return SimpleUploadedFile(name, png() if content is None else content)


@pytest.fixture
def game(make_game, user):
    return make_game(DEFINITION, [{"name": "Gull"}], maintainer=user)


@pytest.mark.parametrize(("is_back", "size"), [(False, (64, 128)), (True, (525, 1050))])
def test_an_image_is_bounded_keeps_only_pixels_and_settles_once(is_back, size):
    content = io.BytesIO()
    Image.linear_gradient("L").resize((600, 1200)).save(content, "JPEG", comment="<script>")
    settled = settle_game_image(content.getvalue() + b"<script>", is_back=is_back)
    assert Image.open(io.BytesIO(settled)).size == size
    assert b"<script>" not in settled
    assert settle_game_image(settled, is_back=is_back) == settled


def test_upload_list_serve_and_delete(game, user, api_as, client):
    api = api_as(user)
    assert [each["url"] for each in api.get(IMAGES).json()["results"]] == [None] * 3
    coin = api.put(f"{IMAGES}icons/coin.png/", {"file": file("any.png")}, format="multipart").json()
    assert (coin["symbols"], coin["is_back"]) == (["[coin]"], False)
    served = client.get(coin["url"])
    assert (served["Content-Type"], served["Cache-Control"]) == (
        "image/png",
        "public, max-age=31536000, s-maxage=3600, immutable",
    )
    assert client.get(coin["url"], HTTP_IF_NONE_MATCH=served["ETag"]).status_code == 304
    saved = api.post(IMAGES, {"file": [file("Back.png"), file("coin.webp")]}, format="multipart").json()[
        "saved"
    ]
    assert [each["name"] for each in saved] == ["icons/coin.png", "back.jpg"]
    assert saved[0]["url"] != coin["url"]
    back = Image.open(io.BytesIO(client.get("/games/gulls/back.png").content))
    assert back.getpixel((315, 440)) == pytest.approx((255, 0, 0), abs=3)
    assert [api.delete(f"{IMAGES}icons/coin.png/").status_code for _ in range(2)] == [204, 404]
    assert client.get(coin["url"]).status_code == 404


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("coin.svg", SVG, "coin.svg: An SVG can carry script"),
        ("coin.png", b"<html>", "coin.png: This is not a whole PNG"),
        ("bak.jpg", None, "Did you mean “back.jpg”?"),
        ("up.png", None, "cannot be a file’s name"),
        ("back.gif", None, "is also for “back.jpg”"),
    ],
)
def test_one_bad_file_saves_none(game, user, api_as, name, content, words):
    answer = api_as(user).post(IMAGES, {"file": [file("back.png"), file(name, content)]}, format="multipart")
    assert words in answer.json()["errors"][0]["detail"]
    assert not game.images.exists()


def test_there_is_a_cap(game, user, api_as, monkeypatch):
    monkeypatch.setattr(LIMITS, "game_images", 1)
    names = ("coin.png", "coin.png", "back.png")
    answers = [api_as(user).post(IMAGES, {"file": file(name)}, format="multipart") for name in names]
    assert [answer.status_code for answer in answers] == [200, 200, 400]


def test_the_admin_adds_replaces_and_deletes(game, staff, client):
    client.force_login(staff)
    address = "/admin/cards/gameimage/"
    given = {"game": game.pk, "name": "back.jpg"}
    assert "An SVG can carry" in client.post(f"{address}add/", {**given, "file": file("a.svg", SVG)}).text
    assert (
        "names no image" in client.post(f"{address}add/", {**given, "name": "x", "file": file("a.png")}).text
    )
    assert (
        "/games/gulls/images/back.jpg"
        in client.post(f"{address}add/", {**given, "file": file("a.png")}, follow=True).text
    )
    game.images.update(content=b"")
    pk = game.images.get().pk
    assert client.get(f"{address}{pk}/change/").status_code == 200
    client.post(f"{address}{pk}/change/", {"file": file("a.png")})
    assert bytes(game.images.get().content) == settle_game_image(png(), is_back=True)
    client.post(f"{address}{pk}/delete/", {"post": "yes"})
    assert not game.images.exists()
