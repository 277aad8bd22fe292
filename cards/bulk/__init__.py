"""Changing many cards at once: every row is worked out first, and the lock is taken only to copy them."""
