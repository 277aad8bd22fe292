"""Game engines, bots, matches and simulation."""
