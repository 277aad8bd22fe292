"""A card's picture as HTML. A page has dozens, and a template would be most of their cost."""

from functools import cache
from html import escape

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from cards.face_images import drawn_url, face_url
from deckwright.catalogue import Catalogue
from deckwright.core.card import Card, Printing
from web.kept import PARTS, edition_of


def card_face(
    catalogue: Catalogue,
    card: Card,
    lazy: bool = True,
    printing: Printing | None = None,
    size: str = "",
    face: int = 0,
) -> SafeString:
    """As wide as its container, and marked if the card is invented.

    Unless `size` says otherwise, a lazy picture is a `small` one in a grid, and any other is `normal`.
    """
    printing, face, size = printing or None, face or 0, size or ("small" if lazy else "normal")
    width, height = catalogue.definition.card_size
    source = face_url(catalogue, card, printing, size=size, face=face)
    drawn = source if "/face.svg?" in source else drawn_url(catalogue, card, printing, size=size, face=face)
    name = card.faces[face - 1].name if face else card.name
    more = f' data-drawn="{escape(drawn)}" referrerpolicy="no-referrer"' * (drawn != source)
    more += ' loading="lazy"' * lazy
    return mark_safe(
        f'<span class="face"><img src="{escape(source)}" alt="{escape(name)}" '
        f'width="{round(width * 8)}" height="{round(height * 8)}"{more}>{demo_mark(card)}</span>'
    )


def demo_mark(card: Card) -> SafeString:
    """The marks that follow the name of an invented card, and of one that is not current."""
    return _marks(bool(getattr(card, "demo", False)), getattr(card, "state", ""))


@cache
def _marks(demo: bool, state: str) -> SafeString:
    return render_to_string("includes/demo.html", {"card": {"demo": demo, "state": state}})


def grid_of(catalogue: Catalogue, shown: list[tuple[Card, Printing | None]]) -> SafeString:
    """List items: each card's picture, as a link to its page."""

    edition, items = edition_of(catalogue), []
    for card, printing in shown:
        query = f"?printing={printing.id}" if printing else ""
        if (item := PARTS.held(key := (edition, card.id, query))) is None:
            page = escape(f"/games/{catalogue.definition.slug}/cards/{card.slug}/{query}")
            item = PARTS.put(
                key, f'<li><a href="{page}">{card_face(catalogue, card, printing=printing)}</a></li>'
            )
        items.append(item)
    return mark_safe("".join(items))
