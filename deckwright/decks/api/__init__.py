"""The decks routes."""
