"""A small game, and what fills it."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

DEFINITION = 'format_version: 1\nslug: gulls\nname: Gulls\nsymbols:\n  "[c]": {name: coin, icon: coin.png}\n'
GAME = "/api/v1/games/gulls/"
IMAGE_BYTES = 1_000


def picture(name, shade, size=IMAGE_BYTES):
    """An upload of exactly this size, which is another image for each shade."""
    Image.new("L", (6, 8), shade).save(content := io.BytesIO(), "PNG")
    return SimpleUploadedFile(f"{name}.png", content.getvalue().ljust(size, b"\0"))


def upload(client, names, *images, game="gulls", **fields):
    sheet = SimpleUploadedFile("cards.csv", "\n".join(["name", *names]).encode())
    given = {"file": [sheet, *images], **fields}
    return client.post(f"/api/v1/games/{game}/import/", given, format="multipart")


def refused_for(response):
    """The variable that a refusal names."""
    assert response.status_code == 400, response.content
    [error] = response.json()["errors"]
    return error["detail"].partition("(DECKWRIGHT_LIMIT_")[2].partition(")")[0].lower()


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())
