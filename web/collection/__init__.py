"""A player's collection, and what can be built from it."""
