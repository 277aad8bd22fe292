"""Decoding an upload into plain pixels: upright, 8-bit sRGB, one frame and no metadata."""

import io
import math
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

import numpy
from PIL import ExifTags, Image, ImageCms

from deckwright.core.limits import LIMITS
from deckwright.core.problems import InputError, refuse

_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, LookupError, TypeError, struct.error)
_BAND_PIXELS = 1_000_000
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# A process holds one decoded scan at a time, however many threads it has. Small images do not wait for it.
_DECODING = threading.RLock()
_SMALL_PIXELS = 1500 * 1500


@contextmanager
def opened(content: bytes) -> Iterator[Image.Image]:
    """An image within the limit on pixels. Damage that shows inside the block is refused too."""
    with _undecoded(content) as image, _DECODING if math.prod(image.size) > _SMALL_PIXELS else nullcontext():
        yield image


def format_of(content: bytes) -> str:
    with _undecoded(content) as image:
        return image.format or ""


@contextmanager
def _undecoded(content: bytes) -> Iterator[Image.Image]:
    # About large images, and damaged EXIF. `catch_warnings` is not safe among threads.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP", "GIF")) as image:
            LIMITS.enforce("image_pixels", image.width * image.height, "The image has {} pixels")
            yield image
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise LIMITS.exceeded("image_pixels", "The image has too many pixels") from None
    except _DAMAGE:
        raise refuse("bad_image", "This is not a whole PNG, JPEG, WebP or GIF image.") from None


def settled(content: bytes, longest: int) -> Image.Image:
    """RGB, or RGBA if anything shows through, with no side over `longest`."""
    with opened(content) as source:
        source.draft(None, _within(source.size, longest))
        source.load()
        turn, profile = _turn(source), source.info.get("icc_profile")
        image = _reduced(source, max(1, max(source.size) // longest))
    del source  # a WebP's decoder holds two more copies
    image = _in_srgb(shrunk(image, longest), profile)
    if image.mode == "RGBA" and image.getchannel("A").getextrema() == (255, 255):
        image = image.convert("RGB")
    image = image if turn is None else image.transpose(turn)
    image.info = {}
    return image


def shrunk(image: Image.Image, longest: int) -> Image.Image:
    """Never enlarged."""
    return image.resize(_within(image.size, longest), Image.Resampling.LANCZOS)


def _within(size: tuple[int, int], longest: int) -> tuple[int, int]:
    scale = min(1, longest / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _turn(image: Image.Image) -> Image.Transpose | None:
    try:
        return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except _DAMAGE:
        return None


def _reduced(source: Image.Image, factor: int) -> Image.Image:
    """Converted a band at a time, so that there is never a second copy at full size."""
    mode = "CMYK" if source.mode == "CMYK" else "RGBA" if source.has_transparency_data else "RGB"
    image = Image.new(mode, (math.ceil(source.width / factor), math.ceil(source.height / factor)))
    rows = factor * max(1, _BAND_PIXELS // (source.width * factor))
    for top in range(0, source.height, rows):
        band = source.crop((0, top, source.width, min(top + rows, source.height)))
        band = _in_eight_bits(band) if band.mode.startswith("I") else band
        image.paste(band.convert(mode).reduce(factor), (0, top // factor))
    return image


def _in_eight_bits(grey: Image.Image) -> Image.Image:
    """Pillow's own conversion clips, which leaves all but the darkest greys white."""
    levels = numpy.asarray(grey)
    image = Image.fromarray((levels >> 8).astype(numpy.uint8))
    if (clear := grey.info.get("transparency")) is not None:
        image.putalpha(Image.fromarray(levels != clear))
    return image


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """A profile that is damaged, or is for another kind of image, is passed over."""
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile:
        with suppress(ImageCms.PyCMSError, *_DAMAGE):
            given, wanted = ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, given, wanted, outputMode=mode) or image
    return image.convert(mode)
