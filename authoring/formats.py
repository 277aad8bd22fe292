"""Changing one format. Formats live in the definition, so each change is an edit to its text."""

from collections.abc import Callable, Mapping
from typing import Any

from accounts.actors import Actor
from authoring.games import update_game
from cards.models import Game
from deckwright.core.problems import refuse


def save_format(*, actor: Actor, game: Game, slug: str, given: Mapping[str, Any], new: bool = False) -> None:
    """Add a format, or set the given keys of one; a null key is removed."""

    def edit(formats: dict[str, Any]) -> None:
        if new and slug in formats:
            raise refuse("duplicate_slug", f"This game already has a format “{slug}”.", field="slug")
        format = formats[slug] = formats.get(slug) or {}
        for key, value in given.items():
            if value is None:
                format.pop(key, None)
            else:
                format[key] = value

    _edit_formats(actor, game, edit)


def delete_format(*, actor: Actor, game: Game, slug: str) -> None:
    def edit(formats: dict[str, Any]) -> None:
        formats.pop(slug, None)
        if not formats:
            raise refuse("last_format", "A game keeps at least one format.")

    _edit_formats(actor, game, edit)


def _edit_formats(actor: Actor, game: Game, edit: Callable[[dict[str, Any]], None]) -> None:
    def edit_document(document: Any) -> None:
        document["formats"] = document.get("formats") or {game.definition.default_format: {}}
        edit(document["formats"])

    update_game(actor=actor, game=game, text=lambda: game.read_source().edited(edit_document))
