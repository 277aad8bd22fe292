from cards.models.cards import Card, CardQuerySet, CardSet, FormerSlug, Printing, Ruling, new_printing_key
from cards.models.games import Game, GameImage, GameQuerySet, ParsedDefinition
from cards.models.history import Change, DeletedCard, Release
from cards.models.translations import TranslatedLabel, Translation

__all__ = [
    "Card",
    "CardQuerySet",
    "CardSet",
    "Change",
    "DeletedCard",
    "FormerSlug",
    "Game",
    "GameImage",
    "GameQuerySet",
    "ParsedDefinition",
    "Printing",
    "Release",
    "Ruling",
    "TranslatedLabel",
    "Translation",
    "new_printing_key",
]
