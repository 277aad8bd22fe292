"""Deckwright on other sites: card previews, embedded decks, and what search engines read."""
