"""What a token may do. Each route needs one scope: `read`, or for a write the `write_scope` of its view.

A view that names none has its app's. With neither, only a token that has every scope gets in.
"""

from collections.abc import Collection
from typing import Any

from django.apps import apps
from rest_framework.permissions import SAFE_METHODS

from deckwright.core.problems import refuse
from deckwright.core.text import listed

READ = "read"
SCOPES = {
    READ: "Read what you can see, and check decks",
    "decks": "Save and delete your decks",
    "collection": "Change your collection",
    "events": "Run events and register for them",
    "play": "Play matches",
    "cards": "Change your games’ cards, sets and lists",
    "games": "Make, redefine and delete games, and manage their people",
    "community": "Report, moderate, and change the site’s settings",
}
ANY_WRITE = tuple(scope for scope in SCOPES if scope != READ)


def read_scopes(given: Collection[str]) -> list[str]:
    if unknown := [each for each in given if each not in SCOPES]:
        message = f"“{unknown[0][:40]}” is not one of {listed(list(SCOPES), 'or', most=len(SCOPES))}."
        raise refuse("unknown_scope", message, field="scopes")
    return [scope for scope in SCOPES if scope in given]


def scopes_for(view: Any, method: str) -> tuple[str, ...] | None:
    """A request needs any one of these. None for a route that every token may use."""
    if getattr(view, "needs_no_scope", False):
        return None
    if method in SAFE_METHODS:
        return (READ,)
    app = apps.get_containing_app_config(type(view).__module__)
    needed = getattr(view, "write_scope", getattr(app, "write_scope", ()))
    return (needed,) if isinstance(needed, str) else needed
