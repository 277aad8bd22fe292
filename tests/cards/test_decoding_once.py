"""A scan is decoded once, however it is asked for and by however many."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageFile

from accounts.actors import OPERATOR
from cards import face_images, images
from cards.services import save_printing
from config.admission import Busy
from deckwright.core.memo import ByteMemo
from deckwright.drafts import pixels
from tests.pictures import png

DEFINITION = "format_version: 1\nslug: gulls\nname: Gulls\n"
SCAN_SIZE = (1501, 1600)
CARD = "/games/gulls/cards/gull/"


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


@pytest.fixture(scope="module")
def scan():
    Image.new("L", SCAN_SIZE, 90).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


@pytest.fixture
def decoded(monkeypatch):
    """The size of each image that is decoded."""
    sizes, prepare = [], ImageFile.ImageFile.load_prepare
    monkeypatch.setattr(
        ImageFile.ImageFile, "load_prepare", lambda image: (sizes.append(image.size), prepare(image))
    )
    return sizes


def pictured(make_game, scan, more=""):
    """A scan with no sizes, as release 1.0 stored it."""
    card = make_game(DEFINITION + more, [{"name": "Gull"}]).cards.get()
    name = images.store_image(scan, with_sizes=False)
    save_printing(actor=OPERATOR, card=card, given={}, image=name)
    return name


def test_an_upload_on_a_page_is_decoded_once(client, user, make_game, scan, decoded):
    make_game(DEFINITION, [{"name": "Gull"}], maintainer=user)
    client.force_login(user)
    saved = client.post(f"{CARD}printings/", {"upload": SimpleUploadedFile("gull.png", scan)})
    assert (saved.status_code, decoded) == (302, [SCAN_SIZE])


@pytest.mark.parametrize("more", ["", "face: {art: Picture}\n"], ids=["whole card", "illustration"])
def test_all_routes_share_one_decoding_and_a_face_asked_for_again_needs_none(
    client, make_game, scan, decoded, more
):
    name = pictured(make_game, scan, more)
    again = [f"{CARD}face.svg", f"/media/{name}?size=small", *([] if more else [f"{CARD}face.png"])]
    for address in (f"{CARD}face.png", "/api/v1/games/gulls/print/", *again):
        assert client.get(address).status_code == 200
    assert decoded.count(SCAN_SIZE) == 1
    decoded.clear()
    assert [client.get(address).status_code for address in again] == [200] * len(again)
    assert decoded == []


def test_many_at_once_decode_it_once(scan, decoded):
    name = images.store_image(scan, with_sizes=False)
    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(images.sized_image, [name] * 6, ["small", "normal", "large"] * 2))
    assert decoded == [SCAN_SIZE]


def test_a_small_image_does_not_wait_for_a_scan(scan):
    with ThreadPoolExecutor(1) as pool, pixels.opened(scan):
        assert pool.submit(pixels.settled, png(), 100).result(timeout=30).size == (6, 8)


def test_with_no_place_to_wait_a_browser_is_sent_to_the_original(client, make_game, scan, monkeypatch):
    def no_place():
        raise Busy

    name = pictured(make_game, scan)
    monkeypatch.setattr(images, "step_aside", no_place)
    monkeypatch.setattr(face_images, "_DRAWN", ByteMemo(0))
    answer = client.get(f"/media/{name}?size=small")
    assert (answer["Location"], answer["Cache-Control"]) == (f"/media/{name}", "no-store")
    assert "Too many requests are waiting" in client.get(f"{CARD}face.png").text
