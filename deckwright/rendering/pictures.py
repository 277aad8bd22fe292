"""Stored images, made ready to draw. One that cannot be decoded gives None, so that a face can do without."""

import io
from functools import lru_cache

from PIL import Image, ImageOps

from deckwright.core.problems import InputError
from deckwright.drafts.pixels import opened, settled
from deckwright.rendering.shapes import Picture

_ICON_PIXELS = 96
_MOST_CROPPED = 2  # a picture this much longer than its window still fills it at full sharpness
_PIXELS_PER_UNIT = 1.2  # 300 dpi on the usual card
_REMEMBERED = 16  # images, so that one which is asked for again and again is decoded once


def scanned(content: bytes, width: int, height: int) -> Image.Image | None:
    """A stored image at a card's size, turned if it lies the other way, and never cropped or stretched."""
    if (image := _decoded(content, max(width, height))) is None:
        return None
    if (image.width - image.height) * (width - height) < 0:
        image = image.rotate(90, expand=True)
    scale = min(width / image.width, height / image.height)
    image = image.resize((max(1, round(scale * image.width)), max(1, round(scale * image.height))))
    card = Image.new("RGB", (width, height), "white")
    card.paste(image, ((width - image.width) // 2, (height - image.height) // 2), image)
    return card


def fitted_image(content: bytes, width: int, height: int) -> Image.Image:
    """`scanned`, or plain grey."""
    return scanned(content, width, height) or Image.new("RGB", (width, height), "grey")


@lru_cache(_REMEMBERED)
def fitted_png(content: bytes, width: int, height: int) -> bytes:
    return encoded(fitted_image(content, width, height), "PNG")


@lru_cache(_REMEMBERED)
def is_whole(content: bytes) -> bool:
    try:
        with opened(content) as image:
            image.load()
    except InputError:
        return False
    return True


@lru_cache(_REMEMBERED)
def covering(content: bytes, x: float, y: float, width: float, height: float) -> Picture | None:
    """Cropped to fill a rectangle. More goes from the bottom than the top, where heads are."""
    if (image := _decoded(content, round(_MOST_CROPPED * _PIXELS_PER_UNIT * max(width, height)))) is None:
        return None
    scale = min(_PIXELS_PER_UNIT, image.width / width, image.height / height)
    image = ImageOps.fit(
        image, (max(1, round(scale * width)), max(1, round(scale * height))), centering=(0.5, 0.3)
    )
    opaque = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return Picture(x, y, width, height, encoded(opaque, "JPEG"))


def icon(content: bytes) -> Picture | None:
    """One unit high, or less if it is very wide."""
    if (image := _decoded(content, 4 * _ICON_PIXELS)) is None:
        return None
    image.thumbnail((4 * _ICON_PIXELS, _ICON_PIXELS))
    height = min(1, 4 * image.height / image.width)
    return Picture(0, (1 - height) / 2, height * image.width / image.height, height, encoded(image, "PNG"))


def encoded(image: Image.Image, kind: str) -> bytes:
    output = io.BytesIO()
    image.save(output, kind, quality=92, compress_level=3)
    return output.getvalue()


def _decoded(content: bytes, longest: int) -> Image.Image | None:
    try:
        return settled(content, longest).convert("RGBA")
    except InputError:
        return None
