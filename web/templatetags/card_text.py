"""Card text and values, as their game marks them up. A page that uses these links `web/card_text.css`."""

from functools import partial

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from cards.face_images import game_image_url
from deckwright.catalogue import Catalogue
from deckwright.core.card import Value
from deckwright.definition.schema import Definition
from deckwright.markup import markup_of
from deckwright.markup.html import symbol_html
from deckwright.query.fields import Field
from deckwright.rendering.looks import icon_of, look_of

register = template.Library()

# The label keeps the page's own colour, so it can be read in either theme whatever colour the game gives.
_SWATCH = (
    '<svg class="value-swatch" viewBox="0 0 10 10" aria-hidden="true">'
    '<circle cx="5" cy="5" r="4.5" fill="{}"/></svg>'
)


@register.simple_tag
def card_text(catalogue: Catalogue, text: str | None) -> SafeString:
    """Rules text, flavour or a ruling, to go inside a paragraph."""
    return mark_safe(markup_of(catalogue.definition).html(text or "", partial(_icon_url, catalogue)))


@register.filter
def marked_up(text: object, definition: Definition) -> SafeString:
    """Where there is no catalogue, as in a match: symbols are badges, and never uploaded icons."""
    return mark_safe(markup_of(definition).html(str(text)))


@register.simple_tag
def value_badge(catalogue: Catalogue, field: Field | str, value: Value | None) -> SafeString:
    """A value's label, after its symbol or colour. `field` may be a key, and `value` a list."""
    found = catalogue.fields.require(field) if isinstance(field, str) else field
    values = value if isinstance(value, list | tuple) else [] if value in (None, "") else [value]
    return mark_safe(", ".join(_badge(catalogue, found, each) for each in values if each is not None))


def _badge(catalogue: Catalogue, field: Field, value: Value) -> SafeString:
    look = look_of(catalogue, field, value)
    label = card_text(catalogue, look.label)
    if look.token:
        symbol = mark_safe(symbol_html(look.token.symbol, partial(_icon_url, catalogue)))
        sign = format_html('<span class="value-symbol" aria-hidden="true">{}</span>', symbol)
    elif look.colour:
        sign = format_html(_SWATCH, look.colour)
    else:
        return label
    return format_html('<span class="value-badge">{}{}</span>', sign, label)


def _icon_url(catalogue: Catalogue, name: str) -> str | None:
    if icon_of(catalogue, name) is None:
        return None
    return game_image_url(catalogue, name)
