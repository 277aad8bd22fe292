"""Keeping a client's own copy of cards, sets, lists and decks in step with the site."""
