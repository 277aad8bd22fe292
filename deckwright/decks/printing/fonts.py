"""The fonts, which come from Python packages, and how wide text is in them."""

import io
import unicodedata
from functools import cache, lru_cache
from itertools import groupby

import noto_cjk_sans_jp_regular
import pymupdf_fonts
from PIL import ImageFont
from reportlab.pdfbase.ttfonts import TTFontFile

REGULAR, BOLD = "figo", "figbo"  # FiraGO: Latin, Greek, Cyrillic, Arabic, Hebrew, Thai and more
CJK = "cjk"  # the last resort, which draws a box for a character that it lacks too
_SYMBOLS = ("symbol2", "symbol1", "math")
_FIRST_CJK = 0x2E80
_LAST_CJK = 0xFFFF


@cache
def font_file(font: str) -> bytes:
    return noto_cjk_sans_jp_regular.FONT_PATH.read_bytes() if font == CJK else pymupdf_fonts.myfont(font)


@lru_cache(maxsize=32)
def raster_font(font: str, size: int) -> ImageFont.FreeTypeFont:
    # Given a path, FreeType maps the large font rather than copying it for each size.
    source = str(noto_cjk_sans_jp_regular.FONT_PATH) if font == CJK else io.BytesIO(font_file(font))
    return ImageFont.truetype(source, size)


def runs(text: str, bold: bool) -> list[tuple[str, str]]:
    """The text in pieces, each with the font that has its characters."""
    return [(font, "".join(run)) for font, run in groupby(text, lambda each: _glyph(each, bold)[0])]


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * sum([_glyph(character, bold)[1] for character in text])


def printable(text: str) -> str:
    """One line of composed characters, without those that draw nothing or that XML forbids."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(each for each in text if each.isprintable() and not "\ufe00" <= each <= "\ufe0f")


@lru_cache(maxsize=20_000)
def _glyph(character: str, bold: bool) -> tuple[str, float]:
    """A character's font, and its width at size 1."""
    code = ord(character)
    if not _FIRST_CJK <= code <= _LAST_CJK or unicodedata.east_asian_width(character) not in "WFH":
        for font in (BOLD if bold else REGULAR, *_SYMBOLS):
            if (width := _widths(font).get(code)) is not None:
                return font, width / 1000
    return CJK, 0.5 if unicodedata.east_asian_width(character) == "H" else 1.0


@cache
def _widths(font: str) -> dict[int, float]:
    return TTFontFile(io.BytesIO(font_file(font))).charWidths
