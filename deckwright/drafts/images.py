"""Checking a card's image, and making its sizes."""

import hashlib
import io

from PIL import Image

from deckwright.drafts.pixels import format_of, opened, settled, shrunk

# The longer side, in pixels. `large` prints at 300 dpi on cards of up to 127 mm.
SIZES = {"small": 560, "normal": 1000, "large": 1500}

_QUALITY = {"small": 78, "normal": 84, "large": 92}
_EXTENSIONS = {"PNG": "png", "JPEG": "jpg", "MPO": "jpg", "WEBP": "webp", "GIF": "gif"}
_FLAT_COLOURS = 64  # line art has so few, and is both sharper and smaller with no loss


def image_name(content: bytes) -> str:
    """Check an image, and give its `stored_name`."""
    with opened(content) as image:
        image.draft(None, (64, 64))
        image.load()
    return stored_name(content)


def stored_name(content: bytes) -> str:
    """By its content: the name cannot be guessed, and its file never changes. No pixel is decoded."""
    extension = _EXTENSIONS[format_of(content)]
    digest = hashlib.sha256(content).hexdigest()[:40]
    return f"cards/{digest[:2]}/{digest}.{extension}"


def image_sizes(content: bytes) -> dict[str, bytes]:
    """A WebP for each of `SIZES`."""
    image, made = settled(content, max(SIZES.values())), {}
    for size in reversed(SIZES):
        image = shrunk(image, SIZES[size])
        made[size] = _as_webp(image, _QUALITY[size])
    return made


def _as_webp(image: Image.Image, quality: int) -> bytes:
    output = io.BytesIO()
    image.save(output, "WEBP", quality=quality, method=2, lossless=bool(image.getcolors(_FLAT_COLOURS)))
    return output.getvalue()
