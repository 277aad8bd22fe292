"""The card database, deck builder and deck validator for any card game."""

__version__ = "1.0.0"
