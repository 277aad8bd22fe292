"""Deck files of every kind, read and written without Django."""

from deckwright.decks.files.listing import DeckFile
from deckwright.decks.files.reading import read_deck_file, read_listing

__all__ = ["DeckFile", "read_deck_file", "read_listing"]
