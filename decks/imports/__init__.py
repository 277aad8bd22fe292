"""Moving a community's decks in, with their owners and dates."""
