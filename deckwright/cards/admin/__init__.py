"""The card editor's admin: a game's attributes are real columns, filters and form fields."""

from deckwright.cards.admin import cards, printings, sets

__all__ = ["cards", "printings", "sets"]
