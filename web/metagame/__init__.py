"""What a game's players play."""
