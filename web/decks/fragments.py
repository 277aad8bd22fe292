"""Small templates, rendered once for each set of values.

A click in the builder changes a row or two of the dozens that it sends, and rendering is most of its cost.
"""

from collections.abc import Hashable, Iterable

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from deckwright.catalogue import Catalogue
from web.kept import kept


class Fragments:
    """A catalogue's fragments. A template sees only the values that key it, so none can be stale."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def render(self, name: str, **values: Hashable) -> SafeString:
        return kept(
            self._catalogue,
            (name, *values.items()),
            lambda: render_to_string(f"decks/{name}.html", {"catalogue": self._catalogue, **values}),
        )


def joined(fragments: Iterable[SafeString]) -> SafeString:
    return mark_safe("".join(fragments))
