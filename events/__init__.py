"""Events: players register decks, and the organiser checks, prints and publishes the lists."""
