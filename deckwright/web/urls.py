"""Every page, by the part of the site that it belongs to."""

from importlib import import_module

from django.urls import include, path

_PARTS = [
    "web.browse.urls",
    "web.accounts.urls",
    "web.bring.urls",
    "web.decks.urls",
    "web.play.urls",
    "decks.faces",
]


def _present(part: str) -> bool:
    try:
        return import_module(f"deckwright.{part}") is not None
    except ModuleNotFoundError:
        return False


urlpatterns = [path("", include(f"deckwright.{part}")) for part in _PARTS if _present(part)]
