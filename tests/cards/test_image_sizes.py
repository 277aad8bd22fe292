"""An upload is settled once, and everything afterwards uses its sizes."""

import errno
import io
import random
import re
from pathlib import Path

import pytest
from PIL import Image, ImageCms
from pypdf import PdfReader

from accounts.actors import OPERATOR
from cards import images
from cards.catalogue_cache import open_catalogue
from cards.editing import editing
from cards.face_images import face_url, png_url, stored_image
from cards.images import store_image
from cards.models import Game, Printing
from config import environment
from config.image_hosts import may_load
from deckwright.core.problems import InputError
from deckwright.drafts.images import image_name, image_sizes
from tests.pictures import png

DEFINITION = "format_version: 1\nslug: gulls\nname: Gulls\n"
RED, BLUE = (255, 0, 0), (0, 0, 255)


def saved(image, kind="PNG", **options):
    output = io.BytesIO()
    image.save(output, kind, **options)
    return output.getvalue()


def read(content):
    return Image.open(io.BytesIO(content))


def filled(colour, mode="RGB", size=(63, 88)):
    return Image.new(mode, size, colour)


def near(found, wanted):
    return all(abs(one - other) < 6 for one, other in zip(found, wanted, strict=True))


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path


@pytest.fixture
def gull(make_game):
    """Makes a card with these printings, and gives its catalogue and itself."""

    def make(*printings, more="", faces=()):
        game = make_game(DEFINITION + more, [{"name": "Gull"}])
        with editing(OPERATOR, game):
            game.cards.update(revision=game.revision, faces=list(faces))
            Printing.objects.all().delete()
            for number, values in enumerate(printings):
                Printing.objects.create(card=game.cards.get(), number=number, **values)
        catalogue = open_catalogue(OPERATOR, "gulls")
        return catalogue, catalogue.cards[0]

    return make


@pytest.mark.parametrize(
    ("content", "colour"),
    [
        (saved(filled(0x8000, "I;16")), (128, 128, 128)),
        (saved(filled(0x8000, "I;16"), transparency=0x8000), None),
        (saved(filled((0, 255, 255, 0), "CMYK"), "JPEG"), RED),
        (saved(filled(RED).quantize()), RED),
        (saved(filled(RED).quantize(), transparency=0), None),
        (saved(filled((90, 128), "LA")), (90, 90, 90, 128)),
        (saved(filled(1, "1")), (255, 255, 255)),
        (saved(filled(RED), "GIF", save_all=True, append_images=[filled(BLUE)]), RED),
        (saved(filled(RED), "WEBP", save_all=True, append_images=[filled(BLUE)]), RED),
        (saved(filled(RED), exif=b"Exif\0\0not a TIFF header"), RED),
        (saved(filled(RED), "JPEG", exif=b"Exif\0\0II*\0\xff\xff"), RED),
        (saved(filled(RED), icc_profile=b"damaged"), RED),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_every_kind_of_image_keeps_its_colour(content, colour):
    for image in map(read, image_sizes(content).values()):
        assert (image.size, image.n_frames) == ((63, 88), 1)
        assert near(image.getpixel((9, 9)), colour) if colour else image.getpixel((9, 9))[3] == 0


def test_sizes_are_upright_bounded_and_without_metadata():
    scan, exif = filled(BLUE, size=(3200, 400)), Image.Exif()
    scan.paste(RED, (0, 0, 1600, 400))
    exif.update({0x0112: 6, 0x010F: "Secret camera"})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    sizes = image_sizes(saved(scan, exif=exif, icc_profile=profile))
    assert {size: read(each).height for size, each in sizes.items()} == {
        "small": 560,
        "normal": 1000,
        "large": 1500,
    }
    for content in sizes.values():
        image = read(content)
        assert near(image.getpixel((5, 5)), RED)
        assert near(image.getpixel((image.width - 1, image.height - 1)), BLUE)
        assert not re.search(b"Secret|EXIF|ICCP", content)


def test_whatever_is_accepted_gets_its_sizes():
    chance, outcomes = random.Random(1), set()
    exif = Image.Exif()
    exif[0x0112] = 3
    for kind in ("PNG", "JPEG", "WEBP", "GIF"):
        whole = saved(Image.linear_gradient("L").resize((16, 16)), kind, exif=exif)
        for _ in range(60):
            content = bytearray(whole)
            content[chance.randrange(len(content))] = chance.randrange(4)
            try:
                image_name(bytes(content))
            except InputError:
                outcomes.add("refused")
            else:
                outcomes.add(len(image_sizes(bytes(content))))
    assert outcomes == {"refused", 3}


def test_no_request_decodes_the_upload_again(client, gull, monkeypatch):
    content = saved(filled(0x8000, "I;16"), exif=b"Exif\0\0damaged")
    catalogue, card = gull({"image": store_image(content)})
    monkeypatch.setattr(images, "image_sizes", None)
    assert client.get(card.printings[0].image).getvalue() == content
    small = face_url(catalogue, card, size="small")
    assert client.get(small)["Content-Type"] == "image/webp"
    for address in ("/", "/games/gulls/", "/games/gulls/cards/"):
        assert f'src="{small}"' in client.get(address).text
    assert f'src="{face_url(catalogue, card)}"' in client.get("/games/gulls/cards/gull/").text
    assert near(read(client.get(png_url(catalogue, card)).content).getpixel((300, 400)), (128,) * 3)
    (page,) = PdfReader(io.BytesIO(client.get("/api/v1/games/gulls/print/").content)).pages
    assert near(page.images[0].image.getpixel((300, 400)), (128,) * 3)
    assert client.get(f"{card.printings[0].image}?size=../x").status_code == 404


@pytest.mark.parametrize(
    "spoil",
    [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:20])],
    ids=["as release 1.0 stored it", "cut short"],
)
def test_sizes_that_are_lost_are_made_once(client, gull, media, monkeypatch, spoil):
    catalogue, card = gull({"image": store_image(png())})
    for path in media.glob("sizes/**/*.webp"):
        spoil(path)
    assert read(client.get(face_url(catalogue, card)).content).getpixel((0, 0)) == RED
    monkeypatch.setattr(images, "image_sizes", None)
    assert read(stored_image(card)).getpixel((0, 0)) == RED


def test_a_damaged_image_is_drawn_until_it_is_uploaded_again(client, gull, media):
    catalogue, card = gull({"image": (name := store_image(png()))})
    for path in media.glob("sizes/**/*.webp"):
        path.write_bytes(path.read_bytes()[:8].ljust(path.stat().st_size, b"x"))
    (media / name).write_bytes(b"x" * len(png()))
    assert client.get(png_url(catalogue, card)).status_code == 200
    assert (
        "Gull"
        in PdfReader(io.BytesIO(client.get("/api/v1/games/gulls/print/").content)).pages[0].extract_text()
    )
    assert client.get(face_url(catalogue, card)).status_code == 404
    store_image(png())
    assert read(client.get(face_url(catalogue, card, size="small")).content).getpixel((0, 0)) == RED
    assert (media / name).read_bytes() == png()


def test_a_full_disk_refuses_uploads_and_still_shows_images(client, gull, media, monkeypatch):
    def full(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    catalogue, card = gull({"image": (name := store_image(png()))})
    for path in media.glob("sizes/**/*.webp"):
        path.unlink()
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError, match="No space left"):
        store_image(saved(filled(BLUE)))
    assert read(client.get(face_url(catalogue, card)).content).getpixel((0, 0)) == RED
    monkeypatch.setattr(images, "image_sizes", None)  # they cannot be stored, and are still made only once
    assert read(client.get(png_url(catalogue, card)).content).getpixel((300, 400)) == RED
    assert [path for path in media.rglob("*") if path.is_file()] == [media / name]


def test_a_printing_shows_its_own_image(client, gull, settings):
    settings.IMAGE_HOSTS = ("cards.example",)
    back = {"name": "Tern", "type": "", "text": "", "attributes": {}}
    catalogue, card = gull(
        {"image": store_image(png())},
        {"image_url": "https://cards.example/a.png"},
        {"image_url": "https://other.example/a.png", "flavour": "Salt"},
        {"flavour": "Sand"},
        faces=[back],
    )
    stored, outside, drawn, _ = card.printings
    assert face_url(catalogue, card) == face_url(catalogue, card, stored) == f"{stored.image}?size=normal"
    assert face_url(catalogue, card, outside) == outside.image_url
    assert stored_image(card, outside) is None
    assert "Salt" in client.get(face_url(catalogue, card, drawn)).text
    assert "<title>Tern" in client.get(face_url(catalogue, card, stored, face=1)).text
    for query in ("printing=none", "face=2", "face=-1", "face=²", "size=huge"):
        assert client.get(f"/games/gulls/cards/gull/face.svg?{query}").status_code == 404
    assert "img-src 'self' data: https://cards.example;" in client.get("/")["Content-Security-Policy"]


def test_a_drawn_face_is_in_the_page_language(client, gull):
    catalogue, card = gull()
    game = Game.objects.get()
    with editing(OPERATOR, game):
        game.cards.get().translations.create(language="de", name="Möwe")
    catalogue = open_catalogue(OPERATOR, "gulls")
    assert "<title>Möwe" in client.get(face_url(catalogue.in_language("de"), card)).text
    assert "<title>Gull" in client.get(face_url(catalogue, card)).text


def test_a_card_is_drawn_round_an_illustration(client, gull):
    catalogue, card = gull({"image": store_image(saved(filled(BLUE)))}, more="face: {art: Picture}\n")
    drawing = client.get(face_url(catalogue, card, size="small")).text
    assert "<title>Gull" in drawing
    assert "data:image/" in drawing
    face = read(client.get(png_url(catalogue, card)).content)
    assert near(face.getpixel((315, 220)), BLUE)
    assert not near(face.getpixel((315, 800)), BLUE)
    assert "face.svg?size=small" in client.get("/").text


def test_only_https_on_exactly_a_listed_host_is_shown(settings):
    settings.IMAGE_HOSTS = ("cards.example",)
    assert may_load("https://CARDS.example:443/a b.png?x=1")
    hosts = [
        "cards.example.test",
        "x.cards.example",
        "xcards.example",
        "cards.example:8",
        "cards.example@x.test",
    ]
    hosts += ["x.test\\@cards.example", "x.test#cards.example", "card\N{LATIN SMALL LETTER LONG S}.example"]
    others = ["http://cards.example/a.png", "//cards.example/a.png", "javascript:https://cards.example/", ""]
    assert not list(filter(may_load, [*others, *(f"https://{host}/a.png" for host in hosts)]))


def test_the_hosts_are_checked_at_start_up(monkeypatch):
    monkeypatch.setenv("HOSTS", "A.example, b-2.example a.example")
    assert environment.host_names("HOSTS") == ("a.example", "b-2.example")
    for word in (
        "*",
        "*.example",
        "https://a.example",
        "a.example/x",
        "a.example;script-src",
        "a.example:80",
    ):
        monkeypatch.setenv("HOSTS", word)
        with pytest.raises(SystemExit, match="must list host names"):
            environment.host_names("HOSTS")
