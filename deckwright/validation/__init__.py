"""Formats, deck rules, restriction lists and repair."""
