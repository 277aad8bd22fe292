"""The numbers beside a card that a site's search can name. An app declares its own in `card_figures`."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from django.apps import apps
from django.utils.module_loading import import_string

from accounts.actors import Actor
from deckwright.catalogue import Catalogue
from deckwright.query import Vocabulary
from deckwright.query.fields import Figure

READ_FIGURES = "deckwright.figures"  # in a request's `META`: those that it has read


def vocabulary_for(request: Any, catalogue: Catalogue) -> Vocabulary:
    own = catalogue.vocabulary
    return Vocabulary(own.fields, own.formats, (), own.known_values, (), _Figures(request, catalogue))


def figure_labels(catalogue: Catalogue) -> dict[str, str]:
    """Without those whose names the game has taken for its own."""
    return {name: label for name, (label, _) in _declared().items() if not catalogue.fields.find(name)}


@cache
def _declared() -> dict[str, tuple[str, Callable[[Actor, Catalogue], Any]]]:
    return {
        name: (label, import_string(reader))
        for app in apps.get_app_configs()
        for name, (label, reader) in getattr(app, "card_figures", {}).items()
    }


class _Figures(Mapping[str, Callable[[], Figure]]):
    """Nothing is done until one is named, since every search makes one of these."""

    def __init__(self, request: Any, catalogue: Catalogue) -> None:
        self._request, self._catalogue = request, catalogue

    def __getitem__(self, name: str) -> Callable[[], Figure]:
        label, reader = _declared()[name]

        def read() -> Figure:
            known, key = self._request.META.setdefault(READ_FIGURES, {}), (name, self._catalogue.original)
            if key not in known:
                numbers = reader(self._request.user, self._catalogue.original)
                known[key] = Figure(name, label, "number", "card", hidden=True, numbers=numbers)
            return known[key]

        return read

    def __iter__(self) -> Iterator[str]:
        return iter(_declared())

    def __len__(self) -> int:
        return len(_declared())
