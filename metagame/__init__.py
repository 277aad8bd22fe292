"""What is learnt from a game's public decks: suggestions, shares, and the decks that one can build."""
