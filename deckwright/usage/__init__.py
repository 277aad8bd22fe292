"""What a game's players put in their decks: shares, suggestions, and what a collection can build."""
