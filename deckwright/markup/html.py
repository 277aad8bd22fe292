"""Pieces as HTML that may stand wherever words may. Colours are SVG attributes, as pages forbid `style`."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape

from deckwright.definition.display import Symbol
from deckwright.definition.paths import SIDE
from deckwright.markup.badges import badge_of, path_data
from deckwright.markup.pieces import Piece, Style, Token, Words

IconUrl = Callable[[str], str | None]

_TAGS = {Style.BOLD: "strong", Style.ITALIC: "em", Style.UNDERLINED: "u"}
_SYMBOL_ROOM = 50_000  # characters of HTML for one text's symbols; those after it stay as written


def as_html(pieces: Iterable[Piece], icon_url: IconUrl | None) -> str:
    written, room = [], _SYMBOL_ROOM
    for piece in pieces:
        if isinstance(piece, Words):
            text = escape(piece.text)
            for style in piece.style:
                text = f"<{_TAGS[style]}>{text}</{_TAGS[style]}>"
            written.append(text)
        elif isinstance(piece, Token):
            written.append(symbol_html(piece.symbol, icon_url) if room > 0 else escape(piece.written))
            room -= len(written[-1])
        else:
            written.append('<span class="card-rule" role="separator"></span>' if piece.ruled else "<br>")
    return "".join(written)


def symbol_html(symbol: Symbol, icon_url: IconUrl | None) -> str:
    if symbol.icon and icon_url and (address := icon_url(symbol.icon)):
        name = escape(symbol.name)
        return f'<img class="card-symbol" src="{escape(address)}" alt="{name}" title="{name}" height="16">'
    return _badge_html(symbol)


@lru_cache(maxsize=2048)
def _badge_html(symbol: Symbol) -> str:
    badge, name = badge_of(symbol), escape(symbol.name)
    ink = badge.ink or "currentColor"
    shapes = [f'<path d="{path_data((edge,))}" fill="{colour}"/>' for edge, colour in badge.backdrop]
    if badge.backdrop:
        shapes.append(f'<path class="card-symbol-edge" d="{path_data(badge.backdrop[0][:1])}" fill="none"/>')
    if badge.contours:
        shapes.append(f'<path d="{path_data(badge.contours)}" fill="{ink}" fill-rule="evenodd"/>')
    else:
        shapes.append(
            f'<text x="{badge.width / 2:.0f}" y="{badge.baseline:.0f}" font-size="{badge.letter_size:.0f}" '
            f'fill="{ink}" text-anchor="middle" textLength="{badge.letters_width:.0f}" '
            f'lengthAdjust="spacingAndGlyphs">{escape(badge.letters)}</text>'
        )
    return (
        f'<svg class="card-symbol" role="img" aria-label="{name}" viewBox="0 0 {badge.width:.0f} {SIDE}" '
        f'width="{badge.width / SIDE:.2f}em" height="1em"><title>{name}</title>{"".join(shapes)}</svg>'
    )
