"""A game's cards in memory: the one evaluator behind search, name lookup, validation and repair."""

from deckwright.cards.catalogue.catalogue import CardSet, Catalogue
from deckwright.cards.catalogue.columns import Mask

__all__ = ["CardSet", "Catalogue", "Mask"]
