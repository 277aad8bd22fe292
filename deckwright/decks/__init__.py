"""Stored decks and their history; deck files; statistics and odds; printing."""
