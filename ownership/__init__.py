"""Collections: the boxes and cards that an account owns, which nobody else sees."""
