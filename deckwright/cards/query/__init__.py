"""The query language: text becomes a tree, and the tree is bound to a game's fields."""

from deckwright.cards.query.binding import Vocabulary, bind
from deckwright.cards.query.english import describe
from deckwright.cards.query.fields import Field, Fields
from deckwright.cards.query.parser import parse, quote

__all__ = ["Field", "Fields", "Vocabulary", "bind", "describe", "parse", "quote"]
